import bz2
import lzma

import pytest

from tests.formats.helpers import loads
from tests.formats.samples import CONLLU
from tests.metrics.samples import run_command
from turboparse import formats
from turboparse.errors import InputError
from turboparse.formats.pipes import compression

MAGIC = {"gz": b"\x1f\x8b", "bz2": b"BZh", "xz": b"\xfd7zXZ", "zst": b"\x28\xb5\x2f\xfd"}


@pytest.fixture(params=MAGIC)
def stream(request, tmp_path):
    formats.write(loads(CONLLU), path := tmp_path / f"one.conllu.{request.param}")
    assert path.read_bytes().startswith(MAGIC[request.param])
    return path.read_bytes()


def test_every_stream_is_read_whatever_the_name(stream, tmp_path):
    (tmp_path / "in.gz").write_bytes(3 * stream)
    assert list(formats.read(tmp_path / "in.gz")) == 3 * loads(CONLLU)


def test_a_later_stream_must_be_whole(stream, tmp_path):
    for later in b"X" + stream[1:], stream[:3], stream[:-5], b"garbage", b"\0\0\0\0garbage":
        (tmp_path / "in").write_bytes(stream + later)
        with pytest.raises(InputError, match="in: the compressed data is damaged or truncated"):
            list(formats.read(tmp_path / "in"))


@pytest.mark.parametrize("library", [bz2, lzma])
@pytest.mark.parametrize("size", [1, 7, 100, 1 << 17])
def test_streams_and_padding_may_end_anywhere_in_a_piece(library, size, tmp_path, monkeypatch):
    monkeypatch.setattr(compression, "PIECE_BYTES", size)
    full, empty = library.compress(text := CONLLU.encode() * 3), library.compress(b"")
    (tmp_path / "in").write_bytes(full + bytes(200) + empty + full + bytes(4))
    with open(tmp_path / "in", "rb") as file:
        chunks = list(compression.chunks_of(file, "in"))
    assert b"".join(chunks) == 2 * text
    assert all(0 < len(chunk) <= size for chunk in chunks)


def test_xz_padding(cases):
    result = run_command("convert", stdin=cases / "55-padded.conllu.xz")
    assert (result.returncode, result.stdout.count("\n\n"), result.stderr) == (0, 4, "")
