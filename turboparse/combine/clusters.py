"""Brown-style word clusters from text."""

import logging
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turboparse.combine.exchange import Classes
from turboparse.errors import TurboparseError

log = logging.getLogger("turboparse")

CHUNK_WORDS = 1 << 22
MOST_PASSES = 20
SETTLED = 0.005  # the share of words that may still move in the last pass
DIGIT = re.compile(r"\d")

Numbers = NDArray[np.int64]


class Entry(NamedTuple):
    """A line of a `paths` file."""

    path: str
    form: str
    tokens: int


def _summed(keys: Numbers, counts: Numbers) -> tuple[Numbers, Numbers]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, counts).astype(np.int64)


def _count_bigrams(sentences: Iterable[list[str]]) -> tuple[list[str], Numbers, Numbers]:
    """The forms, of which the first is "" for the boundary; bigrams as first << 32 | second; their counts."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    keys = counts = np.zeros(0, np.int64)
    remaining = iter(sentences)
    while True:
        chunk = array("q", [0])
        for words in remaining:
            chunk.extend(map(numbers.__getitem__, words))
            chunk.append(0)
            if len(chunk) > max(CHUNK_WORDS, len(keys)):
                break
        if len(chunk) == 1:
            return list(numbers), keys, counts
        text = np.frombuffer(chunk, np.int64)
        more_keys, more_counts = np.unique(text[:-1] << 32 | text[1:], return_counts=True)
        keys, counts = _summed(np.concatenate([keys, more_keys]), np.concatenate([counts, more_counts]))


def _paths(classes: Classes, size: int) -> list[str]:
    paths = [""] * size
    for kept, gone in reversed(list(classes.merges())):
        paths[kept], paths[gone] = paths[kept] + "0", paths[kept] + "1"
    return [path or "0" for path in paths]


def induce_clusters(
    sentences: Iterable[list[str]],
    size: int = 256,
    least_count: int = 2,
    progress: Callable[[int], object] = lambda passes: None,
) -> list[Entry]:
    """By path, then commonest first. Forms that differ only in case or digits count as one word."""
    forms, keys, counts = _count_bigrams(sentences)
    tokens = np.bincount(keys >> 32, counts, len(forms)).astype(np.int64)
    folded: defaultdict[str, int] = defaultdict(count().__next__)
    words = np.array([folded[DIGIT.sub("0", form.lower())] for form in forms])
    frequency = np.bincount(words, tokens)
    frequency[0] = 0
    known = int(np.count_nonzero(frequency >= least_count))
    if not known:
        raise TurboparseError(f"no word occurs {least_count} times or more; give more text")
    # Words by falling frequency; then all the rare ones as one, and the boundary, each in its own class.
    ranks = np.minimum(np.argsort(np.argsort(-frequency, kind="stable")), known)[words]
    ranks[0], size = known + 1, min(size, known)
    keys, counts = _summed(ranks[keys >> 32] << 32 | ranks[keys & 0xFFFFFFFF], counts)
    firsts, seconds = (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)
    start = [min(word, size - 1) for word in range(known)]
    classes = Classes([*start, size, size + 1], size, firsts, seconds, counts)
    for _ in range(MOST_PASSES):
        progress(1)
        if classes.exchange() <= SETTLED * known:
            break
    of_word, paths = classes.by_word(), _paths(classes, size)
    covered = 100 * tokens[ranks < known].sum() / tokens[1:].sum()
    log.info(f"{known:,} words in {size:,} clusters cover {covered:.1f}% of {tokens[1:].sum():,} tokens")
    entries = zip(forms, ranks.tolist(), tokens.tolist(), strict=True)
    found = [Entry(paths[of_word[rank]], form, seen) for form, rank, seen in entries if rank < known]
    return sorted(found, key=lambda entry: (entry.path, -entry.tokens, entry.form))
