"""The few real-valued weights of a ranker, which are too strongly correlated for online learning.

Maximum entropy finds the likeliest tree, but the best score on average comes from the tree with the fewest
expected errors. So the convex fit is only the start, and the centre of the prior, for a fit of least risk.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from turboparse.combine.ranker.pool import SHARED_FEATURES, SYSTEM_FEATURES

UNLABELLED = 0.3  # what an error costs on top, if it is one even without its label
SOFT = 0.3  # the sharpness of the targets for the convex fit
DECISIVE = 10.0  # scales that fit up, so that risk is nearly that of the best candidate alone
CAUTION = 10.0  # the precision of the prior around that centre
KINSHIP = 100.0  # how much more firmly a weight is tied to its mean over all systems than to its centre

Floats = NDArray[np.float64]


def feature_count(systems: int) -> int:
    return systems * len(SYSTEM_FEATURES) + len(SHARED_FEATURES)


def shared_column(name: str) -> int:
    return SHARED_FEATURES.index(name) - len(SHARED_FEATURES)


@dataclass
class Table:
    """A row for each candidate; a sentence's rows follow each other, the one with most votes first."""

    features: NDArray[np.float32]
    errors: NDArray[np.float32]  # items that are wrong or missing: unlabelled, labelled
    sizes: NDArray[np.int64]  # by sentence: its candidates

    def __post_init__(self) -> None:
        self.starts = np.cumsum(self.sizes) - self.sizes

    def of_sentences(self, chosen: NDArray[np.bool_]) -> "Table":
        rows = np.repeat(chosen, self.sizes)
        return Table(self.features[rows], self.errors[rows], self.sizes[chosen])

    def log_softmax(self, scores: Floats) -> Floats:
        gaps = scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)
        logs: Floats = gaps - np.repeat(np.log(np.add.reduceat(np.exp(gaps), self.starts)), self.sizes)
        return logs

    def targets(self, sharpness: float) -> Floats:
        """A wrong arc or bracket costs `sharpness`. It is two errors, since the gold one is missing too."""
        return np.exp(self.log_softmax(-sharpness / 2 * (self.errors @ np.array([UNLABELLED, 1]))))


def _precision(systems: int) -> Floats:
    own, precision = systems * len(SYSTEM_FEATURES), np.eye(feature_count(systems))
    precision[:own, :own] += KINSHIP * np.kron(np.eye(systems) - 1 / systems, np.eye(len(SYSTEM_FEATURES)))
    return precision


def _most_entropy(table: Table, features: Floats, precision: Floats) -> Floats:
    """The weights of least cross-entropy with the targets, by Newton's method."""
    from scipy.optimize import minimize

    targets = table.targets(SOFT)

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances, pull = table.log_softmax(features @ weights), precision @ weights
        return float(weights @ pull / 2 - targets @ chances), pull + (np.exp(chances) - targets) @ features

    def curvature(weights: Floats) -> Floats:
        weighted = np.exp(table.log_softmax(features @ weights))[:, None] * features
        means = np.add.reduceat(weighted, table.starts)
        hessian: Floats = precision + features.T @ weighted - means.T @ means
        return hessian

    start = np.zeros(features.shape[1])
    return np.array(minimize(loss, start, jac=True, hess=curvature, method="trust-exact", tol=0.01).x)


def _least_risk(table: Table, features: Floats, precision: Floats, centre: Floats) -> Floats:
    """The weights near `centre` with the fewest expected labelled errors."""
    from scipy.optimize import minimize

    errors = table.errors[:, 1]

    def risk(weights: Floats) -> tuple[float, Floats]:
        chances, pull = np.exp(table.log_softmax(features @ weights)), precision @ (weights - centre)
        expected = np.add.reduceat(chances * errors, table.starts)
        slope = (chances * (errors - np.repeat(expected, table.sizes))) @ features
        return float(expected.sum() + (weights - centre) @ pull / 2), slope + pull

    return np.array(minimize(risk, centre, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x)


def fit_dense(table: Table, systems: int) -> NDArray[np.float32]:
    # Only differences within a sentence matter, and they are small beside the sums.
    features = (table.features - np.repeat(table.features[table.starts], table.sizes, axis=0)).astype(
        np.float64
    )
    precision = _precision(systems)
    centre = DECISIVE * _most_entropy(table, features, precision)
    return _least_risk(table, features, CAUTION * precision, centre).astype(np.float32)
