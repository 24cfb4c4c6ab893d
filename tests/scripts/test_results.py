import inspect
import re
from importlib import import_module

import pytest

import results
import turboparse
from retyping import RETYPINGS
from sections import commands
from sections.reliability import brier_score, calibration_error
from turboparse.cli.main import COMMANDS


def printed(capfd, treebanks, *words):
    """The rows of the tables, without their headers."""
    results.main([str(treebanks), *words, "--rounds", "1", "--cache", str(treebanks.parent / "cache")])
    lines = capfd.readouterr().out.splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")][1:]


def test_the_sections_are_the_pages_headings(root):
    page = (root / "docs" / "results.md").read_text(encoding="utf-8")
    assert re.findall(r"^## ([a-z]+)$", page, re.MULTILINE) == list(results.SECTIONS)


@pytest.mark.parametrize("name", results.SECTIONS)
def test_a_section_exists(name):
    assert callable(getattr(import_module(f"sections.{results.SECTIONS[name][0]}"), name))


def test_a_section_without_its_treebank_is_left_out(sample, tmp_path, capfd):
    results.main([str(sample("a.conllu")), "decoders", "--cache", str(tmp_path / "cache")])
    assert capfd.readouterr() == ("", "left out decoders, which needs en_ewt.conllu\n")


def test_calibration_scores():
    heads = [(1.0, True), (0.9, False), (0.25, True), (0.25, False)]
    assert calibration_error(heads) == pytest.approx((0.9 + 0.5) / 4)
    assert brier_score(heads) == pytest.approx((0.81 + 0.5625 + 0.0625) / 4)


def test_the_sections_of_a_default_model(sample, capfd):
    treebanks = sample("hu_szeged.conllu")
    (row,) = printed(capfd, treebanks, "treebanks")
    assert row[0] == "hu_szeged" and float(row[7]) > 50
    rows = printed(capfd, treebanks, "calibration")
    assert [row[1] for row in rows] == ["words", "tags"] and all(0 < float(row[3]) < 0.5 for row in rows)
    sample("en_gum.mrg")
    changes = {name: cells for name, *cells in printed(capfd, treebanks, "retyping")}
    assert list(changes) == list(RETYPINGS)
    assert changes["full width"] == ["+0.00", "+0.00"] and changes["decomposed accents"] == ["", ""]


def test_speed_leaves_a_score_to_its_own_section(sample, capfd):
    ((*names, score, _, _, _, _, size),) = printed(capfd, sample("en_gum.mrg"), "speed")
    assert (names[0], score) == ("en_gum", "see [trees](#trees)") and float(size) > 0


def test_every_command_and_function_is_timed():
    assert {job.text.split()[0] for job in commands.JOBS if "(" not in job.text} == set(COMMANDS)
    called = set(re.findall(r"\w+", " ".join(job.text for job in commands.JOBS if "(" in job.text)))
    functions = inspect.getmembers(turboparse, inspect.isfunction)
    assert called >= {
        one.__name__ for name, one in functions if one.__module__ == "turboparse" and name[0] != "_"
    }


def test_a_command_and_a_call_are_timed_without_the_memory_of_earlier_work(sample, capfd):
    _ballast = b"x" * (megabytes := 200) * 10**6
    rows = printed(
        capfd, sample("en_ewt.conllu"), "commands", "--job", "evaluate", "--job", "validate GOLD --ud"
    )
    assert [row[0] for row in rows] == ["`validate GOLD --ud`", "`evaluate(GOLD, SYSTEM)`"]
    assert all(float(row[1].split(";")[0].replace(",", "")) > 0 and row[2:] == [""] * 3 for row in rows)
    assert all(0 < float(row[1].split(";")[-1]) < megabytes for row in rows)
