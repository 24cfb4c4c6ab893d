"""The pool's counts against plain Python, and its search."""

import math
import random
from collections import Counter

import pytest

from tests.combine.ranker.random_trees import RANDOM, dependencies, random_dependencies, words
from tests.formats.helpers import loads
from turboparse.atoms.lexicon import learn_lexicon
from turboparse.combine.ranker import arcs
from turboparse.combine.ranker.dense import feature_count, shared_column
from turboparse.combine.ranker.pool import SHARED_FEATURES, SYSTEM_FEATURES
from turboparse.combine.ranker.ranker import TreeFeatures
from turboparse.combine.ranker.templates import templates_for
from turboparse.formats import as_sentence
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.treebank.sentence import DEPREL
from turboparse.treebank.shape import crossing_arcs, gap_structure, top_down
from turboparse.treebank.tree import Tree

LEXICON = learn_lexicon([dependencies(["a", "b"], [2, 0], ["obj", "root"])])


def pool_of(kind, systems):
    return TreeFeatures(kind, LEXICON, templates_for(kind, True, True), True, ["nsubj"], "* left VP\n").pool(
        systems
    )


def labelled(tree):
    if isinstance(tree, Tree):
        return ConstituentScorer().bracketing(tree, [True] * len(tree)).brackets()
    return Counter(enumerate(zip(tree.heads(), tree.column(DEPREL), strict=True)))


def test_traits_of_dependency_trees():
    rng, pool, seen = random.Random(1), pool_of("sentence", 1), set()
    for _ in range(300):
        tree = random_dependencies(rng, words(rng.randint(1, 9)))
        heads = tree.heads()
        pool.fill(tree, [[(tree, 0)]])
        (row,), _, _ = pool.lesson(tree, 5)
        order = top_down(heads)
        subjects = Counter(
            head for head, label in zip(heads, tree.column(DEPREL), strict=True) if label == "nsubj"
        )
        expected = {
            "crossing arcs": len(crossing_arcs(heads)),
            "ill-nested": gap_structure([-1, *heads], reversed(order), range(1, len(heads) + 1))[1],
            "repeated functions": subjects.total() - len(subjects),
        }
        traits = {name: row[shared_column(f"trait {i}")] for i, name in enumerate(arcs.TRAIT_NAMES, 1)}
        assert traits == expected
        seen |= {name for name, count in expected.items() if count}
    assert len(seen) == 3


@pytest.mark.parametrize("kind", RANDOM)
def test_errors_are_the_scorers_and_a_lone_tree_comes_back(kind):
    rng, pool = random.Random(2), pool_of(kind, 1)
    for _ in range(200):
        forms = words(rng.randint(1, 8))
        tree, gold = RANDOM[kind](rng, forms), RANDOM[kind](rng, forms)
        pool.fill(as_sentence(tree), [[(tree, 0)]])
        assert [found for _, found in pool.best(gold, 5)] == [tree]
        _, ((_, wrong),), size = pool.lesson(gold, 5)
        ours, theirs = labelled(tree), labelled(gold)
        assert (wrong, size) == ((ours - theirs).total() + (theirs - ours).total(), theirs.total())


@pytest.mark.parametrize("kind", RANDOM)
def test_fuzz_recombined_trees_are_sound_and_have_their_votes(kind):
    rng, pool, invented = random.Random(3), pool_of(kind, 2), 0
    weights = [0.0] * feature_count(2)
    weights[len(SYSTEM_FEATURES) + SYSTEM_FEATURES.index("labelled chance")] = 1
    pool.weigh(weights, None)
    for _ in range(100):
        forms = words(rng.randint(1, 9))
        trees = {
            frozenset(labelled(one).items()): one for one in (RANDOM[kind](rng, forms) for _ in range(5))
        }
        first, *others = trees.values()
        second = [(tree, place / 2) for place, tree in enumerate(others)]
        guide = RANDOM["tree" if kind == "sentence" else "sentence"](rng, forms)
        pool.fill(as_sentence(first), [[(first, 0)], second], guide)
        found, mass = pool.best(first, 1000), sum(math.exp(-shortfall) for _, shortfall in second)
        assert len({frozenset(labelled(tree).items()) for _, tree in found}) == len(found) >= len(trees)
        invented += len(found) - len(trees)
        for score, tree in found:
            if kind == "tree":
                assert tree == tree.rearranged(tree.parents) and tree.words == forms
            else:
                assert tree.tree_heads().count(0) == 1
            assert all(any(item in labelled(one) for one in trees.values()) for item in labelled(tree))
            votes = sum(
                math.exp(-gap) / mass * (labelled(one) & labelled(tree)).total() for one, gap in second
            )
            assert score == pytest.approx(votes, abs=1e-4)
        assert len(pool.best(first, 1000, recombine=False)) == len(trees)
    assert invented > 100


def test_the_blend_takes_each_phrase_from_the_majority():
    right, wrong = "(NP (T a) (T b)) (T c)", "(T a) (VP (T b) (T c))"

    def tree(*thirds):
        return loads(f"(ROOT (S {' '.join(f'(S {third})' for third in thirds)}))", "brackets")[0]

    voters = [tree(wrong, right, right), tree(right, wrong, right), tree(right, right, wrong)]
    pool = pool_of("tree", 3)
    pool.weigh([0] * 3 * len(SYSTEM_FEATURES) + [name == "blend" for name in SHARED_FEATURES], None)
    pool.fill(as_sentence(voters[0]), [[(voter, 0)] for voter in voters])
    assert pool.best(voters[0], 1) == [(1, tree(right, right, right))]


@pytest.mark.parametrize("parents", [[2, 2, 2], [1, 2, -1], [2, 5, -1], [-1, 2, -1], [3, 3, 3, -1], [-1, -1]])
def test_damaged_trees_are_refused(parents):
    tree = Tree(["a", "b"], ["T"] * len(parents), parents)
    with pytest.raises(ValueError, match="must"):
        pool_of("tree", 1).fill(as_sentence(tree), [[(tree, 0)]])
