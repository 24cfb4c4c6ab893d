import pytest

from tests.formats.helpers import loads
from tests.formats.samples import CONLLU
from tests.metrics.samples import run_command
from turboparse import formats
from turboparse.errors import InputError

MAGIC = {"gz": b"\x1f\x8b", "bz2": b"BZh", "xz": b"\xfd7zXZ", "zst": b"\x28\xb5\x2f\xfd"}


@pytest.fixture(params=MAGIC)
def stream(request, tmp_path):
    formats.write(loads(CONLLU), path := tmp_path / f"one.conllu.{request.param}")
    assert path.read_bytes().startswith(MAGIC[request.param])
    return path.read_bytes()


def test_every_stream_is_read_whatever_the_name(stream, tmp_path):
    (tmp_path / "in.gz").write_bytes(3 * stream)
    assert list(formats.read(tmp_path / "in.gz")) == 3 * loads(CONLLU)


def test_a_later_stream_must_be_whole(stream, tmp_path, caplog):
    for later in b"X" + stream[1:], stream[:3], stream[:-5], b"garbage", b"\0\0\0\0garbage":
        (tmp_path / "in").write_bytes(stream + later)
        with pytest.raises(InputError, match="in: the compressed data is damaged or truncated"):
            list(formats.read(tmp_path / "in"))
    assert not caplog.text


def test_xz_padding(cases):
    result = run_command("convert", stdin=cases / "55-padded.conllu.xz")
    assert (result.returncode, result.stdout.count("\n\n"), result.stderr) == (0, 4, "")
