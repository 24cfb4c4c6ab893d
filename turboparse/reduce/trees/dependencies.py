"""A plain dependency treebank from constituent trees, in the manner of Penn2Malt."""

from turboparse.formats.kinds import words_of_tree
from turboparse.reduce.trees.heads import HeadRules, stem
from turboparse.reduce.trees.skeleton import HeadedTree
from turboparse.treebank.gaps import is_punctuation
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.sentence import DEPREL, HEAD, Sentence
from turboparse.treebank.tree import Tree

ADVERBIAL = {"ADV", "VOC", "BNF", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP"}
MODIFIER_OF = {
    **dict.fromkeys(["VP", "S", "SBAR", "SBARQ", "SINV", "SQ"], "VMOD"),
    **dict.fromkeys(["NP", "NML", "NAC", "NX", "WHNP"], "NMOD"),
    **dict.fromkeys(["ADJP", "ADVP", "QP", "WHADJP", "WHADVP"], "AMOD"),
    **dict.fromkeys(["PP", "WHPP"], "PMOD"),
}
PUNCTUATION_TAGS = {",", ".", ":", "``", "''", "-LRB-", "-RRB-", "(", ")", "HYPH", "NFP"}


def without_traces(tree: Tree) -> Tree:
    traceless = strip_traces(tree)
    if not traceless.words:
        raise tree.error(f"{tree.name()} has no words besides traces, so it has no dependency tree")
    return traceless


def to_dependencies(tree: Tree, rules: HeadRules, *, penn: bool, root: str = "root") -> Sentence:
    """With `penn`, Penn2Malt's relations; otherwise the treebank's own. Traces are removed."""
    traceless = without_traces(tree)
    headed = HeadedTree(traceless, rules)
    relation = penn_relation if penn else own_relation
    relations = [
        root if word == headed.root else relation(headed, node)
        for word, node in enumerate(headed.maximal_nodes())
    ]
    return words_of_tree(traceless, {HEAD: headed.heads(), DEPREL: relations})


def functions_of(tree: Tree, node: int) -> list[str]:
    """A phrase's function tags, without co-indices."""
    tags = tree.labels[node].replace("=", "-").split("-")[1:] if node >= len(tree) else []
    return [tag for tag in tags if tag and not tag.isdigit()]


def penn_relation(headed: HeadedTree, node: int) -> str:
    tree = headed.tree
    parent = tree.parents[node]
    mother, daughter, functions = stem(tree.labels[parent]), stem(tree.labels[node]), functions_of(tree, node)
    if node < len(tree) and daughter in PUNCTUATION_TAGS:
        return "P"
    if "SBJ" in functions:
        return "SUB"
    if "PRD" in functions:
        return "PRD"
    if mother == "VP" and headed.head_children[parent] < len(tree):
        if daughter == "NP" and ADVERBIAL.isdisjoint(functions):
            return "OBJ"
        if daughter == "VP":
            return "VC"
    if mother == "SBAR" and daughter == "S":
        return "SBAR"
    return MODIFIER_OF.get(mother, "DEP")


def own_relation(headed: HeadedTree, node: int) -> str:
    """The edge label, else the function tags, else P for punctuation, else the parent's category and MOD."""
    tree = headed.tree
    if given := (tree.edges and tree.edges[node]) or "-".join(functions_of(tree, node)):
        return given
    if node < len(tree) and is_punctuation(tree.words[node], tree.labels[node]):
        return "P"
    parent = tree.parents[node]
    return "DEP" if headed.top is not None and tree.parents[parent] < 0 else f"{stem(tree.labels[parent])}MOD"
