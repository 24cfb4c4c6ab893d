import tracemalloc
from random import Random

from tests.metrics.samples import random_tree, trees, yields
from turboparse.metrics.brackets import has_gap, size_of
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.counting import Bracketing, count_crossing


def test_spans_and_crossing_agree_with_sets():
    random = Random(1)
    for _ in range(500):
        count = random.randint(1, 9)
        keep = [random.random() < 0.9 for _ in range(count)]
        kept = [word for word in range(count) if keep[word]]
        sides, sets, span_of = [], [], {}
        for tree in random_tree(random, count, "AABC"), random_tree(random, count, "AABC"):
            sides.append(
                side := Bracketing(tree, keep, [x if x != "C" else None for x in tree.labels[count:]])
            )
            below = [frozenset(kept.index(word) for word in words if keep[word]) for words in yields(tree)]
            sets.append([below[node] for node in side.by_node()])
            for words, (_, span) in zip(sets[-1], side.by_node().values(), strict=True):
                assert span_of.setdefault(words, span) == span
                assert (size_of(span), has_gap(span)) == (len(words), max(words) - min(words) >= len(words))
        assert len(set(span_of.values())) == len(span_of)
        expected = sum(any(a & b and a - b and b - a for a in sets[0]) for b in sets[1])
        assert count_crossing(*sides) == expected


def test_deep_trees_need_little_memory():
    depth = 20_000
    gold = trees("(S (N a) " * depth + "(N a)" + ")" * depth)
    system = trees("(S " * depth + "(N a)" + " (N a))" * depth)
    tracemalloc.start()
    scores = ConstituentScorer().score(gold, system)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (scores["brackets_correct"], scores["crossing"]) == (1, depth - 1)
    assert peak < 1000 * depth
