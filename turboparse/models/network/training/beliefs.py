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
        chances = np.pad((1 - CONVICTION) * odds / odds.sum(1, keepdims=True), [(0, 0), (0, RANKS)])
        is_answer = np.arange(chances.shape[1]) == np.array(answers)[:, None]
        values = np.argsort(-chances - is_answer, axis=1, kind="stable")[:, :RANKS]
        shares = np.take_along_axis(chances + CONVICTION * is_answer, values, 1)
        shares = (shares / shares.sum(1, keepdims=True)).astype(np.float16)
        return Beliefs(np.where(shares > 0, values, -1).astype(np.int16), shares)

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
    """Of one sentence. The labels are those of the arcs in `tree`."""

    tags: Beliefs
    heads: Beliefs
    labels: Beliefs

    @property
    def tree(self) -> NDArray[np.int16]:
        return self.heads.values[:, 0]
