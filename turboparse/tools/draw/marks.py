"""Marking in a figure what `grep` found."""

from typing import TYPE_CHECKING

from turboparse.formats.marks import COMMENT, KEY, PREFIX
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

if TYPE_CHECKING:
    from turboparse.tools.draw.figures import Figure


def mark_matches(drawn: "Figure", item: Sentence | Graph | Tree) -> None:
    """Marks that were made for a sentence of another size are ignored."""
    if isinstance(item, Tree):
        comments, size = item.comments, len(item.labels)
    else:
        sentence = item.sentence if isinstance(item, Graph) else item
        comments, size = [f"{PREFIX}{sentence.comment(KEY)}"], len(item)
    found = next(filter(None, map(COMMENT.fullmatch, comments)), None)
    may_have_new_top = isinstance(item, Tree) and item.has_wrapper()  # as export and others demand
    if not found or int(found[2]) not in (size, size - may_have_new_top):
        return
    marked = set(found[1].split())
    for number, word in enumerate(drawn.words, 1):
        if str(number) in marked:
            drawn.words[number - 1] = word._replace(mark="match")
    for index, phrase in enumerate(drawn.phrases):
        if str(len(drawn.words) + index + 1) in marked:
            drawn.phrases[index] = phrase._replace(mark="match")
    for index, arc in enumerate(drawn.arcs):
        if f"{arc.head}>{arc.dependent}" in marked:
            drawn.arcs[index] = arc._replace(mark="match")
