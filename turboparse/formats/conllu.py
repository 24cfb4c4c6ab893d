"""CoNLL-U. A sentence keeps its lines as they were read."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from turboparse.errors import InputError
from turboparse.formats import base, named_columns
from turboparse.formats.conllu_syntax import split_sentences
from turboparse.formats.deps import graph_to_deps
from turboparse.formats.kinds import as_sentence
from turboparse.formats.limits import check_words
from turboparse.formats.lines import OTHER_COLUMNS
from turboparse.formats.pipes.source import Source
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import COLUMN_NAMES, Sentence


def read(source: Source) -> Iterator[base.Batch]:
    """From a declaration of other columns on, the file is CoNLL-U Plus."""
    is_plus = False

    def parse_irregular(text: bytes, line: int) -> base.Batch:
        nonlocal is_plus
        is_plus = is_plus or named_columns.declares_other_columns(text)
        return base.parse_records([(text, line)], partial(_parse, source.path))

    blocks = source.blocks()
    for chunk, first in blocks:
        batch = split_sentences(chunk, source.path, first, parse_irregular)
        if is_plus:
            yield from named_columns.read(source, chain([(chunk, first)], blocks))
        else:
            yield batch


def _parse(path: str, text: bytes, line: int) -> Sentence:
    rows = [row if row.startswith(b"#") else row.rstrip(b" \t") for row in text.split(b"\n")]
    try:
        sentence = Sentence(b"\n".join(rows), path, line)
    except InputError as error:
        widths = {row.count(b"\t") + 1 for row in rows[:-1] if not row.startswith(b"#")}
        if len(widths) == 1 and widths.isdisjoint({1, len(COLUMN_NAMES)}):
            raise InputError(path, error.line, f"{error.cause}; {OTHER_COLUMNS}") from None
        raise
    check_words(len(sentence), path, line)
    return sentence


def as_conllu(item: base.Item) -> Sentence:
    return graph_to_deps(item) if isinstance(item, Graph) else as_sentence(item)


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        return (item if isinstance(item, Sentence) else as_conllu(item)).block + b"\n"
