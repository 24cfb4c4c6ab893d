import math
from collections import Counter

import numpy as np
import pytest

from tests.ad3.random_graphs import RandomGraph
from turboparse.ad3 import Factor, FactorGraph, Status

LOGIC = ["xor", "or", "at_most_one", "implication", "xor_output", "or_output", "and_output"]
KINDS = [*LOGIC, "pair", "budget", "knapsack", "table", "sequence", "tree", "automaton", "own"]


def check_relaxed(case):
    result, optimum, relaxed = case.graph.solve(max_iterations=5000), case.optimum(), case.relaxed_optimum()
    assert result.status is not Status.OUT_OF_ITERATIONS
    assert (result.status is Status.INFEASIBLE) == (relaxed == -math.inf)
    assert result.upper_bound >= optimum - 1e-9 * case.scale
    assert result.upper_bound == pytest.approx(relaxed, abs=1e-3 * case.scale)
    assert result.score == pytest.approx(relaxed, abs=1e-3 * case.scale)
    if result.status is Status.OPTIMAL:
        assert case.score(result.values) == pytest.approx(optimum, abs=2e-6)
    return result.status


def check_exact(case):
    result, optimum = case.graph.solve(exact=True), case.optimum()
    assert result.status is (Status.OPTIMAL if optimum > -math.inf else Status.INFEASIBLE)
    assert result.score == pytest.approx(optimum, abs=2e-6)
    if result.status is Status.OPTIMAL:
        assert case.score(result.values) == pytest.approx(optimum, abs=2e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_each_factor_agrees_with_scipy_and_enumeration(kind):
    for seed in range(12):
        case = RandomGraph(seed, [kind, kind, "pair"])
        check_relaxed(case)
        check_exact(case)


@pytest.mark.parametrize("scale", [0.01, 1, 1000])
def test_mixed_graphs_agree_with_scipy_and_enumeration(scale):
    statuses = Counter()
    for seed in range(60):
        case = RandomGraph(seed, KINDS, scale=scale)
        statuses[check_relaxed(case)] += 1
        check_exact(case)
    assert min(statuses[status] for status in (Status.OPTIMAL, Status.FRACTIONAL, Status.INFEASIBLE)) > 2


def test_bounds_hold_and_exact_stays_exact_with_few_iterations():
    statuses = set()
    for seed in range(60):
        case = RandomGraph(seed, KINDS)
        optimum = case.optimum()
        for options in {"max_iterations": 2}, {"exact": True, "max_iterations": 3, "max_branchings": 2}:
            result = case.graph.solve(**options)
            statuses.add(result.status)
            assert result.upper_bound >= optimum - 2e-6
        assert case.graph.solve(exact=True, max_iterations=2).score == pytest.approx(optimum, abs=2e-6)
    assert Status.OUT_OF_ITERATIONS in statuses


def test_a_changed_graph_is_solved_again():
    for seed in range(20):
        case = RandomGraph(seed, KINDS, factors=3)
        check_exact(case)
        case.scores[1] = 3.0
        case.graph.set_score(case.binary[1], 3.0)
        case.add_pair()
        check_relaxed(case)
        case.scores[2] = -math.inf
        case.graph.set_score(case.binary[2], -math.inf)
        check_exact(case)


def frustrated_triangle():
    graph = FactorGraph()
    corners = [graph.add_multi_variable([0, 0.1]) for _ in range(3)]
    sides = [graph.add_table([corners[i - 1], corners[i]], [[0, 1], [1, 0]]) for i in range(3)]
    return graph, corners, sides


def test_a_fractional_answer_shows_its_mixtures():
    graph, corners, sides = frustrated_triangle()
    result = graph.solve()
    assert result.status is Status.FRACTIONAL
    assert result[corners[0]] == pytest.approx([0.5, 0.5], abs=1e-4)
    mixture = {bits: weight for weight, bits in result.mixture(sides[0])}
    assert mixture == pytest.approx({(1, 0, 0, 1): 0.5, (0, 1, 1, 0): 0.5}, abs=1e-4)
    whole = graph.solve(exact=True)
    assert sorted(map(whole.state, corners)) == [0, 1, 1]
    assert whole.mixture(sides[1]) == [(1.0, (*whole[corners[0]], *whole[corners[1]]))]


def test_a_warm_start_saves_iterations():
    graph = frustrated_triangle()[0]
    assert graph.solve().iterations > 2 * graph.solve().iterations


def test_a_factor_wider_than_one_mask_word():
    rng, graph = np.random.default_rng(0), FactorGraph()
    unary, transitions = rng.normal(size=(30, 5)), rng.normal(size=(29, 5, 5))
    chain = [graph.add_multi_variable(scores) for scores in unary]
    graph.add_sequence(chain, transitions)
    best = unary[0]
    for scores, table in zip(unary[1:], transitions, strict=True):
        best = (best[:, None] + table).max(axis=0) + scores
    result = graph.solve()
    assert (result.status, result.score) == (Status.OPTIMAL, pytest.approx(best.max()))


def test_graphs_without_factors_or_variables():
    graph = FactorGraph()
    assert graph.solve().status is Status.OPTIMAL
    good, bad = graph.add_variable(2), graph.add_variable(-1)
    result = graph.solve()
    assert (result[good], result[bad], result[~bad], result.score) == (1, 0, 1, 2)
    graph.add_or([])
    assert graph.solve().status is Status.INFEASIBLE


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda g, a, x: g.add_variable(math.nan), "must be within"),
        (lambda g, a, x: g.add_variable(math.inf), "must be within"),
        (lambda g, a, x: g.add_multi_variable([]), "one for each state"),
        (lambda g, a, x: g.add_xor([a, ~a]), "twice"),
        (lambda g, a, x: g.add_xor([a, x]), "expected a binary variable"),
        (lambda g, a, x: g.add_or([FactorGraph().add_variable()]), "another graph"),
        (lambda g, a, x: g.add_table([x], [1, 2, 3]), r"shape \(2,\)"),
        (lambda g, a, x: g.add_table([a], [1, 2]), "add_multi_variable"),
        (lambda g, a, x: g.add_sequence([x], [[[0]]]), "need 0 tables"),
        (lambda g, a, x: g.add_knapsack([a], [-1], 1), "none below zero"),
        (lambda g, a, x: g.add_budget([a], -1), "at least zero"),
        (lambda g, a, x: g.add_tree({(2, 1): a}), "no arc"),
        (lambda g, a, x: g.add_head_automaton([a], grandparents=[[0]]), "need `heads`"),
        (lambda g, a, x: g.add_factor(Factor, [a]), "instance"),
        (lambda g, a, x: g.set_score(~a, 1), "negation"),
        (lambda g, a, x: g.solve(max_iterations=0), "positive"),
    ],
)
def test_misuse_is_refused_and_leaves_the_graph_usable(misuse, message):
    graph = FactorGraph()
    binary, multi = graph.add_variable(1), graph.add_multi_variable([0, 2])
    with pytest.raises((TypeError, ValueError), match=message):
        misuse(graph, binary, multi)
    assert graph.solve().score == 3


def test_errors_in_a_users_factor_reach_the_caller():
    class Short(Factor):
        def best(self, scores):
            return [1], 0.0

    for factor, error in (Short(), ValueError), (Factor(), NotImplementedError):
        graph = FactorGraph()
        graph.add_factor(factor, graph.add_multi_variable([0, 1]))
        with pytest.raises(error, match="best"):
            graph.solve()


def test_a_factor_cannot_change_the_graph_that_is_being_solved():
    class Meddler(Factor):
        def best(self, scores):
            graph.add_variable()

    graph = FactorGraph()
    graph.add_factor(Meddler(), [graph.add_variable()])
    with pytest.raises(RuntimeError, match="being solved"):
        graph.solve()
