"""`parse --keep` with a network."""

from dataclasses import replace

import pytest

import turboparse
from tests.models.constraints import check_command, partials
from turboparse.models.network.kernels import REACH


@pytest.mark.parametrize("decoder", [None, "eisner", "mst"])
def test_any_given_arcs_survive(decoder, network, toy, tmp_path):
    model = turboparse.load(network("conllu"))
    if decoder:
        model.components["network"] = replace(model.components["network"], decoder=decoder, parts=[])
    model.save(path := tmp_path / "network.model")
    check_command(path, partials(toy, ["det", "obj", "unheard:of"]), tmp_path / "in")


def test_arcs_longer_than_the_reach_survive(network, toy, tmp_path):
    check_command(network("conllu"), partials(toy, ["det"], [3 * REACH] * 2), tmp_path / "in")
