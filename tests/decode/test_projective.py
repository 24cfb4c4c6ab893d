import random

import pytest

from tests.decode.enumeration import all_trees, ancestors
from turboparse.decode.projective import Projectiviser


def kept(tree, other):
    return sum(a == b for a, b in zip(tree, other, strict=True))


@pytest.mark.parametrize("single_root", [True, False])
def test_most_arcs_are_kept(single_root):
    projectivise, projective = Projectiviser(), all_trees(5, True, single_root)
    for tree in all_trees(5)[::3]:
        found = tuple(projectivise(tree, single_root))
        assert found in projective
        assert kept(found, tree) == max(kept(other, tree) for other in projective)


def test_a_word_moves_to_its_grandparent():
    # A hearing is scheduled on the issue
    assert Projectiviser()([-1, 2, 4, 4, 0, 7, 7, 2]) == [-1, 2, 4, 4, 0, 7, 7, 4]


@pytest.mark.parametrize("single_root", [True, False])
def test_long_trees_are_lifted(single_root):
    rng, projectivise = random.Random(0), Projectiviser()
    tree = [-1]
    while len(tree) < 3000:
        offset = len(tree) - 1
        tree += [head + offset if head else 0 for head in rng.choice(all_trees(5))[1:]]
    found = projectivise(tree, single_root)
    assert projectivise(found, single_root) == found
    assert (found.count(0) == 1) == single_root
    new_root = found.index(0) if single_root else 0
    assert all(found[m] in [*ancestors(tree, m), new_root] for m in range(1, len(tree)))
    assert single_root or kept(found, tree) > len(tree) / 2
    spans = sorted((min(arc), -max(arc)) for arc in enumerate(found) if arc[0])
    ends = []
    for low, high in spans:
        ends = [end for end in ends if end > low]
        assert all(-high <= end for end in ends)
        ends.append(-high)


@pytest.mark.parametrize("heads", [[], [-1, 1], [-1, 2, 1, 0], [-1, 5]])
def test_what_is_no_tree_is_refused(heads):
    with pytest.raises(ValueError, match="head"):
        Projectiviser()(heads)
