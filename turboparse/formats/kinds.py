"""Any item as a sentence, a tree or a graph, as far as that needs no rules and no model."""

from importlib import import_module

from turboparse.formats.base import Item
from turboparse.formats.deps import graph_from_deps
from turboparse.treebank.graph import Graph
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FEATS, FORM, LEMMA, MISC, UPOS, XPOS, Sentence
from turboparse.treebank.tree import Tree

# In MISC, so that a parse or a decoded tree has the spelling of gold, as other scorers demand.
ESCAPED = "PennEscapes=Yes"


def as_sentence(item: Item) -> Sentence:
    """A tree gives its words, lemmas, tags (as XPOS) and morphology; a graph, the sentence beneath it."""
    if isinstance(item, Sentence):
        return item
    if isinstance(item, Graph):
        return item.sentence
    if isinstance(item, Passage):
        raise item.error("raw text has no words yet; `turboparse parse` finds them")
    return words_of_tree(item, {})


def require_words(tree: Tree) -> Tree:
    if not tree.words:
        raise tree.error(f"{tree.name()} has no words, which only brackets and discbracket can express")
    return tree


def words_of_tree(tree: Tree, further: dict[int, list[str]]) -> Sentence:
    """With these further columns."""
    require_words(tree)
    columns = {FORM: tree.words, **further}
    for column, values in (LEMMA, tree.lemmas), (XPOS, tree.labels[: len(tree)]), (FEATS, tree.morphology):
        if values is not None:
            columns[column] = values if all(values) else [value or "_" for value in values]
    if tree.escaped:
        columns[MISC] = [ESCAPED if word in tree.escaped else "_" for word in range(len(tree))]
    comments = [] if tree.id is None else [f"# sent_id = {tree.id}"]
    comments += [f"# {comment}".rstrip() for comment in tree.comments]
    if tree.node_comments:
        comments += [f"# {comment}".rstrip() for comment in tree.node_comments.values()]
    return Sentence.from_columns(columns, comments, tree.path, tree.line)


def as_tree(item: Item) -> Tree:
    """Anything but a tree gives its tagged words directly under ROOT."""
    if isinstance(item, Tree):
        return item
    sentence = as_sentence(item)
    count = len(sentence)

    def optional(column: int) -> list[str] | None:
        return (
            ["" if value == "_" else value for value in sentence.column(column)]
            if sentence.has(column)
            else None
        )

    identifier = sentence.comment("sent_id")
    comments = [line[1:].strip() for line in sentence.comments()]
    misc = sentence.column(MISC) if ESCAPED.encode() in sentence.block else ()
    return Tree(
        sentence.column(FORM),
        [*tags(sentence), "ROOT"],
        [count] * count + [-1],
        lemmas=optional(LEMMA),
        morphology=optional(FEATS),
        id=identifier,
        comments=[comment for comment in comments if comment.partition("=")[0].strip() != "sent_id"],
        path=sentence.path,
        line=sentence.line,
        escaped=frozenset(word for word, items in enumerate(misc) if ESCAPED in items),
    )


def as_graph(item: Item) -> Graph:
    """A sentence gives its predicate-argument columns, or else DEPS, or else its tree."""
    if isinstance(item, Graph):
        return item
    sentence = as_sentence(item)
    if sentence.native and has_predicate_columns(sentence):
        graph: Graph = import_module(f"turboparse.formats.{sentence.native[0]}").LAYOUT.graph(sentence)
        return graph
    return graph_from_deps(sentence)


def has_predicate_columns(sentence: Sentence) -> bool:
    return sentence.native is not None and sentence.native[0] in ("conll08", "conll09")


def tag_column(sentence: Sentence) -> int:
    """For formats with one tag a word: XPOS, or UPOS if the sentence has none."""
    return XPOS if sentence.has(XPOS) else UPOS


def tags(sentence: Sentence) -> list[str]:
    return sentence.column(tag_column(sentence))
