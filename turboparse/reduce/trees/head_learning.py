"""Head rules learned from the trees alone.

A good head is the child that a phrase has exactly one of, and that tells which phrase this is. For each
category, EM fits a model that draws one head and then independent modifiers on either side of it:

    P(child i heads c₁…cₙ) ∝ head(cᵢ) · P(category | cᵢ)^TELLING · Π{j<i} left(cⱼ) · Π{j>i} right(cⱼ)

The rules then rank labels by how often they head the phrases that they occur in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from math import exp, log

from turboparse.reduce.escaping import escape
from turboparse.reduce.trees.heads import HeadRules, productions, stem
from turboparse.treebank.tree import Tree

ITERATIONS = 8
TELLING = 1.0
SMOOTHING = 0.1
USUAL_HEAD = 0.5  # labels that head at least this share of their phrases rank alike

Productions = Counter[tuple[str, ...]]


class Expectations:
    """Expected counts of each label within one category."""

    def __init__(self) -> None:
        self.head: defaultdict[str, float] = defaultdict(float)
        self.left: defaultdict[str, float] = defaultdict(float)
        self.right: defaultdict[str, float] = defaultdict(float)
        self.balance: defaultdict[str, float] = defaultdict(
            float
        )  # a head's right modifiers less its left ones

    def add(self, children: tuple[str, ...], weights: list[float], count: int) -> None:
        scale, head_is_earlier = count / sum(weights), 0.0
        for position, (label, weight) in enumerate(zip(children, weights, strict=True)):
            self.head[label] += weight * scale
            self.right[label] += head_is_earlier
            head_is_earlier += weight * scale
            self.left[label] += max(count - head_is_earlier, 0)
            self.balance[label] += weight * scale * (len(children) - 1 - 2 * position)


def learn_heads(trees: Iterable[Tree]) -> HeadRules:
    grammar: defaultdict[str, Productions] = defaultdict(Counter)
    for tree in trees:
        for category, children in productions(tree, tree.children()):
            if labels := tuple(stem(child.label) for child in children if not child.punctuation):
                grammar[stem(category)][labels] += 1
    occurrences = {category: phrases_with(grammar[category]) for category in grammar}
    anywhere: Counter[str] = Counter()
    for counts in occurrences.values():
        anywhere.update(counts)
    lines = []
    for category, counts in sorted(occurrences.items()):
        telling = {label: count / anywhere[label] for label, count in counts.items()}
        expected = fit(grammar[category], counts, telling)
        lines += [f"{escape(category)} {rule}\n" for rule in rank(expected, counts)]
    return HeadRules("".join(lines) or "* left")


def phrases_with(phrases: Productions) -> Counter[str]:
    counts: Counter[str] = Counter()
    for children, count in phrases.items():
        counts.update(dict.fromkeys(children, count))
    return counts


def fit(phrases: Productions, counts: Counter[str], telling: dict[str, float]) -> Expectations:
    expected = Expectations()
    for children, count in phrases.items():
        expected.add(children, [counts[label] * telling[label] for label in children], count)
    for _ in range(ITERATIONS):
        head = {
            label: log((expected.head[label] + SMOOTHING) * telling[label] ** TELLING) for label in counts
        }
        left, right = (
            {label: log(side[label] + SMOOTHING) for label in counts}
            for side in (expected.left, expected.right)
        )
        expected = Expectations()
        for children, count in phrases.items():
            scores, modifiers = [], 0.0
            for label in children:
                modifiers -= right[label]
                scores.append(head[label] + modifiers)
                modifiers += left[label]
            best = max(scores)
            expected.add(children, [exp(score - best) for score in scores], count)
    return expected


def rank(expected: Expectations, counts: Counter[str]) -> list[str]:
    """A label is sought from the end opposite to its modifiers; the last line is the default end."""

    def end(balance: float) -> str:
        return "right" if balance < 0 else "left"

    share = {label: expected.head[label] / (counts[label] + 1) for label in counts}
    ranked = sorted(
        (label for label in counts if expected.head[label] >= 0.5), key=lambda label: (-share[label], label)
    )
    searches = groupby(
        ranked, lambda label: end(expected.balance[label]) + "-any" * (share[label] >= USUAL_HEAD)
    )
    rules = [" ".join([search, *map(escape, labels)]) for search, labels in searches]
    return [*rules, end(sum(expected.balance.values()))]
