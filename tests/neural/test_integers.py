"""Fine-tuning's linear layers in integers, against PyTorch's own."""

import os
import subprocess
import sys
from contextlib import nullcontext

import pytest
import torch

from turboparse.models.network.training.integers import InIntegers


def both_ways(arithmetic, states, has_biases=True):
    """The output, and the gradient of the input and of each parameter."""
    torch.manual_seed(1)
    layer, states = torch.nn.Linear(states.shape[-1], 200, has_biases), states.clone().requires_grad_()
    with arithmetic:
        out = layer(states)
    return out, *torch.autograd.grad(out, [states, *layer.parameters()], torch.randn_like(out))


@pytest.fixture
def states():
    return torch.randn(3, 50, 100, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("has_biases", [True, False])
def test_outputs_and_gradients_are_close_for_any_threads(states, has_biases):
    exact, one, three = (
        both_ways(arithmetic, states, has_biases)
        for arithmetic in (nullcontext(), InIntegers(1), InIntegers(3))
    )
    errors = [(rounded - right).norm() / right.norm() for rounded, right in zip(one, exact, strict=True)]
    assert min(errors[:3]) > 0 and max(errors) < 0.03
    assert all(map(torch.equal, one, three))


def test_huge_and_dead_dimensions_cost_no_precision(states):
    plain = both_ways(nullcontext(), states)[0]
    states[..., :30] += 100
    states[..., 30:35] *= 100
    states[..., 35] = 0
    exact, rounded = (both_ways(arithmetic, states)[0] for arithmetic in (nullcontext(), InIntegers(1)))
    assert (rounded - exact).norm() < 0.03 * plain.norm()


@pytest.mark.skipif(sys.platform != "linux", reason="needs GNU OpenMP")
@pytest.mark.parametrize("call", ["train({}, encoder='.')", "distil({}, size='small', epochs=1)"])
def test_idle_threads_of_pytorch_leave_the_cores_to_others(toy, call):
    code = "import turboparse; turboparse." + call.format(repr(str(toy / "train.conllu")))
    variables = {name: value for name, value in os.environ.items() if name != "GOMP_SPINCOUNT"}
    result = subprocess.run(
        [sys.executable, "-c", code], env=variables | {"OMP_DISPLAY_ENV": "verbose"}, capture_output=True
    )
    assert b"GOMP_SPINCOUNT = '10000'" in result.stderr


def test_dropout_keeps_its_share_and_its_mean_and_only_in_training():
    layer, ones = torch.nn.Dropout(0.1), torch.ones(100_000)
    with InIntegers(1):
        thinned, whole = layer(ones), layer.eval()(ones)
    assert [(thinned == 0).float().mean(), thinned.mean()] == pytest.approx([0.1, 1], abs=0.01)
    assert torch.equal(whole, ones)
