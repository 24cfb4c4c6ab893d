import subprocess
import sys
from math import comb, log

import numpy as np
import pytest
from scipy.special import logsumexp

from tests.decode.enumeration import all_trees
from turboparse import decode

FUNCTIONS = [decode.eisner, decode.mst, decode.eisner_marginals, decode.mst_marginals]


def problems(projective, single_root, scale, mask=-np.inf):
    """Score matrices with ties and forbidden arcs, each with all its trees and their totals."""
    rng = np.random.default_rng(0)
    for trial in range(150):
        n = trial % 6 + 1
        scores = rng.normal(size=(n + 1, n + 1)) if trial % 5 else rng.integers(-1, 2, (n + 1, n + 1))
        scores = scores * float(scale)
        scores[rng.random(scores.shape) < rng.choice([0, 0.3, 0.6])] = mask
        trees = np.array(all_trees(n, projective, single_root))
        yield scores, trees, scores[trees[:, 1:], np.arange(1, n + 1)].sum(axis=1)


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("mask", [-np.inf, -1e30])
@pytest.mark.parametrize("function", [decode.eisner, decode.mst])
def test_the_best_tree_is_found(function, mask, single_root):
    for scores, trees, totals in problems(function is decode.eisner, single_root, 1, mask):
        if totals.max() == -np.inf:
            with pytest.raises(decode.NoTreeError):
                function(scores, single_root)
        else:
            (found,) = totals[(trees == function(scores, single_root)).all(axis=1)]
            assert found == pytest.approx(totals.max())


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize(("scale", "mask"), [(1, -np.inf), (50, -np.inf), (1e6, -np.inf), (1, -1e30)])
@pytest.mark.parametrize("function", [decode.eisner_marginals, decode.mst_marginals])
def test_marginals_equal_sums_over_trees(function, scale, mask, single_root):
    for scores, trees, totals in problems(function is decode.eisner_marginals, single_root, scale, mask):
        if totals.max() == -np.inf:
            with pytest.raises(decode.NoTreeError):
                function(scores, single_root)
        elif totals.max() > -1e30:
            expected = np.zeros_like(scores)
            shares = np.exp(totals - logsumexp(totals))
            np.add.at(expected, (trees[:, 1:], np.arange(1, len(scores))), shares[:, None])
            marginals, log_total = function(scores, single_root)
            assert log_total == pytest.approx(logsumexp(totals), abs=1e-7)
            np.testing.assert_allclose(marginals, expected, atol=1e-7)


def test_trees_are_counted_as_the_formulas_say():
    n = 40
    zeros = np.zeros((n + 1, n + 1))
    assert decode.mst_marginals(zeros)[1] == pytest.approx((n - 1) * log(n))
    assert decode.mst_marginals(zeros, False)[1] == pytest.approx((n - 1) * log(n + 1))
    assert decode.eisner_marginals(zeros)[1] == pytest.approx(log(comb(3 * n - 2, n - 1) / n))
    assert decode.eisner_marginals(zeros, False)[1] == pytest.approx(log(comb(3 * n, n) / (2 * n + 1)))


@pytest.mark.parametrize("single_root", [True, False])
def test_independent_algorithms_agree_on_longer_sentences(single_root):
    rng = np.random.default_rng(1)
    for n in range(7, 60, 4):
        scores = rng.normal(size=(n + 1, n + 1)).astype(np.float32)
        for name in ["eisner", "mst"]:
            heads = getattr(decode, name)(scores, single_root).tolist()
            assert decode.k_best(name, scores, 1, single_root)[0][1].tolist() == heads
            marginals, _ = getattr(decode, f"{name}_marginals")(scores * 1e6, single_root)
            assert marginals.argmax(axis=0)[1:].tolist() == heads[1:]


@pytest.mark.parametrize("function", [decode.eisner, decode.mst, decode.model1, decode.hill_climb])
def test_any_array_layout_is_read_and_left_unchanged(function):
    scores = np.array([[0.0, 1, 5], [0, 0, 1], [0, 3, 0]])
    scores.flags.writeable = False
    for given in [scores, np.asfortranarray(scores), scores.astype(np.float32), scores.tolist()]:
        assert function(given).tolist() == [-1, 2, 0]
    assert function([[0]]).tolist() == [-1]


@pytest.mark.parametrize("function", [*FUNCTIONS, decode.sibling])
@pytest.mark.parametrize(
    "scores", [[[0, np.nan], [0, 0]], [[0, np.inf], [0, 0]], np.zeros((2, 3)), np.zeros((0, 0)), [1], 1]
)
def test_bad_scores_are_refused(function, scores):
    with pytest.raises(ValueError, match=r"shape|must be a number"):
        function(scores)


def test_too_many_words_are_refused():
    with pytest.raises(ValueError, match="at most 2,000 words"):
        decode.eisner(np.zeros((2002, 2002)))


def test_the_parsers_decoders_need_no_numpy():
    code = "import sys, turboparse.decode.table; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
