"""The paired bootstrap: is one system better than another, or did the choice of sentences decide?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turboparse.metrics.counts import History, Ratio

CONFIDENCE = 95
DRAWS_AT_ONCE = 1 << 20  # bounds the memory of a batch of resamples


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Contrast(NamedTuple):
    system: Estimate
    other: Estimate
    difference: Estimate  # system minus other
    p: float  # two-sided


def paired_bootstrap(
    system: History,
    other: History,
    ratios: Sequence[Ratio],
    samples: int = 10_000,
    seed: int = 1,
) -> dict[str, Contrast]:
    """Resample the sentences with replacement, the same ones for both systems.

    Intervals are percentiles. p is the share of resamples whose difference lies at least as far from the
    observed difference as that lies from zero. A ratio with nothing to count on one side gets no result.
    """
    count, shape = len(system), (2, len(ratios), 2)  # system; ratio; part or whole
    terms = np.zeros((count, *shape))
    for side, history in enumerate((system, other)):
        _fill(terms[:, side], history, ratios)
    table = terms.reshape(count, -1)
    random, batch = np.random.default_rng(seed), max(DRAWS_AT_ONCE // count, 1)
    sums = [table.sum(axis=0, keepdims=True)]
    for done in range(0, samples, batch):
        drawn = random.integers(count, size=(min(batch, samples - done), count))
        sums.append(np.array([np.bincount(row, minlength=count) for row in drawn]) @ table)
    resamples = np.concatenate(sums).reshape(-1, *shape)  # the first is the test set itself
    contrasts = {}
    for index, ratio in enumerate(ratios):
        parts, wholes = resamples[:, :, index, 0], resamples[:, :, index, 1]
        defined = wholes.min(axis=1) > 0
        if defined[0] and defined.sum() > 1:
            first, second = (ratio.scale * (parts[defined] / wholes[defined])).T
            difference = first - second
            extreme = np.abs(difference[1:] - difference[0]) >= abs(difference[0]) - 1e-9
            p = (1 + int(extreme.sum())) / len(difference)
            contrasts[ratio.name] = Contrast(_estimate(first), _estimate(second), _estimate(difference), p)
    return contrasts


def _fill(terms: NDArray[np.float64], history: History, ratios: Sequence[Ratio]) -> None:
    counts = np.zeros((len(history), len(history.keys)), np.intc)
    for row, values in zip(counts, history.rows, strict=True):
        row[: len(values)] = values
    for index, ratio in enumerate(ratios):
        for term, keys in enumerate((ratio.part, ratio.whole)):
            columns = [history.keys.index(key) for key in keys if key in history.keys]
            terms[:, index, term] = counts[:, columns].sum(axis=1)


def _estimate(values: NDArray[np.float64]) -> Estimate:
    low, high = np.percentile(values[1:], [50 - CONFIDENCE / 2, 50 + CONFIDENCE / 2])
    return Estimate(float(values[0]), float(low), float(high))
