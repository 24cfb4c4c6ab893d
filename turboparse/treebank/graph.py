"""A semantic dependency graph over the words of a sentence."""

from dataclasses import dataclass, field

from turboparse.errors import InputError
from turboparse.treebank.notebook import Drawable
from turboparse.treebank.sentence import Sentence


@dataclass(slots=True)
class Graph(Drawable):
    """Words are numbered from 1. Cycles, singletons, fragments and any number of tops are allowed."""

    sentence: Sentence  # forms, lemmas, tags, comments, and a syntactic tree where the source has one
    edges: list[tuple[int, int, str]] = field(default_factory=list)  # source, target, label
    tops: list[int] = field(default_factory=list)
    frames: list[str] | None = None  # by word, "_" for none; None if the source has no such column
    idle_predicates: list[int] = field(default_factory=list)  # marked as predicates, yet without an edge

    def __len__(self) -> int:
        return len(self.sentence)

    @property
    def path(self) -> str:
        return self.sentence.path

    @property
    def line(self) -> int:
        return self.sentence.line

    def error(self, cause: str) -> InputError:
        return self.sentence.error(cause)
