"""A trained tagger."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.models.pipeline.component import Component
from turboparse.models.pipeline.inventory import WORD_COLUMNS
from turboparse.models.pipeline.work import Work
from turboparse.models.tagger.search import TaggerWorker
from turboparse.score.weights import Weights
from turboparse.treebank.sentence import COLUMN_NAMES, MISC, Sentence


@dataclass
class Tagset:
    names: list[str]  # tabs part a tag's values
    may_be_blank: list[bool]  # for each of those, whether `_` is a usual value
    rows: NDArray[np.uint32]  # by tag: the atoms `pos` and `fine`, its count, and how many classes it has
    values: NDArray[np.uint64]  # by tag: the set `values`
    classes: NDArray[np.uint16]  # of one tag after another


@dataclass
class TagLexicon:
    """How often each key had each tag in training; sorted by key, then commonest first."""

    keys: NDArray[np.uint32]
    tags: NDArray[np.uint16]
    counts: NDArray[np.uint16]


@dataclass
class Dictionary:
    """Four slots of atoms for each form hash."""

    forms: NDArray[np.uint32]
    rows: NDArray[np.uint32]
    atoms: NDArray[np.uint32]


@dataclass
class Evidence:
    """What a tagger may know beyond its treebank. `dictionaries` makes the tables."""

    analyser: Dictionary | None = None
    corpus: Dictionary | None = None  # from automatically tagged text
    clusters: Dictionary | None = None
    hints: list[str] = field(default_factory=list)  # names of columns or MISC items that the input fills


@dataclass
class Plan:
    templates: dict[str, list[str]]  # by kind of part
    trust: float  # the weight of the log-probabilities from the stage before
    margin: float  # tags further than this behind a word's best, in log-probability, are cut
    most: int  # and so are all beyond this many


@dataclass
class TrainedStage:
    plan: Plan
    weights: Weights


@dataclass
class Tagger(Component[TaggerWorker]):
    columns: list[int]  # where `tag` writes; none for a tagger that only gives `labels`
    tagset: Tagset
    lexicon: TagLexicon
    evidence: Evidence
    stages: list[TrainedStage]

    stage = "tag"
    can = frozenset({"tags"})

    def make_worker(self) -> TaggerWorker:
        return TaggerWorker(self)

    def hints(self) -> list[str]:
        return self.evidence.hints

    def run(self, work: Work) -> None:
        for name in self.evidence.hints:
            if work.lacking and not any(has_hint(work.sentences[place], name) for place in work.lacking):
                work.say_once(f"the input lacks {name}, another tagger's answers that ours relies on")
        work.update(work.lacking, self.worker().tag)

    def describe(self) -> dict[str, Any]:
        facts = {
            "tagger columns": [COLUMN_NAMES[column] for column in self.columns],
            "tags": len(self.tagset.names),
            "tagger dictionaries": [
                name for name, given in vars(self.evidence).items() if given and name != "hints"
            ],
            "stacked on": self.evidence.hints,
        }
        return {key: value for key, value in facts.items() if value}


@dataclass
class Supertagger(Tagger):
    """Its hints are the tags, and its answers go to the parser alone."""

    stage = "parse"
    can = frozenset()

    def hints(self) -> list[str]:
        return []

    def run(self, work: Work) -> None:
        work.supertags = self.worker().labels(work.sentences)

    def describe(self) -> dict[str, Any]:
        return {}


def has_hint(sentence: Sentence, name: str) -> bool:
    """Whether another tagger has filled this column or MISC item."""
    if name in COLUMN_NAMES:
        return COLUMN_NAMES.index(name) in WORD_COLUMNS and sentence.has(COLUMN_NAMES.index(name))
    return any(f"|{name}=" in f"|{items}" for items in sentence.column(MISC))
