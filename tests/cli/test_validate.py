import json
import os

from tests.metrics.samples import run_command


def test_goes_on_after_a_fault_and_fails(cases):
    paths = [cases / name for name in ("27-latin1.conllu", "14-cycle-and-bad-head.conllu")]
    result = run_command("validate", *paths)
    assert result.returncode == 1
    assert [line.split(": ")[0] for line in result.stdout.splitlines()] == [
        f"{paths[0]}:2",
        f"{paths[1]}:3",
        f"{paths[1]}:9",
    ]
    assert [
        fault["line"] for fault in json.loads(run_command("validate", "--json", *paths).stdout)["faults"]
    ] == [2, 3, 9]


def test_a_sound_file_passes_in_silence(cases):
    result = run_command("validate", "-q", stdin=cases / "06-empty-node.conllu")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_closed_pipe_does_not_hide_the_faults(cases):
    reading, writing = os.pipe()
    os.close(reading)
    result = run_command("validate", cases / "13-multiple-roots.conllu", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, "")
