import os
import resource
import select
import signal
import subprocess
import sys

import pytest

from tests.formats.helpers import loads
from tests.formats.samples import CONLLU, EXPORT, SAMPLES
from tests.models.toy import run
from turboparse.formats.pipes.failure import FAILED
from turboparse.treebank.sentence import DEPREL, DEPS

COMMAND = [sys.executable, "-m", "turboparse", "convert"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def convert(*arguments):
    return run("convert", *arguments, status=None)


def answer(process):
    assert select.select([process.stdout], [], [], 10)[0], "no answer while the input is open"
    return process.stdout.read1()


def test_bad_input_is_one_line_and_no_file(cases, tmp_path):
    for name, message in [
        ("19-nine-columns.conllu", ":8: the line has 9 columns, expected 10"),
        ("27-latin1.conllu", ":2: the line is not UTF-8; name the file's encoding with --encoding"),
        ("24-unbalanced.mrg", ":2: the tree that starts here lacks"),
        ("missing", ": No such file"),
    ]:
        result = convert(cases / name, "-o", tmp_path / "out")
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert result.stderr.startswith(f"{cases / name}{message}")
        assert not list(tmp_path.iterdir())
    assert "Café" in convert(cases / "27-latin1.conllu", "--encoding", "latin-1").stdout


@pytest.mark.parametrize("threads", [1, 2])
def test_skipping_counts_and_keeps(cases, tmp_path, threads):
    lines = (cases / "24-unbalanced.mrg").read_text().splitlines(keepends=True)
    result = convert(
        cases / "24-unbalanced.mrg", "--on-error=skip", "--skipped", tmp_path / "bad", "-j", threads
    )
    assert (result.exit_code, result.stdout) == (0, lines[0] + lines[2])
    assert "skipped 1 sentence, wrote 2" in result.stderr
    assert (tmp_path / "bad").read_text() == lines[1]


def test_crossing_branches_need_asking(cases, tmp_path):
    arguments = cases / "25-discontinuous.export", "--to", "brackets"
    assert "--raise-crossing" in convert(*arguments).stderr
    assert convert(*arguments, "--raise-crossing", "--root", "TOP").stdout.startswith("(TOP (S (NP (ART Den)")
    convert(*arguments, "--on-error=skip", "--skipped", tmp_path / "bad")
    assert (tmp_path / "bad").read_text() == arguments[0].read_text()


def test_a_tree_of_traces_is_reported_by_number(cases):
    result = convert(cases / "03-traces.mrg", "--strip-traces", "--strip-functions", "-q")
    assert result.stdout.splitlines()[1:] == ["( (S (NP (NN Rain)) (VP (VBD fell))))"]
    assert "03-traces.mrg:2: tree 2 has only traces" in result.stderr


def test_traces_do_not_become_words_in_silence(cases):
    arguments = cases / "03-traces.mrg", "--to", "tokens"
    assert "traces were written as words" in convert(*arguments).stderr
    assert "as words" not in convert(*arguments, "--strip-traces").stderr


def test_ranges_and_lengths(cases):
    def words(*options):
        return convert(cases / "02-empty-top.mrg", "--to", "tokens", *options).stdout.splitlines()

    assert words("--range", "-1,4-") == ["Rain fell", "Tea", "Hello"]
    assert words("--range", "2-4", "--min-length", 2, "--max-length", 3) == ["Snow melted"]
    assert convert("--range", "3-2").exit_code == convert("--range", "0").exit_code == 2


def test_losses_are_named_once(tmp_path):
    (tmp_path / "in").write_text(EXPORT * 2)
    lost = "edge labels, secondary edges, lemmas, morphology, sentence ids"
    assert (
        convert(tmp_path / "in", "--to", "discbracket").stderr
        == f"warning: discbracket cannot hold: {lost}\n"
    )
    assert convert(tmp_path / "in", "--to", "tiger").stderr == ""


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "alpino"])
def test_keeping_the_format_loses_nothing(tmp_path, name):
    (tmp_path / "in").write_text(SAMPLES[name])
    result = convert(tmp_path / "in", "--from", name)
    assert (result.stdout, result.stderr) == (SAMPLES[name], "")


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_sentence_in_a_pipe_is_answered_at_once(threads):
    with subprocess.Popen([*COMMAND, "-j", threads], **PIPES) as process:
        for _ in range(2):
            process.stdin.write(CONLLU.encode())
            process.stdin.flush()
            assert answer(process) == CONLLU.encode()
        process.stdin.close()
        assert process.wait() == 0


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "in").write_text(CONLLU * 5000)
    with subprocess.Popen([*COMMAND, tmp_path / "in", "-j", "2"], **PIPES) as process:
        answer(process)
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_the_old_file(tmp_path, number):
    (tmp_path / "out").write_text("old")
    with subprocess.Popen(
        [*COMMAND, "-j", "2", "-o", tmp_path / "out"],
        preexec_fn=lambda: [signal.signal(one, signal.SIG_DFL) for one in (signal.SIGINT, signal.SIGHUP)],
        **PIPES,
    ) as process:
        process.stdin.write(CONLLU.encode() * 10_000)  # More than the queue holds, so writing has begun.
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait() in (128 + number, -number)
        assert process.stderr.read() == b""
    assert (tmp_path / "out").read_text() == "old"
    left = [path.name for path in tmp_path.iterdir() if path.name != "out"]
    assert not left or (number == signal.SIGKILL and left[0].startswith("."))


@pytest.mark.parametrize(("closed", "status"), [(0, 1), (1, 1), (2, 0)])
def test_a_closed_standard_stream_gives_no_traceback(closed, status):
    result = subprocess.run(
        [*COMMAND, "--to", "tokens"],
        input=CONLLU.encode(),
        capture_output=True,
        preexec_fn=lambda: os.close(closed),
    )
    assert (result.returncode, bool(result.stdout.removesuffix(FAILED))) == (status, not status)
    assert b"Traceback" not in result.stderr


def test_a_full_disk_leaves_no_file(tmp_path):
    result = subprocess.run(
        [*COMMAND, "-o", tmp_path / "out.gz"],
        input=CONLLU.encode() * 100,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (result.returncode, result.stderr.decode()) == (1, f"{tmp_path / 'out.gz'}: File too large\n")
    assert not list(tmp_path.iterdir())


def test_a_full_disk_behind_unbuffered_stdout_is_an_error(tmp_path):
    with open(tmp_path / "out", "wb") as file:
        result = subprocess.run(
            [sys.executable, "-u", *COMMAND[1:]],
            input=CONLLU.encode(),
            stdout=file,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (result.returncode, result.stderr) == (1, b"<stdout>: File too large\n")


def test_trees_become_a_dependency_treebank(cases):
    sentences = loads(convert(cases / "03-traces.mrg", "--heads", "collins").stdout, "conllu")
    assert (len(sentences), sentences[1].heads(), sentences[1].column(DEPREL)) == (2, [2, 0], ["SUB", "root"])
    assert (
        "--heads is for constituent trees" in convert(cases / "16-comments.conllu", "--heads", "auto").stderr
    )
    assert convert(cases / "28-empty.conllu", "--heads", "learn").exit_code == 0


def test_collapsing_fills_deps(tmp_path):
    rows = ["1 tea tea NOUN _ _ 0 root _ _", "2 for for ADP _ _ 3 case _ _", "3 two two NUM _ _ 1 nmod _ _"]
    (tmp_path / "in.conllx").write_text("\n".join(rows).replace(" ", "\t"))
    (sentence,) = loads(convert(tmp_path / "in.conllx", "--collapse").stdout, "conllu")
    assert sentence.column(DEPS)[2] == "1:nmod:for"


def test_a_joined_file_does_not_continue_an_earlier_document(tmp_path):
    word = "1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    (bare := tmp_path / "bare.conllu").write_text(2 * word)
    (named := tmp_path / "named.conllu").write_text(document := f"{word}# newdoc id = d\n{word}")
    assert convert(bare, bare, named).stdout == 4 * word + document
    assert convert(named, bare, bare).stdout == document + 2 * f"# newdoc\n{word}{word}"
