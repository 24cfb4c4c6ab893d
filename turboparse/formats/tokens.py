"""A sentence a line, with spaces between its words."""

from collections.abc import Iterator
from functools import partial

from turboparse.formats import base
from turboparse.formats.escapes import escape_all, unescape_all
from turboparse.formats.kinds import as_sentence
from turboparse.formats.limits import MAX_WORDS, check_words
from turboparse.formats.lines import word_lines
from turboparse.formats.pipes.source import Source
from turboparse.treebank.sentence import FORM, Sentence


def _parse(path: str, text: bytes, line: int) -> Sentence:
    words = text.split(None, MAX_WORDS)
    check_words(len(words), path, line)
    if text.count(b"-") > 1:
        return Sentence.from_columns({FORM: unescape_all([word.decode() for word in words])}, (), path, line)
    block, _ = word_lines(b"\n".join([*words, b""]), tagged=False)
    assert block is not None
    return Sentence(block, path, line)


def read(source: Source) -> Iterator[base.Batch]:
    for chunk, first in source.lines():
        yield base.parse_lines(chunk, first, partial(_parse, source.path))


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        return " ".join(escape_all(as_sentence(item).column(FORM))).encode() + b"\n"
