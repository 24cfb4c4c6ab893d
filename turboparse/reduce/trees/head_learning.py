"""Head rules learned from the trees alone.

A good head is the child that a phrase has exactly one of, and that tells which phrase this is. For each
category, EM fits a model that draws one head and then independent modifiers on either side of it:

    P(child i heads c₁…cₙ) ∝ head(cᵢ) · P(category | cᵢ) · Π{j<i} left(cⱼ) · Π{j>i} right(cⱼ)

Punctuation and conjunctions take no part. The rules then rank labels by how often they head the
phrases that they occur in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from math import exp, log

from turboparse.reduce.escaping import escape
from turboparse.reduce.trees.heads import HeadRules, productions, stem
from turboparse.treebank.tree import Tree

ITERATIONS = 8
SMOOTHING = 0.1
DOUBT = 5  # imagined counter-examples, which keep rare labels from ranking high
OWN = 0.5  # a child of the phrase's own category counts as at least this telling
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
    grammar: dict[str, Productions] = defaultdict(Counter)
    for tree in trees:
        for category, children in productions(tree, tree.children()):
            if labels := tuple(stem(child.label) for child in children if not child.punctuation):
                grammar[stem(category)][labels] += 1
    conjunctions = find_conjunctions(grammar.values())
    grammar = {category: without(conjunctions, phrases) for category, phrases in grammar.items()}
    occurrences = {category: phrases_with(grammar[category]) for category in grammar}
    anywhere: Counter[str] = Counter()
    for counts in occurrences.values():
        anywhere.update(counts)
    lines = []
    for category, counts in sorted(occurrences.items()):
        telling = {label: count / anywhere[label] for label, count in counts.items()}
        telling[category] = max(telling.get(category, 0), OWN)
        expected = fit(grammar[category], counts, telling)
        lines += [f"{escape(category)} {rule}\n" for rule in rank(expected, counts, category)]
    if conjunctions:
        lines.append(f"* conjunction {' '.join(map(escape, sorted(conjunctions)))}\n")
    return HeadRules("".join(lines) or "* left")


def find_conjunctions(grammar: Iterable[Productions]) -> set[str]:
    """Labels that nearly always stand between siblings, and mostly between two of a kind."""
    seen: Counter[str] = Counter()
    medial: Counter[str] = Counter()
    joining: Counter[str] = Counter()
    for phrases in grammar:
        for children, count in phrases.items():
            for position, label in enumerate(children):
                seen[label] += count
                if 0 < position < len(children) - 1:
                    medial[label] += count
                    joining[label] += count * (children[position - 1] == children[position + 1] != label)
    return {
        label
        for label in seen
        if medial[label] > 0.7 * seen[label] and joining[label] > 0.4 * (seen[label] + DOUBT)
    }


def without(labels: set[str], phrases: Productions) -> Productions:
    rest: Productions = Counter()
    for children, count in phrases.items():
        rest[tuple(label for label in children if label not in labels) or children] += count
    return rest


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
        head = {label: log((expected.head[label] + SMOOTHING) * telling[label]) for label in counts}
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


def rank(expected: Expectations, counts: Counter[str], category: str) -> list[str]:
    """The usual heads as one set, then the other labels by their share, then the category's default end.

    A label is sought from the end opposite to its modifiers.
    """

    def end(*labels: str) -> str:
        return "right" if sum(expected.balance[label] for label in labels) < 0 else "left"

    share = {label: expected.head[label] / (counts[label] + DOUBT) for label in counts}
    ranked = sorted(
        (label for label in counts if expected.head[label] >= 1), key=lambda one: (-share[one], one)
    )
    usual = [label for label in ranked if share[label] >= USUAL_HEAD and label != category]
    searches = [(f"{end(*usual)}-any", usual)] if usual else []
    others = sorted((label for label in ranked if label not in usual), key=lambda label: label != category)
    searches += [(search, list(labels)) for search, labels in groupby(others, end)]
    return [*(" ".join([search, *map(escape, labels)]) for search, labels in searches), end(*counts)]
