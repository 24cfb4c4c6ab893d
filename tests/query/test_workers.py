"""-j gives what one thread gives: the same bytes, messages and status."""

import gzip
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

import turboparse
from tests.query.samples import GAPPED, GAPS, GAVE, SDP, TREE
from turboparse.cli.main import program
from turboparse.formats.pipes import compression, sharing, workers

OBJECT = "pattern { e: V -[obj]-> O }"
RULE = OBJECT + " commands { e.label = dobj }"
PLAIN = GAVE.replace("# newdoc id = d\n", "")
DOCUMENTS = "".join(
    f"# newdoc id = d{number}\n# meta::genre = g{number % 3}\n{GAPPED * (number % 11)}# newpar\n{GAPPED}"
    + PLAIN * (number % 7)
    for number in range(30)
)
SMALL = "(ROOT (NP (NN tea) (NNP New York)))\n"
TREES = (TREE + SMALL * 2) * 100
UNTAGGED = "(S (NP The old gate) (VP creaked))\n"
INDENTED = TREES.replace(" (", "\n  (")
GRAPH = SDP.removeprefix("#SDP 2015\n")
OLD_GRAPH = "#20002\n1\tHe\the\tPRP\t-\t-\tARG1\n2\tran\trun\tVBD\t+\t+\t_\n\n"
EXPORT = "#BOS 1\ner\t--\tPPER\t--\tHD\t500\n#500\t--\tNP\t--\tSB\t0\n#EOS 1\n"
SWAPPED = "# global.columns = ID FORM LEMMA XPOS UPOS FEATS HEAD DEPREL DEPS MISC\n"
SKIP = "--on-error=skip"
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def accepted(monkeypatch):
    """Makes small inputs enough for workers, and lists the stretches whose results were theirs."""
    monkeypatch.setattr(compression, "CHUNK_BYTES", 3000)
    monkeypatch.setattr(sharing, "LEAST_BYTES", 1)
    monkeypatch.setattr(sharing, "FILE_BYTES", 6000)
    monkeypatch.setattr(workers, "WARM_UP", 0)
    # The threads that other tests leave behind are idle.
    monkeypatch.setattr(workers, "can_fork", lambda: sys.platform == "linux")
    seen, read_all = [], sharing.SharedReader._read_all

    def watched(reader):
        for batch in read_all(reader):
            seen.extend([batch] * isinstance(batch, sharing.Done))
            yield batch

    monkeypatch.setattr(sharing.SharedReader, "_read_all", watched)
    return seen


def outcome(*arguments):
    result = CliRunner().invoke(program, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.stdout_bytes, result.stderr


CASES = {
    "documents": (["grep", OBJECT], DOCUMENTS, 0),
    "inverted": (["grep", "-v", OBJECT], DOCUMENTS, 0),
    "table": (["grep", "--by=meta.genre", "--by=meta.doc_id", OBJECT], DOCUMENTS, 0),
    "rule with meta": (["edit", "-e", "global { genre = g1 } " + RULE], DOCUMENTS, 0),
    "concordance": (["grep", "--concordance", "VP"], INDENTED, 0),
    "converted": (["grep", "--to=tsv", OBJECT], DOCUMENTS, 0),
    "CRLF": (["edit", "-e", RULE], "\ufeff" + DOCUMENTS.replace("\n", "\r\n").rstrip(), 0),
    "layout": (["edit", "-e", "-NONE-=t ; prune t"], INDENTED, 0),
    "unindented": (["grep", "PP"], TREES + TREES.replace(" (", "\n(") + TREES, 0),
    "heads": (["grep", "--heads=collins", "--by=head", "NP"], TREES * 8, 0),
    "gaps": (["grep", "VP"], GAPS * 500, 0),
    "export": (["edit", "-e", "NP=n ; relabel n X"], EXPORT * 500, 0),
    "two kinds of SDP": (
        ["grep", "pattern { * -[ARG1]-> X }"],
        SDP + GRAPH * 200 + "#SDP 2014\n" + OLD_GRAPH * 300,
        0,
    ),
    "SDP without its header": (["grep", "-c", "pattern { X [] }"], SDP + GRAPH * 200 + OLD_GRAPH * 300, 1),
    "new columns": (["grep", "--by=V.upos", OBJECT], PLAIN * 80 + SWAPPED + PLAIN * 80, 0),
    "bad head": (["grep", OBJECT], DOCUMENTS + PLAIN.replace("2\tiobj", "9\tiobj") + DOCUMENTS, 1),
    "bad line": (["grep", SKIP, OBJECT], DOCUMENTS + "# newdoc\n1\tx\n\n" + PLAIN * 80, 0),
    "bad byte": (["grep", OBJECT], DOCUMENTS + PLAIN.replace("tea", "t\udce9") + DOCUMENTS, 1),
    "bad byte skipped": (["grep", SKIP, OBJECT], DOCUMENTS + PLAIN.replace("tea", "t\udce9") + DOCUMENTS, 0),
    "open tree": (["grep", SKIP, "NP"], TREES + "(S (NP (NN a)\n" + TREES, 0),
    "untagged": (["grep", "S"], TREES + UNTAGGED * 100 + TREES, 1),
    "numbered error": (["edit", "-e", "X=x ; delete x"], TREES + "(S (NP (X x)) (V v))\n" + TREES, 1),
    "numbered warning": (["edit", "-e", "X=x ; prune x"], TREES + "(S (X x))\n" + TREES, 0),
    "unwritable": (["grep", "--to=brackets", "S"], "(S (V 0=v))\n" * 2000 + GAPS, 1),
}


@pytest.mark.parametrize("case", CASES)
def test_blocks(accepted, tmp_path, case):
    arguments, text, status = CASES[case]
    (path := tmp_path / "input").write_bytes(text.encode(errors="surrogateescape"))
    expected = outcome(*arguments, path)
    assert expected[0] == status and not accepted
    assert outcome(*arguments, "-j2", path) == expected
    assert accepted


@pytest.mark.parametrize(
    ("doubtful", "status"), [(" " + UNTAGGED, 0), (UNTAGGED * 60, 1)], ids=["one", "many"]
)
@pytest.mark.parametrize("before", range(0, 160, 32))
def test_leaves_of_several_words_at_the_edge_of_a_block(accepted, tmp_path, doubtful, status, before):
    clean = "(S (N tea) (V is))\n"
    (path := tmp_path / "input").write_text(clean * (400 + before) + (doubtful + clean) * 150 + clean * 400)
    expected = outcome("grep", "S", path)
    assert expected[0] == status and expected[1].count(b"\n") >= 400 + before
    assert outcome("grep", "S", "-j2", path) == expected
    assert accepted


@pytest.mark.parametrize("last", ["", "missing", "broken"])
def test_many_files(accepted, tmp_path, last):
    texts = [GAVE * 3, GAPPED, DOCUMENTS, "", PLAIN, "# newdoc\n" + GAPPED, PLAIN] * 3
    for number, text in enumerate(texts):
        (tmp_path / f"{number:02}.conllu").write_bytes(
            gzip.compress(text.encode()) if number > 13 else text.encode()
        )
    (tmp_path / "broken").write_text(GAVE + "1\tx\n")
    paths = sorted(tmp_path.glob("*.conllu")) + [tmp_path / last] * bool(last)
    for arguments in ["edit", "-e", RULE], ["grep", OBJECT], ["grep", "--by=meta.doc_id", OBJECT]:
        assert outcome(*arguments, "-j2", *paths) == outcome(*arguments, *paths)
    assert accepted


def test_a_folder(accepted, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_text(DOCUMENTS)
    assert outcome("grep", "-j2", OBJECT, *tmp_path.glob("*.conllu"), "--out-dir", tmp_path / "out")[0] == 0
    assert (tmp_path / "out" / "b.conllu").read_bytes() == outcome("grep", OBJECT, tmp_path / "b.conllu")[1]
    assert accepted


def test_new_interpreters_serve_python(accepted, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "can_fork", lambda: False)
    monkeypatch.setattr(workers._Worker, "is_ready", lambda worker: True)
    (path := tmp_path / "in.mrg").write_text(TREES * 8)
    one, two = (turboparse.edit(path, "PP <# IN=n ; relabel n P", heads="collins", threads=n) for n in (1, 2))
    assert [(tree, tree.number, tree.line) for tree in two] == [
        (tree, tree.number, tree.line) for tree in one
    ]
    assert two.counts == {"rule 1 (line 1)": 800} and accepted
    accepted.clear()
    (path := tmp_path / "in.conllu").write_text(DOCUMENTS)
    assert turboparse.grep(OBJECT, path, by="meta.genre", threads=2) == {"g0": 30, "g1": 26, "g2": 29}
    assert accepted


def test_a_dead_worker_costs_only_time(accepted, tmp_path, monkeypatch):
    monkeypatch.setattr(sharing.Block, "attempt", lambda block, work: os._exit(1))
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    (path := tmp_path / "in.conllu").write_text(DOCUMENTS)
    assert turboparse.grep(OBJECT, path, count=True, threads=2) == 85
    monkeypatch.setattr(workers, "can_fork", lambda: False)
    assert turboparse.grep(OBJECT, path, count=True, threads=2) == 85
    assert not accepted


@pytest.mark.parametrize(("end", "status"), [("interrupt", 130), ("terminate", 143), ("close", 0)])
def test_an_early_end_is_quiet_and_leaves_no_process(end, status):
    """The input stays open, so a thread is still waiting for it."""
    # A shell's background job inherits an ignored SIGINT.
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    start += "import turboparse.formats.pipes.workers as w; w.WARM_UP = 0; import turboparse.__main__"
    command = [sys.executable, "-c", start, "grep", "-j2", OBJECT]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, start_new_session=True, **pipes) as process:
        text = (GAPPED * 100 + PLAIN).encode()
        for _ in range(3):  # Each answer comes before any more input.
            process.stdin.write(text)
            assert any(line == b"\n" for line in iter(process.stdout.readline, b""))
        if end == "interrupt":
            os.killpg(process.pid, signal.SIGINT)
        elif end == "terminate":
            process.terminate()
        else:
            process.stdout.close()
            process.stdin.write(text)
        assert process.wait(60) == status
        assert process.stderr.read() == b""
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)


def test_a_path_that_is_another_file_in_a_worker_is_read_by_the_first_process(tmp_path):
    (path := tmp_path / "in").write_text(PLAIN)
    names = [(str(path), "in")]
    files = sharing.Files(names, True, ("conllu", None), "conllu", set(), sharing._inodes(names))
    assert len(files.attempt(sharing.Work(list)).results) == 1
    (other := tmp_path / "other").write_text("")
    other.replace(path)
    assert files.attempt(sharing.Work(list)) is None
