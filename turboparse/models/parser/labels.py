"""The labels that a parser knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from turboparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from turboparse.models.pipeline.kept import Kept


@dataclass
class Labels:
    names: list[str]
    on_root: list[bool]
    on_word: list[bool]
    families: list[int]  # labels that start alike (NP#1, NP#2; nmod, nmod:poss) share one; else -1

    def kept(self, sentences: Sequence[Sentence]) -> "list[Kept | None]":
        from turboparse.models.pipeline.kept import KeptReader

        return list(map(KeptReader(self.names, self.on_root, self.on_word), sentences))
