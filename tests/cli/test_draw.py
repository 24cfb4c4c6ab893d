import pytest

from tests.metrics.samples import run_command


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", "<svg"), ("a.HTML", "<!DOCTYPE"), ("a.tex", "\\documentclass"), ("a", "# ")]
)
def test_the_name_chooses_the_medium(cases, tmp_path, name, start):
    inputs = [
        "15-long-chain.conllu",
        "20-unannotated.conllu",
        "25-discontinuous.export",
        "26-graph.sdp",
        "03-traces.mrg",
    ]
    assert run_command("draw", *(cases / file for file in inputs), "-o", tmp_path / name).returncode == 0
    assert (tmp_path / name).read_text().startswith(start)


def test_no_text_goes_into_a_png(cases, tmp_path):
    assert run_command("draw", cases / "26-graph.sdp", "-o", tmp_path / "a.png").returncode == 2


def test_errors_only(cases):
    gold, system = (cases / f"22-punct-tag.{side}.mrg" for side in ("gold", "pred"))
    lines = run_command("draw", "--gold", gold, "--errors-only", stdin=system).stdout.splitlines()
    assert [line for line in lines if line.startswith("#")] == ["# 2, system", "# 2, gold"]
