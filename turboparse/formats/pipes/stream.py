"""The driver of every filter: read, apply a function to batches, write, in order and in constant memory."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import BinaryIO, NamedTuple

from turboparse.errors import InputError
from turboparse.formats.base import Batch, Fault, Item, LeftOut
from turboparse.formats.documents import Openings
from turboparse.formats.pipes.bad_bytes import restored
from turboparse.formats.pipes.batches import Transform, in_batches, transformed
from turboparse.formats.pipes.destination import Destination
from turboparse.formats.pipes.output import open_output, refuse_overwriting
from turboparse.formats.pipes.shards import Receipt, plan_shards
from turboparse.formats.reader import Path, Reader
from turboparse.formats.table import LINE_FORMATS, format_named, split_name
from turboparse.treebank.passage import Passage

log = logging.getLogger("turboparse")

# Chooses the output format from the input's format and its first item, where the user has not.
DefaultFormat = Callable[[str, Item | None], str]
Progress = Callable[[int], object]  # is told of the units just finished


def same_format(name: str, first: Item | None) -> str:
    return name


def conll_or_conllu(name: str, first: Item | None) -> str:
    """The rule of `encode` and `parse`."""
    return name if name.startswith("conll") else "conllu"


class Planned(NamedTuple):
    reader: Reader
    path: str | None
    receipt: Receipt | None  # for a file in an output folder


class Rendered(NamedTuple):
    """Stands in a batch, just after an item, for others that are in the output's format already."""

    text: bytes
    items: int


class _Output(NamedTuple):
    """Comes before an output file's batches; None comes after them."""

    path: str | None
    format: str
    input_format: str
    receipt: Receipt | None


def stream(
    reader: Reader,
    transform: Transform,
    destination: Destination,
    *,
    default_format: DefaultFormat = same_format,
    threads: int = 1,
    prepare: Callable[[Iterable[Batch]], Iterable[Batch]] = in_batches,
    on_write: Callable[[Item, str], object] | None = None,
    progress: Progress | None = None,
) -> int:
    """Write `transform` of everything that the reader holds. Returns the number of items written.

    `transform` may return any number of items, of any kind, and a `LeftOut` for each that it drops. It runs
    on several threads. Before it, `prepare` sees each output's input in order, and cuts the batches.
    `on_write` sees each item that is written, and the format.
    """
    jobs = _jobs(plan(reader, destination, default_format), destination, default_format, prepare)
    written = skipped = 0
    with (
        ExitStack() as whole,
        ExitStack() as opened,
        closing(transformed(transform, jobs, threads)) as results,
    ):
        kept = whole.enter_context(open_output(destination.skipped)) if destination.skipped else None
        for result in results:
            if isinstance(result, _Output):
                sink = _Sink(result, opened, destination.skip, kept, on_write)
            elif result is None:
                sink.finish()
                written, skipped = written + sink.written, skipped + sink.skipped
            else:
                count = sink.write(result)
                if progress:
                    progress(count)
    if skipped:
        log.warning("skipped %d sentence%s, wrote %d", skipped, "s" * (skipped > 1), written)
    return written


def write(items: Iterable[Item], path: Path | None = None, format: str | None = None) -> None:
    """Write to stdout or atomically to a file, in the format given, or named by the path, or CoNLL-U."""
    writer = format_named(Destination(os.fspath(path or "-"), format=format).chosen_format()).writer()
    with open_output(path) as file:
        file.writelines(map(writer.render, items))
        file.write(writer.finish())


def plan(reader: Reader, destination: Destination, default_format: DefaultFormat) -> list[Planned]:
    """Each output that is left to write. All refusals come before anything is written."""
    for path in reader.paths:
        if path != "-":
            os.stat(path)

    def new_format(path: str) -> str | None:
        if destination.format or default_format is same_format:
            return destination.format
        shard = reader.only(path)
        name = default_format(shard.format or "conllu", shard.peek())
        return None if name == shard.format else name

    shards = {} if destination.folder is None else plan_shards(reader.paths, destination.folder, new_format)
    outputs: list[str | None] = [*shards.values()] or [destination.path]
    refuse_overwriting(reader.paths, [*outputs, *filter(None, [destination.skipped])])
    if destination.folder is None:
        return [Planned(reader, destination.path, None)]
    job = destination.job, destination.format, destination.skip, reader.settings
    names = dict(zip(reader.paths, reader.names, strict=True))
    receipts = {path: Receipt(path, output, str((job, names[path]))) for path, output in shards.items()}
    left = [path for path in shards if not (destination.resume and receipts[path].is_signed())]
    for path in left:
        receipts[path].check_ownership()
    if len(left) < len(shards):
        log.info("%d of %d files are finished already", len(shards) - len(left), len(shards))
    return [Planned(reader.only(path), shards[path], receipts[path]) for path in left]


def _jobs(
    outputs: Iterable[Planned],
    destination: Destination,
    default_format: DefaultFormat,
    prepare: Callable[[Iterable[Batch]], Iterable[Batch]],
) -> Iterator[_Output | Batch | None]:
    for reader, path, receipt in outputs:
        first, input_format = reader.peek(), reader.format or "conllu"
        format = destination.chosen_format(partial(default_format, input_format, first))
        yield _Output(path, format, input_format, receipt)
        yield from prepare(reader.batches())
        yield None


def _is_filtered_line(fault: Fault) -> bool:
    return isinstance(fault, LeftOut) and isinstance(fault.item, Passage) and bool(fault.item.text.strip())


class _Sink:
    """One open output."""

    def __init__(
        self,
        output: _Output,
        opened: ExitStack,
        skip: bool,
        kept: BinaryIO | None,
        on_write: Callable[[Item, str], object] | None,
    ) -> None:
        self.output, self.opened, self.skip, self.kept, self.on_write = output, opened, skip, kept, on_write
        self.writer, self.openings = format_named(output.format).writer(), Openings()
        self.written = self.skipped = 0
        # What stands for a sentence that is not written, so that parallel corpora stay aligned.
        self.gap = b"\n" * (output.input_format == "lines" and output.format in LINE_FORMATS)
        # In a compressed file, a flush would make the bytes depend on timing.
        self.flushes = not split_name(output.path or "")[2]
        if output.receipt:
            output.receipt.claim()
        self.file = opened.enter_context(open_output(output.path))

    def write(self, batch: Iterable[Item | Fault | Rendered]) -> int:
        """Everything before a fault is written, however the batches fell."""
        pieces, render, openings, count = [], self.writer.render, self.openings, 0
        try:
            for entry in batch:
                if isinstance(entry, Fault):
                    self.reject(entry)
                    pieces.append(b"" if _is_filtered_line(entry) else self.gap)
                    continue
                if isinstance(entry, Rendered):
                    pieces.append(entry.text)
                    count += entry.items
                    continue
                item = openings.keep(entry) if openings.waiting else entry
                try:
                    pieces.append(render(item))
                except InputError as error:
                    self.reject(Fault(error, item=item))
                    pieces.append(self.gap)
                else:
                    count += 1
                    if self.on_write:
                        self.on_write(item, self.output.format)
        finally:
            self.file.write(b"".join(pieces))
            if self.flushes:
                self.file.flush()
        self.written += count
        return count

    def reject(self, fault: Fault) -> None:
        self.openings.leave(fault)
        if isinstance(fault, LeftOut):
            return
        if not self.skip:
            raise fault.error
        log.warning("%s (skipped)", fault.error)
        self.skipped += 1
        if self.kept:
            self.kept.write(restored(self._text_of(fault)))

    def _text_of(self, fault: Fault) -> bytes:
        if fault.item is not None:
            # Unlike XML, export needs nothing around its sentences.
            name = "export" if self.output.input_format in ("tiger", "alpino") else self.output.input_format
            with suppress(InputError):
                return format_named(name).writer().render(fault.item)
        return fault.text

    def finish(self) -> None:
        self.file.write(self.writer.finish())
        self.opened.close()
        if self.output.receipt:
            self.output.receipt.sign()
