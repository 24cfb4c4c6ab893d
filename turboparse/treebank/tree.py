"""A constituent tree, with or without gaps, in flat lists so that nothing recurses on its depth."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any

from turboparse.errors import InputError
from turboparse.treebank.notebook import Drawable
from turboparse.treebank.shape import children_of, has_gaps, picked, reordered

WRAPPERS = frozenset({"", "ROOT", "TOP", "VROOT", "S1"})


@dataclass(slots=True)
class Tree(Drawable):
    """Node i < len(words) is word i's preterminal; phrases follow, each after all its children.

    The last node is the top and has parent -1. A wrapper (ROOT, TOP, VROOT, or "" for an unlabelled
    bracket) is a phrase like any other. Words and labels are plain text: formats do the escaping.
    A failed parse has no nodes at all.
    """

    words: list[str]
    labels: list[str]  # by node: tags, then categories
    parents: list[int]  # by node
    edges: list[str] | None = None  # by node: the label of the edge to its parent, "" for none
    lemmas: list[str] | None = None  # by word, "" for none
    morphology: list[str] | None = None  # by word, "" for none
    secondary: list[tuple[int, int, str]] = field(default_factory=list)  # child, parent, edge label
    id: str | None = None
    comments: list[str] = field(default_factory=list)
    path: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    number: int = field(default=0, compare=False)  # within its file, from 1
    node_comments: dict[int, str] | None = None
    # How brackets spell the leaves: the words in Penn's escapes, and whether tags are TAG##lem=…|…##.
    escaped: frozenset[int] = field(default=frozenset(), compare=False)
    packed: bool = field(default=False, compare=False)
    as_read: bytes = field(default=b"", init=False, compare=False, repr=False)  # its lines, if in brackets

    def __len__(self) -> int:
        return len(self.words)

    def children(self) -> list[list[int]]:
        """Each node's children, ordered by their first words."""
        return children_of(self.parents, len(self.words))

    def has_wrapper(self) -> bool:
        """Whether the top is a phrase that only marks the tree as a whole."""
        return len(self.labels) > len(self.words) and self.labels[-1] in WRAPPERS

    def is_continuous(self) -> bool:
        return not has_gaps(self.parents, len(self.words))

    def rearranged(self, parents: list[int], words: Sequence[int] | None = None) -> "Tree":
        """The tree with these parents, and with only these words in this order.

        Phrases may come in any order, but must lead to one top. Those left without a word are dropped.
        The result has the order that every reader gives: a phrase follows its children, left to right.
        """
        kept = list(range(len(self.words)) if words is None else words)
        nodes, new, new_parents = reordered(parents, kept, len(self.words))
        secondary = [(new[a], new[b], label) for a, b, label in self.secondary if min(new[a], new[b]) >= 0]
        return Tree(
            picked(self.words, kept),
            picked(self.labels, nodes),
            new_parents,
            picked(self.edges, nodes),
            picked(self.lemmas, kept),
            picked(self.morphology, kept),
            sorted(secondary),
            self.id,
            self.comments,
            self.path,
            self.line,
            self.number,
            self.node_comments and {new[n]: text for n, text in self.node_comments.items() if new[n] >= 0},
            self.escaped and frozenset(new[word] for word in self.escaped if new[word] >= 0),
            self.packed,
        )

    def relabelled(self, labels: list[str]) -> "Tree":
        """As `dataclasses.replace`, in a fifth of its time."""
        copy = Tree(*_GIVEN_FIELDS(self))
        copy.labels = labels
        return copy

    def full_labels(self) -> list[str]:
        """Each followed by the label of its edge, as in NP-SB."""
        edges = self.edges or [""] * len(self.labels)
        return [f"{label}-{edge}" if edge else label for label, edge in zip(self.labels, edges, strict=True)]

    def to_nltk(self) -> Any:
        """An `nltk.Tree` of the words and the full labels."""
        from turboparse.treebank.nltk_trees import nested

        if not self.is_continuous():
            remedy = "`turboparse convert --raise-crossing` removes them"
            raise self.error(f"{self.name()} has crossing branches, which nltk's trees cannot hold; {remedy}")
        return nested(self.words, self.full_labels(), self.children())

    @staticmethod
    def from_nltk(tree: Any) -> "Tree":
        """Leaves are words or (word, tag) pairs. A word that has no tag gets `_`."""
        from turboparse.treebank.nltk_trees import flat

        words, labels, parents = flat(tree)
        return Tree(words, labels, parents).rearranged(parents)

    def name(self) -> str:
        """What to call this tree in a message."""
        name = f"tree {self.number}" if self.number else "the tree"
        return f"{name} (id {self.id})" if self.id and self.id != str(self.number) else name

    def error(self, cause: str) -> InputError:
        return InputError(self.path, self.line, cause)


class Verbatim(Tree):
    """A tree that has not changed since it was read, and that brackets write in the layout that it had."""

    __slots__ = ()

    @classmethod
    def of(cls, tree: Tree) -> "Verbatim":
        copy = cls(*_GIVEN_FIELDS(tree))
        copy.as_read = tree.as_read
        return copy


_GIVEN_FIELDS = attrgetter(*(one.name for one in fields(Tree) if one.init))
