import pytest

from tests.decode.enumeration import Problem, parts_of
from turboparse.decode.decoder import Decoder
from turboparse.decode.parts import PartKind, Parts, mask

EVERY_KIND = mask(range(PartKind.KINDS))


def test_parts_are_listed_once_and_found_in_trees():
    decoder, checked = Decoder(), 0
    for seed in range(60):
        problem = Problem(seed, EVERY_KIND)
        assert len(set(problem.listed)) == len(problem.listed)
        for tree in problem.trees()[::7][:30]:
            found = [problem.listed[index] for index in decoder.parts_of(problem.parts, tree)]
            assert sorted(found) == sorted(parts_of(tree))
            checked += 1
    assert checked > 300


def test_only_the_wanted_kinds_are_listed():
    parts = Parts([[2], [0]], mask([PartKind.GRANDPARENT]))
    assert parts.listed() == [(PartKind.ARC, 2, 1), (PartKind.ARC, 0, 2), (PartKind.GRANDPARENT, 0, 2, 1)]


@pytest.mark.parametrize("heads", [[-1, 2, 1, 0], [-1, 9, -4, 3], [-1, 3, 1, 1]])
def test_heads_that_are_no_tree_are_harmless(heads):
    parts = Parts([[0, 2, 3], [0, 1, 3], [0, 1, 2]], EVERY_KIND)
    assert all(0 <= index < len(parts) for index in Decoder().parts_of(parts, heads))


@pytest.mark.parametrize("candidates", [[[1]], [[2]], [[-1]]])
def test_impossible_candidates_are_refused(candidates):
    with pytest.raises(ValueError, match="cannot have the head"):
        Parts(candidates)
