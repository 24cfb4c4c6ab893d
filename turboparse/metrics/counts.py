"""Every score is a ratio of counts that add up over sentences.

A scorer reduces each gold sentence to a Counter, and names the ratios to take of their sum. Reports,
breakdowns and significance tests need nothing else, so all kinds of analysis share them.
"""

from abc import ABC, abstractmethod
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any, ClassVar, Generic, TypeVar

from turboparse.metrics.counting import add

Item = TypeVar("Item")
# Keys are strings, but for the cells of breakdowns: (table, row, column). Every sentence has
# "sentences", which is 1, and "length".
Counts = Counter[Any]
GOLD_TAGS = "the system's tags are the gold ones"


@dataclass(frozen=True)
class Ratio:
    """A sum of counts over another."""

    name: str
    part: tuple[str, ...]
    whole: tuple[str, ...]
    scale: int = 100

    def of(self, counts: Counts) -> float | None:
        whole = sum(counts[key] for key in self.whole)
        return self.scale * (sum(counts[key] for key in self.part) / whole) if whole else None


@dataclass(frozen=True)
class Share:
    """A row with one score, such as an accuracy."""

    name: str
    title: str
    part: str
    whole: str
    scale: int = 100
    remark: str = ""

    @property
    def score(self) -> Ratio:
        return Ratio(self.name, (self.part,), (self.whole,), self.scale)

    def values(self, counts: Counts) -> dict[str, float | None]:
        return {
            self.name: self.score.of(counts),
            self.part: counts[self.part],
            self.whole: counts[self.whole],
        }


@dataclass(frozen=True)
class Match:
    """A row with precision, recall and F1, from the counts STEM_correct, STEM_gold and STEM_system."""

    stem: str
    title: str
    names: tuple[str, str, str] | None = None  # by default STEM_precision, STEM_recall and STEM
    aligned: bool = False  # whether STEM_aligned counts the gold items that the system could have got right
    remark: str = ""

    @property
    def keys(self) -> tuple[str, str, str]:
        return f"{self.stem}_correct", f"{self.stem}_gold", f"{self.stem}_system"

    @property
    def ratios(self) -> tuple[Ratio, Ratio, Ratio]:
        correct, gold, system = self.keys
        precision, recall, f1 = self.names or (f"{self.stem}_precision", f"{self.stem}_recall", self.stem)
        return (
            Ratio(precision, (correct,), (system,)),
            Ratio(recall, (correct,), (gold,)),
            Ratio(f1, (correct, correct), (gold, system)),
        )

    @property
    def score(self) -> Ratio:
        return self.ratios[2]

    @property
    def aligned_accuracy(self) -> Ratio:
        return Ratio(f"{self.stem}_aligned_accuracy", self.keys[:1], (f"{self.stem}_aligned",))

    def values(self, counts: Counts) -> dict[str, float | None]:
        """As in the official scorers, nothing out of nothing is 0."""
        ratios, keys = [*self.ratios], [*self.keys]
        if self.aligned:
            ratios.append(self.aligned_accuracy)
            keys += self.aligned_accuracy.whole
        scores = {ratio.name: ratio.of(counts) or 0.0 for ratio in ratios}
        return {**scores, **{key: counts[key] for key in keys}}


Row = Match | Share


class Scorer(ABC, Generic[Item]):
    """The rules for one kind of analysis."""

    headline: ClassVar[tuple[str, ...]]  # the scores to break down by sentence length

    @abstractmethod
    def count(self, gold: Iterable[Item], system: Iterable[Item], details: bool = False) -> Iterator[Counts]:
        """The counts of each gold sentence in turn, with `details` also the cells of the breakdowns."""

    @abstractmethod
    def rows(self, totals: Counts) -> list[Row]:
        """The scores that mean something for these files."""

    @abstractmethod
    def settings(self, totals: Counts) -> list[str]:
        """What a reader must know to compare these scores with others."""

    def warnings(self, totals: Counts) -> list[str]:
        """Faults in the files that bear on the scores."""
        return []

    def score(self, gold: Iterable[Item], system: Iterable[Item]) -> dict[str, Any]:
        """Percentages and counts by name."""
        return self.summary(add_up(self.count(gold, system)))

    def summary(self, totals: Counts) -> dict[str, Any]:
        values: dict[str, Any] = {"sentences": totals["sentences"]}
        for row in self.rows(totals):
            values |= row.values(totals)
        return values | {"settings": "; ".join([*self.settings(totals), *self.warnings(totals)])}


class History:
    """Each sentence's counts in a row of numbers, which takes a tenth of a Counter's memory."""

    def __init__(self, sentences: Iterable[Counts] = ()) -> None:
        self.totals: Counts = Counter()
        self.keys: list[str] = []  # Earlier rows lack the later ones. Breakdowns have none.
        self.rows: list[array[int]] = []
        for counts in sentences:
            self.append(counts)

    def __len__(self) -> int:
        return len(self.rows)

    def append(self, counts: Counts) -> None:
        known = len(self.totals)
        add(self.totals, counts)
        if len(self.totals) > known:
            self.keys = [key for key in self.totals if isinstance(key, str)]
        self.rows.append(array("i", [*map(counts.get, self.keys, repeat(0))]))


def add_up(sentences: Iterable[Counts]) -> Counts:
    totals: Counts = Counter()
    for counts in sentences:
        add(totals, counts)
    return totals


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
