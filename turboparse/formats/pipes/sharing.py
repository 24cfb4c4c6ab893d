"""Sharing the input out among workers: small files whole, and others in blocks of sentences.

A worker reads a block as though it were a file. That counts only if the file's own reader would have found
the same; otherwise that reader gets the block after all.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from operator import methodcaller
from typing import Any, NamedTuple

from turboparse.formats.base import Batch, Fault, Item
from turboparse.formats.documents import Place, document_fields
from turboparse.formats.lines import count_lines
from turboparse.formats.pipes.bad_bytes import with_faults
from turboparse.formats.pipes.output import is_device
from turboparse.formats.pipes.source import Source
from turboparse.formats.pipes.work import Done, Work
from turboparse.formats.pipes.workers import Workers
from turboparse.formats.reader import Reader, number_trees
from turboparse.formats.table import format_named, split_name
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

BRACKETS = ("brackets", "psd")
BLOCK_FORMATS = (*BRACKETS, "conllu", "conllx", "conll08", "conll09", "sdp", "discbracket", "export")
LEAST_BYTES, FILE_BYTES = 1 << 14, 1 << 20  # what is worth sending; the most of a small file
COMPRESSION, MAX_BATCHES = 8, 100  # how much larger a small file is likely to grow; when to give up on that
Chunks = Iterator[tuple[bytes, int]]  # each with the number of its first line


class Files(NamedTuple):
    names: list[tuple[str, str]]  # each path, and its name as a document
    is_worth_sending: bool
    settings: tuple[Any, ...]
    format: str | None  # of the run's first file
    notes: set[str]
    inodes: list[tuple[int, int] | None]  # /dev/stdin, for one, is another file in a worker

    def attempt(self, work: Work) -> Done | None:
        if _inodes(self.names) != self.inodes:
            return None
        return work.done(self._batches(), self.format, Place())

    def _batches(self) -> Iterator[Batch]:
        for path, name in self.names:
            reader = Reader([path], *self.settings)
            reader.shard, reader.notes = name, self.notes
            for count, batch in enumerate(reader.batches()):
                if count == MAX_BATCHES:
                    raise OverflowError
                yield batch


class Block(NamedTuple):
    text: bytes
    start: Place
    is_worth_sending: bool
    format: str
    columns: tuple[str, ...] | None
    notes: set[str]

    def attempt(self, work: Work) -> tuple[Done, int, set[object]] | None:
        """With the number of its items, and their dialects."""
        source = _Given(self.start.path, self.text, self.start.line)
        source.columns, source.notes = self.columns, self.notes
        batch = [entry for part in format_named(self.format).read(source) for entry in part]
        if not source.is_at_rest:
            return None
        if format_named(self.format).kind == "tree":
            number_trees(batch, 0)
        dialects = set(map(_dialect, batch if self.format == "sdp" else batch[-1:]))
        done = work.done([batch], self.format, self.start)
        return (done, len(batch), dialects) if done and "conllup" not in dialects else None


def _dialect(entry: Item | Fault) -> object:
    """What a reader remembers from earlier lines: whether SDP has frames, and whether columns were named."""
    if isinstance(entry, Graph):
        return entry.frames is None
    return entry.native[0] if isinstance(entry, Sentence) and entry.native else None


class _Given(Source):
    def __init__(self, path: str, text: bytes, line: int) -> None:
        super().__init__(path, iter([text]))
        self.chunks = iter([(text, line)])

    def lines(self) -> Chunks:
        return self.chunks

    def records(self, after_last: Callable[[bytes], int], remedy: str) -> Chunks:
        return self.chunks


class SharedReader(Reader):
    """Within `sharing`, some of its batches are `Done`."""

    def __init__(self, reader: Reader, threads: int) -> None:
        super().__init__(reader.paths, *reader.settings, reader.shard)
        self.identifies, self.notes = reader.identifies, reader.notes
        self.workers = Workers(threads)
        self.needs_documents: bool | None = None

    def only(self, path: str) -> "SharedReader":
        reader = SharedReader(super().only(path), 1)
        reader.workers, reader.needs_documents = self.workers, self.needs_documents
        return reader

    def sharing(self, work: Work) -> AbstractContextManager[None] | None:
        """None if there is nothing that workers could do."""
        self.needs_documents = work.documents is not None
        self.peek()  # From now on it has a real item to show.
        if self.identifies or (len(self.paths) == 1 and not self.has_blocks(self.format)):
            return None
        return self.workers.doing(methodcaller("attempt", work))

    def has_blocks(self, format: str | None) -> bool:
        """Only in CoNLL-U can documents be followed without reading the sentences."""
        return format == "conllu" if self.needs_documents else format in BLOCK_FORMATS

    def _read_all(self) -> Generator[Any, None, None]:
        for files, done in self.workers.attempts(self._runs()):
            if done:
                yield done
            for path, name in () if done else files.names:
                yield from self._read_file(path, name)

    def _runs(self) -> Iterator[Files]:
        """Small files go together, and any other alone."""
        run: list[tuple[str, str]] = []
        total = 0
        for path, name in zip(self.paths, self.names, strict=True):
            size = _likely_size(path) if len(self.paths) > 1 else FILE_BYTES + 1
            if run and total + size > FILE_BYTES // 2:
                yield self._files(run, total)
                run, total = [], 0
            run.append((path, name))
            total += size
        yield self._files(run, total)

    def _files(self, run: list[tuple[str, str]], size: int) -> Files:
        return Files(run, size <= FILE_BYTES, self.settings, self._format, self.notes.copy(), _inodes(run))

    def _read_source(self, source: Source, format: str) -> Iterator[Any]:
        if format not in BLOCK_FORMATS:
            yield from super()._read_source(source, format)
            return
        relay = _Relay(source, format, self)
        for batch in format_named(format).read(relay):
            while relay.done:
                yield relay.done.popleft()
            if batch:
                number_trees(batch, relay.count)
                batch = with_faults(batch, source.encoding or "utf-8") if source.has_bad_bytes else batch
                relay.count, relay.last = relay.count + len(batch), batch[-1]
                yield batch
        yield from relay.done


def _inodes(names: list[tuple[str, str]]) -> list[tuple[int, int] | None]:
    found = (os.stat(path) if os.path.exists(path) else None for path, _ in names)
    return [status and (status.st_dev, status.st_ino) for status in found]


def _likely_size(path: str) -> int:
    """Pipes and the like count as large."""
    with suppress(OSError):
        if path != "-" and not is_device(path):
            return max(os.stat(path).st_size * (COMPRESSION if split_name(path)[2] else 1), 1 << 10)
    return FILE_BYTES + 1


class _Relay(Source):
    """What the file's own reader sees. A block that a worker has done comes to it empty."""

    def __init__(self, source: Source, format: str, reader: SharedReader) -> None:
        vars(self).update(vars(source))
        self.source, self.format, self.reader = source, format, reader
        self.done: deque[Done] = deque()
        self.count = 0  # of the entries so far
        self.last: Item | Fault | None = None  # of those that the own reader gave

    def lines(self) -> Chunks:
        chunks = self.source.lines()
        return self._passed(_whole_trees(chunks) if self.format in BRACKETS else chunks)

    def records(self, after_last: Callable[[bytes], int], remedy: str) -> Chunks:
        return self._passed(self.source.records(after_last, remedy))

    def _passed(self, chunks: Chunks) -> Chunks:
        at_rest = False  # whether the own reader would read the next block as a worker does
        for block, attempt in self.reader.workers.attempts(self._blocks(chunks)):
            done, count, dialects = attempt or (None, 0, None)
            if done and at_rest and self.last is not None and dialects == {_dialect(self.last)}:
                for result in done.results:
                    if isinstance(result, Tree):
                        result.number += self.count
                self.done.append(done)
                self.count += count
                yield b"", block.start.line
            else:
                yield block.text, block.start.line
                has_read_item = self.last is not None and not isinstance(self.last, Fault)
                at_rest = self.is_at_rest and has_read_item and not _ends_in_header(block.text)

    def _blocks(self, chunks: Chunks) -> Iterator[Block]:
        fields = b""
        for text, line in chunks:
            is_worth_sending = (
                len(text) >= LEAST_BYTES
                and self.reader.has_blocks(self.format)
                and not (self.source.has_bad_bytes and b"\xf4" in text)
                and not _ends_in_header(text)
            )
            start = Place(self.path, line, fields)
            yield Block(text, start, is_worth_sending, self.format, self.columns, self.notes.copy())
            # Until the work is known, it may need them.
            if self.reader.needs_documents is not False and (latest := document_fields(text)) is not None:
                fields = latest


def _ends_in_header(text: bytes) -> bool:
    """No graph would show what it changes."""
    return b"#SDP 201" in text[-32:]


def _whole_trees(chunks: Iterable[tuple[bytes, int]]) -> Chunks:
    """Cut where a tree is likely to end. A wrong guess costs only time."""
    rest, rest_line = b"", 0
    for chunk, first in chunks:
        text, line = rest + chunk, rest_line if rest else first
        last = text.rfind(b"\n(") + 1
        is_open = text.count(b"(", last) > text.count(b")", last)
        text, rest = (text[:last], text[last:]) if last and is_open else (text, b"")
        yield text, line
        rest_line = line + count_lines(text) if rest else 0
    if rest:
        yield rest, rest_line
