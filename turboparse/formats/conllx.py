"""CoNLL-X: ID FORM LEMMA CPOSTAG POSTAG FEATS HEAD DEPREL PHEAD PDEPREL."""

from collections.abc import Iterator

from turboparse.formats import base, legacy
from turboparse.formats.columns import read_blocks
from turboparse.formats.lines import Table
from turboparse.formats.pipes.source import Source
from turboparse.treebank.sentence import DEPS, FORM, Sentence

SHARED = range(FORM, DEPS)
PHEAD, PDEPREL = 8, 9
LAYOUT = legacy.Layout(
    "conllx",
    10,
    lambda columns: {column: columns[column] for column in SHARED},
    {column: (column,) for column in SHARED},
    stale=(PHEAD, PDEPREL),
)


def _parse(path: str, text: bytes, line: int) -> Sentence:
    table = Table(path, text, line)
    # The shared task's input stops before HEAD, and many tools stop after DEPREL.
    if table.width not in (6, 8):
        table.require(LAYOUT.width, exactly=True)
    return LAYOUT.sentence(table)


def read(source: Source) -> Iterator[base.Batch]:
    return read_blocks(source, _parse)


class Writer(legacy.Writer):
    layout = LAYOUT
