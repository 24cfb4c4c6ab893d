"""The decoders on factor graphs, by name."""

import math
from functools import partial

from turboparse.ad3.decoder import Ad3
from turboparse.ad3.linear import LinearProgram
from turboparse.ad3.relatives import BeliefPropagation, Subgradient
from turboparse.decode.parts import PartKind, mask
from turboparse.decode.table import MAX_WORDS, DecoderSpec

EVERY_KIND = mask(range(PartKind.KINDS))

DECODERS = {
    "ad3": DecoderSpec(Ad3, EVERY_KIND, False, MAX_WORDS),
    "ad3-certify": DecoderSpec(partial(Ad3, math.inf), EVERY_KIND, False, MAX_WORDS),
    "subgradient": DecoderSpec(Subgradient, EVERY_KIND, False, MAX_WORDS),
    "bp": DecoderSpec(BeliefPropagation, mask(range(PartKind.PATH)), False, 300),
    "lp": DecoderSpec(LinearProgram, EVERY_KIND, False, 100),
    "ilp": DecoderSpec(partial(LinearProgram, True), EVERY_KIND, False, 100),
}
