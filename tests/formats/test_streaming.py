import errno
import gzip
import os
import time

import pytest

from tests.formats.samples import BRACKETS, CONLL09, CONLLU
from turboparse import formats
from turboparse.errors import InputError, TurboparseError
from turboparse.formats import Destination
from turboparse.formats.pipes.batches import ordered_map


def names(folder):
    return sorted(os.listdir(folder))


def test_order_is_kept_and_reading_stays_close():
    fetched = []

    def jobs():
        for job in range(60):
            fetched.append(job)
            yield job

    def slow_at_times(job):
        time.sleep(0.005 * (job % 7 == 0))
        return job

    for expected, found in enumerate(ordered_map(slow_at_times, jobs(), 3)):
        assert found == expected
        assert len(fetched) <= expected + 10


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["out", "out.gz", "out.bz2", "out.XZ", "out.zst"])
def test_output_is_complete_or_untouched(tmp_path, threads, name):
    source, target = tmp_path / "in", tmp_path / name
    source.write_text(CONLLU * 200)
    assert formats.stream(formats.read(source), list, Destination(str(target)), threads=threads) == 400
    assert list(formats.read(target)) == list(formats.read(source))
    before = target.read_bytes()
    assert before.startswith(b"#") == (name == "out")
    for broken in (CONLLU * 200 + "1\tx\n").encode(), gzip.compress(CONLLU.encode() * 2000)[:-20]:
        source.write_bytes(broken)
        with pytest.raises(InputError, match=r"in:2401: the line has 2|truncated"):
            formats.stream(formats.read(source), list, Destination(str(target)), threads=threads)
        assert target.read_bytes() == before
        assert names(tmp_path) == ["in", name]


def test_a_disk_that_fills_at_the_end_leaves_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*out"), formats.open_output(tmp_path / "out") as file:
        file.write(b"data")
    assert names(tmp_path) == []


def test_a_link_and_the_permissions_survive(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with formats.open_output(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("text", "name", "given", "expected"),
    [
        (BRACKETS, "out.txt", None, "conllu"),
        (BRACKETS, "out.export.gz", None, "export"),
        (BRACKETS, "out.export", "tiger", "tiger"),
        (BRACKETS, "OUT.XML", None, "tiger"),
        (CONLL09, "out", None, "conll09"),
        (CONLL09, "out.conll", None, "conll09"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_choice_of_output_format(tmp_path, text, name, given, expected):
    (tmp_path / "in").write_text(text)
    destination = Destination(str(tmp_path / name), format=given)
    formats.stream(formats.read(tmp_path / "in"), list, destination, default_format=formats.conll_or_conllu)
    assert formats.read(tmp_path / name).format == expected


def test_shards(tmp_path):
    inputs = {"a.mrg.gz": gzip.compress(BRACKETS.encode()), "b.001": BRACKETS.encode(), "c.conllu": b""}
    for name, data in inputs.items():
        (tmp_path / name).write_bytes(data)
    reader, out = formats.read(tmp_path / name for name in inputs), tmp_path / "out"
    formats.stream(
        reader, list, Destination(folder=str(out)), default_format=formats.conll_or_conllu, threads=2
    )
    assert names(out) == [".finished", "a.conllu.gz", "b.001.conllu", "c.conllu"]
    assert [len(list(formats.read(out / name))) for name in names(out)[1:]] == [2, 2, 0]


def test_refusals_come_before_any_output(tmp_path):
    paths = [tmp_path / "a.mrg", tmp_path / "a.ptb"]
    for path in paths:
        path.write_text(BRACKETS)
    (tmp_path / "link").symlink_to("a.mrg")
    for destination, message in [
        (Destination(folder=str(tmp_path / "out"), format="export"), "would both become"),
        (Destination(folder=str(tmp_path)), "would overwrite"),
        (Destination(str(tmp_path / "link")), "would overwrite"),
        (Destination(str(tmp_path / "out"), skip=True, skipped=str(paths[0])), "would overwrite"),
    ]:
        with pytest.raises(TurboparseError, match=message):
            formats.stream(formats.read(paths), list, destination)
    assert names(tmp_path) == ["a.mrg", "a.ptb", "link"]
    assert paths[0].read_text() == BRACKETS


def test_looking_ahead_uses_nothing_up(tmp_path):
    (tmp_path / "in").write_text(BRACKETS * 5000)
    reader = formats.read(tmp_path / "in")
    previewed = list(reader.preview())
    assert (len(previewed), reader.peek()) == (10_000, previewed[0])
    assert list(reader) == previewed
