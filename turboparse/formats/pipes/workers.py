"""Worker processes, for work that holds the GIL. They only ever try a job: the caller does what they leave.

A worker that meets an error, has something to log, or dies, gives None. So each message comes from the
process that the user started, in its place among the results.
"""

import gc
import logging
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from mmap import mmap
from queue import SimpleQueue
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeVar

from turboparse.formats.pipes.batches import ordered_map, thread_count
from turboparse.formats.pipes.tuning import tune_process

if TYPE_CHECKING:
    import subprocess

WARM_UP = 0.02  # seconds of work before any process is started, so that a small input needs none
SHARED_BYTES = 1 << 25  # for one job or result; only what is used takes memory
DONE = b"!"
# The process that started the workers ends them.
STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
Function = Callable[[Any], Any]


class Sendable(Protocol):
    @property
    def is_worth_sending(self) -> bool: ...


Job = TypeVar("Job", bound=Sendable)


class Workers:
    def __init__(self, count: int) -> None:
        self.count = min(count, max(thread_count(0), 2))
        self._function: Function | None = None
        self._start_time, self._in_use = 0.0, False
        self._started: list[_Worker] | None = None
        self._idle: SimpleQueue[_Worker] = SimpleQueue()

    @contextmanager
    def doing(self, function: Function) -> Iterator[None]:
        """Outside this, no job is tried. The function must pickle, and so must its jobs and results."""
        self._function, self._start_time = function, time.process_time() + WARM_UP
        try:
            yield
        finally:
            self._function = None
            with _uninterrupted():
                for worker in self._started or ():
                    worker.stop()

    def attempts(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
        """Each job in order, with its result or None."""
        for job in (rest := iter(jobs)):
            if job.is_worth_sending and self._are_ready():
                yield from ordered_map(self._attempt, chain([job], rest), self.count, wait=False)
            else:
                yield job, None

    def _are_ready(self) -> bool:
        if self._function is None or time.process_time() < self._start_time:
            return False
        if self._started is None:
            self._started = []
            with _uninterrupted(), suppress(OSError):  # Fewer will do, or none.
                for _ in range(self.count):
                    self._started.append(worker := _Worker(self._function))
                    self._idle.put(worker)
        self._in_use = self._in_use or any(worker.is_ready() for worker in self._started)
        return self._in_use

    def _attempt(self, job: Job) -> tuple[Job, Any]:
        if not job.is_worth_sending:
            return job, None
        worker = self._idle.get()
        try:
            return job, worker.attempt(job)
        finally:
            self._idle.put(worker)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A process that starts meanwhile never gets these signals."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def can_fork() -> bool:
    """It is safe only on Linux, and only without other threads."""
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


class _Worker:
    """Jobs and results go through shared memory, since a pipe is slower than a search. A byte says when."""

    def __init__(self, function: Function) -> None:
        import socket  # A small input needs none of this.

        self.line, theirs = socket.socketpair()
        self.has_greeted = False
        self.process: subprocess.Popen[bytes] | None = None
        with theirs, _nameless_file() as file:
            file.truncate(SHARED_BYTES)
            self.memory = mmap(file.fileno(), SHARED_BYTES)
            if can_fork():
                self.id = _fork(theirs.fileno(), self.memory, function)
            else:
                _put(function, self.memory)
                self.process = _spawn(theirs.fileno(), file.fileno())

    def is_ready(self) -> bool:
        """A new interpreter takes a while, in which the caller can work."""
        if not self.process:
            return True
        with suppress(OSError):
            self.line.setblocking(False)
            self.has_greeted = bool(self.line.recv(1))
        self.line.setblocking(True)
        return self.has_greeted

    def attempt(self, job: object) -> Any:
        with suppress(OSError):
            self.has_greeted = self.has_greeted or bool(self.line.recv(1))
            _put(job, self.memory)
            if self.has_greeted and self.line.send(DONE) and self.line.recv(1) == DONE:
                return pickle.loads(self.memory)
        return None

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        else:
            with suppress(ChildProcessError):  # A program that ignores SIGCHLD has nothing to wait for.
                if os.waitpid(self.id, os.WNOHANG)[0] == 0:
                    os.kill(self.id, signal.SIGKILL)
                    os.waitpid(self.id, 0)
        self.line.close()


def _nameless_file() -> IO[bytes]:
    return open(os.memfd_create("turboparse"), "r+b") if hasattr(os, "memfd_create") else TemporaryFile()


def _put(value: object, memory: mmap) -> None:
    memory.seek(0)
    try:
        pickle.dump(value, memory, pickle.HIGHEST_PROTOCOL)
    except ValueError:
        raise OSError("it does not fit") from None


def _fork(line: int, memory: mmap, function: Function) -> int:
    if child := os.fork():
        return child
    try:
        gc.freeze()  # What it has inherited is neither copied nor finalised.
        # Whoever reads or writes the parent's pipes must not have to wait for the workers too.
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in {*map(int, os.listdir("/proc/self/fd"))} - {line, nothing}:
            os.dup2(nothing, descriptor)
        _serve(line, memory, function)
    finally:
        os._exit(0)


def _spawn(line: int, file: int) -> "subprocess.Popen[bytes]":
    """Unlike `multiprocessing`, this does not run the user's script again."""
    import subprocess

    if not sys.executable or getattr(sys, "frozen", False):
        raise OSError("there is no interpreter to start")
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import main; main({line}, {file})"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[line, file],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )


def main(line: int, file: int) -> None:
    """Of a new interpreter."""
    _serve(line, memory := mmap(file, SHARED_BYTES), pickle.loads(memory))


class _Logged(BaseException):
    pass


class _GiveUp(logging.Handler):
    def handle(self, record: logging.LogRecord) -> bool:
        raise _Logged


def _serve(line: int, memory: mmap, function: Function) -> None:
    """Until the other end of the line is closed."""
    tune_process()
    logger = logging.getLogger("turboparse")
    logger.handlers, logger.propagate = [_GiveUp()], False
    logger.setLevel(logging.INFO)
    os.write(line, DONE)
    while os.read(line, 1):
        try:
            _put(function(pickle.loads(memory)), memory)
        except (Exception, _Logged):
            _put(None, memory)
        os.write(line, DONE)
