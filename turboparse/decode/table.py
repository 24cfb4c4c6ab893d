"""The decoders over parts, by name."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from turboparse.decode.chart import Chart
from turboparse.decode.climb import MAX_CHART_WORDS, Climb
from turboparse.decode.decoder import Decoder
from turboparse.decode.parts import PartKind, mask
from turboparse.decode.spanning_decoder import Mst

MAX_WORDS = 10_000


class DecoderSpec(NamedTuple):
    make: Callable[[], Decoder]
    supports: int
    """Bit mask of all the part kinds that it can score."""
    projective: bool
    max_words: int
    """Past this length, with a few candidate heads a word, use a cheaper decoder."""


def chart(*kinds: PartKind, outermost_only: bool = False) -> DecoderSpec:
    """The chart that scores these kinds."""
    supports = mask([PartKind.ARC, *kinds])
    make = partial(Chart, supports, outermost_only)
    return DecoderSpec(make, supports, True, MAX_CHART_WORDS)


ARCS = mask([PartKind.ARC])
SECOND_ORDER = (PartKind.SIBLING, PartKind.GRANDPARENT)

DECODERS = {
    "mst": DecoderSpec(Mst, ARCS, False, MAX_WORDS),
    "eisner": chart(),
    "sibling": chart(PartKind.SIBLING),
    "carreras": chart(*SECOND_ORDER, outermost_only=True),
    "model0": chart(PartKind.GRANDPARENT),
    "model1": chart(*SECOND_ORDER, PartKind.GRAND_SIBLING),
    "model2": chart(*SECOND_ORDER, PartKind.GRAND_SIBLING, PartKind.TRI_SIBLING, outermost_only=True),
    "climb": DecoderSpec(Climb, mask(range(PartKind.PATH)), False, MAX_WORDS),
}
