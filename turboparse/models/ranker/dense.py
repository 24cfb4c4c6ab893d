"""The few real-valued weights of a ranker. They are strongly correlated, so Newton's method fits them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from turboparse.models.ranker.pool import SYSTEM_FEATURES

import os

K = lambda n, d: type(d)(os.environ.get(n, d))
SHARPNESS = K(
    "SHARP", 2.0
)  # the log-odds that each wrong labelled arc or bracket costs a candidate as a target
UNLABELLED = K("UNL", 0.3)  # what one that is wrong even without its label costs on top
PRIOR = K("PRIOR", 1.0)  # the precision of each weight's Gaussian prior
KINSHIP = K("KIN", 100.0)  # and of its distance from the mean of the same weight over all systems

Floats = NDArray[np.float64]


@dataclass
class Table:
    """A row for each candidate; a sentence's rows follow each other."""

    features: NDArray[np.float32]
    errors: NDArray[np.float32]  # items that are wrong or missing: unlabelled, labelled
    sizes: NDArray[np.int64]  # by sentence: its candidates

    def __post_init__(self) -> None:
        self.starts = np.cumsum(self.sizes) - self.sizes

    def log_softmax(self, scores: Floats) -> Floats:
        scores = scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)
        return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), self.starts)), self.sizes)

    def targets(self) -> Floats:
        """A wrong arc or bracket is usually two errors: itself, and the gold one that it displaces."""
        return np.exp(self.log_softmax(-SHARPNESS / 2 * (self.errors @ [UNLABELLED, 1])))

    def choices(self, scores: Floats) -> list[int]:
        """Each sentence's best row."""
        return [
            start + int(scores[start : start + size].argmax())
            for start, size in zip(self.starts, self.sizes, strict=True)
        ]


def _precision(width: int, systems: int) -> Floats:
    own = systems * len(SYSTEM_FEATURES)
    precision = PRIOR * np.eye(width)
    precision[:own, :own] += KINSHIP * np.kron(np.eye(systems) - 1 / systems, np.eye(len(SYSTEM_FEATURES)))
    return precision


def fit_dense(table: Table, systems: int) -> NDArray[np.float32]:
    """The weights of least cross-entropy with the targets, under the prior."""
    from scipy.optimize import minimize

    # Only differences within a sentence matter, and they are small beside the sums.
    features = (table.features - np.repeat(table.features[table.starts], table.sizes, axis=0)).astype(
        np.float64
    )
    targets, precision = table.targets(), _precision(features.shape[1], systems)

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances, pull = table.log_softmax(features @ weights), precision @ weights
        return weights @ pull / 2 - targets @ chances, pull + (np.exp(chances) - targets) @ features

    def curvature(weights: Floats) -> Floats:
        weighted = np.exp(table.log_softmax(features @ weights))[:, None] * features
        means = np.add.reduceat(weighted, table.starts)
        hessian: Floats = precision + features.T @ weighted - means.T @ means
        return hessian

    start = np.zeros(features.shape[1])
    found = minimize(loss, start, jac=True, hess=curvature, method="trust-exact", options={"gtol": 0.01})
    return np.array(found.x, np.float32)
