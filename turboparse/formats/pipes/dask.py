"""The files of an output folder, shared out on a dask.distributed cluster that sees the same disks."""

import logging
import os
import pkgutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from turboparse import __version__
from turboparse.errors import TurboparseError
from turboparse.formats.pipes.destination import Destination
from turboparse.formats.pipes.stream import DefaultFormat, Progress, plan
from turboparse.formats.reader import Reader

log = logging.getLogger("turboparse")

CONNECT_SECONDS = 10
WORKER_SECONDS = 30  # how long the cluster may be without any worker

Result = TypeVar("Result")
Job = Callable[[Reader, Destination], Result]
Message = tuple[int, str]  # level, text


class _Recorder(logging.Handler):
    """Keeps what a job logs on this thread, for the user who started it."""

    def __init__(self) -> None:
        super().__init__()
        self.thread = threading.get_ident()
        self.messages: list[Message] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.messages.append((record.levelno, record.getMessage()))


def _run_shard(
    job: Job[Result], path: str, settings: tuple[Any, ...], destination: Destination, probe: str
) -> tuple[Result, list[Message]]:
    if not os.path.exists(probe):
        cause = "a worker does not see this folder; it must be on a disk that all machines share"
        raise TurboparseError(f"{destination.folder}: {cause}")
    recorder = _Recorder()
    log.setLevel(logging.INFO)
    log.addHandler(recorder)
    try:
        return job(Reader([path], *settings), destination), recorder.messages
    finally:
        log.removeHandler(recorder)


def _await_workers(client: Any) -> None:
    deadline = time.monotonic() + WORKER_SECONDS
    if not client.nthreads():
        log.warning("the cluster has no workers; waiting up to %d seconds for one", WORKER_SECONDS)
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise TurboparseError("the cluster has no workers; start some, and then run this with --resume")
        time.sleep(0.2)


def _check_installation(name: str, run: Callable[..., Any]) -> None:
    """The scheduler unpickles the jobs too. The function that asks is the standard library's."""
    try:
        found = run(pkgutil.resolve_name, "turboparse:__version__")
    except (ImportError, AttributeError):
        found = "none"
    for version in {*found.values()} if isinstance(found, dict) else {found}:
        if version != __version__:
            raise TurboparseError(
                f"{name} needs turboparse {__version__}, but has {version}; install it there"
            )


def _finished(client: Any, futures: Iterable[Any]) -> Iterator[Any]:
    """As they finish. A cluster that loses its last worker would otherwise wait for ever."""
    import distributed

    waiting, checked = distributed.as_completed(futures, loop=client.loop), time.monotonic()
    while not waiting.is_empty():
        yield from waiting.next_batch(block=False)
        time.sleep(0.02)
        if time.monotonic() > checked + 1:
            _await_workers(client)
            checked = time.monotonic()


def run_on_cluster(
    address: str,
    job: Job[Result],
    reader: Reader,
    destination: Destination,
    default_format: DefaultFormat,
    progress: Progress | None = None,
) -> list[Result]:
    """Call `job` on a worker for each input file. Shards are atomic, so a lost one is done again."""
    if destination.folder is None:
        raise TurboparseError("--scheduler needs --out-dir")
    if destination.skipped:
        raise TurboparseError("--skipped is one file for one whole run, so it excludes --scheduler")
    try:
        import distributed
    except ImportError:
        raise TurboparseError("--scheduler needs the extra `cluster`: pip install '.[cluster]'") from None
    shards = [one.reader for one in plan(reader, destination, default_format)]
    remote = replace(destination, folder=(folder := os.path.abspath(destination.folder)), resume=False)
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Its tracebacks would bury our message.
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TurboparseError(f"no dask scheduler answers at {address} ({error})") from None
    os.makedirs(folder, exist_ok=True)
    results: list[Result] = []
    said: set[Message] = set()
    try:
        with client, tempfile.TemporaryDirectory(dir=folder, prefix=".turboparse-") as probe:
            _check_installation("the scheduler", client.run_on_scheduler)
            _await_workers(client)
            _check_installation("a worker", client.run)
            futures = [
                client.submit(
                    _run_shard,
                    job,
                    os.path.abspath(one.paths[0]),
                    (*one.settings, one.shard),
                    remote,
                    probe,
                    pure=False,
                )
                for one in shards
            ]
            for future in _finished(client, futures):
                result, messages = future.result()
                results.append(result)
                for level, message in (one for one in messages if one not in said):
                    log.log(level, "%s", message)
                    said.add((level, message))
                if progress:
                    progress(1)
    except Exception as error:  # dask has many classes for a worker or a scheduler that has gone.
        if isinstance(error, TurboparseError | MemoryError) or getattr(error, "filename", None):
            raise
        cause = f"the cluster at {address} has failed or gone ({type(error).__name__})"
        raise TurboparseError(f"{cause}; --resume does what is left") from None
    return results
