"""Splitting examples for jackknifing, in which each is annotated by weights that have not seen it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Fold(NamedTuple):
    seen: Sequence[int]
    held_out: Sequence[int]


def folds(count: int, parts: int, runs: int = 1) -> list[Fold]:
    """Neighbours stay together, as documents do.

    Each fold holds so many `runs` of them, since treebanks are often sorted by genre.
    """
    order = sorted(range(count), key=lambda number: number * parts * runs // count % parts)
    cuts = [count * part // min(parts, count) for part in range(min(parts, count) + 1)]
    return [Fold(order[:start] + order[end:] or order, order[start:end]) for start, end in pairwise(cuts)]


def with_copies(fold: Fold, origins: Sequence[int]) -> Fold:
    """Example i is a copy of the fold's `origins[i]`, and goes where that does."""
    return Fold(*([i for i, origin in enumerate(origins) if origin in own] for own in map(set, fold)))
