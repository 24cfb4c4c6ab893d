import pytest

from tests.decode.enumeration import Problem
from turboparse.decode.decoder import Status
from turboparse.decode.table import DECODERS

EXACT = [name for name in DECODERS if name != "climb"]
OUTERMOST_ONLY = {"carreras", "model2"}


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
        scores = {
            tree: problem.score(tree, spec.supports, name in OUTERMOST_ONLY)
            for tree in problem.trees(spec.projective, single_root)
        }
        status, heads = decoder.best(problem.parts)
        statuses.add(status)
        assert status == (Status.OPTIMAL if scores else Status.INFEASIBLE)
        if scores:
            assert scores[tuple(heads)] == max(scores.values())
            own = [problem.listed[index] for index in decoder.parts_of(problem.parts, heads)]
            assert sum(problem.scores[part] for part in own) == max(scores.values())
    assert len(statuses) == 2
