"""Words as an encoder's pieces, in windows that it can take."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

MOST_PIECES = 6  # of a word; a longer one keeps its two ends
CONTEXT = 0.25  # of a window, at either end, only informs the words between
CASINGS = 6  # 0 is for the pieces that frame a window


class Window(NamedTuple):
    pieces: NDArray[np.int64]
    casings: NDArray[np.int64]  # by piece, since many encoders ignore case
    firsts: NDArray[np.int64]  # the first piece of each word that this window answers for


def batches(lengths: Sequence[int], order: Iterable[int], room: int) -> list[list[int]]:
    """Cut `order` so that a batch, padded to its longest member, has at most `room` pieces or one member."""
    found: list[list[int]] = []
    longest = 0
    for place in order:
        if not found or max(longest, lengths[place]) * (len(found[-1]) + 1) > room:
            found.append([])
            longest = 0
        found[-1].append(place)
        longest = max(longest, lengths[place])
    return found


def casing_of(word: str) -> int:
    if word.islower():
        return 1
    return 2 if word.istitle() else 3 if word.isupper() else 4 if word != word.lower() else 5


class Cutter:
    def __init__(self, vocabulary: bytes, unknown: int, size: int) -> None:
        """`vocabulary` is the encoder's tokenizer.json, and `size` the most pieces in a window."""
        self.tokeniser, self.unknown, self.size = Tokenizer.from_buffer(vocabulary), unknown, size
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        self.tokeniser.encode_special_tokens = True  # A word such as [SEP] is text.
        self.opening, self.closing = self.tokeniser.encode("").ids
        if size < 4 * MOST_PIECES:
            raise ValueError("the encoder's window is too small")
        self.pieces_of = lru_cache(1 << 17)(self._pieces_of)

    def _pieces_of(self, word: str) -> list[int]:
        shortened = word if len(word) < 60 else word[:40] + word[-20:]
        # Some vocabularies know the start of a word by the space before it.
        pieces: list[int] = self.tokeniser.encode(f" {shortened}", add_special_tokens=False).ids
        return (pieces if len(pieces) <= MOST_PIECES else pieces[: MOST_PIECES - 2] + pieces[-2:]) or [
            self.unknown
        ]

    def windows(self, words: Sequence[str]) -> list[Window]:
        """Between them, they answer for each word once, in order."""
        cut = list(map(self.pieces_of, words))
        pieces = [piece for own in cut for piece in own]
        casings = [
            casing for word, own in zip(words, cut, strict=True) for casing in [casing_of(word)] * len(own)
        ]
        starts, room = np.array([0, *accumulate(map(len, cut))]), self.size - 2
        windows, word = [], 0
        while word < len(words):
            first = max(min(starts[word] - int(CONTEXT * room), len(pieces) - room), 0)
            last = first + room
            end = len(words) if last >= len(pieces) else int(starts.searchsorted(last - int(CONTEXT * room)))
            framed = [self.opening, *pieces[first:last], self.closing]
            windows.append(
                Window(np.array(framed), np.array([0, *casings[first:last], 0]), starts[word:end] - first + 1)
            )
            word = end
        return windows
