"""Training the tagger, stage by stage.

The sentences are dealt into folds. A fold's words are described by the lexicon of the other folds, and
pruned by stages that learned from those, so each stage meets unknown words and real mistakes.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from turboparse.errors import TurboparseError
from turboparse.learn.folds import Fold, folds
from turboparse.learn.loop import Recipe, Trainer, table_bits
from turboparse.models.tagger import templates
from turboparse.models.tagger.component import Evidence, Plan, Tagger, TrainedStage
from turboparse.models.tagger.inventory import Sightings, learn_tagset
from turboparse.models.tagger.search import Corpus, Stage, TagTable, WordReader
from turboparse.treebank.sentence import COLUMN_NAMES, FEATS, UPOS, XPOS, Sentence

log = logging.getLogger("turboparse")

FOLDS = 5
RUNS_A_FOLD = 8
CASCADE = [
    (templates.GUESSER, Plan({}, trust=1, margin=7, most=20), Recipe(19, 2, rate=0.06, dropout=0.1)),
    (templates.PRUNER, Plan({}, trust=0.5, margin=4.5, most=5), Recipe(20, 4, rate=0.05, dropout=0.35)),
    (templates.DECIDER, Plan({}, trust=0.5, margin=0, most=1), Recipe(20, 6, rate=0.04, dropout=0.35)),
]

Labels = Sequence[Sequence[str]]


@dataclass(frozen=True)
class TaggerOptions:
    evidence: Evidence = field(default_factory=Evidence)


def tag_columns(sentences: Sequence[Sentence], hints: Sequence[str] = ()) -> list[int]:
    """The columns that a tagger would learn from these sentences."""
    columns = [column for column in (UPOS, XPOS, FEATS) if COLUMN_NAMES[column] not in hints]
    return [column for column in columns if 10 * sum(s.has(column) for s in sentences) > len(sentences)]


class TaggerTraining:
    """Learns any labels of words. Tabs part a label's values, of which each label has equally many."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        labels: Labels,
        options: TaggerOptions,
        trainer: Trainer,
        columns: Sequence[int] = (),
        name: str = "tagger",
    ) -> None:
        self.trainer, self.name = trainer, name
        # A sentence that nobody tagged says nothing about its words.
        blank = "\t".join("_" * len(columns))
        self.taught = {number for number, row in enumerate(labels) if any(label != blank for label in row)}
        counts = Counter(label for number in sorted(self.taught) for label in labels[number])
        if not counts:
            raise TurboparseError(f"the training sentences have no tags for the {name} to learn")
        tagset = learn_tagset(counts, starts_coarse=UPOS in columns)
        numbers = {label: number for number, label in enumerate(tagset.names)}
        gold = [[numbers.get(label, -1) for label in row] for row in labels]
        sightings = Sightings(sentences, gold)
        self.table, self.corpus, self.words = TagTable(tagset), Corpus(len(sentences)), counts.total()
        self.folds = folds(len(sentences), FOLDS, RUNS_A_FOLD)
        for seen, held_out in self.folds:
            reader = WordReader(self.table, sightings.lexicon(self._taught(seen)), options.evidence)
            for number in held_out:
                self.corpus.fill(number, sentences[number], gold[number], reader)

        self.tagger = Tagger(
            list(columns), tagset, sightings.lexicon(sorted(self.taught)), options.evidence, []
        )
        for level, (texts, plan, recipe) in enumerate(CASCADE, 1):
            if level > 1:
                self._run_held_out()
            self.level, self.recipe = level, self._scaled(recipe)
            self.plan = replace(plan, templates=templates.with_evidence(texts, options.evidence))
            weights = trainer.fit(f"{name} {level}", self._stage, sorted(self.taught), self.recipe)
            self.tagger.stages.append(TrainedStage(self.plan, weights))

    def _taught(self, numbers: Sequence[int]) -> list[int]:
        return [number for number in numbers if number in self.taught] or sorted(self.taught)

    def _scaled(self, recipe: Recipe) -> Recipe:
        bits = table_bits(30 * self.words, 12, recipe.bits)
        # A small treebank needs more passes to make as many steps.
        repeats = 4 if self.words < 5000 else 2 if self.words < 60_000 else 1
        return replace(recipe, bits=bits, epochs=recipe.epochs * repeats)

    def _stage(self) -> Stage:
        return Stage(self.table, self.plan, self.level == 1, self.corpus)

    def _run_held_out(self) -> None:
        # Running a stage overwrites what it learns from, so all folds learn first.
        taught = [Fold(self._taught(seen), held_out) for seen, held_out in self.folds]
        for weights, held_out in self.trainer.jackknife(
            f"{self.name} {self.level}", self._stage, taught, self.recipe.hurried(self.words)
        ):
            self._stage().run(weights, held_out)
        recall, size = self.corpus.coverage()
        log.debug(
            "%s %d: keeps %.2f%% of gold tags at %.2f a word", self.name, self.level, 100 * recall, size
        )

    def held_out_labels(self) -> list[list[str]]:
        """The training sentences' labels, each predicted by a tagger that has not seen it. Call it once."""
        self._run_held_out()
        names, size = self.tagger.tagset.names, sum(len(held_out) for _, held_out in self.folds)
        return [[names[tag] for tag in self.corpus.best(number)] for number in range(size)]


def train_on_columns(
    sentences: Sequence[Sentence], dev: Sequence[Sentence], options: TaggerOptions, trainer: Trainer
) -> TaggerTraining:
    columns = tag_columns(sentences, options.evidence.hints)
    label_of = cache("\t".join)  # one string a tag, not one a word
    labels = [list(map(label_of, zip(*map(s.column, columns), strict=True))) for s in sentences]
    training = TaggerTraining(sentences, labels, options, trainer, columns)
    if dev:
        log.info("tagger: dev %s", accuracies(dev, training.tagger.worker().tag(dev, retag=True), columns))
    return training


def accuracies(gold: Sequence[Sentence], system: Sequence[Sentence], columns: Sequence[int]) -> str:
    """For the log: the share of words whose values are exactly right."""

    def accuracy(column: int) -> float:
        pairs = (
            zip(g.column(column), s.column(column), strict=True) for g, s in zip(gold, system, strict=True)
        )
        return 100 * sum(ours == theirs for pair in pairs for ours, theirs in pair) / sum(map(len, gold))

    return ", ".join(f"{COLUMN_NAMES[column]} {accuracy(column):.2f}" for column in columns)
