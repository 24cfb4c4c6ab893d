"""A function over batches that can also run in worker processes, which then read and write for themselves."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from turboparse.formats.base import Batch, Fault, LeftOut
from turboparse.formats.documents import Documents, Openings, Place
from turboparse.formats.pipes.batches import has_faults, in_batches, transformed
from turboparse.formats.pipes.stream import Rendered
from turboparse.formats.reader import Reader
from turboparse.formats.table import format_named


def shared(reader: Reader, threads: int) -> Reader:
    """The reader to use instead, from the start, if workers are to share its input."""
    if threads == 1 or type(reader) is not Reader or reader.has_begun or reader.ranges:
        return reader
    from turboparse.formats.pipes.sharing import SharedReader

    return SharedReader(reader, threads)


@dataclass
class Done:
    """Stands among a reader's batches for a stretch that a worker has read and transformed."""

    results: list[Any]
    tally: Counter[str]
    end: Place | None


@dataclass
class Work:
    """Within `running`, `results` takes the reader's batches. It can be the `prepare` of `stream`."""

    transform: Callable[[list[Any]], Sequence[Any]]  # It must pickle, and keep no state but the next two.
    tally: Counter[str] = field(default_factory=Counter)
    documents: Documents | None = None
    format: str | None = None  # of both input and output, if the results are written as they are
    _threads: int = 1

    def running(self, reader: Reader, threads: int) -> AbstractContextManager[None]:
        """Where processes cannot share the input, threads still share what needs no GIL."""
        sharing = getattr(reader, "sharing", lambda work: None)(self)
        self._threads = 1 if sharing or self.documents else threads
        return sharing or nullcontext()

    def results(self, batches: Iterable[Batch | Done]) -> Iterator[list[Any]]:
        """In order, and with a Fault for each item on which the function fails."""
        for result in transformed(self.transform, self._jobs(batches), self._threads):
            if isinstance(result, Done):
                self.tally.update(result.tally)
                if self.documents and result.end:
                    self.documents.place = result.end
            yield result.results if isinstance(result, Done) else result

    def _jobs(self, batches: Iterable[Batch | Done]) -> Iterator[Any]:
        for batch in batches:
            for job in in_batches([batch]) if isinstance(batch, list) else [batch]:
                if self.documents and isinstance(job, list):
                    self.documents.follow(job)
                yield job

    def done(self, batches: Iterable[Batch], format: str | None, start: Place) -> Done | None:
        """In a worker, for a stretch of input in this format. None if there is any fault."""
        self.tally.clear()
        if self.documents:
            self.documents.place = start
        results: list[Any] = []
        for batch in self._jobs(batches):
            if has_faults(batch):
                return None
            results += self.transform(batch)
        if Fault in map(type, results):
            return None
        if self.format and format == self.format:
            results = _rendered(results, self.format)
        return Done(results, self.tally, self.documents.place if self.documents else None)


def _rendered(results: list[Any], format: str) -> list[Any]:
    """The first item stays, since what was left out before it may open its document."""
    writer, openings = format_named(format).writer(), Openings()
    kept = [at for at, result in enumerate(results, 1) if not isinstance(result, LeftOut)]
    if vars(writer) or not kept:  # A writer with a memory must see every item.
        return results
    pieces = []
    for result in results[kept[0] : kept[-1]]:
        if isinstance(result, LeftOut):
            openings.leave(result)
        else:
            pieces.append(writer.render(openings.keep(result) if openings.waiting else result))
    return [*results[: kept[0]], Rendered(b"".join(pieces), len(pieces)), *results[kept[-1] :]]
