"""The head-driven lexicalised grammar, after Collins (1997).

A phrase with its head word chooses its head child; then, outwards on each side, modifiers with their head
tags and words, until it chooses to stop. Where Collins conditions on distance, this model conditions on the
previous modifier.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turboparse.models.grammar.binarise import GOAL, HEAD_LEFT, PARTIAL, PHRASE, Step, Symbol
from turboparse.models.grammar.forest import Forest
from turboparse.models.grammar.head_search import Estimates, HeadSearch
from turboparse.models.grammar.lexicon import LEAF, Lexicon
from turboparse.models.grammar.rules import NONE, Rules, require, within
from turboparse.models.grammar.searches import Search, leaves_score

HEAD_CHILD, LEFT_MODIFIER, RIGHT_MODIFIER = range(3)
UNKNOWN = -2  # a label that the grammar lacks
DIVERSITY = 5.0
BEAM, MOST_STATES = 10.0, 12


class Event(NamedTuple):
    kind: int
    phrase: int
    head: int
    previous: int
    is_adjacent: int
    head_tag: int
    head_word: int
    child: int  # NONE to stop
    child_tag: int = NONE
    child_word: int = NONE


# Each outcome, with the fields that each level adds to its context.
DISTRIBUTIONS = (
    ("child", ("phrase", "head_tag", "head_word")),  # of a head child; the others are of a modifier
    ("child", ("kind phrase is_adjacent", "head previous", "head_tag", "head_word")),
    ("child_tag", ("child", "kind phrase", "head previous head_tag", "head_word")),
    ("child_word", ("child_tag", "child kind phrase", "head head_tag", "head_word")),
)


class _Open(NamedTuple):
    """An item of a derivation. While it is partial it has a head child."""

    word: tuple[int, int]  # its head's tag and word
    head: int = NONE
    previous: int = NONE
    side: int = RIGHT_MODIFIER


def _completed(symbol: Symbol) -> Symbol:
    return (PHRASE, symbol[1]) if symbol[0] == PARTIAL else symbol


def events_of(steps: list[Step], leaves: bytes, rules: Rules) -> Iterator[Event]:
    def number(symbol: Symbol) -> int:
        return rules.symbol_numbers.get(_completed(symbol), UNKNOWN)

    def modifier(phrase: int, at: _Open, *child: int) -> Event:
        return Event(at.side, phrase, at.head, at.previous, at.previous == NONE, *at.word, *child)

    def head_child(phrase: int, at: _Open, child: int) -> Event:
        return Event(HEAD_CHILD, phrase, NONE, NONE, True, *at.word, child)

    def stops(phrase: int, at: _Open) -> Iterator[Event]:
        yield modifier(phrase, at, NONE)
        if at.side == RIGHT_MODIFIER:
            yield modifier(phrase, _Open(at.word, at.head, NONE, LEFT_MODIFIER), NONE)

    words = ((leaf[2], leaf[3]) for leaf in LEAF.iter_unpack(leaves))
    stack: list[_Open] = []
    for step in steps:
        phrase = number(step.parent)
        if not step.children:
            stack.append(_Open(next(words)))
        elif len(step.children) == 1:
            at, below = stack[-1], number(step.children[0])
            for above in map(number, step.inner if step.parent == GOAL else (*step.inner, step.parent)):
                yield head_child(above, at, below)
                yield from stops(above, _Open(at.word, below))
                below = above
            if step.parent == GOAL:
                yield modifier(phrase, _Open((NONE, NONE)), below, *at.word)
        else:
            both = stack.pop(-2), stack.pop()
            at, label = both[step.side], number(step.children[1 - step.side])
            if at.head == NONE:
                at = _Open(at.word, number(step.children[step.side]))
                yield head_child(phrase, at, at.head)
            if step.side != HEAD_LEFT and at.side == RIGHT_MODIFIER:
                yield modifier(phrase, at, NONE)
                at = _Open(at.word, at.head, NONE, LEFT_MODIFIER)
            yield modifier(phrase, at, label, *both[1 - step.side].word)
            at = _Open(at.word, at.head, label, at.side)
            if step.parent[0] != PARTIAL:
                yield from stops(phrase, at)
                at = _Open(at.word)
            stack.append(at)


@dataclass
class Events:
    """All that happened in the treebank, and how often."""

    table: NDArray[np.int32]
    counts: NDArray[np.int32]
    _estimates: Estimates | None = field(default=None, init=False, compare=False, repr=False)

    @staticmethod
    def count(events: Iterable[Event]) -> "Events":
        counts = Counter(events)
        order = sorted(counts)
        return Events(np.array(order, np.int32), np.array([counts[event] for event in order], np.int32))

    def check(self, rules: Rules, lexicon: Lexicon) -> None:
        table, counts = self.table, self.counts
        require(counts.ndim == 1 and table.shape == (len(counts), len(Event._fields)), "events are missing")
        require(within(counts, 1, inf) and within(table[:, 0], 0, 3), "an event is wrong")
        for name, column in zip(Event._fields[1:], table.T[1:], strict=True):
            end = len(lexicon.head_words) + 1 if name.endswith("word") else len(rules.symbols)
            require(within(column, NONE, end), "an event names what the grammar lacks")

    def estimates(self, rules: Rules, lexicon: Lexicon) -> Estimates:
        if self._estimates is None:
            sizes = len(rules.symbols), len(rules.symbols), rules.tags, len(lexicon.head_words) + 1
            distributions = []
            for (outcome, levels), size in zip(DISTRIBUTIONS, sizes, strict=True):
                added = [sum(1 << Event._fields.index(name) for name in level.split()) for level in levels]
                distributions.append((Event._fields.index(outcome), size, np.cumsum(added).tolist()))
            self._estimates = Estimates(self.table, self.counts, distributions, DIVERSITY)
        return self._estimates


class LexicalSearch(Search):
    least = 1e-4

    def __init__(self, rules: Rules, lexicon: Lexicon, events: Events) -> None:
        self.rules, self.estimates = rules, events.estimates(rules, lexicon)
        self.chart, self.fine = rules.chart(), Forest()
        phrases = [rules.symbol_numbers[_completed(symbol)] for symbol in rules.symbols]
        self.search = HeadSearch(self.estimates, rules.table, rules.chains, phrases, rules.tags)

    def weigh(self, coarse: Forest, least: float) -> Forest:
        self.search.expand(coarse, self.fine, *((BEAM, MOST_STATES) if least else (inf, 1 << 30)))
        return self.fine

    def score(self, steps: list[Step], leaves: bytes) -> list[float]:
        return [self.estimates.log_probability(events_of(steps, leaves, self.rules)) + leaves_score(leaves)]

    def log_total(self, coarse: Forest, least: float) -> float:
        return self.weigh(coarse, least).log_total() if self.prune(coarse, least) else -inf
