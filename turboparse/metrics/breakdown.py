"""Scores by label, by arc or span length and by sentence length, and the commonest confusions."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from turboparse.metrics.counting import record
from turboparse.metrics.counts import Counts, Match

Arcs = Collection[tuple[int, int, str]]  # head, dependent, label
Confused = Iterable[tuple[str, str]]  # gold, system

LABEL, ARC_LENGTH, SPAN_LENGTH, SENTENCE_LENGTH = "label", "arc_length", "span_length", "sentence_length"
LABEL_CONFUSION, TAG_CONFUSION = "label_confusion", "tag_confusion"
ROOT = "root"  # the length of an arc from the root

SIZE_LIMITS = (1, 2, 3, 4, 9)
SIZES = ("1", "2", "3", "4", "5-9", "10+")
SENTENCE_LIMITS = (10, 20, 30, 40, 50)
SENTENCE_SIZES = ("1-10", "11-20", "21-30", "31-40", "41-50", "51+")


def size_class(size: int) -> str:
    return SIZES[bisect_left(SIZE_LIMITS, size)]


def arc_class(head: int, dependent: int) -> str:
    return SIZES[bisect_left(SIZE_LIMITS, abs(head - dependent))] if head else ROOT


def sentence_class(length: int) -> str:
    return SENTENCE_SIZES[bisect_left(SENTENCE_LIMITS, length)]


def tally(counts: Counts, table: str, column: str, rows: Iterable[str]) -> None:
    counts.update([(table, row, column) for row in rows])


def tally_arcs(counts: Counts, gold: Arcs, system: Arcs, correct: Arcs) -> None:
    for column, arcs in ("gold", gold), ("system", system), ("correct", correct):
        tally(counts, LABEL, column, [label for _, _, label in arcs])
        tally(counts, ARC_LENGTH, column, [arc_class(head, dependent) for head, dependent, _ in arcs])


def confuse(counts: Counts, table: str, pairs: Confused) -> None:
    counts.update((table, gold, system) for gold, system in pairs if gold != system)


def confuse_by_place(
    counts: Counts, missed: Iterable[tuple[object, str]], spurious: Iterable[tuple[object, str]]
) -> None:
    """Pair each missed (place, label) with a spurious item in the same place, if one is left."""
    labels = defaultdict(list)
    for place, label in spurious:
        labels[place].append(label)
    pairs = [(label, labels[place].pop()) for place, label in missed if labels[place]]
    confuse(counts, LABEL_CONFUSION, pairs)


def cells(totals: Counts, table: str) -> Counter[tuple[str, str]]:
    return Counter({key[1:]: n for key, n in totals.items() if isinstance(key, tuple) and key[0] == table})


def table_rows(totals: Counts, table: str) -> tuple[list[Match], Counts]:
    """One breakdown as rows and their counts: lengths in order, labels by gold frequency."""
    found = cells(totals, table)
    names = sorted({row for row, _ in found})
    if table == LABEL:
        names.sort(key=lambda name: -found[name, "gold"])
    else:
        names.sort(key=(ROOT, *SIZES).index)
    counts: Counts = Counter()
    for name in names:
        record(counts, f"{table}:{name}", found[name, "correct"], found[name, "gold"], found[name, "system"])
    return [Match(f"{table}:{name}", name) for name in names], counts


def confusions(totals: Counts, table: str, limit: int = 10) -> list[tuple[str, str, int]]:
    """The commonest (gold, system, count)."""
    ranked = sorted(cells(totals, table).items(), key=lambda cell: (-cell[1], cell[0]))
    return [(gold, system, count) for (gold, system), count in ranked[:limit]]
