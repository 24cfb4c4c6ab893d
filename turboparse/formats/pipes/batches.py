"""Applying a function to batches: on threads, in order, with a bounded number of results in memory."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

from turboparse.errors import InputError
from turboparse.formats.base import Batch, Fault, Item

BATCH_ITEMS = 512  # enough for each stage of a model to bring its weights into the cache
Transform = Callable[[list[Any]], Sequence[Item | Fault]]
Job = TypeVar("Job")
Result = TypeVar("Result")


def thread_count(asked: int) -> int:
    """0 stands for every core that this process may use."""
    return asked or (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )


def in_batches(batches: Iterable[Batch], words: int | None = None) -> Iterator[Batch]:
    """The same, cut so that none has over BATCH_ITEMS items or, unless it is one item, over `words`."""
    for batch in batches:
        start = size = 0
        for end, entry in enumerate(batch if words is not None else ()):
            size += (length := 1 if isinstance(entry, Fault) else len(entry))  # type: ignore[arg-type]
            if end > start and (size > (words or 0) or end - start == BATCH_ITEMS):
                yield batch[start:end]
                start, size = end, length
        yield from (batch[first : first + BATCH_ITEMS] for first in range(start, len(batch), BATCH_ITEMS))


def transformed(transform: Transform, jobs: Iterable[Job], threads: int) -> Generator[Job, None, None]:
    """An item on which `transform` fails becomes a Fault. Faults, and jobs that are no batch, pass by."""
    return ordered_map(partial(_apply, transform), jobs, threads)


def _apply(transform: Transform, job: Any) -> Any:
    if not isinstance(job, list):
        return job
    results: Batch = []
    for run in _runs(job):
        try:
            results += run if isinstance(run[0], Fault) else transform(run)
        except InputError as error:
            if len(run) == 1:
                results.append(Fault(error, item=run[0]))
            else:
                results += (result for item in run for result in _apply(transform, [item]))
    return results


def has_faults(batch: Batch) -> bool:
    return any(issubclass(kind, Fault) for kind in set(map(type, batch)))


def _runs(batch: Batch) -> list[list[Any]]:
    """Of faults, and of items."""
    if batch and not has_faults(batch):
        return [batch.copy()]
    return [list(run) for _, run in groupby(batch, lambda entry: isinstance(entry, Fault))]


def ordered_map(
    function: Callable[[Job], Result], jobs: Iterable[Job], threads: int, wait: bool = True
) -> Generator[Result, None, None]:
    """Jobs are fetched on a thread of their own, so a result never waits for input that is yet to come.

    `wait` says whether an early end waits for the jobs that have begun.
    """
    if threads == 1:
        yield from map(function, jobs)
        return
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import SimpleQueue
    from threading import Semaphore, Thread

    pool = ThreadPoolExecutor(threads)
    results: SimpleQueue[Future[Result] | BaseException | None] = SimpleQueue()
    room = Semaphore(3 * threads)

    def feed() -> None:
        try:
            for job in jobs:
                room.acquire()
                results.put(pool.submit(function, job))  # Raises once the pool is shut down.
            results.put(None)
        except BaseException as error:
            results.put(error)

    # A daemon, since it may be blocked on a pipe when the work ends early.
    Thread(target=feed, daemon=True).start()
    try:
        while (result := results.get()) is not None:
            if isinstance(result, BaseException):
                raise result
            yield result.result()
            room.release()
    finally:
        pool.shutdown(wait, cancel_futures=True)
        room.release()
