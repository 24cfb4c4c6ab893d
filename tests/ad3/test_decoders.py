import math
import random
from collections import Counter

import pytest

from tests.decode.enumeration import Problem
from turboparse.ad3.table import DECODERS
from turboparse.decode.decoder import Status
from turboparse.decode.parts import PartKind as Kind


def problems(count, supports):
    """Every other one has all kinds but those of the flow; the rest have any subset."""
    for seed in range(count):
        rng = random.Random(-seed)
        yield Problem(seed, supports & (rng.getrandbits(9) if seed % 2 else 127), rng.choice([2, 3, 4, 4, 5]))


def decoder_for(name, single_root):
    decoder = DECODERS[name].make()
    decoder.single_root = single_root
    return decoder


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("name", DECODERS)
def test_the_answer_is_a_tree_and_a_certified_one_is_the_best(name, single_root):
    decoder, tally = decoder_for(name, single_root), Counter()
    for problem in problems(20 if name in ("lp", "ilp") else 100, DECODERS[name].supports):
        scores = {tree: problem.score(tree) for tree in problem.trees(single_root=single_root)}
        status, heads = decoder.best(problem.parts)
        assert (status == Status.INFEASIBLE) == (not scores)
        if len(scores) > 1:
            best = scores[tuple(heads)] == max(scores.values())
            assert best or status == Status.APPROXIMATE
            tally.update(all=1, best=best, certified=status == Status.OPTIMAL)
    assert tally["best"] > 0.5 * tally["all"]


@pytest.mark.parametrize("single_root", [True, False])
def test_the_relaxed_solution_is_consistent_and_beats_every_tree(single_root):
    decoder, fractional = decoder_for("ad3", single_root), 0
    decoder.margin, decoder.iterations, decoder.tolerance = math.inf, 5000, 1e-5
    for problem in problems(100, DECODERS["ad3"].supports):
        trees = problem.trees(single_root=single_root)
        if not trees:
            continue
        amounts = {problem.listed[index]: amount for index, amount in decoder.relaxed(problem.parts).items()}
        fractional += any(amount < 0.9 for amount in amounts.values())
        spread = max(abs(score) for score in problem.scores.values() if score > -math.inf)
        total = sum(problem.scores[part] * amount for part, amount in amounts.items())
        assert total >= max(map(problem.score, trees)) - 0.01 * spread
        # Each chain part that ends in a modifier, and each bigram, is counted once for its arc.
        for kind, head, word in [
            (Kind.SIBLING, 1, 3),
            (Kind.GRANDPARENT, 2, 3),
            (Kind.GRAND_SIBLING, 2, 4),
            (Kind.HEAD_BIGRAM, 1, 2),
        ]:
            sums = Counter()
            for part, amount in amounts.items():
                if part[0] == kind and 0 < part[word] <= problem.n:
                    sums[part[head], part[word]] += amount
            for arc, amount in sums.items():
                assert amount == pytest.approx(amounts.get((Kind.ARC, *arc), 0), abs=0.01)
    assert fractional > 10
