"""The decoders on factor graphs, by name."""

from turboparse.ad3.decoder import Ad3
from turboparse.decode.parts import PartKind, mask
from turboparse.decode.table import ARCS, MAX_WORDS, DecoderSpec

EVERY_KIND = mask(range(PartKind.KINDS))

DECODERS = {
    "ad3": DecoderSpec(Ad3, ARCS, EVERY_KIND, False, MAX_WORDS),
}
