import random

import pytest

from tests.decode.enumeration import Problem, is_tree
from turboparse.decode.decoder import Status
from turboparse.decode.parts import PartKind, Parts
from turboparse.decode.table import decoders_of

DECODERS = decoders_of("decode")
EXACT = [name for name in DECODERS if name != "climb"]
OUTERMOST_ONLY = {"carreras", "model2"}


def tree_scores(problem, name, single_root):
    spec = DECODERS[name]
    trees = problem.trees(spec.projective, single_root)
    return {tree: problem.score(tree, spec.supports, name in OUTERMOST_ONLY) for tree in trees}


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("name", EXACT)
def test_the_best_tree_is_found(name, single_root):
    spec = DECODERS[name]
    decoder = spec.make()
    decoder.single_root = single_root
    statuses = set()
    for seed in range(120):
        # Every third problem lacks some of the decoder's kinds, or has others.
        problem = Problem(seed, spec.supports if seed % 3 else seed * 37 % 128)
        scores = tree_scores(problem, name, single_root)
        status, heads = decoder.best(problem.parts)
        statuses.add(status)
        assert status == (Status.OPTIMAL if scores else Status.INFEASIBLE)
        if scores:
            assert scores[tuple(heads)] == max(scores.values())
            own = [problem.listed[index] for index in decoder.parts_of(problem.parts, heads)]
            assert sum(problem.scores[part] for part in own) == max(scores.values())
    assert len(statuses) == 2


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("name", DECODERS)
def test_the_k_best_trees_are_listed_in_order(name, single_root):
    spec = DECODERS[name]
    decoder = spec.make()
    decoder.single_root = single_root
    for seed in range(200 if name == "mst" else 50):
        problem = Problem(seed, spec.supports)
        scores = tree_scores(problem, name, single_root)
        k = [1, 7, 300][seed % 3]
        found = decoder.k_best(problem.parts, k)
        totals = [total for total, _ in found]
        assert totals == [scores[tuple(heads)] for _, heads in found] == sorted(totals, reverse=True)
        assert len({tuple(heads) for _, heads in found}) == len(found)
        if name in EXACT:
            assert totals == sorted(scores.values(), reverse=True)[:k]
        elif scores:
            assert totals[0] >= scores[tuple(decoder.best(problem.parts)[1])]
            assert len(found) <= k
            assert single_root or len(found) == min(k, len(scores))


@pytest.mark.parametrize("name", DECODERS)
def test_the_longest_sentence_is_decoded(name):
    spec = DECODERS[name]
    n = spec.max_words
    parts = Parts([[m - 1, m + 1] if m < n else [m - 1] for m in range(1, n + 1)], spec.supports)
    parts.set_scores([float(part[0] == PartKind.ARC and part[1] > part[2]) for part in parts.listed()])
    assert spec.make().best(parts)[1] == list(range(-1, n))
    assert spec.make().k_best(parts, 3) == [(0, list(range(-1, n)))]


@pytest.mark.parametrize("name", DECODERS)
def test_scores_that_are_not_finite_give_a_tree_or_none(name):
    spec, rng, trees = DECODERS[name], random.Random(0), 0
    decoder = spec.make()
    for n in [*range(12)] * 4:
        candidates = [[h for h in range(n + 1) if h != m and rng.random() < 0.7] for m in range(1, n + 1)]
        parts = Parts(candidates, spec.supports)
        values = [float("nan"), float("inf"), float("-inf"), 3e38, -3e38, *range(30)]
        parts.set_scores(rng.choices(values, k=len(parts)))
        for heads in [decoder.best(parts)[1], *(heads for _, heads in decoder.k_best(parts, 5))]:
            assert is_tree(heads)
            assert all(head in options for head, options in zip(heads[1:], candidates, strict=False))
            trees += bool(heads)
    assert trees > 30


def test_a_chart_out_of_room_lists_fewer_trees_and_then_none():
    spec = DECODERS["model1"]
    parts, decoder = Parts([set(range(7)) - {word} for word in range(1, 7)], spec.supports), spec.make()
    rng = random.Random(0)
    parts.set_scores([rng.random() for _ in range(len(parts))])
    best, lengths = decoder.k_best(parts, 1), []
    for decoder.room in range(2000, 0, -10):
        found = decoder.k_best(parts, 3)
        assert [heads for _, heads in found[:1]] in ([best[0][1]], [])
        assert bool(found) == bool(decoder.best(parts)[1])
        lengths.append(len(found))
    assert lengths == sorted(lengths, reverse=True)
    assert set(lengths) == {3, 1, 0}
