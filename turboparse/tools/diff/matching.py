"""Matching two sequences in order, in near-linear time. It serves for sentences, words and labels alike."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

Keys = Sequence[Hashable]  # None matches nothing
ROUNDS = 3  # Each finds what the one before left between its matches. A bound keeps the time near linear.


class Block(NamedTuple):
    """Places in the old sequence and in the new one."""

    old: range
    new: range
    matched: bool = False


def pair(old: int, new: int) -> Block:
    return Block(range(old, old + 1), range(new, new + 1), True)


def refined(blocks: Iterable[Block], find: Callable[[Block], Iterable[Block]]) -> list[Block]:
    """Cut each unmatched block at the matches that `find` gives for it, in order."""
    result = []
    for block in blocks:
        if block.matched:
            result.append(block)
            continue
        old, new = block.old.start, block.new.start
        for match in find(block) if block.old and block.new else ():
            if old < match.old.start or new < match.new.start:
                result.append(Block(range(old, match.old.start), range(new, match.new.start)))
            result.append(match)
            old, new = match.old.stop, match.new.stop
        if old < block.old.stop or new < block.new.stop:
            result.append(Block(range(old, block.old.stop), range(new, block.new.stop)))
    return result


def match_keys(blocks: list[Block], old: Keys, new: Keys, unique: bool = False) -> list[Block]:
    """Match equal keys. With `unique`, only those that occur once on each side, as in patience diff."""
    if unique:
        return refined(blocks, lambda block: _in_order(_occurrences(block, old, new, unique=True)))
    for _ in range(ROUNDS):
        if all(block.matched for block in blocks):
            break
        blocks = refined(blocks, lambda block: _common_ends(block, old, new))
        blocks = refined(blocks, lambda block: _in_order(_occurrences(block, old, new, unique=False)))
    return blocks


def matched(old: Keys, new: Keys) -> list[Block]:
    whole = refined([Block(range(len(old)), range(len(new)))], lambda block: _common_ends(block, old, new))
    return match_keys(match_keys(whole, old, new, unique=True), old, new)


def _common_ends(block: Block, old: Keys, new: Keys) -> Iterator[Block]:
    room, start, end = min(len(block.old), len(block.new)), 0, 0
    while start < room and None is not old[block.old[start]] == new[block.new[start]]:
        yield pair(block.old[start], block.new[start])
        start += 1
    while start + end < room and None is not old[block.old[~end]] == new[block.new[~end]]:
        end += 1
    yield from (pair(block.old[-back], block.new[-back]) for back in range(end, 0, -1))


def _occurrences(block: Block, old: Keys, new: Keys, unique: bool) -> list[tuple[int, int]]:
    """The first of a key with the first, the second with the second, and so on."""
    places: dict[Hashable, list[int]] = {}
    for at in reversed(block.new):
        places.setdefault(new[at], []).append(at)
    places.pop(None, None)
    if unique:
        counts = Counter(old[at] for at in block.old)
        places = {key: found for key, found in places.items() if len(found) == 1 == counts[key]}
    return [(at, found.pop()) for at in block.old if (found := places.get(old[at]))]


def _in_order(pairs: list[tuple[int, int]]) -> list[Block]:
    """As many of them as can be had without crossing: a longest increasing subsequence."""
    ends: list[int] = []  # by length, the lowest new place that ends a run so long
    lengths = []
    for _, new in pairs:
        lengths.append(length := bisect_left(ends, new))
        ends[length : length + 1] = [new]
    kept: list[Block] = []
    for places, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(kept):
            kept.append(pair(*places))
    return kept[::-1]
