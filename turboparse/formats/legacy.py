"""What the CoNLL formats before CoNLL-U share.

A sentence shows the columns that CoNLL-U has, and keeps all of its own in `native`. So it is written back as
it was read, but for the columns that have changed since.
"""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from turboparse.formats import base
from turboparse.formats.kinds import as_graph, as_sentence, has_predicate_columns, tags
from turboparse.formats.lines import Arguments, Table
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPREL, HEAD, UPOS, XPOS, Sentence, numbered_rows

Columns = Sequence[Sequence[str]]


class Layout(NamedTuple):
    """Columns count from 0, which is ID."""

    name: str
    width: int  # without the argument columns
    view: Callable[[Columns], Mapping[int, Sequence[str]]]  # the CoNLL-U columns among the format's own
    targets: Mapping[int, tuple[int, ...]]  # where each CoNLL-U column is written
    stale: tuple[int, ...] = ()  # emptied when the tree may have changed
    predicate_flag: int | None = None
    senses: int | None = None  # the column that names each predicate

    def sentence(self, table: Table) -> Sentence:
        view = self.view(self.padded(columns := table.columns()))
        block = Sentence.from_columns(view, table.comments, table.path, table.line).block
        return Sentence(block, table.path, table.line, (self.name, block, columns, table.comments))

    def padded(self, columns: Columns) -> list[Sequence[str]]:
        return [*columns, *[["_"] * len(columns[0])] * (self.width - len(columns))]

    def graph(self, sentence: Sentence) -> Graph:
        """The predicate-argument columns. Senses become frames; there are no tops."""
        assert self.senses is not None and sentence.native
        columns = self.padded(Native(*sentence.native).columns)
        senses, arguments = columns[self.senses], columns[self.width :]
        flags = senses if self.predicate_flag is None else columns[self.predicate_flag]
        predicates = [
            word for word, marks in enumerate(zip(flags, senses, strict=True), 1) if marks != ("_", "_")
        ]
        if arguments and len(arguments) != len(predicates):
            cause = (
                f"the sentence has {len(predicates)} predicates, but argument columns for {len(arguments)}"
            )
            raise sentence.error(cause)
        edges, idle = (
            Table("", numbered_rows(arguments), 0).edges(predicates) if arguments else ([], predicates)
        )
        # Without `native`, the graph cannot come back through the sentence.
        return Graph(Sentence(sentence.block, sentence.path, sentence.line), edges, [], list(senses), idle)


class Native(NamedTuple):
    """The parts of `Sentence.native`."""

    format: str
    block: bytes  # of the sentence as read; any sentence derived from it has another object
    columns: Columns
    comments: list[str]


def without_predicates(sentence: Sentence) -> Sentence:
    """A CoNLL-2008 or 2009 sentence that will be written with empty predicate columns and no arguments."""
    assert sentence.native
    native = Native(*sentence.native)
    layout: Layout = import_module(f"turboparse.formats.{native.format}").LAYOUT
    columns = native.columns[: layout.predicate_flag or layout.senses]
    return Sentence(sentence.block, sentence.path, sentence.line, tuple(native._replace(columns=columns)))


class Writer(base.Writer):
    layout: Layout

    def render(self, item: base.Item) -> bytes:
        layout, sentence = self.layout, as_sentence(item)
        graph = item if isinstance(item, Graph) else None
        if sentence.native and sentence.native[0] == layout.name:
            native = Native(*sentence.native)
        else:
            if graph is None and has_predicate_columns(sentence):
                graph = as_graph(sentence)
            native = Native(layout.name, b"", [["_"] * len(sentence)], [])
        if native.block is sentence.block and graph is None:
            return numbered_rows(native.columns[1:], native.comments) + b"\n"
        columns = layout.padded(native.columns)
        as_read = Sentence(native.block) if native.block else None
        for column, targets in layout.targets.items():
            values = sentence.column(column)
            if not native.block and column in (UPOS, XPOS) and not sentence.has(column):
                values = tags(sentence)
            if column in (HEAD, DEPREL) or not as_read or values != as_read.column(column):
                for target in targets:
                    columns[target] = values
        for target in layout.stale:
            columns[target] = ["_"] * len(sentence)
        if graph is not None and layout.senses is not None:
            self.set_graph(columns, graph, layout.senses)
        return numbered_rows(columns[1:], native.comments) + b"\n"

    def set_graph(self, columns: list[Sequence[str]], graph: Graph, senses: int) -> None:
        cells = Arguments(graph)
        arguments, columns[self.layout.width :] = set(cells.predicates), cells.columns()
        frames = list(enumerate(graph.frames or ["_"] * len(graph), 1))
        if self.layout.predicate_flag is None:
            # Only the sense marks a predicate here, so each needs one.
            columns[senses] = [
                "_" if w not in arguments else "Y" if frame == "_" else frame for w, frame in frames
            ]
        else:
            columns[senses] = [frame if word in arguments else "_" for word, frame in frames]
            columns[self.layout.predicate_flag] = ["Y" if word in arguments else "_" for word, _ in frames]
