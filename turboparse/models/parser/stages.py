"""A trained parser, and its stages at work on one thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.batch import Batch
from turboparse.atoms.lexicon import Lexicon
from turboparse.models.parser.analysis import AnalysisWriter
from turboparse.models.parser.decoders import (
    EASY_FIRST,
    crossing_decoder,
    decoder_named,
    first_order_decoder,
    warn_of_length,
)
from turboparse.models.parser.easy_first.search import EasyFirst
from turboparse.models.parser.label_search import LabelSearch
from turboparse.models.parser.labels import Labels
from turboparse.models.parser.pruner import Cutter, Pruner
from turboparse.models.parser.tree_search import TreeSearch
from turboparse.models.pipeline.component import PerThread
from turboparse.models.pipeline.words import check_length
from turboparse.score.weights import Weights
from turboparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from turboparse.models.pipeline.kept import Kept


Supertags = Sequence[Sequence[str]] | None  # by sentence and word
Given = Sequence["Kept | None"]  # by sentence; empty without --keep


@dataclass
class PruningStage:
    templates: list[str]
    role_templates: list[str]
    reach: NDArray[np.uint8] | None
    weights: Weights
    margin: float  # heads further than this behind a word's best, in log-probability, are cut
    tree: str  # the first-order decoder whose tree always survives
    recall: float  # the share of gold heads that survived in held-out training sentences
    heads_a_word: float


@dataclass
class TreeStage:
    decoder: str
    templates: dict[str, list[str]]  # by kind of part
    weights: Weights


@dataclass
class LabelStage:
    labels: Labels
    templates: dict[str, list[str]]
    weights: Weights


def tree_search(batch: Batch, decoder: str, templates: dict[str, list[str]]) -> TreeSearch | EasyFirst:
    if decoder == EASY_FIRST:
        return EasyFirst(batch, templates)
    spec = decoder_named(decoder)
    return TreeSearch(batch, templates, spec.make(), spec.max_words)


def label_search(batch: Batch, labels: Labels, templates: dict[str, list[str]]) -> LabelSearch:
    return LabelSearch(batch, templates, labels.on_root, labels.on_word, labels.families)


@dataclass
class Parser(PerThread["ParserWorker"]):
    lexicon: Lexicon
    pruners: list[PruningStage]
    trees: TreeStage
    labeler: LabelStage
    calibration: list[float] | None = None  # of TP:Prob

    def make_worker(self) -> "ParserWorker":
        return ParserWorker(self)


class ParserWorker:
    def __init__(self, parser: Parser) -> None:
        labeler = parser.labeler
        if not parser.pruners or len(labeler.labels.names) != len(labeler.labels.on_root):
            raise ValueError("the parser's stages do not fit together")
        self.batch = batch = Batch(parser.lexicon)
        self.pruners = [
            (
                stage,
                Pruner(batch, stage.templates, stage.role_templates, stage.reach),
                Cutter(batch, first_order_decoder(stage.tree)),
            )
            for stage in parser.pruners
        ]
        self.tree_stage, self.label_weights = parser.trees, labeler.weights
        self.trees = tree_search(batch, parser.trees.decoder, parser.trees.templates)
        self.labels = label_search(batch, labeler.labels, labeler.templates)
        self.writer = AnalysisWriter(batch, labeler.labels.names, parser.calibration)
        self.label_numbers = {name: number for number, name in enumerate(labeler.labels.names)}

    @cached_property
    def crossing_trees(self) -> TreeSearch | EasyFirst:
        """Stands in for a projective decoder where the given arcs cross."""
        templates = self.tree_stage.templates
        return tree_search(self.batch, crossing_decoder(len(templates) == 1), templates)

    def prune(self, sentences: Sequence[Sentence], supertags: Supertags = None, kept: Given = ()) -> set[int]:
        """Leave the sentences in the batch, with their candidate heads. Returns those that must cross."""
        if sentences:
            check_length(max(sentences, key=len))
        self.batch.fill(sentences, supertags)
        bounds = [own.bounds(self.label_numbers) if own else [] for own in kept]
        for stage, pruner, cutter in self.pruners:
            pruner.run(stage.weights, None, bounds)
            crossing = cutter.run(stage.margin, bounds)
        return set(crossing)

    def bind(self, bound: bool) -> None:
        """Unless it is bound, easy-first also takes heads that the pruners have cut."""
        if isinstance(self.trees, EasyFirst):
            self.trees.bound = bound

    def given_labels(self, kept: Given) -> list[list[int]]:
        return [own.label_numbers(self.label_numbers) if own else [] for own in kept]

    def label(self, kept: Given = ()) -> None:
        self.batch.follow()
        self.labels.run(self.label_weights, self.given_labels(kept))

    def _find_trees(self, kept: Given, crossing: set[int]) -> tuple[int, list[int]]:
        weights = self.tree_stage.weights
        self.bind(False)
        if not any(kept):
            return self.trees.run(weights)
        results = [self.trees.run(weights, [number for number, own in enumerate(kept) if not own])]
        self.bind(True)
        results.append(
            self.trees.run(weights, [n for n, own in enumerate(kept) if own and n not in crossing])
        )
        if crossing:
            results.append(self.crossing_trees.run(weights, sorted(crossing)))
        return sum(count for count, _ in results), sorted(n for _, too_long in results for n in too_long)

    def parse(
        self,
        sentences: Sequence[Sentence],
        probabilities: bool = False,
        predicted: Sequence[int] | None = None,
        supertags: Supertags = None,
        kept: Given = (),
    ) -> tuple[list[Sentence], int]:
        """The parsed sentences, and how many of their trees are certainly the best among the candidates.

        Probabilities are truer given the places of the sentences whose tags were `predicted`.
        """
        certified, too_long = self._find_trees(kept, self.prune(sentences, supertags, kept))
        for sentence in map(sentences.__getitem__, too_long):
            warn_of_length(sentence, self.tree_stage.decoder, "the pruner's tree")
        self.label(kept)
        return self.writer.run(probabilities, predicted), certified
