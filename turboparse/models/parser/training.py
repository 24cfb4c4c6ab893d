"""Training the parser, stage by stage.

A stage learns from what the stage before says of sentences that it has not seen (jackknifing), because
that is what it will be told when it parses.
"""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from turboparse.atoms.batch import Batch
from turboparse.atoms.lexicon import learn_lexicon
from turboparse.errors import TurboparseError
from turboparse.learn.folds import folds, with_copies
from turboparse.learn.loop import Recipe, Trainer, table_bits
from turboparse.learn.memory import release_freed_memory
from turboparse.learn.task import Task
from turboparse.models.parser import templates as features
from turboparse.models.parser.calibration import HELD_OUT, learn_calibration
from turboparse.models.parser.decoders import EASY_FIRST, choose_decoder, decoder_named, first_order_decoder
from turboparse.models.parser.easy_first.templates import MOVES
from turboparse.models.parser.gold import collect_labels, crossing_share, gold_trees, number_labels
from turboparse.models.parser.labels import Labels
from turboparse.models.parser.pruner import Cutter, Pruner, learn_reach, proposal_margins
from turboparse.models.parser.stages import (
    LabelStage,
    Parser,
    PruningStage,
    Supertags,
    TreeStage,
    label_search,
    tree_search,
)
from turboparse.score.weights import Weights
from turboparse.treebank.sentence import Sentence

log = logging.getLogger("turboparse")

FOLDS = 4
FOLD_EPOCHS = 3  # for a fold's trees and labels, before it is hurried
SIZE, PART_SIZE = 2000, 3000  # as for `_Run.bits`: of arcs or labels, and of higher-order parts
GOLD_WORDS = 500_000  # a larger treebank is learned with gold tags only in part, to save memory
PIECE = 1000  # sentences whose proposals are copied at once
RATES = {"adagrad": 0.03, "mira": 0.01, "perceptron": 0.02}


class Pruning(NamedTuple):
    name: str
    templates: list[str]
    role_templates: list[str]
    size: int  # as for `_Run.bits`
    epochs: int
    rate: float
    dropout: float
    loss: float  # the cut may lose this many gold heads for each one that the pruner does not rank first


FIRST = Pruning("pruner", features.FIRST_PRUNER, [], 1000, epochs=3, rate=0.2, dropout=0, loss=0.035)
WIDE = FIRST._replace(loss=0.015)
ONLY = FIRST._replace(loss=0.1)  # arcs alone cannot mend much of what a pruner gets wrong
SECOND = Pruning(
    "second pruner", features.SECOND_PRUNER, features.ROLES, 6000, epochs=8, rate=0.1, dropout=0.4, loss=0.08
)


@dataclass(frozen=True)
class ParserOptions:
    decoder: str | None = None
    preset: str | None = None
    parts: tuple[str, ...] | None = None
    epochs: int = 8
    delexicalised: bool = False
    clusters: Mapping[str, str] | None = None  # each form's Brown path
    rule: str = "adagrad"

    def __post_init__(self) -> None:
        choose_decoder(self.decoder, self.preset, self.parts, crossing_share=0)
        if self.rule not in RATES or self.epochs < 1:
            raise TurboparseError(f"--epochs must be 1 or more, and --rule one of {', '.join(RATES)}")


class _Run:
    """The training and dev sentences as they pass down the cascade."""

    def __init__(
        self,
        train: Batch,
        dev: Batch,
        options: ParserOptions,
        trainer: Trainer,
        origins: list[int],
        all_folds: bool,
        has_supertags: bool,
    ) -> None:
        self.all_folds, self.has_supertags = all_folds, has_supertags
        self.copies = len(origins) / (origins[-1] + 1)  # of the average sentence
        self.folds = [with_copies(fold, origins) for fold in folds(origins[-1] + 1, FOLDS)]
        self.by_fold: list[list[Weights]] = []  # by stage, with `all_folds`
        self.train, self.dev, self.options, self.trainer = train, dev, options, trainer
        self.numbers = range(len(train))
        self.words = sum(map(len, train.sentences))

    def bits(self, size: int) -> int:
        """Features recur, so a table needs `size` weights times the root of the number of words."""
        return table_bits(size * (self.words / self.copies) ** 0.5, most=23)

    def recipe(self, size: int) -> Recipe:
        rule = self.options.rule
        return self.passes(Recipe(self.bits(size), self.options.epochs, rule, RATES[rule], dropout=0.25))

    def passes(self, recipe: Recipe) -> Recipe:
        """Where sentences come twice, fewer epochs do."""
        return replace(recipe, epochs=math.ceil(2 * recipe.epochs / (1 + self.copies)))

    def adapt(self, templates: list[str], extend: bool = False) -> list[str]:
        if extend and self.options.clusters:
            templates = templates + features.CLUSTERS
        if extend and self.has_supertags:
            templates = templates + features.SUPERTAGS
        return features.delexicalise(templates) if self.options.delexicalised else templates

    def jackknife(
        self, name: str, make_task: Callable[[], Task], recipe: Recipe
    ) -> list[tuple[Weights, Sequence[int]]]:
        found = self.trainer.jackknife(name, make_task, self.folds, recipe.hurried(self.words / self.copies))
        self.by_fold.append([weights for weights, _ in found] if self.all_folds else [])
        return found

    def fit(
        self, name: str, make_task: Callable[[], Task], size: int, score: Callable[[Weights], float]
    ) -> Weights:
        """One of the last two stages, whose answers no later one learns from."""
        recipe = self.recipe(size)
        if self.all_folds:
            self.jackknife(name, make_task, replace(recipe, epochs=min(recipe.epochs, FOLD_EPOCHS)))
        return self.trainer.fit(name, make_task, self.numbers, recipe, score if len(self.dev) else None)

    def pruner(self, plan: Pruning, tree: str) -> PruningStage:
        name, later = plan.name, bool(plan.role_templates)
        reach = None if later else learn_reach(self.train)
        templates, roles = self.adapt(plan.templates, later), self.adapt(plan.role_templates, later)
        recipe = self.passes(Recipe(self.bits(plan.size), plan.epochs, rate=plan.rate, dropout=plan.dropout))
        make = partial(Pruner, templates=templates, role_templates=roles, reach=reach)
        make_task = partial(make, self.train)
        weights = self.trainer.fit(name, make_task, self.numbers, recipe)
        for own, held_out in self.jackknife(name, make_task, recipe):
            make_task().run(own, held_out, frugal=True)
        make(self.dev).run(weights)
        pieces = [self.numbers[start : start + PIECE] for start in self.numbers[::PIECE]]
        gold = np.sort(np.concatenate([proposal_margins(self.train, piece)[0] for piece in pieces]))
        lost = int(plan.loss * np.count_nonzero(gold))
        margin = max(float(gold[-lost - 1]) if gold.size else 0, 1.0)
        kept = sum(np.count_nonzero(proposal_margins(self.train, piece)[1] <= margin) for piece in pieces)
        recall, heads = np.count_nonzero(gold <= margin) / self.words, kept / self.words
        log.info("%s: keeps %.1f%% of gold heads at %.1f heads a word", name, 100 * recall, heads)
        for batch in self.train, self.dev:
            Cutter(batch, first_order_decoder(tree)).run(margin, frugal=True)
        release_freed_memory()
        return PruningStage(templates, roles, reach, weights, margin, tree, float(recall), float(heads))

    def trees(self, decoder: str, templates: dict[str, list[str]], tree: str) -> TreeStage:
        templates = {part: self.adapt(listed, part in ("arc", "move")) for part, listed in templates.items()}
        Cutter(self.train, first_order_decoder(tree)).aim()
        search = tree_search(self.dev, decoder, templates)

        def attachment_score(weights: Weights) -> float:
            search.run(weights)
            return self.dev.accuracy()

        weights = self.fit(
            "parser",
            lambda: tree_search(self.train, decoder, templates),
            PART_SIZE if len(templates) > 1 else SIZE,
            attachment_score,
        )
        if len(self.dev):
            log.info("parser: dev UAS %.2f", 100 * attachment_score(weights))
        return TreeStage(decoder, templates, weights)

    def labeler(self, labels: Labels, templates: dict[str, list[str]]) -> LabelStage:
        templates = {part: self.adapt(listed, part == "link") for part, listed in templates.items()}
        self.train.follow(gold=True)
        self.dev.follow()
        search = label_search(self.dev, labels, templates)

        def labelled_score(weights: Weights) -> float:
            search.run(weights)
            return self.dev.accuracy(labelled=True)

        weights = self.fit(
            "labeler", lambda: label_search(self.train, labels, templates), SIZE, labelled_score
        )
        if len(self.dev):
            log.info("labeler: dev LAS %.2f, with whole labels", 100 * labelled_score(weights))
        return LabelStage(labels, templates, weights)


def _with_gold_copies(
    sentences: Sequence[Sentence], gold_tagged: Sequence[Sentence]
) -> tuple[list[int], list[Sentence]]:
    """Each example's sentence, by number, and the examples. A copy with gold tags follows its original."""
    stride = math.ceil(sum(map(len, gold_tagged)) / GOLD_WORDS)
    origins, examples = [], []
    for number, sentence in enumerate(sentences):
        is_chosen = stride and number // HELD_OUT % stride == 0  # in runs, so calibration holds out its share
        copies = [sentence, gold_tagged[number]] if is_chosen else [sentence]
        origins += [number] * len(copies)
        examples += copies
    return origins, examples


def train_parser(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    options: ParserOptions,
    trainer: Trainer,
    gold_tagged: Sequence[Sentence] = (),
    wide: bool = False,
    supertags: tuple[Supertags, Supertags] = (None, None),
    by_fold: list[tuple[Parser, Sequence[int]]] | None = None,
) -> Parser:
    """If `sentences` have predicted tags, `gold_tagged` are the same with gold ones, which are learned too.

    `wide` prunes less, as the full preset does. `supertags` are those of `sentences` and `dev`. `by_fold`
    gets, for each fold, a whole parser and the numbers of the sentences that it has not seen.
    """
    trees, dev_trees = gold_trees(sentences, "training"), gold_trees(dev, "dev")
    labels = collect_labels(sentences, trees)
    crossing = crossing_share(trees)
    decoder, parts = choose_decoder(options.decoder, options.preset, options.parts, crossing)
    log.info(
        "decoder %s over %s parts; %.1f%% of training arcs cross", decoder, ", ".join(parts), 100 * crossing
    )
    tree = "eisner" if decoder != EASY_FIRST and decoder_named(decoder).projective else "mst"

    lexicon = learn_lexicon(gold_tagged or sentences, options.clusters, options.delexicalised)
    tags, dev_tags = supertags
    origins, sentences = _with_gold_copies(sentences, gold_tagged)
    trees, tags = [trees[origin] for origin in origins], tags and [tags[origin] for origin in origins]
    release_freed_memory()  # the tagger's
    train, held_out = Batch(lexicon), Batch(lexicon)
    for batch, given, heads, own in (train, sentences, trees, tags), (held_out, dev, dev_trees, dev_tags):
        batch.fill(given, own)
        batch.set_gold(heads, number_labels(given, heads, labels))

    run = _Run(train, held_out, options, trainer, origins, by_fold is not None, bool(tags))
    if parts == ["arc"]:
        pruners = [run.pruner(ONLY, tree)]
        templates, label_templates = {"arc": features.GUIDED}, features.BASIC_LABELS
    else:
        first = WIDE if wide or options.preset == "full" else FIRST
        pruners = [run.pruner(first, "mst"), run.pruner(SECOND, tree)]
        templates, label_templates = {part: (features.PARTS | MOVES)[part] for part in parts}, features.LABELS
    stage = run.trees(decoder, templates, tree)
    calibration = None
    if by_fold is None:  # Nobody asks a guide for probabilities.
        make_search = partial(tree_search, train, decoder, stage.templates)
        calibration = learn_calibration(train, make_search, trainer, run.recipe(SIZE), origins)
    parser = Parser(lexicon, pruners, stage, run.labeler(labels, label_templates), calibration)
    if by_fold is not None:
        for fold, weights in zip(run.folds, zip(*run.by_fold, strict=True), strict=True):
            stages: list[Any] = [*pruners, parser.trees, parser.labeler]
            *own, trees_stage, labeler = (
                replace(one, weights=w) for one, w in zip(stages, weights, strict=True)
            )
            by_fold.append((Parser(lexicon, own, trees_stage, labeler), fold.held_out))
    return parser
