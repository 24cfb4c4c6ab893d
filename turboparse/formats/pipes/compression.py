"""The bytes of a file or pipe, whether or not it is compressed."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from turboparse.errors import InputError

CHUNK_BYTES = 1 << 19
PIECE_BYTES = CHUNK_BYTES // 4  # decompressed at a time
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
        yield from _decompressed(file, magic.lastgroup)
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


def _decompressed(file: "io.BufferedReader[Any]", format: Any) -> Iterator[bytes]:
    if format == "xz":
        from lzma import FORMAT_XZ, LZMADecompressor

        yield from _every_stream(file, partial(LZMADecompressor, FORMAT_XZ))
    elif format == "bz2":
        from bz2 import BZ2Decompressor

        yield from _every_stream(file, BZ2Decompressor)
    else:
        from xopen import xopen

        with xopen(file, "rb", threads=0, format=format) as stream:
            yield from iter(lambda: stream.read(PIECE_BYTES), b"")


def _every_stream(file: "io.BufferedReader[Any]", decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """`lzma.open` and `bz2.open`, and so xopen, stop in silence at padding or at a damaged later stream."""
    data = b""
    while data := data or file.read(PIECE_BYTES):
        if not (data := data.lstrip(b"\0")):  # padding
            continue
        stream = decompressor()
        while not stream.eof:
            if stream.needs_input and not (data := data or file.read(PIECE_BYTES)):
                raise EOFError("it ends within a stream")
            if piece := stream.decompress(data, PIECE_BYTES):
                yield piece
            data = b""
        data = stream.unused_data
