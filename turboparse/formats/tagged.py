"""A word, a tab and a tag on each line, and a blank line after each sentence. No line is a comment."""

from collections.abc import Iterator

from turboparse.errors import InputError
from turboparse.formats import base
from turboparse.formats.columns import read_blocks
from turboparse.formats.kinds import as_sentence, tags
from turboparse.formats.limits import check_words
from turboparse.formats.lines import counted, word_lines
from turboparse.formats.pipes.source import Source
from turboparse.treebank.sentence import FORM, Sentence


def _parse(path: str, text: bytes, line: int) -> Sentence:
    check_words(text.count(b"\n"), path, line)
    block, good_lines = word_lines(text, tagged=True)
    if block is None:
        columns = text.split(b"\n")[good_lines].rstrip(b" \t").count(b"\t") + 1
        found = "an empty word" if columns == 2 else counted(columns)
        raise InputError(path, line + good_lines, f"the line has {found}, expected a word, a tab and a tag")
    return Sentence(block, path, line)


def read(source: Source) -> Iterator[base.Batch]:
    return read_blocks(source, _parse)


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        sentence = as_sentence(item)
        return "\n".join(
            [*map("\t".join, zip(sentence.column(FORM), tags(sentence), strict=True)), "\n"]
        ).encode()
