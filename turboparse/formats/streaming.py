"""The driver of every filter: read, apply a function to batches, write, in order and in constant memory."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from turboparse.errors import InputError, TurboparseError
from turboparse.formats.base import Batch, Fault, Item, Writer
from turboparse.formats.ordered import ordered_map
from turboparse.formats.output import open_output, refuse_overwriting
from turboparse.formats.reader import Path, Reader, read
from turboparse.formats.shards import plan_shards
from turboparse.formats.table import format_named, output_format, split_name

BATCH_ITEMS = 128

Transform = Callable[[list[Any]], Sequence[Item]]
# Chooses the output format from the input's format and its first item, where the user has not.
DefaultFormat = Callable[[str, Item | None], str]


@dataclass(frozen=True)
class Destination:
    """The values of -o, --out-dir and --to."""

    path: str | None = None
    folder: str | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        if self.path is not None and self.folder is not None:
            raise TurboparseError("-o and --out-dir exclude each other")


def same_format(name: str, first: Item | None) -> str:
    return name


def conll_or_conllu(name: str, first: Item | None) -> str:
    """The rule of `encode` and `parse`."""
    return name if name.startswith("conll") else "conllu"


class _Start(NamedTuple):
    """Stands between batches where an output file begins."""

    path: str | None
    format: str
    input_format: str


def stream(
    reader: Reader,
    transform: Transform,
    destination: Destination,
    *,
    default_format: DefaultFormat = same_format,
    threads: int = 1,
    in_order: Transform | None = None,
    on_fault: Callable[[Fault], None] | None = None,
    progress: Callable[[int], object] | None = None,
) -> int:
    """Write `transform` of everything that the reader holds. Returns the number of items written.

    `transform` may return any number of items, of any kind. It runs on several threads, and how the
    items fall into batches is arbitrary. `in_order` then sees each result in turn, on one thread.
    `on_fault` gets the items that cannot be read, transformed or written; without it the first one raises.
    """
    jobs = _jobs(_plan(reader, destination, default_format), destination, default_format)
    work = partial(_transform_batch, transform, skipping=on_fault is not None)
    written = 0
    with ExitStack() as opened, closing(ordered_map(work, jobs, threads)) as results:
        for result in results:
            if isinstance(result, _Start):
                sink = _Sink(result, opened, on_fault, in_order)
            elif result is None:
                sink.finish()
                opened.close()
            else:
                count = sink.write(result)
                written += count
                if progress:
                    progress(count)
    return written


def write(items: Iterable[Item], path: Path | None = None, format: str | None = None) -> None:
    """Write to stdout or atomically to a file, in the format given, or named by the path, or CoNLL-U."""
    writer = format_named(format or output_format(os.fspath(path or ""), "conllu")).writer()
    with open_output(path) as file:
        file.writelines(map(writer.render, items))
        file.write(writer.finish())


def _plan(
    reader: Reader, destination: Destination, default_format: DefaultFormat
) -> Iterable[tuple[Reader, str | None]]:
    """Each output path with what goes into it. All refusals come before anything is written."""
    for path in reader.paths:
        if path != "-":
            os.stat(path)
    if destination.folder is None:
        refuse_overwriting(reader.paths, [destination.path])
        return [(reader, destination.path)]
    alone = partial(read, format=reader.given_format, encoding=reader.encoding)

    def new_format(path: str) -> str | None:
        if destination.format or default_format is same_format:
            return destination.format
        shard = alone(path)
        name = default_format(shard.format or "conllu", shard.peek())
        return None if name == shard.format else name

    shards = plan_shards(reader.paths, destination.folder, new_format)
    refuse_overwriting(reader.paths, shards.values())
    os.makedirs(destination.folder, exist_ok=True)
    return ((alone(path), output) for path, output in shards.items())


def _jobs(
    plan: Iterable[tuple[Reader, str | None]], destination: Destination, default_format: DefaultFormat
) -> Iterator[_Start | Batch | None]:
    """For each output: its start, its batches, and None."""
    for reader, path in plan:
        first, input_format = reader.peek(), reader.format or "conllu"
        name = destination.format or output_format(destination.path or "", "")
        if not name or not destination.format and split_name(path or "")[1] == ".conll":
            name = output_format(destination.path or "", default_format(input_format, first))
        yield _Start(path, name, input_format)
        for batch in reader.batches():
            for start in range(0, len(batch), BATCH_ITEMS):
                yield batch[start : start + BATCH_ITEMS]
        yield None


class _Failed(NamedTuple):
    error: InputError
    item: Item


def _transform_batch(transform: Transform, job: _Start | Batch | None, skipping: bool) -> Any:
    if not isinstance(job, list):
        return job
    if not skipping:
        if Fault not in map(type, job):
            return transform(job)
        cut = [type(entry) for entry in job].index(Fault)
        return [*(transform(job[:cut]) if cut else ()), job[cut]]
    results: list[Item | Fault | _Failed] = []
    for entry in job:
        if isinstance(entry, Fault):
            results.append(entry)
            continue
        try:
            results += transform([entry])
        except InputError as error:
            results.append(_Failed(error, entry))
    return results


class _Sink:
    """One open output."""

    def __init__(
        self,
        start: _Start,
        opened: ExitStack,
        on_fault: Callable[[Fault], None] | None,
        in_order: Transform | None,
    ) -> None:
        self.writer: Writer = format_named(start.format).writer()
        self.file = opened.enter_context(open_output(start.path))
        self.input_format, self.on_fault, self.in_order = start.input_format, on_fault, in_order
        # A flush would make the compressed bytes depend on timing.
        self.flushes = not split_name(start.path or "")[2]

    def write(self, results: Sequence[Any]) -> int:
        pieces = []
        try:
            if self.in_order and {Fault, _Failed}.isdisjoint(map(type, results)):
                results = self.in_order(list(results))
            for result in results:
                if isinstance(result, Fault | _Failed):
                    self.reject(result)
                    continue
                try:
                    pieces.append(self.writer.render(result))
                except InputError as error:
                    self.reject(_Failed(error, result))
        finally:
            self.file.write(b"".join(pieces))
            if self.flushes:
                self.file.flush()
        return len(pieces)

    def reject(self, fault: Fault | _Failed) -> None:
        if self.on_fault is None:
            raise fault.error
        self.on_fault(fault if isinstance(fault, Fault) else Fault(fault.error, b""))

    def finish(self) -> None:
        self.file.write(self.writer.finish())
