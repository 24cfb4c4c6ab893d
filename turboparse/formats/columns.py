"""What the formats with a word a line and tab-separated columns share."""

from collections.abc import Callable, Iterator, Sequence

from turboparse.formats import base
from turboparse.formats.lines import split_blocks
from turboparse.formats.pipes.source import Source


def read_blocks(source: Source, parse: Callable[[str, bytes, int], base.Item]) -> Iterator[base.Batch]:
    """Apply parse(path, text, first line) to each run of lines between blank ones."""
    for chunk, first in source.blocks():
        yield base.parse_records(
            split_blocks(chunk, first), lambda text, line: parse(source.path, text, line)
        )


def is_filled(column: Sequence[str]) -> bool:
    return column.count("_") < len(column)
