"""The decoders over parts, by name."""

from collections.abc import Callable
from typing import NamedTuple

from turboparse.decode.decoder import Decoder
from turboparse.decode.parts import PartKind, mask
from turboparse.decode.spanning import Mst

MAX_WORDS = 10_000


class DecoderSpec(NamedTuple):
    make: Callable[[], Decoder]
    requires: int
    """Bit mask of the part kinds that define the model. It still runs without them, as if they scored 0."""
    supports: int
    """Bit mask of all the part kinds that it can score."""
    projective: bool
    max_words: int
    """Past this length, with a few candidate heads a word, use a cheaper decoder."""


ARCS = mask([PartKind.ARC])

DECODERS = {
    "mst": DecoderSpec(Mst, ARCS, ARCS, False, MAX_WORDS),
}
