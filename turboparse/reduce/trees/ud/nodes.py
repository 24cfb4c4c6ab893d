"""The tree that the rules work on: linked nodes, which they may move and attach to each other."""

import re
from collections.abc import Callable
from functools import lru_cache

from turboparse.treebank.gaps import is_punctuation
from turboparse.treebank.normalise import traces
from turboparse.treebank.tree import Tree

NOUNS = {"NN", "NNS", "NNP", "NNPS"}
PROPER_NOUNS = {"NNP", "NNPS"}
ADJECTIVES = {"JJ", "JJR", "JJS", "AFX"}
ADVERBS = {"RB", "RBR", "RBS", "WRB"}
FINITE_VERBS = {"VBD", "VBP", "VBZ", "MD", "BES", "HVS"}
VERBS = {*FINITE_VERBS, "VB", "VBG", "VBN"}
PREPOSITIONS = {"IN", "TO", "RP"}
NOUN_PHRASES = {"NP", "NML", "NX", "NAC"}
CLAUSES = {"S", "SINV", "SQ", "SBARQ"}
PHRASES = {*NOUN_PHRASES, *CLAUSES, "SBAR", "VP", "PP"}  # The rules count on these to have children.
PUNCTUATION = {",", ".", ":", "``", "''", '"', "'", "HYPH", "(", ")"}
PUNCTUATION |= {f"-{side}{shape}B-" for side in "LR" for shape in "RSC"}


class Node:
    """A word with its tag, or a phrase. A phrase without children is a gap."""

    def __init__(self, label: str, functions: frozenset[str] = frozenset(), index: str = "") -> None:
        self.label = label  # a tag, or a bare category. WHNP is NP with the function WH, and so on.
        self.functions = functions  # SBJ, TMP…, and those that `movement` adds
        self.index = index  # 1 in NP-1, and in the gap (NP *T*-1)
        self.trace = ""  # *T* in that gap
        self.parent: Node | None = None
        self.children: list[Node] = []
        self.head = self.head_child = self  # the word and the child that head it, once a rule has said
        self.after = ""  # the punctuation between it and the sister to its left
        # The rest is for words.
        self.form = self.word = ""  # as written, and in lower case
        self.position = -1
        self.is_punctuation = False
        self.governor: Node | None = None
        self.relation = "punct"
        self.dependents: dict[str, Node] = {}  # one word for each relation that it governs

    @property
    def is_word(self) -> bool:
        return self.position >= 0

    def has(self, *relations: str) -> bool:
        """Whether its head word governs any of these."""
        return not self.head.dependents.keys().isdisjoint(relations)

    def child(self, *labels: str) -> "Node | None":
        return next((child for child in self.children if child.label in labels), None)

    def first_word(self) -> "Node":
        node = self
        while node.children:
            node = node.children[0]
        return node

    def last_word(self) -> "Node":
        node = self
        while node.children:
            node = node.children[-1]
        return node

    def first_clause(self) -> "Node":
        """Of an SBAR that holds several."""
        node = self
        while node.head_child.label == "SBAR" and node.children:
            node = node.head_child
        return node

    def verb(self) -> "Node | None":
        """The first verb of a clause or verb phrase, or its "to". It tells whether the clause is finite."""
        node: Node | None = self
        while node and node.children:
            node = node.child(*VERBS, "TO", "VP") or node.child(*CLAUSES)
        return node

    def verb_tag(self) -> str:
        return verb.label if (verb := self.verb()) else ""


Namer = Callable[[Node, Node], str]  # the relation of a dependent to a head


def attach(dependent: Node, governor: Node, relation: str) -> None:
    """Make the head word of one phrase depend on that of another."""
    word = dependent.head
    if word.governor and word.governor.dependents.get(word.relation) is word:
        del word.governor.dependents[word.relation]
    word.governor, word.relation = governor.head, relation
    governor.head.dependents[relation] = word


def attach_around(head: Node, children: list[Node], before: Namer, after: Namer) -> Node:
    """Attach the head's sisters to it, with the relations that `before` and `after` name for each side."""
    relation = before
    for child in children:
        if child is head:
            relation = after
        else:
            attach(child, head, relation(child, head))
    return head


def top_down(top: Node) -> list[Node]:
    nodes = [top]
    for node in nodes:
        nodes += node.children
    return nodes


def nodes_of(tree: Tree) -> tuple[Node, list[Node]]:
    """The top, and the words. A phrase that holds only a trace becomes a gap."""
    nodes = [Node(*_parts(label)) for label in tree.labels]
    for node, children in zip(nodes, tree.children(), strict=True):
        node.children = [nodes[child] for child in children]
    words: list[Node] = []
    for node, form, is_trace in zip(nodes, tree.words, traces(tree), strict=False):
        if is_trace:
            node.trace, _, node.index = form.partition("-")
            continue
        word = node
        if node.label in PHRASES:  # In (NP John), the word has no tag.
            word = Node("XX")
            node.children = [word]
        word.form, word.word, word.position = form, form.lower().replace("’", "'"), len(words)
        word.is_punctuation = word.label in PUNCTUATION or (
            word.label in ("NFP", "SU") and is_punctuation(form, "")
        )
        words.append(word)
    for node in nodes:
        mark, below = "", node.children
        for child in below:
            child.parent, child.after, mark = node, mark, child.word if child.is_punctuation else ""
        if len(below) == 1 and (only := below[0]).label == "-NONE-" and "WH" not in node.functions:
            node.trace, node.index, node.children = only.trace, only.index, []
    return nodes[-1], words


@lru_cache(maxsize=4096)
def _parts(label: str) -> tuple[str, frozenset[str], str]:
    if label.startswith("-"):
        return label, frozenset(), ""
    category, *tags = re.sub(r"=\d+", "", label).split("-")
    if category in ("WHNP", "WHPP", "WHADVP", "WHADJP"):
        category, tags = category[2:], [*tags, "WH"]
    return category, frozenset(tags), next((tag for tag in tags if tag.isdigit()), "")
