"""Head rules learned from the trees alone.

A good head is the child that a phrase has exactly one of, and that tells which phrase this is. For each
category, EM fits a model that draws one head and then independent modifiers on either side of it:

    P(child i heads c₁…cₙ) ∝ head(cᵢ) · P(category | cᵢ) · Π{j<i} left(cⱼ) · Π{j>i} right(cⱼ)

Punctuation and conjunctions take no part. The rules then rank labels by how often they head the
phrases that they occur in, after any function words that tell the category better still.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from math import exp, log

from turboparse.reduce.escaping import escape
from turboparse.reduce.trees.heads import HeadRules, stem
from turboparse.reduce.trees.skeleton import Phrases
from turboparse.treebank.tree import Tree

ITERATIONS = 8
SMOOTHING = 0.1
DOUBT = 5  # imagined counter-examples, which keep rare labels from ranking high
OWN = 0.5  # a child of the phrase's own category counts as at least this telling
MARKER = 2.0  # a child that is this many times as telling as the head takes its place
USUAL_HEAD = 0.5  # labels that head at least this share of their phrases rank alike

Productions = Counter[tuple[str, ...]]
Uses = Counter[tuple[str, str, str]]  # category, child's label, child's word if it is a preterminal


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
    uses: Uses = Counter()
    for tree in trees:
        size, children = len(tree), tree.children()
        words = [word.lower() for word in tree.words] + [""] * (len(children) - size)
        for nodes, (category, below) in zip(children[size:], Phrases(tree).productions(), strict=True):
            category = stem(category)
            found = [
                (category, stem(label), words[node])
                for node, (label, _, is_mark) in zip(nodes, below, strict=True)
                if not is_mark
            ]
            if found:
                grammar[category][tuple([label for _, label, _ in found])] += 1
                uses.update(found)
    conjunctions, telling = find_conjunctions(grammar.values()), how_telling(uses)
    lines = []
    for category in sorted(grammar):
        phrases = without(conjunctions, grammar[category])
        telling[category][category] = max(telling[category][category], OWN)
        lines += [f"{escape(category)} {rule}" for rule in rules_for(category, phrases, telling[category])]
    if conjunctions:
        lines.append(" ".join(["* conjunction", *map(escape, sorted(conjunctions))]))
    return HeadRules("\n".join(lines) or "* left")


def how_telling(uses: Uses) -> dict[str, defaultdict[str, float]]:
    """By category and label: how surely such a child's other uses point to this category, on average.

    A tag is judged by its word, so that "because" tells a clause even if its tag mostly starts a PP.
    """
    here: Counter[tuple[str, str]] = Counter()
    anywhere: Counter[str] = Counter()
    as_word: Counter[tuple[str, str]] = Counter()
    for (category, label, word), count in uses.items():
        here[category, label] += count
        anywhere[label] += count
        as_word[label, word] += count
    telling: dict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (category, label, word), count in uses.items():
        sure = (count - 1 + here[category, label] / anywhere[label]) / as_word[label, word]
        telling[category][label] += sure * count / here[category, label]
    return telling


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


def find_markers(phrases: Productions, heads: list[str], telling: dict[str, float]) -> list[str]:
    """Labels that tell the category far better than the heads beside them, as a complementiser does."""
    seen: Counter[str] = Counter()
    beside: defaultdict[str, float] = defaultdict(float)
    for children, count in phrases.items():
        if head := next((label for label in heads if label in children), None):
            for label in children:
                seen[label] += count
                beside[label] += count * telling[head]
    return [
        label for label in sorted(seen) if telling[label] * seen[label] > MARKER * (beside[label] + DOUBT)
    ]


def rules_for(category: str, phrases: Productions, telling: dict[str, float]) -> list[str]:
    """Markers, the usual heads, the category itself, other labels by their share, and the default end."""
    counts = phrases_with(phrases)
    expected = fit(phrases, counts, telling)

    def end(*labels: str) -> str:
        """The end opposite to these heads' modifiers."""
        return "right" if sum(expected.balance[label] for label in labels) < 0 else "left"

    share = {label: expected.head[label] / (counts[label] + DOUBT) for label in counts}
    ranked = sorted((one for one in counts if expected.head[one] >= 1), key=lambda one: (-share[one], one))
    usual = [label for label in ranked if share[label] >= USUAL_HEAD and label != category]
    others = sorted((label for label in ranked if label not in usual), key=lambda label: label != category)
    markers = find_markers(phrases, usual + others, telling)
    markers_end = "left" if sum(expected.left[one] - expected.right[one] for one in markers) > 0 else "right"
    sets = [(f"{markers_end}-any", markers), (f"{end(*usual)}-any", usual)]
    searches = [*sets, *((search, list(labels)) for search, labels in groupby(others, end))]
    return [
        *(" ".join([search, *map(escape, labels)]) for search, labels in searches if labels),
        end(*counts),
    ]
