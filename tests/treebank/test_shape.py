from itertools import combinations, permutations
from random import Random

import pytest

from tests.metrics.samples import ancestors, random_heads, random_tree, yields
from turboparse.treebank.shape import crossing_arcs, gap_structure, top_down
from turboparse.treebank.tree import Tree


def test_crossing_arcs_follow_their_definition():
    random = Random(0)
    for _ in range(500):
        heads = random_heads(random, random.randint(1, 10))
        expected = [
            word
            for word, head in enumerate(heads, 1)
            if any(
                head not in ancestors(heads, other) for other in range(min(word, head) + 1, max(word, head))
            )
        ]
        assert crossing_arcs(heads) == expected


def by_definition(spans):
    gaps = [sum(word + 1 not in span for word in span) - 1 for span in spans]
    return gaps, any(
        a < b < c < d
        for first, second in permutations(spans, 2)
        if not first & second
        for a, c in combinations(sorted(first), 2)
        for b, d in combinations(sorted(second), 2)
    )


def test_gaps_and_ill_nestedness_follow_their_definitions():
    random = Random(0)
    for _ in range(300):
        count = random.randint(1, 9)
        tree, heads, words = random_tree(random, count), random_heads(random, count), range(1, count + 1)
        assert gap_structure(tree.parents, range(len(tree.parents)), range(count)) == by_definition(
            yields(tree)
        )
        spans = [{word for word in words if node in ancestors(heads, word)} for node in range(count + 1)]
        assert gap_structure([-1, *heads], reversed(top_down(heads)), words) == by_definition(spans)


@pytest.mark.parametrize("parents", [[2, 2, 9], [2, 2, -5], [2, 3, 3, 2], [2, 3, -1, -1], [1, 0, -1]])
def test_parents_that_make_no_tree_are_refused(parents):
    with pytest.raises(ValueError, match="tree"):
        Tree(["a", "b"], ["X"] * len(parents), parents).rearranged(parents)
