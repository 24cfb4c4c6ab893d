"""The arguments of `grep` and `edit`. Their languages are tested in tests/query."""

from pathlib import Path

import pytest

from tests.models.toy import run

TREE = "(NP (-NONE- *) (NN gate))\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_any_argument_may_start_like_a_tag():
    Path("-ONE-.mrg").write_text(TREE)
    Path("-TWO-").write_text("NP")
    for pattern in ["-NONE-"], ["NP"], ["-f", "-TWO-"]:
        assert run("grep", "--count", *pattern, "-ONE-.mrg").stdout == "1\n"
    run("grep", "--no-marks", "--out-dir", "-OUT-", "NP", "-ONE-.mrg")
    assert Path("-OUT-", "-ONE-.mrg").read_text() == TREE


@pytest.mark.parametrize("command", [["grep", "NP <# NN"], ["edit", "-e", "NP=n <# NN ; relabel n NX"]])
def test_resume_notices_edited_head_rules(command):
    Path("in.mrg").write_text("(NP (DT the) (NN gate))\n")

    def result(side):
        Path("heads").write_text(f"* {side}\n")
        said = run(*command, "in.mrg", "--heads", "heads", "--out-dir", "out", "--resume").stderr
        return "finished already" in said, Path("out", "in.mrg").read_text()

    first, again, other = result("left"), result("left"), result("right")
    assert (first[0], again[0], other[0]) == (False, True, False)
    assert first[1] == again[1] != other[1]
