"""The bytes of a file or pipe, whether or not it is compressed."""

import io
import logging
import re
from collections.abc import Iterator
from typing import Any

from turboparse.errors import InputError

CHUNK_BYTES = 1 << 19
FULL_PIPE, PATIENCE = 1 << 14, 1  # bytes; milliseconds
# Importing the libraries takes longer than the rest of the start-up, so plain files go without them.
MAGIC = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9])|(?P<xz>\xfd7zXZ\x00)|(?P<zst>\x28\xb5\x2f\xfd|[P-_]\*M\x18)"
)


def chunks_of(file: "io.BufferedReader[Any]", name: str) -> Iterator[bytes]:
    """A plain pipe gives what has arrived, without waiting for a full chunk."""
    magic = MAGIC.match(file.peek())
    if not magic:
        yield from iter(lambda: _arrived(file), b"")
        return
    try:
        with _decompressed(file, magic.lastgroup) as stream:
            yield from iter(lambda: stream.read(CHUNK_BYTES // 4), b"")
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # Each decompressor has error classes of its own.
        cause = f"the compressed data is damaged or truncated ({error}); copy or compress the file again"
        raise InputError(name, 0, cause) from None


def _arrived(file: "io.BufferedReader[Any]") -> bytes:
    """A pipe holds little, so while its writer keeps it full, several reads make one chunk."""
    parts = [file.read1(CHUNK_BYTES)]
    while len(parts[-1]) >= FULL_PIPE and (room := CHUNK_BYTES - sum(map(len, parts))) and _has_more(file):
        parts.append(file.read1(room))
    return b"".join(parts)


def _has_more(file: "io.BufferedReader[Any]") -> bool:
    from select import POLLIN, poll

    (poller := poll()).register(file, POLLIN)
    return any(events & POLLIN for _, events in poller.poll(PATIENCE))


def _decompressed(file: "io.BufferedReader[Any]", format: Any) -> Any:
    if format in ("gz", "zst"):
        from xopen import xopen

        return xopen(file, "rb", threads=0, format=format)
    # Python's own readers, which xopen uses for these two, stop in silence at padding or a damaged stream.
    from archivey import ArchiveyConfig, DiagnosticPolicy, open_stream

    logging.getLogger("archivey").setLevel(logging.ERROR)  # It would log what it raises.
    policy = DiagnosticPolicy(raise_on=["archive_trailing_data"])
    return open_stream(file, format=format, config=ArchiveyConfig(diagnostic_policy=policy))
