"""CoNLL-2008: ID FORM LEMMA GPOS PPOS SPLIT_FORM SPLIT_LEMMA PPOSS HEAD DEPREL PRED ARG…

The words are the split forms, since the syntax is over those.
"""

from collections.abc import Iterator, Sequence

from turboparse.formats import base, legacy
from turboparse.formats.columns import read_blocks
from turboparse.formats.lines import Table
from turboparse.formats.pipes.source import Source
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, LEMMA, XPOS, Sentence


def _view(columns: legacy.Columns) -> dict[int, Sequence[str]]:
    _, forms, _, gold_tags, _, split_forms, split_lemmas, split_tags, heads, labels = columns[:10]
    # A gold tag belongs to the whole word, so the pieces of a split one take their predicted tags.
    tags = [
        gold if form == piece and gold != "_" else predicted
        for form, piece, gold, predicted in zip(forms, split_forms, gold_tags, split_tags, strict=True)
    ]
    return {FORM: split_forms, LEMMA: split_lemmas, XPOS: tags, HEAD: heads, DEPREL: labels}


TARGETS = {FORM: (1, 5), LEMMA: (2, 6), XPOS: (3, 4, 7), HEAD: (8,), DEPREL: (9,)}
LAYOUT = legacy.Layout("conll08", 11, _view, TARGETS, senses=10)


def _parse(path: str, text: bytes, line: int) -> Sentence:
    table = Table(path, text, line)
    table.require(8)  # The shared task's input stops before HEAD.
    return LAYOUT.sentence(table)


def read(source: Source) -> Iterator[base.Batch]:
    return read_blocks(source, _parse)


class Writer(legacy.Writer):
    layout = LAYOUT
