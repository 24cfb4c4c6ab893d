"""`--device cuda`, where there is such a device."""

import numpy as np
import pytest
import torch

import turboparse
from tests.models.toy import run

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
CUDA = "--device", "cuda"


@pytest.mark.parametrize(("suffix", "score"), [("conllu", "LAS"), ("mrg", "F1"), ("sdp", "LF")])
def test_what_a_gpu_learns_parses_on_either_device(network, toy, tmp_path, monkeypatch, suffix, score):
    monkeypatch.setattr("turboparse.models.network.training.distilling.LEAST_STEPS", 40)
    teacher, student, gold = network(suffix, *CUDA), tmp_path / "student.model", toy / f"train.{suffix}"
    data = toy / f"test.{suffix}", "--dev", toy / f"dev.{suffix}", "--text", toy / "train.conllu"
    run(
        "distil", *data, "--teacher", teacher, "--size", "small", "--epochs", 2, *CUDA, "-j", 2, "-o", student
    )
    for options in [teacher, *CUDA], [teacher], [student]:
        run("parse", "-m", *options, "--retag", toy / "train.conllu", "-o", out := tmp_path / f"out.{suffix}")
        assert turboparse.evaluate(gold, out)[score] > 90


def test_both_devices_give_nearly_the_same_vectors(network, toy):
    encoder = turboparse.load(network("conllu", *CUDA)).components["encoder"]
    sentences = list(turboparse.read(toy / "dev.conllu"))
    exact, rounded = (encoder.vectors(sentences, device) for device in ("cuda", "cpu"))
    assert 0 < np.linalg.norm(exact - rounded) < 0.02 * np.linalg.norm(exact)
