"""CoNLL-2009: ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APRED…

A gold column is read if it is filled, and otherwise, or if `--columns` names it, its predicted twin.
A new value is written to both.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from turboparse.formats import base, legacy
from turboparse.formats.columns import is_filled, read_blocks
from turboparse.formats.lines import Table
from turboparse.formats.named_columns import PREDICTED_COLUMNS
from turboparse.formats.pipes.source import Source
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, XPOS, Sentence

TARGETS = {FORM: (1,), LEMMA: (2, 3), XPOS: (4, 5), FEATS: (6, 7), HEAD: (8, 9), DEPREL: (10, 11)}


def _view(columns: legacy.Columns, asked: Collection[int] = ()) -> dict[int, Sequence[str]]:
    return {
        column: columns[pair[0] if column not in asked and is_filled(columns[pair[0]]) else pair[-1]]
        for column, pair in TARGETS.items()
    }


LAYOUT = legacy.Layout("conll09", 14, _view, TARGETS, predicate_flag=12, senses=13)


def _parse(layout: legacy.Layout, path: str, text: bytes, line: int) -> Sentence:
    table = Table(path, text, line)
    table.require(12)  # Files with syntax alone may stop after PDEPREL.
    return layout.sentence(table)


def read(source: Source) -> Iterator[base.Batch]:
    names = {name.upper() for name in source.columns or ()}
    asked = {column for column, name in PREDICTED_COLUMNS.items() if name in names}
    return read_blocks(source, partial(_parse, LAYOUT._replace(view=partial(_view, asked=asked))))


class Writer(legacy.Writer):
    layout = LAYOUT
