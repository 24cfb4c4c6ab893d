"""The differences between two versions of a treebank."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turboparse.formats.base import Item
from turboparse.formats.kinds import as_sentence
from turboparse.tools.diff.alignment import Group, Placed, line_up
from turboparse.tools.diff.changes import Change, Words, graph_changes, sentence_changes
from turboparse.tools.diff.phrases import tree_changes
from turboparse.treebank.graph import Graph
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FORM, Sentence
from turboparse.treebank.tree import Tree

STATUSES = ("same", "changed", "moved", "inserted", "deleted", "resegmented")


class Difference(NamedTuple):
    status: str  # one of STATUSES. A sentence that has moved may have changes too.
    old: list[Placed]  # one sentence, but none for "inserted", and perhaps several for "resegmented"
    new: list[Placed]
    changes: list[Change]


def compare(old: Iterable[Item], new: Iterable[Item]) -> Iterator[Difference]:
    """Every sentence of either version, those that are the same included."""
    return map(_difference, line_up(map(_with_words, old), map(_with_words, new)))


def differences(old: Iterable[Item], new: Iterable[Item]) -> Iterator[Difference]:
    return (found for found in compare(old, new) if found.status != "same")


def changes_between(old: Item, new: Item) -> list[Change]:
    """In two versions of one sentence."""
    if isinstance(old, Tree) and isinstance(new, Tree):
        return [] if old == new else list(tree_changes(old, new))
    if old == new and not (isinstance(old, Sentence) and old.native != as_sentence(new).native):
        return []
    before, after = as_sentence(old), as_sentence(new)
    words = Words(before.column(FORM), after.column(FORM))
    if isinstance(old, Graph) and isinstance(new, Graph):
        return list(graph_changes(old, new, words))
    if type(old) is not type(new):
        kinds = {Tree: "a constituent tree", Graph: "a graph", Sentence: "a sentence in columns"}
        cause = f"this is {kinds[type(new)]}, but its old version is {kinds[type(old)]}"
        raise new.error(f"{cause}; convert one of them first")
    return list(sentence_changes(before, after, words))


def _with_words(item: Item) -> Item:
    if isinstance(item, Passage):
        raise item.error("raw text has no words or annotation to compare; use diff(1), or --from tokens")
    return item


def _difference(group: Group) -> Difference:
    old, new, moved = group
    if len(old) == len(new) == 1:
        changes = changes_between(old[0].item, new[0].item)
        return Difference("moved" if moved else "changed" if changes else "same", old, new, changes)
    return Difference("resegmented" if old and new else "deleted" if old else "inserted", old, new, [])
