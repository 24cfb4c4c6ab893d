"""A trained tokeniser."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.spelling import form_hash
from turboparse.models.pipeline.component import Component
from turboparse.models.pipeline.work import Work
from turboparse.models.spelling.component import Spelling
from turboparse.models.tokeniser.search import TAG_SHIFT, USE_SHIFT, Segmenter
from turboparse.score.weights import Weights

# Of the conventions, the lexicon's entries and the search. A stored model keeps to its own.
EDITION = 1


@dataclass
class Tokeniser(Component[Segmenter]):
    unspaced: list[str]  # scripts in which a token may end after any letter
    onsets: list[str]  # elsewhere, one may end within a word only before these letters
    bridges: list[int]  # 16 * kind + kind: a token may hold a space between such characters
    scripts: str  # the edits that expand multiword tokens
    lexicon: NDArray[np.uint32]  # rows of a form's hash and its entry, which lexicon.py describes
    templates: dict[str, list[str]]
    weights: Weights
    spelling: Spelling | None = None  # without one it reads the typed text, and follows no conventions
    abbreviations: list[str] = field(default_factory=list)  # with their full stops
    openers: list[int] = field(default_factory=list)  # the hashes of words that begin many sentences
    edition: int = 0

    stage = "tokenise"
    can = frozenset({"text"})

    def make_worker(self) -> Segmenter:
        return Segmenter(self)

    def knows(self, form: str) -> bool:
        """Whether the treebank had this word. Raw text does not count, since it quotes other languages."""
        return form_hash(form) in self._tagged

    @cached_property
    def _tagged(self) -> frozenset[int]:
        hashes, entries = self.lexicon.T
        return frozenset(hashes[entries % (1 << USE_SHIFT) >> TAG_SHIFT > 0].tolist())

    def run(self, work: Work) -> None:
        work.tokenised = self.worker().by_passage(work.items, work.options.offsets)  # type: ignore[arg-type]
