"""Every download here is from a server on the loopback address."""

import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import turboparse
from tests.models.toy import run
from turboparse.models import shelf
from turboparse.tools.get.training import divide
from turboparse.treebank import catalogue

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAIN, DEV, TEST = ((EXAMPLES / f"{split}.conllu").read_text() for split in ("train", "dev", "test"))
CREDITS = {"README.md": "# Summary\nLicense: CC BY-NC 9.0\n", "LICENSE.txt": "Be kind\x1b[2J to gates."}


def archive(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"UD_Name-r2/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            return self.send_error(404)
        self.send_response(200)
        if self.server.promised:
            self.send_header("Content-Length", self.server.promised)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("TURBOPARSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.asked, server.promised = {}, [], None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        server.serve = lambda name, body: server.files.update({f"/UD_{name}/archive/r2.16.tar.gz": body})
        address = f"http://127.0.0.1:{server.server_port}/"
        server.get = lambda *words: run("get", *words, "--mirror", address, status=None)
        yield server
        server.shutdown()


def test_from_a_code_to_a_parse(mirror, tmp_path):
    files = {"de_gsd-ud-train.conllu": TRAIN, "de_gsd-ud-test.conllu": TEST}
    mirror.serve("German-GSD", archive(CREDITS | files))
    unknown = run("parse", "-m", "de", EXAMPLES / "test.conllu", status=1)
    assert mirror.asked == []
    assert "`turboparse get de`" in unknown.stderr

    first = mirror.get("de")
    for said in "CC BY-NC 9.0 (no commercial use)", "Be kind [2J to gates.", "no dev split", "parse -m de`":
        assert said in first.stderr
    assert "warning" not in first.stderr
    (tmp_path / "de").mkdir()
    run("parse", "-m", "de", "--retag", EXAMPLES / "test.conllu", "-o", "a.conllu")
    las = turboparse.evaluate(EXAMPLES / "test.conllu", "a.conllu")["LAS"]
    assert las > 50
    assert first.stdout.splitlines()[-1].split()[-1] == f"{las:.2f}"

    again = mirror.get("German-GSD")
    assert (again.stdout, len(mirror.asked)) == (first.stdout, 1)
    assert "up to date" in again.stderr
    assert [line.split()[1] for line in mirror.get("--list").stdout.splitlines() if "stored" in line] == [
        "German-GSD"
    ]


def test_parts_are_joined_in_order_and_nothing_else_is_kept(mirror, tmp_path):
    files = {"de_hdt-ud-train-b-1.conllu": DEV, "de_hdt-ud-train-a-1.conllu": TRAIN.rstrip()}
    files |= {"not-to-release/de_hdt-ud-test.conllu": DEV, "../README.md": "", "stats.xml": ""}
    mirror.serve("German-HDT", archive(files))
    assert mirror.get("de_hdt", "--treebank-only", "--out-dir", "in").stdout == "in/UD_German-HDT\n"
    other = mirror.get("de_hdt", "--treebank-only", "--out-dir", "in", "--release", "2.3")
    assert "not r2.3; choose another --out-dir" in other.stderr
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"train.conllu", ".release"}
    assert (tmp_path / "in" / "UD_German-HDT" / "train.conllu").read_text() == TRAIN + DEV


@pytest.mark.parametrize(
    "fault", ["dropped", "cut", "no checksum", "wrong checksum", "page", "missing", "empty"]
)
def test_a_failed_download_leaves_nothing(mirror, tmp_path, fault):
    whole = archive({"de_gsd-ud-test.conllu": TEST, "de_gsd-ud-train.conllu": TRAIN})
    bodies = {"dropped": whole[:900], "cut": whole[:-200], "no checksum": whole[:-8], "missing": None}
    bodies |= {"wrong checksum": whole[:-8] + bytes(8), "page": b"<html>", "empty": archive(CREDITS)}
    mirror.promised = len(whole) if fault == "dropped" else None
    mirror.serve("German-GSD", bodies[fault])
    result = mirror.get("de")
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("http://127.0.0.1")
    assert not list((tmp_path / "home" / "treebanks" / catalogue.RELEASE).iterdir())
    mirror.serve("German-GSD", whole)
    assert mirror.get("de", "--treebank-only").exit_code == 0


def test_a_treebank_without_words(mirror):
    mirror.serve("Arabic-NYUAD", archive({"ar_nyuad-ud-train.conllu": "1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n\n"}))
    for options, status in (["--treebank-only"], 0), ([], 1):
        result = mirror.get("Arabic-NYUAD", *options)
        assert (result.exit_code, "without its words" in result.stderr) == (status, True)
    assert not shelf.model_path("Arabic-NYUAD").exists()


@pytest.mark.parametrize(
    ("files", "sizes"),
    [
        ({"train": TRAIN, "dev": DEV, "test": TEST}, [48, 8, 8]),
        ({"test": TRAIN}, [43, 0, 5]),
        ({"train": DEV, "test": TRAIN}, [50, 0, 6]),
        ({"train": TRAIN}, [43, 0, 5]),
    ],
)
def test_what_is_tested_on_is_never_learned(tmp_path, caplog, files, sizes):
    for split, text in files.items():
        (tmp_path / f"{split}.conllu").write_text(text)
    train, dev, test, _ = divide(tmp_path)
    assert [len(train), len(dev), len(test)] == sizes
    assert not set(train) & set(test)
    assert ("cannot be compared" in caplog.text) == (not dev)


def test_names(mirror):
    for name in "de", "german", "German-GSD", "UD_German-GSD", "de_gsd", "de-gsd":
        assert catalogue.lookup(name).name == "German-GSD"
    assert [catalogue.lookup(name).name for name in ("nn", "Ancient Greek", "Czech-PDT")] == [
        "Norwegian-Nynorsk",
        "Ancient_Greek-Perseus",
        "Czech-PDT",
    ]
    assert "did you mean German-GSD?" in mirror.get("Germen").stderr
    assert "no such language" in mirror.get("../de").stderr
    assert "takes a tag" in mirror.get("de", "--release", "../x").stderr
    assert mirror.asked == []
    assert "did you mean German-GSD?" in mirror.get("German-GDS").stderr


def test_a_code_stands_for_a_treebank_that_can_be_trained_on():
    for entry in catalogue.entries():
        usual = catalogue.lookup(entry.code)
        assert usual.data == "train" or (usual.data == "-" and entry.data != "train")
        assert catalogue.lookup(entry.name) == entry


def test_a_code_finds_whichever_model_is_stored(mirror):
    for name in "German-HDT", "German-GSD", "English-EWT":
        shelf.model_path(name).parent.mkdir(parents=True, exist_ok=True)
        shelf.model_path(name).touch()
        assert shelf.find(name[:-4]) == str(shelf.model_path(name))
    assert turboparse.load("en").origin.path.endswith("english.model")
    with pytest.raises(FileNotFoundError, match=r"No such file.*turboparse get"):
        turboparse.load("my.model")
