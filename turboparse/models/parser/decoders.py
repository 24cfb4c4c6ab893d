"""Which decoder scores which parts: presets, and the choice from the data."""

import logging
from collections.abc import Sequence

from turboparse.decode.decoder import Decoder
from turboparse.decode.parts import PartKind, mask
from turboparse.decode.table import DECODERS, DecoderSpec
from turboparse.errors import TurboparseError
from turboparse.treebank.sentence import Sentence

EASY_FIRST = "easy-first"  # decodes no parts, but scores moves
DECODER_NAMES = (*DECODERS, EASY_FIRST)
STANDARD = (PartKind.ARC, PartKind.SIBLING, PartKind.GRANDPARENT)
FULL = (*STANDARD, PartKind.GRAND_SIBLING, PartKind.TRI_SIBLING, PartKind.ANY_SIBLING, PartKind.HEAD_BIGRAM)
PRESETS = {"basic": (PartKind.ARC,), "standard": STANDARD, "full": FULL}
# Above this share of crossing arcs, a decoder that can cross wins more than it loses.
CROSSING_SHARE = 0.004


def decoder_named(name: str) -> DecoderSpec:
    if name not in DECODERS:
        raise TurboparseError(f"there is no decoder {name!r}; choose from {', '.join(DECODER_NAMES)}")
    return DECODERS[name]


def first_order_decoder(name: str) -> Decoder:
    if name not in ("mst", "eisner"):
        raise ValueError(f"a pruner cannot have the decoder {name!r}")
    return DECODERS[name].make()


def warn_of_length(sentence: Sentence, decoder: str, substitute: str) -> None:
    cause = f"{len(sentence):,} words are too many for {decoder}; it gets {substitute}, whose arcs may cross"
    logging.getLogger("turboparse").warning("%s", sentence.error(cause))


def crossing_decoder(only_arcs: bool) -> str:
    """It scores whatever parts a projective decoder does."""
    return "mst" if only_arcs else "ad3"


def part_names(kinds: int) -> list[str]:
    return [kind.name.lower() for kind in PartKind if kinds >> kind & 1]


def _named_parts(parts: Sequence[str]) -> int:
    known = part_names(mask(range(PartKind.KINDS)))
    names = [name.replace("-", "_") for name in parts]
    for name in names:
        if name not in known:
            raise TurboparseError(f"there is no part {name!r}; choose from {', '.join(known)}")
    return mask([PartKind.ARC, *map(known.index, names)])


def choose_decoder(
    decoder: str | None, preset: str | None, parts: Sequence[str] | None, crossing_share: float
) -> tuple[str, list[str]]:
    """The decoder and the kinds of part. Whatever is not given follows from the rest and from the data."""
    if decoder == EASY_FIRST:
        if preset or parts:
            raise TurboparseError("easy-first scores moves, not parts; leave out --preset and --parts")
        return decoder, ["move", "role"]
    if preset and parts:
        raise TurboparseError("--preset and --parts exclude each other")
    if preset and preset not in PRESETS:
        raise TurboparseError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
    kinds = _named_parts(parts) if parts else mask(PRESETS[preset or "standard"])
    crosses = crossing_share > CROSSING_SHARE
    named = decoder is not None
    if decoder is None:
        if kinds == mask(PRESETS["basic"]):
            decoder = "mst" if crosses else "eisner"
        elif crosses or (parts and kinds & ~DECODERS["model1"].supports):
            decoder = "ad3"
        else:
            decoder = "model1"
    spec = decoder_named(decoder)
    if not preset and not parts:
        # A chart is named for all that it scores; the other decoders take any parts.
        kinds = spec.supports if named and spec.projective else kinds & spec.supports
    elif preset == "full" and spec.supports & mask(FULL) & ~mask(STANDARD):
        kinds &= spec.supports
    if unsupported := part_names(kinds & ~spec.supports):
        asked = f"--preset {preset}" if preset else "--parts"
        raise TurboparseError(
            f"the decoder {decoder} cannot score the {unsupported[0]} parts of {asked}; leave out one option"
        )
    return decoder, part_names(kinds)
