"""A tree as a derivation: binary and unary rules over symbols, each after its children."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from turboparse.reduce.trees.heads import HeadRules
from turboparse.treebank.gaps import attach_punctuation, raise_crossing
from turboparse.treebank.normalise import strip_functions
from turboparse.treebank.tree import Tree

# A symbol is its sort, its label, and any annotations. Sorted, tags come first and the goal follows them.
Symbol = tuple[str, ...]
TAG, START, PHRASE, PARTIAL = "0", "1", "2", "3"
GOAL: Symbol = (START, "")
HEAD_LEFT, HEAD_RIGHT = 0, 1


class Step(NamedTuple):
    """A rule; without children, the next word."""

    parent: Symbol
    children: tuple[Symbol, ...] = ()
    side: int = HEAD_LEFT
    inner: tuple[Symbol, ...] = ()  # the phrases within a unary chain, from the bottom up


def clean(tree: Tree, functions: bool = False) -> Tree:
    """What a grammar can derive: no gaps, and function tags only if it keeps them."""
    tree = tree if functions else strip_functions(tree)
    return tree if tree.is_continuous() else raise_crossing(attach_punctuation(tree))


@dataclass(frozen=True)
class Binariser:
    """A phrase grows from its head: first by the right modifiers, then by the left ones.

    Without head rules the first child is the head. `markov` gives the numbers of ancestors and siblings that
    symbols name; without it they name none, and a unary chain is one rule.
    """

    heads: HeadRules | None = None
    markov: tuple[int, int] | None = None

    def __call__(self, tree: Tree, preterminals: Sequence[str]) -> list[Step]:
        count, top = len(tree), len(tree.labels) - 1
        tree = replace(tree, labels=[*preterminals, *tree.labels[count:]])
        children = tree.children()
        heads = self.heads.head_children(tree) if self.heads else None
        symbols = self._symbols(tree)
        steps: list[Step] = []
        pending: list[int | Step] = [Step(GOAL, (symbols[top],)), top]
        while pending:
            node = pending.pop()
            if isinstance(node, Step):
                below = steps[-1]
                if len(node.children) == len(below.children) == 1 and not self.markov:
                    node = Step(node.parent, steps.pop().children, inner=(*below.inner, below.parent))
                steps.append(node)
            elif node < count:
                steps.append(Step(symbols[node]))
            else:
                head = children[node].index(heads[node]) if heads else 0
                rules = self._rules(symbols[node], [symbols[child] for child in children[node]], head)
                pending += reversed(_in_order(children[node], head, rules))
        return steps

    def _symbols(self, tree: Tree) -> list[Symbol]:
        count, ancestors = len(tree), self.markov[0] if self.markov else 0
        symbols: list[Symbol] = [(TAG, label) for label in tree.labels]
        for node in range(len(symbols) - 1, count - 1, -1):
            above = symbols[tree.parents[node]][1 : 1 + ancestors] if tree.parents[node] >= 0 else ()
            symbols[node] = (PHRASE, tree.labels[node], *above)
        return symbols

    def _rules(self, phrase: Symbol, children: list[Symbol], head: int) -> list[Step]:
        if len(children) == 1:
            return [Step(phrase, (children[0],))]
        order = [*range(head + 1, len(children)), *range(head - 1, -1, -1)]
        rules, grown = [], children[head]
        for done, place in enumerate(order, 1):
            side = HEAD_LEFT if place > head else HEAD_RIGHT
            parent: Symbol = (PARTIAL, phrase[1], "><"[side])
            if done == len(order):
                parent = phrase
            elif self.markov:
                latest = [children[other][1] for other in order[max(done - self.markov[1], 0) : done]]
                parent = (*parent, "^".join(phrase[2:]), children[head][1], *latest)
            pair = (grown, children[place]) if side == HEAD_LEFT else (children[place], grown)
            rules.append(Step(parent, pair, HEAD_LEFT if self.markov else side))
            grown = parent
        return rules


def _in_order(children: list[int], head: int, rules: list[Step]) -> list[int | Step]:
    """Children from left to right, and each rule as soon as both its children are there."""
    work: list[int | Step] = [*children[: head + 1]]
    for child, rule in zip(children[head + 1 :], rules, strict=False):
        work += child, rule
    return work + rules[len(children) - head - 1 :]


def unannotated(symbol: Symbol) -> Symbol:
    return symbol[: 3 if symbol[0] == PARTIAL else 2]
