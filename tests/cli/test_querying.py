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
