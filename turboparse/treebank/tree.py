"""A constituent tree, with or without gaps, in flat lists so that nothing recurses on its depth."""

from dataclasses import dataclass, field

from turboparse.errors import InputError


@dataclass(slots=True)
class Tree:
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

    def __len__(self) -> int:
        return len(self.words)

    def children(self) -> list[list[int]]:
        """Each node's children, ordered by their first words."""
        children: list[list[int]] = [[] for _ in self.parents]
        for node in range(len(self.words)):
            # Climb only while this word is the first to reach the parent.
            while (parent := self.parents[node]) >= 0:
                children[parent].append(node)
                if len(children[parent]) > 1:
                    break
                node = parent
        return children

    def error(self, cause: str) -> InputError:
        return InputError(self.path, self.line, cause)
