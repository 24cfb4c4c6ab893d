"""What every format's module shares with the code that drives it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from turboparse.errors import InputError
from turboparse.treebank.graph import Graph
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

Item = Sentence | Tree | Graph | Passage


class Fault(NamedTuple):
    """Stands in a batch for a sentence that is broken, so that reading can go on after it."""

    error: InputError
    text: bytes = b""  # as it stood in the file
    item: Item | None = None  # if it was read, and failed later


class LeftOut(Fault):
    """Stands for a sentence that is dropped on purpose, since it may open a document."""

    @classmethod
    def of(cls, item: Item) -> "LeftOut":
        return cls(item.error("left out"), item=item)


# Whatever one read from the input has completed; so nothing waits for input that has yet to come.
Batch = list[Item | Fault]


def items_of(batches: Iterable[Batch]) -> Iterator[Item]:
    """The first Fault raises."""
    for batch in batches:
        for entry in batch:
            if isinstance(entry, Fault):
                raise entry.error
            yield entry


def parse_records(
    records: Iterable[tuple[bytes, int]], parse: Callable[[bytes, int], Item], separator: bytes = b"\n"
) -> Batch:
    """Parse each (text, first line) on its own."""
    batch: Batch = []
    for text, line in records:
        try:
            batch.append(parse(text, line))
        except InputError as error:
            batch.append(Fault(error, text + separator))
    return batch


def parse_lines(chunk: bytes, first: int, parse: Callable[[bytes, int], Item]) -> Batch:
    """Parse each line that is not blank."""
    lines = enumerate(chunk.split(b"\n"), first)
    return parse_records([(text, line) for line, text in lines if text.strip()], parse)


class Writer:
    """Turns the items of one file into bytes, in order."""

    def render(self, item: Item) -> bytes:
        """One item, after the file's header if it is the first."""
        raise NotImplementedError

    def finish(self) -> bytes:
        """What closes the file."""
        return b""
