"""Random factor graphs, each with a second description from the definitions: every factor as a list of its
configurations. That gives the optimum by enumeration and the relaxation's by scipy."""

import math
from itertools import pairwise, product

import numpy as np
from scipy.optimize import linprog

from tests.decode.enumeration import is_tree
from turboparse.ad3 import Factor, FactorGraph

FORBIDDEN = -math.inf


def allowed(condition):
    return 0.0 if condition else FORBIDDEN


class Parity(Factor):
    """A user's factor: a bonus if an even number of variables is on."""

    def __init__(self, bonus):
        self.bonus = bonus

    def own(self, bits):
        return self.bonus * (sum(bits) % 2 == 0)

    def best(self, scores):
        bits = max(product((0, 1), repeat=len(scores)), key=lambda bits: scores @ bits + self.own(bits))
        return bits, self.own(bits)


class RandomGraph:
    def __init__(self, seed, kinds, factors=None, scale=1.0):
        self.rng, self.scale = np.random.default_rng(seed), scale
        self.whole = seed % 4 == 0  # ties
        self.graph, self.scores, self.factors, self.knapsacks = FactorGraph(), [], [], []
        self.binary = [self.graph.add_variable(score) for score in self.new_scores(5)]
        self.multi = []
        if {"table", "sequence"} & set(kinds):
            self.multi = [self.graph.add_multi_variable(self.new_scores(size)) for size in (2, 3, 2)]
        for states in self.multi:
            self.define(states, lambda bits: allowed(sum(bits) == 1))
        for kind in self.rng.choice(kinds, factors or self.rng.integers(2, 7)):
            getattr(self, f"add_{kind}")()

    def draw(self, *shape, forbidden=0.0):
        scores = self.rng.normal(size=shape)
        scores = self.scale * (np.round(scores) if self.whole else scores)
        return np.where(self.rng.random(shape) < forbidden, FORBIDDEN, scores)

    def new_scores(self, count):
        self.scores += self.draw(count).tolist()
        return self.scores[-count:]

    def literals(self, least=1, most=4):
        pool = [*self.binary, *(state for states in self.multi for state in states)]
        picks = self.rng.choice(len(pool), self.rng.integers(least, most + 1), replace=False)
        return [~pool[i] if self.rng.random() < 0.3 else pool[i] for i in picks]

    def define(self, literals, own):
        table = {}
        for bits in product((0, 1), repeat=len(literals)):
            if own(bits) > FORBIDDEN:
                table[tuple(bit ^ v.negated for bit, v in zip(bits, literals, strict=True))] = own(bits)
        self.factors.append(([literal.index for literal in literals], table))

    def add_xor(self):
        self.graph.add_xor(literals := self.literals())
        self.define(literals, lambda bits: allowed(sum(bits) == 1))

    def add_or(self):
        self.graph.add_or(literals := self.literals())
        self.define(literals, lambda bits: allowed(any(bits)))

    def add_at_most_one(self):
        self.graph.add_at_most_one(literals := self.literals(0))
        self.define(literals, lambda bits: allowed(sum(bits) <= 1))

    def add_with_last(self, method, holds):
        literals = self.literals(1, 5)
        method(literals[:-1], literals[-1])
        self.define(literals, lambda bits: allowed(holds(bits[:-1], bits[-1])))

    def add_implication(self):
        self.add_with_last(self.graph.add_implication, lambda inputs, last: last or not all(inputs))

    def add_xor_output(self):
        self.add_with_last(self.graph.add_xor, lambda inputs, last: sum(inputs) == last)

    def add_or_output(self):
        self.add_with_last(self.graph.add_or, lambda inputs, last: any(inputs) == last)

    def add_and_output(self):
        self.add_with_last(self.graph.add_and, lambda inputs, last: all(inputs) == last)

    def add_pair(self):
        score = 2 * float(self.draw(forbidden=0.1))
        self.graph.add_pair(*(literals := self.literals(2, 2)), score)
        self.define(literals, lambda bits: score if all(bits) else 0.0)

    def add_budget(self):
        self.graph.add_budget(literals := self.literals(2, 5), budget := self.rng.integers(0, 4))
        self.define(literals, lambda bits: allowed(sum(bits) <= budget))

    def add_knapsack(self):
        literals = self.literals(2, 5)
        costs, budget = self.rng.integers(0, 5, len(literals)), self.rng.integers(0, 14) / 2
        self.graph.add_knapsack(literals, costs, budget)
        self.knapsacks.append((literals, costs, budget))

    def define_on_states(self, variables, own):
        def on_bits(bits):
            groups = np.split(np.array(bits), np.cumsum([len(states) for states in variables])[:-1])
            if any(group.sum() != 1 for group in groups):
                return FORBIDDEN
            return own(tuple(group.argmax() for group in groups))

        self.define([state for states in variables for state in states], on_bits)

    def some_multi(self):
        return [self.multi[i] for i in self.rng.permutation(3)[: self.rng.integers(1, 4)]]

    def add_table(self):
        variables = self.some_multi()
        self.graph.add_table(variables, table := self.draw(*map(len, variables), forbidden=0.15))
        self.define_on_states(variables, lambda states: table[states])

    def add_sequence(self):
        variables = self.some_multi()
        tables = [self.draw(len(a), len(b), forbidden=0.15) for a, b in pairwise(variables)]
        self.graph.add_sequence(variables, tables)
        self.define_on_states(variables, lambda s: sum(table[s[i : i + 2]] for i, table in enumerate(tables)))

    def add_tree(self):
        literals, single_root = self.literals(5, 5), self.rng.random() < 0.5
        arcs = [[(0, 1), (2, 1), (1, 2), (0, 2), (2, 3)], [(3, 1), (0, 3), (1, 2), (2, 3), (0, 1)]][
            self.whole
        ]

        def own(bits):
            chosen = sorted((word, head) for (head, word), bit in zip(arcs, bits, strict=True) if bit)
            heads = [-1, *(head for _, head in chosen)]
            spans = [word for word, _ in chosen] == [1, 2, 3]
            return allowed(spans and is_tree(heads) and (heads.count(0) == 1 or not single_root))

        self.graph.add_tree(dict(zip(arcs, literals, strict=True)), single_root)
        self.define(literals, own)

    def add_automaton(self):
        literals, j = self.literals(3, 5), self.rng.integers(0, 3)
        k = len(literals) - j
        shapes = {"siblings": (k + 2,) * 2, "tri_siblings": (k + 2,) * 3}
        if j:
            shapes |= {"grandparents": (j, k), "grand_siblings": (j, k + 2, k + 2)}
        given = {name: self.draw(*shape) for name, shape in shapes.items() if self.rng.random() < 0.7}

        def own(bits):
            if j and sum(bits[k:]) != 1:
                return FORBIDDEN
            chain, g = [0, *(m + 1 for m in range(k) if bits[m]), k + 1], bits[k:].index(1) if j else 0
            parts = {
                "siblings": pairwise(chain),
                "tri_siblings": zip(chain, chain[1:], chain[2:], strict=False),
                "grandparents": [(g, m - 1) for m in chain[1:-1]],
                "grand_siblings": [(g, s, m) for s, m in pairwise(chain)],
            }
            return sum(scores[part] for name, scores in given.items() for part in parts[name])

        self.graph.add_head_automaton(literals[:k], heads=literals[k:], **given)
        self.define(literals, own)

    def add_own(self):
        self.graph.add_factor(factor := Parity(float(self.draw())), literals := self.literals(2))
        self.define(literals, factor.own)

    def score(self, bits):
        for literals, costs, budget in self.knapsacks:
            if costs @ [int(bits[literal.index]) ^ literal.negated for literal in literals] > budget:
                return FORBIDDEN
        own = sum(table.get(tuple(bits[i] for i in held), FORBIDDEN) for held, table in self.factors)
        return own + sum(score for score, bit in zip(self.scores, bits, strict=True) if bit)

    def optimum(self):
        options = [[(0,), (1,)]] * len(self.binary)
        options += [list(map(tuple, np.eye(len(states), dtype=int).tolist())) for states in self.multi]
        return max(self.score(sum(choice, ())) for choice in product(*options))

    def relaxed_optimum(self):
        """One column for each variable, then one for each configuration of each factor."""
        objective = self.scores + [own for _, table in self.factors for own in table.values()]
        unit, column = np.eye(len(objective)), len(self.scores)
        rows, sides = [0 * unit[0]], [0]
        for held, table in self.factors:
            weights = unit[column : column + len(table)]
            column += len(table)
            rows += [weights.sum(axis=0)]
            rows += [np.array([bits[i] for bits in table]) @ weights - unit[v] for i, v in enumerate(held)]
            sides += [1] + [0] * len(held)
        spending, budgets = [0 * unit[0]], [0]
        for literals, costs, budget in self.knapsacks:
            spending.append(costs @ np.array([unit[v.index] * (-1) ** v.negated for v in literals]))
            budgets.append(budget - costs @ [v.negated for v in literals])
        answer = linprog(-np.array(objective), spending, budgets, rows, sides, bounds=(0, 1))
        return -answer.fun if answer.success else FORBIDDEN
