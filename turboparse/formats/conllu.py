"""CoNLL-U. A sentence keeps its lines as they were read."""

from collections.abc import Iterator

from turboparse.formats import base
from turboparse.formats.deps import graph_to_deps
from turboparse.treebank.graph import Graph
from turboparse.formats.kinds import as_sentence
from turboparse.formats.lines import split_blocks
from turboparse.formats.source import Source
from turboparse.treebank.sentence import Sentence


def read(source: Source) -> Iterator[base.Batch]:
    for chunk, line in source.blocks():
        yield base.parse_records(split_blocks(chunk, line), lambda text, at: Sentence(text, source.path, at))


class Writer(base.Writer):
    def render(self, item: base.Item) -> bytes:
        return (graph_to_deps(item) if isinstance(item, Graph) else as_sentence(item)).block + b"\n"
