"""The training loop of every model."""

import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

import numpy as np

from turboparse.learn.folds import Fold
from turboparse.learn.learner import Learner
from turboparse.learn.task import Task
from turboparse.score.weights import Weights

# Between two stretches the main thread shows progress and can be interrupted.
BATCHES_A_STRETCH = 64
HURRY = 3  # a fold has one epoch in so many
RATE_POWER = 0.2  # and its rate grows by this power of the saving
FEW_WORDS = 20_000  # a smaller treebank has no steps to spare, and is soon learned anyway
SMALL_BITS = 17  # smaller tables would save little and collide much


@dataclass(frozen=True)
class Recipe:
    """How one table of weights is learned."""

    bits: int
    epochs: int
    rule: str = "adagrad"  # or "perceptron" or "mira"; all are averaged
    rate: float = 0.05  # AdaGrad's learning rate, or MIRA's cap on a step
    dropout: float = 0.0  # the share of templates hidden from each example

    def hurried(self, words: float) -> "Recipe":
        """For a fold of a treebank with so many words, whose weights need only err as the final ones will.

        Longer steps leave it as sure of itself as they are, so that a margin set on one suits the other.
        """
        if words < FEW_WORDS:
            return self
        epochs = -(-self.epochs // HURRY)
        rate = self.rate * (self.epochs / epochs) ** RATE_POWER if self.rule == "adagrad" else self.rate
        return replace(self, epochs=epochs, rate=rate)


def _no_progress(name: str, done: int, total: int) -> None:
    pass


def _afresh(name: str, learn: Callable[[], Weights]) -> Weights:
    return learn()


@dataclass(frozen=True)
class Trainer:
    """What all the tables of one training run share."""

    seed: int = 1
    threads: int = 1
    progress: Callable[[str, int, int], None] = _no_progress  # name, examples done, examples in all
    recall: Callable[[str, Callable[[], Weights]], Weights] = _afresh  # may know an earlier run's result
    file_for: Callable[[str], Path | None] = lambda name: None  # where a long step may keep its state
    shrink: int = 0  # how many times to halve each large table

    def fit(
        self,
        name: str,
        make_task: Callable[[], Task],
        examples: Sequence[int],
        recipe: Recipe,
        evaluate: Callable[[Weights], float] | None = None,
    ) -> Weights:
        """Learn from the examples with these numbers. `evaluate` picks the best epoch; else the last is."""
        return self.recall(name, lambda: self._fit(name, make_task, examples, recipe, evaluate))

    def jackknife(
        self, name: str, make_task: Callable[[], Task], folds: Sequence[Fold], recipe: Recipe
    ) -> list[tuple[Weights, Sequence[int]]]:
        """For each fold, weights learned from what it has seen, and the examples that they have not.

        Folds side by side keep the threads busier than one shared fold does.
        """
        width, stopped = min(self.threads, len(folds)), Event()

        def progress(name: str, done: int, total: int) -> None:
            if stopped.is_set():
                raise CancelledError

        def fit(fold: int, trainer: Trainer = self) -> Weights:
            return trainer.fit(f"{name}, fold {fold + 1}", make_task, folds[fold].seen, recipe)

        found = list(map(fit, range(len(folds) % width if width > 1 else len(folds))))
        share = replace(self, threads=self.threads // width, progress=progress)
        with ThreadPoolExecutor(width) as pool:
            try:
                for weights in pool.map(lambda fold: fit(fold, share), range(len(found), len(folds))):
                    found.append(weights)
                    self.progress(f"{name}, folds", len(found), len(folds))
            finally:
                stopped.set()
        return [(weights, fold.held_out) for weights, fold in zip(found, folds, strict=True)]

    def _fit(
        self,
        name: str,
        make_task: Callable[[], Task],
        examples: Sequence[int],
        recipe: Recipe,
        evaluate: Callable[[Weights], float] | None,
    ) -> Weights:
        seed = zlib.crc32(f"{name} {self.seed}".encode())
        shuffler = np.random.RandomState(seed)
        batch = min(max(len(examples) // 400, 4), 32)
        threads = min(self.threads, batch)
        bits = max(recipe.bits - self.shrink, min(recipe.bits, SMALL_BITS))
        learner = Learner(bits, recipe.rule, recipe.rate, recipe.dropout, batch, threads, seed)
        tasks = [make_task() for _ in range(threads)]
        best: tuple[float, Weights] | None = None
        with ThreadPoolExecutor(threads) as pool:
            for epoch in range(recipe.epochs):
                order = shuffler.permutation(examples).tolist()
                for start in range(0, len(order), batch * BATCHES_A_STRETCH):
                    stretch = order[start : start + batch * BATCHES_A_STRETCH]
                    try:
                        runs = pool.map(learner.run, tasks, range(threads), [stretch] * threads)
                    except RuntimeError as error:  # a thread did not start, and others would wait for it
                        learner.abandon(error)
                        raise
                    list(runs)
                    self.progress(name, epoch * len(order) + start + len(stretch), recipe.epochs * len(order))
                if evaluate and epoch >= recipe.epochs // 3:
                    weights = Weights.freeze(learner.average())
                    score = evaluate(weights)
                    if best is None or score >= best[0]:
                        best = score, weights
        if best:
            return best[1]
        average = learner.average()
        del learner  # Its tables are three times the size, and folds side by side each have one.
        return Weights.freeze(average)


def table_bits(features: float, least: int = 14, most: int = 22) -> int:
    """The size of a table for about this many weights."""
    return min(max(int(features).bit_length(), least), most)
