import sys
from argparse import Namespace

import pytest

from harness import BASIC, Lab, Recipe, run


@pytest.fixture
def lab(sample, tmp_path):
    return Lab(Namespace(treebanks=sample("a.conllu"), cache=tmp_path / "cache", jobs=1, rounds=1, only=None))


def test_a_failure_early_in_a_pipe_is_not_timed():
    with pytest.raises(SystemExit, match="failed:\nbroken"):
        run([sys.executable, "-c", "raise SystemExit('broken')"], ["cat"])


@pytest.mark.parametrize(("tags", "kept"), [(True, "The\tthe\tDET\tDT\t_"), (False, "The\t_\t_\t_\t_")])
def test_the_parsers_input_has_no_answers(lab, tags, kept):
    assert lab.test_input("a.conllu", tags).read_text().splitlines()[2] == f"1\t{kept}\t_\t_\t_\t_"


def test_a_model_is_trained_once_for_its_data_and_options(lab, capsys):
    recipe = Recipe("a.conllu", f"{BASIC} --epochs 1")
    first = lab.model(recipe)
    assert lab.model(recipe) == first
    assert lab.accuracy(recipe)["Words_gold"] == lab.words("a.conllu")
    assert capsys.readouterr().err.count("training") == 1
    with lab.file("a.conllu", "train").open("a") as file:
        file.write(lab.file("a.conllu", "dev").read_text())
    assert lab.model(recipe).path != first.path
