"""Naming the files of an output folder, and knowing which of them are finished."""

import os
from collections.abc import Callable, Iterable

from turboparse import __version__
from turboparse.errors import TurboparseError
from turboparse.formats.pipes.destination import bare_name
from turboparse.formats.pipes.output import check_writable, is_device
from turboparse.formats.table import FORMATS, split_name

RECEIPTS = ".finished"


def shard_name(path: str, format: str | None) -> str:
    """The input's name and compression, with the suffix of the new format if there is one."""
    _, suffix, compression = split_name(path)
    if format is None or suffix in FORMATS[format].suffixes:
        return os.path.basename(path)
    return bare_name(path) + FORMATS[format].suffixes[0] + compression


def plan_shards(paths: Iterable[str], folder: str, format_of: Callable[[str], str | None]) -> dict[str, str]:
    """Each input's output path. Names that differ only in case collide too, as they do on some disks."""
    shards: dict[str, str] = {}
    taken: dict[str, str] = {}
    for path in paths:
        if path == "-" or is_device(path):
            raise TurboparseError(
                f"{path}: --out-dir needs files, whose names it uses; write a stream with -o"
            )
        name = shard_name(path, format_of(path))
        shards[path] = os.path.join(folder, name)
        if name.casefold() in taken:
            both = f"{taken[name.casefold()]} and {path}"
            raise TurboparseError(f"{both} would both become {shards[path]}; rename one, or use two folders")
        taken[name.casefold()] = path
    return shards


def _state(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns}"


class Receipt:
    """A hidden note of which input an output belongs to, and then that this job made it from that input."""

    def __init__(self, source: str, output: str, job: str) -> None:
        folder, name = os.path.split(output)
        self.output, self.path = output, os.path.join(folder, RECEIPTS, name)
        self.source = os.path.realpath(source)
        self.order = ascii((__version__, job, self.source, _state(source)))

    def check_ownership(self) -> None:
        """Refuse to replace anything but an earlier result of the same input."""
        check_writable(self.output)
        if os.path.lexists(self.output) and ascii(self.source) not in (text := self._read()):
            what = "the result of another input" if text else "not a result of turboparse"
            raise TurboparseError(f"{self.output}: this file is {what}; remove it, or choose another folder")

    def claim(self) -> None:
        """Before the output is written, so that none is left without a receipt."""
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        if ascii(self.source) not in self._read():
            self._write(self.order)

    def sign(self) -> None:
        self._write(self._signed())

    def is_signed(self) -> bool:
        return os.path.exists(self.output) and self._read() == self._signed()

    def _signed(self) -> str:
        return f"{self.order} {_state(self.output)}\n"

    def _write(self, text: str) -> None:
        with open(self.path, "w", encoding="ascii") as file:
            file.write(text)

    def _read(self) -> str:
        try:
            with open(self.path, encoding="latin-1") as file:
                return file.read()
        except FileNotFoundError:
            return ""
