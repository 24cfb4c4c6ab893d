"""The format `lines`: raw text with one sentence a line. A blank line keeps its number and its place."""

from collections.abc import Iterator

from turboparse.formats import base
from turboparse.formats.kinds import as_sentence
from turboparse.formats.lines import surface
from turboparse.formats.pipes.source import Source
from turboparse.treebank.passage import Passage


def read(source: Source) -> Iterator[base.Batch]:
    document, offset = source.document(by_line=True), 0
    for chunk, first in source.lines():
        batch: base.Batch = []
        for line, text in enumerate(chunk.decode().split("\n")[:-1], first):
            batch.append(Passage(f"{text}\n", False, source.path, line, document, offset, is_line=True))
            offset += len(text) + 1
        yield batch


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        if isinstance(item, Passage) and item.is_line:
            return item.text.encode()
        sentence = as_sentence(item)
        text = sentence.comment("text") or " ".join(surface(sentence)[0].strip().splitlines())
        return f"{text}\n".encode()
