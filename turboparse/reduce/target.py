"""Writing in another format than the one that was read."""

from collections.abc import Sequence
from typing import TypeVar

from turboparse.formats.base import Fault, Item
from turboparse.formats.losses import Losses
from turboparse.formats.table import holds

Entry = TypeVar("Entry", bound=Item | Fault)


class Target:
    """Decodes encoded sentences for a format that holds their trees or graphs, and names what is lost."""

    def __init__(self, format: str) -> None:
        self.losses, self.decoding = Losses(), None
        self.watch = self.losses.watch  # for each item that is written
        if holds(format, "graph") in ("tree", "graph"):
            from turboparse.reduce.decoding import Decoding  # The other formats start sooner without it.

            self.decoding = Decoding(format)

    def decoded(self, batch: Sequence[Entry]) -> list[Entry | Item]:
        if self.decoding is None:
            return list(batch)
        return [entry if isinstance(entry, Fault) else self.decoding(entry) for entry in batch]

    def report(self) -> None:
        self.losses.report()
        if self.decoding:
            self.decoding.decoder.report()
