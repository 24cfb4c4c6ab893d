"""Every tree of a short sentence and its parts, straight from the definitions."""

import random
from functools import cache
from itertools import combinations, pairwise, product

from turboparse.decode.parts import PartKind as Kind
from turboparse.decode.parts import Parts


def ancestors(heads, word):
    """From the word's head up to the root, or None on a cycle."""
    found = []
    while word:
        word = heads[word]
        if word in found:
            return None
        found.append(word)
    return found


def crossing_arcs(heads):
    return [
        (h, m)
        for m, h in enumerate(heads)
        if m and any(h not in ancestors(heads, w) for w in range(min(h, m) + 1, max(h, m)))
    ]


def is_tree(heads):
    return all(ancestors(heads, word) is not None for word in range(1, len(heads)))


@cache
def all_trees(n, projective=False, single_root=False):
    if single_root:
        return [tree for tree in all_trees(n, projective) if tree.count(0) == 1]
    if projective:
        return [tree for tree in all_trees(n) if not crossing_arcs(tree)]
    return [tree for tree in product([-1], *[range(n + 1)] * n) if is_tree(tree)]


def chain_parts(heads, h, chain, outermost_only):
    yield from ((Kind.SIBLING, h, s, m) for s, m in pairwise(chain))
    yield from ((Kind.TRI_SIBLING, h, *chain[i : i + 3]) for i in range(len(chain) - 2))
    if h:
        modifiers, pairs = chain[1:-1], list(pairwise(chain))
        if outermost_only:
            modifiers, pairs = modifiers[-1:], pairs[-2:]
        yield from ((Kind.GRANDPARENT, heads[h], h, m) for m in modifiers)
        yield from ((Kind.GRAND_SIBLING, heads[h], h, s, m) for s, m in pairs)


@cache
def parts_of(heads, outermost_only=False):
    n = len(heads) - 1
    words = range(1, n + 1)
    found = [(Kind.ARC, heads[m], m) for m in words]
    found += [(Kind.HEAD_BIGRAM, heads[m], m, heads[m - 1]) for m in words[1:]]
    found += [(Kind.PATH, a, d) for d in words for a in ancestors(heads, d) if a]
    found += [(Kind.CROSSING, *arc) for arc in crossing_arcs(heads)]
    for h in range(n + 1):
        modifiers = [m for m in words if heads[m] == h]
        found += [(Kind.ANY_SIBLING, h, *pair) for pair in combinations(modifiers, 2)]
        found += chain_parts(heads, h, [h, *(m for m in modifiers if m > h), n + 1], outermost_only)
        if h:
            found += chain_parts(heads, h, [h, *(m for m in modifiers[::-1] if m < h), -1], outermost_only)
    return found


class Problem:
    """Random candidate arcs and whole-number scores, so that sums are exact and ties are common."""

    def __init__(self, seed, kinds, n=None):
        rng = random.Random(seed)
        self.n = n = n or rng.choice([1, 2, 3, 4, 4, 5, 5, 5, 6, 6])
        share = rng.choice([0.4, 0.6, 0.8, 1.0 if n < 6 else 0.7])
        self.candidates = [
            [h for h in range(n + 1) if h != m and rng.random() < share] for m in range(1, n + 1)
        ]
        self.parts = Parts(self.candidates, kinds)
        self.listed = self.parts.listed()
        spread = rng.choice([1, 5, 1000])
        self.scores = {part: rng.randint(-spread, spread) for part in self.listed}
        for part in self.listed:
            if part[0] == Kind.ARC and rng.random() < 0.05:
                self.scores[part] = float("-inf")
        self.parts.set_scores([self.scores[part] for part in self.listed])

    def trees(self, projective=False, single_root=False):
        allowed = [
            [h for h in heads if self.scores[Kind.ARC, h, m] > float("-inf")]
            for m, heads in enumerate(self.candidates, 1)
        ]
        possible = tree_set(self.n, projective, single_root)
        return [tree for tree in product([-1], *allowed) if tree in possible]

    def score(self, tree, kinds=-1, outermost_only=False):
        kinds &= self.parts.kinds
        return sum(
            self.scores[part] for part in parts_of(tuple(tree), outermost_only) if kinds >> part[0] & 1
        )


@cache
def tree_set(n, projective, single_root):
    return frozenset(all_trees(n, projective, single_root))
