"""The choices that `train --encoder` and `distil` leave to the user."""

from dataclasses import dataclass
from typing import NamedTuple

from turboparse.errors import TurboparseError
from turboparse.models.parser.decoders import EASY_FIRST, choose_decoder
from turboparse.models.pipeline.work import DEVICES

KEYWORDS = ("decoder", "preset", "epochs")  # those of the linear parser that serve here too


class Size(NamedTuple):
    """Of a small network. Widths are multiples of 32."""

    rows: int  # of its table, at most
    embedding: int
    hidden: int  # each way
    layers: int
    arc: int
    label: int


SIZES = {
    "small": Size(60_000, 96, 96, 3, 64, 64),
    "medium": Size(72_000, 128, 160, 3, 128, 96),
    "large": Size(150_000, 192, 256, 4, 192, 128),
}


def _check(device: str, epochs: int | None) -> None:
    if device not in DEVICES:
        raise TurboparseError(f"--device must be one of {', '.join(DEVICES)}, not {device!r}")
    if epochs is not None and epochs < 1:
        raise TurboparseError("--epochs must be 1 or more")


@dataclass(frozen=True)
class NetworkOptions:
    encoder: str  # a folder, or a name on the hub
    device: str = "cpu"
    decoder: str | None = None
    preset: str | None = None
    epochs: int | None = None  # by default, the fewer the larger the treebank

    def __post_init__(self) -> None:
        _check(self.device, self.epochs)
        if self.decoder == EASY_FIRST or self.preset == "full":
            raise TurboparseError(
                "--encoder scores arcs, siblings and grandparents; leave out easy-first and full"
            )
        self.decoder_for(crossing_share=0)

    def decoder_for(self, crossing_share: float) -> tuple[str, list[str]]:
        """The decoder, and the higher-order parts that it scores."""
        decoder, parts = choose_decoder(self.decoder, self.preset, None, crossing_share)
        return decoder, [part for part in parts if part in ("sibling", "grandparent")]


@dataclass(frozen=True)
class StudentOptions:
    size: str = "medium"
    device: str = "cpu"
    epochs: int | None = None  # by default, the fewer the more words there are

    def __post_init__(self) -> None:
        _check(self.device, self.epochs)
        if self.size not in SIZES:
            raise TurboparseError(f"--size must be one of {', '.join(SIZES)}, not {self.size!r}")

    def decoder_for(self, crossing_share: float) -> tuple[str, list[str]]:
        return choose_decoder(None, "basic", None, crossing_share)[0], []
