"""The decoders over parts, by name. Each one's module is imported when it is first made."""

import math
from importlib import import_module
from typing import NamedTuple

from turboparse.decode.decoder import Decoder
from turboparse.decode.parts import PartKind, mask

MAX_WORDS = 10_000
MAX_CHART_WORDS = 1_000  # a chart's items can grow with the square of the length
CHART_ROOM = 2_000_000  # for `Decoder.room`: a repeated word can fill a chart from few parts


class DecoderSpec(NamedTuple):
    path: str
    """Of its class, within the package."""
    supports: int
    """Bit mask of all the part kinds that it can score."""
    arguments: tuple[object, ...] = ()
    max_words: int = MAX_WORDS
    """Past this length, with a few candidate heads a word, use a cheaper decoder."""
    projective: bool = False

    def make(self) -> Decoder:
        module, _, name = f"turboparse.{self.path}".rpartition(".")
        decoder: Decoder = getattr(import_module(module), name)(*self.arguments)
        return decoder


def chart(*kinds: PartKind, outermost_only: bool = False) -> DecoderSpec:
    """The chart that scores these kinds."""
    supports = mask([PartKind.ARC, *kinds])
    return DecoderSpec("decode.chart.Chart", supports, (supports, outermost_only), MAX_CHART_WORDS, True)


ARCS = mask([PartKind.ARC])
SECOND_ORDER = (PartKind.SIBLING, PartKind.GRANDPARENT)
LOCAL_KINDS = mask(range(PartKind.PATH))
EVERY_KIND = mask(range(PartKind.KINDS))

DECODERS = {
    "mst": DecoderSpec("decode.spanning.Mst", ARCS),
    "eisner": chart(),
    "sibling": chart(PartKind.SIBLING),
    "carreras": chart(*SECOND_ORDER, outermost_only=True),
    "model0": chart(PartKind.GRANDPARENT),
    "model1": chart(*SECOND_ORDER, PartKind.GRAND_SIBLING),
    "model2": chart(*SECOND_ORDER, PartKind.GRAND_SIBLING, PartKind.TRI_SIBLING, outermost_only=True),
    "climb": DecoderSpec("decode.climb.Climb", LOCAL_KINDS),
    "ad3": DecoderSpec("ad3.decoder.Ad3", EVERY_KIND),
    "ad3-certify": DecoderSpec("ad3.decoder.Ad3", EVERY_KIND, (math.inf,)),
    "subgradient": DecoderSpec("ad3.decoder.Subgradient", EVERY_KIND),
    "bp": DecoderSpec("ad3.decoder.BeliefPropagation", LOCAL_KINDS, max_words=300),
    "lp": DecoderSpec("ad3.decoder.LinearProgram", EVERY_KIND, max_words=100),
    "ilp": DecoderSpec("ad3.decoder.LinearProgram", EVERY_KIND, (True,), max_words=100),
}


def decoders_of(package: str) -> dict[str, DecoderSpec]:
    """Those that "decode" or "ad3" implements."""
    return {name: spec for name, spec in DECODERS.items() if spec.path.startswith(f"{package}.")}
