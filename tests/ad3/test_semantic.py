import math
import random
from collections import Counter
from itertools import combinations, product

import pytest

from turboparse.ad3.semantic import SemanticDecoder
from turboparse.ad3.semantic_parts import SemanticKind as Kind
from turboparse.ad3.semantic_parts import SemanticParts
from turboparse.decode.decoder import Status

UNIQUE = {0, 2}


def parts_of(edges):
    arcs = [edge[:2] for edge in edges]
    found = [(Kind.ARC, *arc) for arc in arcs] + [(Kind.LABELLED_ARC, *edge) for edge in edges]
    found += {(Kind.PREDICATE, p) for p, _ in arcs if p}
    found += [(Kind.GRANDPARENT, g, p, a) for (g, q), (p, a) in product(arcs, arcs) if p == q]
    for (p, a), (q, b) in combinations(sorted(arcs), 2):
        found += [(Kind.SIBLING, p, a, b)] * (p == q) + [(Kind.CO_PARENT, p, q, a)] * (a == b)
    return found


class Problem:
    def __init__(self, seed):
        rng = random.Random(seed)
        n = rng.randint(1, 4)
        pairs = [(p, a) for a in range(1, n + 1) for p in range(n + 1) if p != a]
        self.arcs = sorted(rng.sample(pairs, min(len(pairs), 6)), key=lambda arc: arc[::-1])
        self.labels = {arc: rng.sample(range(4), rng.choice([0, 1, 1, 2, 2, 3])) for arc in self.arcs}
        candidates = [{p: self.labels[p, b] for p, b in self.arcs if a == b} for a in range(1, n + 1)]
        self.parts = SemanticParts(candidates, rng.getrandbits(6) if seed % 2 else 63)
        self.listed = self.parts.listed()
        spreads = [5, 5, 5, *[rng.choice([1, 4, 10])] * 3]
        self.scores = {
            part: -math.inf if part[0] <= 1 and rng.random() < 0.03 else rng.randint(-size, size)
            for part in self.listed
            for size in [spreads[part[0]]]
        }
        self.parts.set_scores(list(self.scores.values()))

    def edges(self, labels):
        return [(*arc, label) for arc, label in zip(self.arcs, labels, strict=True) if label >= 0]

    def held(self, labels):
        return [part for part in parts_of(self.edges(labels)) if self.parts.kinds >> part[0] & 1]

    def score(self, labels):
        roles = Counter((p, label) for p, _, label in self.edges(labels) if label in UNIQUE)
        if max(roles.values(), default=0) > 1:
            return -math.inf
        return sum(self.scores[part] for part in self.held(labels))

    def optimum(self):
        return max(map(self.score, product(*[[-1, *self.labels[arc]] for arc in self.arcs])))


def test_graphs_and_posteriors_against_enumeration():
    decoder, statuses = SemanticDecoder(UNIQUE), Counter()
    for seed in range(200):
        problem = Problem(seed)
        status, labels, posteriors = decoder.best(problem.parts)
        statuses[status] += 1
        optimum = problem.optimum()
        assert problem.score(labels) > -math.inf
        held = problem.parts.parts_of(labels)
        assert sorted(problem.listed[index] for index in held) == sorted(problem.held(labels))
        relaxed = sum(s * p for s, p in zip(problem.scores.values(), posteriors, strict=True) if p)
        assert relaxed >= optimum - 0.1
        if status == Status.OPTIMAL:
            assert problem.score(labels) == optimum
            assert posteriors == [index in held for index in range(len(posteriors))]
    assert statuses[Status.OPTIMAL] > 170
    assert statuses[Status.APPROXIMATE] > 0


def test_a_sentence_without_candidates_has_an_empty_graph():
    assert SemanticDecoder().best(SemanticParts([{}, {}], 63)) == (Status.OPTIMAL, [], [0, 0])


@pytest.mark.parametrize("candidates", [[{1: [0]}], [{2: [0]}], [{0: [-1]}]])
def test_impossible_candidates_are_refused(candidates):
    with pytest.raises(ValueError, match="word 1"):
        SemanticParts(candidates)
