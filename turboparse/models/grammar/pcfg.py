"""The treebank grammar: relative frequencies of Markovised rules."""

from collections import defaultdict
from functools import cached_property
from math import inf, isqrt, log

import numpy as np

from turboparse.models.grammar.binarise import Step, unannotated
from turboparse.models.grammar.chart import Chart, Cky
from turboparse.models.grammar.forest import Forest
from turboparse.models.grammar.rules import LEFT, NONE, PARENT, Rules
from turboparse.models.grammar.searches import Search, leaves_score

UNSEEN_RULE = log(1e-7)  # what a given tree pays for a rule that the grammar lacks
DOUBLINGS = 10  # the closure sums chains of up to 2 ** 10 rules
MOST_CELLS = 1 << 26  # symbols times spans in the unpruned chart, at 16 bytes each


def closed_chart(rules: Rules) -> Chart:
    """A chart whose chains are the closure of the unary rules: U + U² + … = (I + U)(I + U²)(I + U⁴)… - I."""
    unary = rules.table[rules.binaries :]
    parents, rows = np.unique(unary[:, PARENT], return_inverse=True)
    one_step = np.zeros((len(parents), len(rules.symbols)))
    one_step[rows, unary[:, LEFT]] = rules.probabilities[rules.binaries :]
    closure, power = one_step, one_step[:, parents]
    for _ in range(DOUBLINGS):
        closure, power = closure + power @ closure, power @ power
    tops, bottoms = np.nonzero(closure)
    chains = np.stack([parents[tops], bottoms, np.full_like(tops, NONE), np.zeros_like(tops)], axis=1)
    table = np.concatenate([rules.table[: rules.binaries], chains.astype(np.int32)])
    weights = np.concatenate([rules.probabilities[: rules.binaries], closure[tops, bottoms]])
    return Chart(table, weights, len(rules.symbols), rules.tags)


class PcfgSearch(Search):
    least = 1e-4

    def __init__(self, rules: Rules) -> None:
        projected = [Step(unannotated(s.parent), tuple(map(unannotated, s.children))) for s in rules.steps]
        counts: dict[Step, float] = defaultdict(float)
        for step, count in zip(projected, rules.counts.tolist(), strict=True):
            counts[step] += count
        coarse = Rules.from_counts(counts)
        self.rules, self.logs = rules, np.log(rules.probabilities)
        self.chart, self.fine = closed_chart(coarse), Forest()
        self.most_summed_words = min(self.most_summed_words, isqrt(2 * MOST_CELLS // len(rules.symbols)))
        self.cky = Cky(
            rules.table,
            self.logs,
            [coarse.symbol_numbers[unannotated(symbol)] for symbol in rules.symbols],
            [coarse.rule_numbers[step] for step in projected[: rules.binaries]],
            rules.tags,
        )

    def weigh(self, coarse: Forest, least: float) -> Forest | None:
        return self.fine if self.cky.expand(coarse, self.fine) else None

    def score(self, steps: list[Step], leaves: bytes) -> list[float]:
        found = [self.rules.rule_numbers.get(step) for step in steps if step.children]
        rules = sum(UNSEEN_RULE if rule is None else float(self.logs[rule]) for rule in found)
        return [rules + leaves_score(leaves)]

    @cached_property
    def _fine_chart(self) -> Chart:
        return closed_chart(self.rules)

    def log_total(self, coarse: Forest, least: float) -> float:
        total = self._fine_chart.inside(coarse)
        return log(total) if total > 0 else -inf
