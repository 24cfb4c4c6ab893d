"""Learning how often the parser's heads are right, from the cues of confidence.pxi.

The pruners have judged each training sentence without having seen it, but the last stage has seen them all.
So a stand-in for it learns for one epoch from most of them, and parses the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.batch import Batch
from turboparse.learn.loop import Recipe, Trainer
from turboparse.models.parser.analysis import UNCALIBRATED, judged_heads
from turboparse.models.parser.easy_first.search import EasyFirst
from turboparse.models.parser.tree_search import TreeSearch

HELD_OUT = 4  # one sentence in so many
MOST_WORDS = 200_000  # more would cost memory and teach these few weights nothing
RIDGE = 1.0  # where a small treebank shows few errors, stay near the pruner's own probabilities
NEWTON_STEPS = 15


def learn_calibration(
    batch: Batch,
    make_search: Callable[[], TreeSearch | EasyFirst],
    trainer: Trainer,
    recipe: Recipe,
    origins: Sequence[int],
) -> list[float]:
    """A weight a cue, for a pruned batch. Of two examples with the same origin, the second has gold tags."""
    held_out = [number for number, origin in enumerate(origins) if origin % HELD_OUT == 0]
    seen = [number for number, origin in enumerate(origins) if origin % HELD_OUT]
    make_search().run(trainer.fit("calibration", make_search, seen, replace(recipe, epochs=1)), held_out)
    firsts = [number for number, origin in enumerate(origins) if not number or origin != origins[number - 1]]
    cues, right = judged_heads(batch, held_out, firsts if len(firsts) < len(origins) else None)
    rows = np.frombuffer(cues, np.float32).reshape(-1, len(UNCALIBRATED))
    stride = len(rows) // MOST_WORDS + 1
    weights = logistic_regression(rows[::stride], np.array(right[::stride]), np.array(UNCALIBRATED))
    # Rounded, so that the order of the sums in a linear algebra library does not show.
    return [round(weight, 3) for weight in weights.tolist()]


def logistic_regression(
    cues: NDArray[np.float32], right: NDArray[np.bool_], prior: NDArray[np.float64]
) -> NDArray[np.float64]:
    rows, weights = cues.astype(np.float64), np.zeros(cues.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = (1 + np.tanh(rows @ weights / 2)) / 2
        curvature = (rows.T * (chances * (1 - chances))) @ rows + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (right - chances) - RIDGE * (weights - prior))
    return weights
