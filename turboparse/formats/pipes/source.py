"""One input file or pipe, as chunks of UTF-8 with LF line ends."""

import codecs
import io
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from turboparse.errors import InputError
from turboparse.formats import limits
from turboparse.formats.lines import after_last_blank_line, count_lines, without_ascii
from turboparse.formats.pipes import bad_bytes
from turboparse.formats.pipes.compression import CHUNK_BYTES, chunks_of
from turboparse.formats.pipes.failure import unless_failed
from turboparse.treebank.passage import Document

LINE_ENDS = "only LF or CRLF ends a line"
STDIN_NAME = "<stdin>"
# XML is the one format whose standard lets a file be UTF-16 without being told so.
UTF16_XML = re.compile(rb"(?P<little>(\xff\xfe)?(\s\0)*<\0)|(\xfe\xff)?(\0\s)*\0<")


class Source:
    """Every method returns what has arrived so far rather than wait for a full chunk."""

    def __init__(self, path: str, chunks: Iterator[bytes], encoding: str | None = None) -> None:
        self.path, self.encoding = path, encoding
        self.columns: tuple[str, ...] | None = None  # the names that the user gave
        self.name = ""  # for the ids of raw text; no other file of the run has it
        self.is_alone = True  # whether the run has no other file, and makes no shard
        self.lenient = False  # whether bad bytes get stand-ins, and do not raise
        self.has_bad_bytes = False
        # A format's reader clears this while what it has read could change how it reads the next chunk.
        self.is_at_rest = True
        self._chunks = chunks
        self._ahead: list[bytes] = []
        self.notes: set[str] = set()

    def note_once(self, note: str, level: int = logging.WARNING) -> None:
        if note not in self.notes:
            self.notes.add(note)
            logging.getLogger("turboparse").log(level, "%s: %s", self.path, note)

    def document(self, by_line: bool = False) -> Document:
        """The file as one. On their own, sentences that are numbered by line have just that number."""
        return Document(self.name, f"{self.name}-" if self.name and not (by_line and self.is_alone) else "")

    def look_ahead(self) -> Iterator[str]:
        """Ever longer beginnings of the text, loosely decoded. They will be read again."""
        for data in self._chunks:
            self._ahead.append(data)
            start = b"".join(self._ahead)
            if not self.encoding and (xml := UTF16_XML.match(start)):
                self.encoding = "utf-16-le" if xml["little"] else "utf-16-be"
            yield start.decode(self.encoding or "utf-8", "ignore").removeprefix("\ufeff")

    def raw(self) -> Iterator[bytes]:
        """The bytes as they are, for a format that declares its own encoding."""
        while self._ahead:
            yield self._ahead.pop(0)
        yield from self._chunks

    def text(self) -> Iterator[bytes]:
        """Chunks of whole characters, without byte-order mark or the CR of CRLF."""
        held = b""
        for chunk in self.typed_text():
            chunk = held + chunk
            held = b"\r" if chunk.endswith(b"\r") else b""
            if b"\r" in chunk:
                chunk = chunk.removesuffix(held).replace(b"\r\n", b"\n")
            if chunk:
                yield chunk
        if held:
            yield held

    def typed_text(self) -> Iterator[bytes]:
        """As `text`, with the line ends as they are."""
        chunks = filter(None, self._utf8())
        if first := next(chunks, b"").removeprefix(codecs.BOM_UTF8):
            yield first
        yield from chunks

    def _utf8(self) -> Iterator[bytes]:
        encoding = self.encoding or "utf-8"
        decoder = codecs.getincrementaldecoder(encoding)(bad_bytes.HANDLER if self.lenient else "strict")
        line = 1
        try:
            for data in chain(filter(None, self.raw()), [b""]):
                if self.lenient:
                    chunk = decoder.decode(data, not data).replace("\0", chr(bad_bytes.FIRST)).encode()
                    self.has_bad_bytes |= b"\xf4" in chunk
                elif encoding == "utf-8":
                    chunk = _whole_characters(data, decoder)
                else:
                    chunk = decoder.decode(data, not data).encode()
                if (nul := chunk.find(0)) >= 0:
                    cause = (
                        "a NUL byte is not text; unpack an archive, or for UTF-16 give --encoding utf-16-le"
                    )
                    raise InputError(self.path, line + chunk.count(b"\n", 0, nul), cause)
                yield chunk
                line += count_lines(chunk)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(encoding, "ignore").count("\n")
            cause = f"the line is not {encoding.upper()}; name the file's encoding with --encoding"
            raise InputError(self.path, line, f"{cause}, such as latin-1 or utf-16") from None

    def lines(self) -> Iterator[tuple[bytes, int]]:
        """Chunks of whole lines, each with the number of its first line."""
        chunks = ((chunk, chunk.rfind(b"\n") + 1) for chunk in self.text())
        for chunk, line in self._regroup(chunks, "the line", LINE_ENDS):
            if line == 1 and b"\r" in chunk and b"\n" not in chunk:
                raise InputError(self.path, 1, f"the lines end in CR alone, but {LINE_ENDS}")
            if b"\xef" in chunk:
                # `cat` leaves each file's byte-order mark at the start of a line.
                chunk = chunk.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
            yield chunk if chunk.endswith(b"\n") else chunk.removesuffix(b"\r") + b"\n", line

    def records(self, after_last: Callable[[bytes], int], remedy: str) -> Iterator[tuple[bytes, int]]:
        """As `lines`, cut only where `after_last` finds the end of a sentence among whole lines."""
        return self._regroup(
            ((chunk, after_last(chunk)) for chunk, _ in self.lines()), "the sentence", remedy
        )

    def blocks(self) -> Iterator[tuple[bytes, int]]:
        """As `lines`, cut only after blank lines."""
        return self.records(after_last_blank_line, "a blank line must separate sentences")

    def _regroup(
        self, cuts: Iterator[tuple[bytes, int]], unit: str, remedy: str
    ) -> Iterator[tuple[bytes, int]]:
        """Join (chunk, offset) so that each result ends at an offset; 0 means that it cannot end there."""
        pending: list[bytes | memoryview] = []
        size, lines, line = 0, 0, 1
        for chunk, cut in cuts:
            if cut:
                whole = b"".join([*pending, memoryview(chunk)[:cut]])
                yield whole, line
                pending, size, lines, line = [], 0, 0, line + count_lines(whole)
            if cut < len(chunk):
                pending.append(rest := chunk[cut:])
                size, lines = size + len(rest), lines + count_lines(rest)
            if lines > limits.MAX_LINES:
                cause = f"{unit} is over the limit of {limits.MAX_LINES:,} lines; {remedy}"
                raise InputError(self.path, line, cause)
            if size > limits.MAX_BYTES:
                raise limits.too_large(self.path, line, unit, remedy)
        if pending:
            yield b"".join(pending), line


def _whole_characters(data: bytes, decoder: codecs.IncrementalDecoder) -> bytes:
    """UTF-8 needs only to be checked."""
    unfinished = decoder.getstate()[0]
    try:
        decoder.decode(without_ascii(data), not data)
    except UnicodeError:
        decoder.decode(data, not data)  # It fails too, and knows where.
    return (unfinished + data).removesuffix(decoder.getstate()[0])


@contextmanager
def open_source(path: str, encoding: str | None = None) -> Iterator[Source]:
    """Open a file, or stdin for "-", whether or not it is compressed."""
    name = STDIN_NAME if path == "-" else path
    # Closing the buffer instead would wait for any thread that is blocked in reading from it.
    with io.FileIO(sys.stdin.fileno() if path == "-" else path, closefd=path != "-") as raw:
        chunks = chunks_of(io.BufferedReader(raw, CHUNK_BYTES), name)
        yield Source(name, unless_failed(chunks, name), encoding)
