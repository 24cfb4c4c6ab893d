import pytest

from tests.decode.enumeration import Problem
from turboparse.decode.chart import Chart
from turboparse.decode.climb import Climb
from turboparse.decode.decoder import Status


def changes(tree, other):
    return sum(a != b for a, b in zip(tree, other, strict=True))


@pytest.mark.parametrize("single_root", [True, False])
def test_the_climb_goes_from_the_best_projective_tree_to_a_summit(single_root):
    climb, chart, climbed = Climb(), Chart(), 0
    climb.single_root = chart.single_root = single_root
    for seed in range(150):
        problem = Problem(seed, climb.kinds if seed % 2 else seed * 37 // 2 % 128)
        trees = problem.trees(single_root=single_root)
        status, heads = climb.best(problem.parts)
        assert (status == Status.INFEASIBLE) == (not trees)
        if not trees:
            continue
        assert tuple(heads) in trees
        assert problem.score(heads) == max(problem.score(tree) for tree in trees if changes(tree, heads) <= 1)
        if start := chart.best(problem.parts)[1]:
            projective = problem.trees(True, single_root)
            assert problem.score(start, chart.kinds) == max(problem.score(t, chart.kinds) for t in projective)
            assert problem.score(heads) >= problem.score(start)
            climbed += tuple(heads) not in projective
    assert climbed > 10
