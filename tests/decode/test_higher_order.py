import numpy as np
import pytest

from tests.decode.enumeration import all_trees, parts_of
from turboparse import decode
from turboparse.decode.higher_order import CHAIN_KINDS, KINDS
from turboparse.decode.parts import ROLES, PartKind
from turboparse.decode.table import DECODERS


def random_arrays(rng, name, n, with_ends):
    arrays = {}
    for keyword, kind in KINDS.items():
        if DECODERS[name].supports >> kind & 1:
            shape = [n + 1] * ROLES[kind]
            shape[-1] += 2 * (with_ends and kind in CHAIN_KINDS)
            arrays[keyword] = np.where(rng.random(shape) < 0.02, -np.inf, rng.integers(-9, 10, shape))
    return arrays


def total(tree, scores, arrays, with_ends, outermost_only):
    by_kind = {PartKind.ARC: scores} | {KINDS[keyword]: array for keyword, array in arrays.items()}
    return sum(
        by_kind[kind][tuple(words)]
        for kind, *words in parts_of(tree, outermost_only)
        if kind in by_kind and (with_ends or 0 <= words[-1] < len(tree))
    )


@pytest.mark.parametrize("with_ends", [True, False])
@pytest.mark.parametrize("name", ["sibling", "carreras", "model0", "model1", "model2"])
def test_arrays_are_indexed_by_the_words_of_their_parts(name, with_ends):
    rng = np.random.default_rng(0)
    for n, single_root in [(2, False), (4, True), (4, False), (5, True)]:
        scores, arrays = rng.integers(-9, 10, (n + 1, n + 1)), random_arrays(rng, name, n, with_ends)
        totals = {
            tree: total(tree, scores, arrays, with_ends, name in ("carreras", "model2"))
            for tree in all_trees(n, True, single_root)
        }
        ranked = sorted((value for value in totals.values() if value > -np.inf), reverse=True)
        assert totals[tuple(getattr(decode, name)(scores, single_root, **arrays))] == ranked[0]
        assert [score for score, _ in decode.k_best(name, scores, 9, single_root, **arrays)] == ranked[:9]


def test_climbing_reaches_a_crossing_arc():
    scores = np.zeros((4, 4))
    scores[0, 2] = scores[2, 1] = scores[1, 3] = 1
    siblings = np.zeros((4, 4, 4))
    assert decode.sibling(scores, siblings=siblings).tolist() != [-1, 2, 0, 1]
    assert decode.hill_climb(scores, siblings=siblings).tolist() == [-1, 2, 0, 1]


@pytest.mark.parametrize("function", [decode.sibling, decode.hill_climb])
def test_forbidden_parts_can_leave_no_tree(function):
    with pytest.raises(decode.NoTreeError):
        function(np.zeros((3, 3)), siblings=np.full((3, 3, 3), -np.inf))


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"siblings": np.zeros((3, 3))}, "needs the shape"),
        ({"siblings": np.full((3, 3, 3), np.nan)}, "holds NaN"),
        ({"grandparents": np.zeros((3, 3, 3))}, "does not score grandparents"),
    ],
)
def test_bad_part_scores_are_refused(arrays, message):
    with pytest.raises(ValueError, match=message):
        decode.sibling(np.zeros((3, 3)), **arrays)


def test_a_chart_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match="too many"):
        decode.k_best("eisner", np.zeros((900, 900)), 2)


def test_charts_with_and_without_shared_joins_agree():
    rng = np.random.default_rng(2)
    scores, siblings = rng.normal(size=(25, 25)), rng.normal(size=(25, 25, 27))
    unshared = decode.model1(scores, siblings=siblings, grandparents=np.zeros((25, 25, 25)))
    assert decode.sibling(scores, siblings=siblings).tolist() == unshared.tolist()
