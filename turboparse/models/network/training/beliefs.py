"""What a network is to learn of each word: a treebank's one answer, or a teacher's few likely ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RANKS = 4
SOFTENING = 1.5  # the temperature of a teacher's scores
CONVICTION = 0.2  # the share that goes to its final answer, which also obeys the tree


@dataclass
class Beliefs:
    """[word, rank]. The first value is the answer, and -1 one with nothing to learn."""

    values: NDArray[np.int16]
    shares: NDArray[np.float16]

    @staticmethod
    def certain(answers: Any) -> "Beliefs":
        values = np.full((len(answers), RANKS), -1, np.int16)
        values[:, 0] = answers
        return Beliefs(values, (values >= 0).astype(np.float16))

    @staticmethod
    def likely(answers: Any, scores: NDArray[np.float32]) -> "Beliefs":
        """`scores` is by word and value."""
        odds = np.exp((scores - scores.max(1, keepdims=True)) / SOFTENING)
        odds *= (1 - CONVICTION) / odds.sum(1, keepdims=True)
        words, values = np.arange(len(odds)), np.empty((len(odds), RANKS), np.intp)
        shares = np.empty(values.shape, np.float32)
        for rank in range(RANKS):
            values[:, rank] = chosen = odds.argmax(1) if rank else answers
            shares[:, rank], odds[words, chosen] = odds[words, chosen], 0
        shares[:, 0] += CONVICTION
        rounded = (shares / shares.sum(1, keepdims=True)).astype(np.float16)
        return Beliefs(np.where(rounded > 0, values, -1).astype(np.int16), rounded)

    @staticmethod
    def joined(parts: Sequence["Beliefs"]) -> "Beliefs":
        return Beliefs(
            np.concatenate([one.values for one in parts]), np.concatenate([one.shares for one in parts])
        )

    def __getitem__(self, words: slice) -> "Beliefs":
        return Beliefs(self.values[words], self.shares[words])

    def renumbered(self, numbers: Any) -> "Beliefs":
        return Beliefs(np.array([*numbers, -1], np.int16)[self.values], self.shares)


class Gold(NamedTuple):
    """Of one sentence, or of one after another. The labels are those of the arcs in `tree`."""

    tags: Beliefs
    heads: Beliefs
    labels: Beliefs

    @staticmethod
    def joined(parts: Sequence["Gold"]) -> "Gold":
        return Gold(*map(Beliefs.joined, zip(*parts, strict=True)))

    @property
    def tree(self) -> NDArray[np.int16]:
        return self.heads.values[:, 0]
