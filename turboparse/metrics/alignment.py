"""Align the words of two tokenisations of one text, as the CoNLL 2018 shared task does.

Tokens are placed by their offsets in the text without its spaces. Plain words align if their spans are
equal. Words of multiword tokens have no spans of their own, so around them the longest common
subsequence of lower-cased forms decides.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turboparse.metrics.counting import Stretch, Surface, without_spaces
from turboparse.metrics.pairing import Pairing
from turboparse.treebank.sentence import FORM, Sentence


class Layout(NamedTuple):
    """The words of a stretch."""

    forms: list[str]
    spans: list[tuple[int, int]]  # of their tokens
    fused: set[int]  # the words of multiword tokens


def stretches(gold: Iterable[Sentence], system: Iterable[Sentence]) -> Iterator[tuple[Stretch, Stretch]]:
    """Runs of gold and of system sentences with the same text, cut wherever both end in the same token.

    No alignment reaches over such a cut.
    """
    files = Pairing(gold, system)
    ours, theirs = Stretch(), Stretch()
    while (first := files.gold.advance()) is not None:
        if (partner := files.system.advance()) is None:
            raise files.system_ended()
        expected, found = Surface(first), Surface(partner)
        # Many parsers drop range lines.
        if expected.text != found.text and first.column(FORM) == partner.column(FORM):
            expected, found = Surface(first, ranges=False), Surface(partner, ranges=False)
            ours.without_ranges += 1
        _catch_up(files, ours, theirs, ours.add(expected), theirs.add(found))
        if ours.ends_like(theirs):
            yield ours, theirs
            ours, theirs = Stretch(), Stretch()
    files.finish()
    if ours:
        yield ours, theirs


def _catch_up(
    files: Pairing[Sentence], ours: Stretch, theirs: Stretch, gold_text: str, system_text: str
) -> None:
    """Read from whichever file is behind, until both have ended a sentence at the same place."""
    while gold_text != system_text:  # Each text is what the other side has yet to reach.
        shared = min(len(gold_text), len(system_text))
        if gold_text[:shared] != system_text[:shared]:
            expected, found = first_difference(gold_text, system_text)
            raise files.differs(f"spaces aside, {expected!r} is {found!r} here")
        gold_text, system_text = gold_text[shared:], system_text[shared:]
        if system_text:
            if (sentence := files.gold.advance()) is None:
                raise files.gold_ended()
            gold_text = ours.add(Surface(sentence))
        else:
            if (sentence := files.system.advance()) is None:
                raise files.system_ended()
            system_text = theirs.add(Surface(sentence))


def first_difference(one: str, other: str) -> tuple[str, str]:
    """Each text around the place where they part."""
    shared = min(len(one), len(other))
    at = next((i for i in range(shared) if one[i] != other[i]), shared)
    shown = slice(max(at - 10, 0), at + 20)
    return one[shown], other[shown]


def align(ours: Stretch, theirs: Stretch) -> list[tuple[int, int]] | None:
    """Pairs of a gold and a system word, in order; None if both have the same words."""
    return None if ours.has_words_of(theirs) else _pairs(Layout(*ours.layout()), Layout(*theirs.layout()))


def _pairs(gold: Layout, system: Layout) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    g = s = 0
    while g < len(gold.spans) and s < len(system.spans):
        if g in gold.fused or s in system.fused:
            ours, theirs = _fused_region(gold, system, g, s)
            forms = [_folded(gold, word) for word in ours], [_folded(system, word) for word in theirs]
            pairs += [(ours[i], theirs[j]) for i, j in _common_subsequence(*forms)]
            g, s = ours.stop, theirs.stop
        elif gold.spans[g] == system.spans[s]:
            pairs.append((g, s))
            g, s = g + 1, s + 1
        elif gold.spans[g][0] <= system.spans[s][0]:
            g += 1
        else:
            s += 1
    return pairs


def _folded(stretch: Layout, word: int) -> str:
    form = stretch.forms[word].lower()
    return form if word in stretch.fused else without_spaces(form)


def _fused_region(gold: Layout, system: Layout, g: int, s: int) -> tuple[range, range]:
    """The words of each side up to the end of a run of overlapping multiword tokens."""
    sides, cursors = (gold, system), [g, s]
    opener = 0 if g in gold.fused else 1
    start, end = sides[opener].spans[cursors[opener]]
    other, word = sides[1 - opener], cursors[1 - opener]
    if word not in other.fused and other.spans[word][0] < start:
        cursors[1 - opener] += 1
    firsts = cursors.copy()

    def inside(side: int) -> bool:
        word, spans = cursors[side], sides[side].spans
        return word < len(spans) and (
            spans[word][0] < end if word in sides[side].fused else spans[word][1] <= end
        )

    while inside(0) or inside(1) or cursors == firsts:
        _, side = min((sides[i].spans[cursors[i]][0], i) for i in (0, 1) if cursors[i] < len(sides[i].spans))
        if cursors[side] in sides[side].fused:
            end = max(end, sides[side].spans[cursors[side]][1])
        cursors[side] += 1
    return range(firsts[0], cursors[0]), range(firsts[1], cursors[1])


def _common_subsequence(ours: list[str], theirs: list[str]) -> Iterator[tuple[int, int]]:
    # longest[i][j] is the length of the longest common subsequence of ours[i:] and theirs[j:].
    longest = [[0] * (len(theirs) + 1) for _ in range(len(ours) + 1)]
    for i in reversed(range(len(ours))):
        for j in reversed(range(len(theirs))):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if ours[i] == theirs[j] else skipping
    i = j = 0
    while i < len(ours) and j < len(theirs):
        if ours[i] == theirs[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
