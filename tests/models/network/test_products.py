"""The integer products of fine-tuning, against floats."""

import numpy as np
import pytest

from turboparse.models.network.kernels import Packed, rounded_product


def product(left, right, biases=None):
    out = np.full((len(left), right.shape[1]), np.nan, np.float32)
    rounded_product(left, right, biases, out)
    return out


@pytest.mark.parametrize("kind", ["standard_normal", "random"])  # one sign is what would overflow
@pytest.mark.parametrize("seed", range(12))
def test_any_shape_and_layout_comes_close(kind, seed):
    chance = np.random.default_rng(seed)
    rows, depth, columns = chance.choice([1, 7, 32, 33, 64, 150], 3)
    left, right, biases = (
        getattr(chance, kind)(shape, np.float32) for shape in [(rows, depth), (depth, columns), columns]
    )
    found = product(left, right, biases)
    bounds = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=0))
    assert (abs(found - biases - left @ right) <= 0.03 * bounds + 1e-6).all()
    assert np.array_equal(found, product(np.asfortranarray(left), np.asfortranarray(right), biases))


def test_rows_and_columns_are_rounded_apart():
    chance = np.random.default_rng(0)
    left, right = chance.standard_normal((2, 99, 99), np.float32)
    left[0], right[:, 0] = left[0] * 1e9, right[:, 0] * 1e9
    left[1] = right[:, 1] = 0
    found = product(left, right)
    assert np.array_equal(found[1:, 1:], product(left[1:], right[:, 1:]))
    assert not found[1].any() and not found[:, 1].any()


@pytest.mark.parametrize(
    "shapes",
    [
        [(2, 3), (4, 5), 5, (2, 5)],
        [(2, 3), (3, 5), 4, (2, 5)],
        [(2, 3), (3, 5), 5, (1, 5)],
        [(2, 0), (0, 5), 5, (2, 5)],
    ],
)
def test_shapes_that_do_not_fit_are_refused(shapes):
    with pytest.raises(ValueError, match=r"fit|bias|empty"):
        rounded_product(*(np.zeros(shape, np.float32) for shape in shapes))


def test_stored_weights_need_a_scale_for_each_output():
    with pytest.raises(ValueError, match="one scale"):
        Packed(np.zeros((32, 5), np.float32), None, np.ones(4, np.float32))
