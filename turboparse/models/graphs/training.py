"""Training the graph parser, stage by stage.

As in the dependency parser, a stage learns from what the one before says of sentences that it has not seen.
"""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from turboparse.atoms.drafts import Drafts
from turboparse.errors import TurboparseError
from turboparse.learn.folds import folds
from turboparse.learn.loop import Recipe, Trainer, table_bits
from turboparse.models.graphs import templates
from turboparse.models.graphs.guide import guide_trees, train_guide
from turboparse.models.graphs.markers import without_markers
from turboparse.models.graphs.parser import EdgeStage, GraphParser, GraphStage, PairStage, syntax_pipeline
from turboparse.models.graphs.rooting import are_rooted
from turboparse.models.graphs.search import EdgeLabeler, GraphSearch, PairPruner
from turboparse.models.model import Model
from turboparse.models.parser.training import ParserOptions
from turboparse.models.restore.menus import learn_menus
from turboparse.models.restore.tag_training import train_word_tagger
from turboparse.models.restore.word_tagger import Edges, with_tops
from turboparse.reduce.graphs.encoding import FRAME, IDLE, YES
from turboparse.score.weights import Weights
from turboparse.treebank.graph import Graph
from turboparse.treebank.labels import unique_labels
from turboparse.treebank.sentence import HEAD

log = logging.getLogger("turboparse")

FOLDS = 3
GUIDE_EPOCHS, GRAPH_EPOCHS = 5 / 8, 6 / 8  # shares of --epochs, beyond which these stages gain little
LEAST_ODDS = -5.0
LEAST_CHANCE = 0.01
PAIR_RECIPE = Recipe(0, epochs=2, rate=0.2)
EDGE_RECIPE = Recipe(0, epochs=3, rate=0.07, dropout=0.15)
GRAPH_RECIPE = Recipe(0, epochs=0, rate=0.02, dropout=0.2)
COMMON_TAG_PAIR = 500  # a pair of tags seen this often is limited to the labels that it had
REPEATED = 0.002  # a role is unique if no greater share of its edges repeat it


def _edges(graph: Graph) -> Edges:
    return with_tops(graph.edges, graph.tops)


def _word_tags(graph: Graph) -> dict[str, list[str]]:
    tags = {}
    if idle := set(graph.idle_predicates):
        tags[IDLE] = [YES * (word in idle) for word in range(1, len(graph) + 1)]
    if graph.frames is not None:
        tags[FRAME] = ["" if frame == "_" else frame for frame in graph.frames]
    return tags


class _Split:
    """Sentences with the guide's trees, and their gold edges."""

    def __init__(self, drafts: Drafts, graphs: Sequence[Graph]) -> None:
        self.drafts, self.edges = drafts, list(map(_edges, graphs))
        self.words, self.gold = sum(map(len, graphs)), sum(map(len, self.edges))

    def number(self, labels: list[str]) -> None:
        self.drafts.give(self.edges, {label: number for number, label in enumerate(labels)})

    def report(self, name: str, stage: str) -> None:
        listed, right = self.drafts.tally(stage)
        log.info(
            "%s: keeps %.1f%% of gold edges at %.1f a word",
            name,
            100 * right / self.gold,
            listed / self.words,
        )

    def labelled_f1(self) -> float:
        found, right = self.drafts.tally("found")
        return 200 * right / max(found + self.gold, 1)


class _Run:
    """The training and dev graphs as they pass down the cascade."""

    def __init__(self, train: _Split, dev: _Split, trainer: Trainer) -> None:
        self.train, self.dev, self.trainer = train, dev, trainer
        self.numbers = range(len(train.drafts))

    def stage(
        self, name: str, stage: Callable[[Drafts], PairPruner | EdgeLabeler], recipe: Recipe, cut: float
    ) -> Weights:
        make_task = partial(stage, self.train.drafts)
        weights = self.trainer.fit(name, make_task, self.numbers, recipe)
        stage(self.dev.drafts).run(weights, cut)
        parts = folds(len(self.numbers), FOLDS)
        for own, held_out in self.trainer.jackknife(name, make_task, parts, recipe.hurried(self.train.words)):
            make_task().run(own, cut, held_out)
        return weights

    def pairs(self) -> PairStage:
        self.train.number([""])
        recipe = replace(PAIR_RECIPE, bits=table_bits(2 * self.train.words, 17))
        stage = partial(PairPruner, templates=templates.PAIRS)
        weights = self.stage("edge pruner", stage, recipe, LEAST_ODDS)
        self.train.report("edge pruner", "pairs")
        return PairStage(templates.PAIRS, weights, LEAST_ODDS)

    def edges(self, features: list[str]) -> EdgeStage:
        labels = ["", *dict.fromkeys(edge[2] for edge in chain(*self.train.edges))]
        self.train.number(labels)
        examples = EdgeLabeler(self.train.drafts, features, learn_menus([], 0)).examples(labels)
        menus = learn_menus(examples, COMMON_TAG_PAIR)
        self.train.number(menus.names)
        self.dev.number(menus.names)
        recipe = replace(EDGE_RECIPE, bits=table_bits(12 * self.train.words, 17))
        stage = partial(EdgeLabeler, templates=features, menus=menus)
        weights = self.stage("edge labeler", stage, recipe, LEAST_CHANCE)
        self.train.report("edge labeler", "options")
        return EdgeStage(features, menus, weights, LEAST_CHANCE)

    def graphs(self, labels: list[str], parts: dict[str, list[str]], epochs: int) -> GraphStage:
        roles = unique_labels(([edge[::2] for edge in own] for own in self.train.edges), REPEATED, 1)
        unique = [number for number, label in enumerate(labels) if label in roles]
        search = GraphSearch(self.dev.drafts, parts, unique)

        def labelled_f1(weights: Weights) -> float:
            search.run(weights)
            return self.dev.labelled_f1()

        weights = self.trainer.fit(
            "graph parser",
            partial(GraphSearch, self.train.drafts, parts, unique),
            self.numbers,
            replace(GRAPH_RECIPE, bits=table_bits(8 * self.train.words, 17), epochs=epochs),
            labelled_f1 if self.dev.words else None,
        )
        if self.dev.words:
            log.info("graph parser: dev LF %.2f", labelled_f1(weights))
        return GraphStage(parts, unique, weights)


def train_graph_parser(
    graphs: Sequence[Graph],
    dev: Sequence[Graph],
    options: ParserOptions,
    trainer: Trainer,
    syntax: Model | None = None,
) -> GraphParser:
    """`options` are the guide's; the preset `basic` also leaves out the graph's second-order parts.

    The trees of `syntax`, a dependency model, become features, so the graph parser keeps that model.
    """
    if not any(head != mod for graph in graphs for head, mod, _ in graph.edges):
        raise TurboparseError("no training graph has an edge between two words")
    words, dev_words = ([graph.sentence for graph in split] for split in (graphs, dev))
    trees = syntax_pipeline(syntax)(words + dev_words) if syntax else []
    syntactic = all(graph.sentence.has(HEAD) for graph in graphs)
    guided_by = "syntactic trees" if syntactic else "trees that approximate the graphs"
    log.info("the direct route, guided by a parser of %s", guided_by)
    if loops := sum(head == mod for graph in graphs for head, mod, _ in graph.edges):
        log.warning(
            "the parser will predict no edge from a word to itself; the training graphs have %d", loops
        )
    if syntactic:
        graphs, dev = (
            [
                replace(graph, edges=without_markers(graph)) if graph.sentence.has(HEAD) else graph
                for graph in split
            ]
            for split in (graphs, dev)
        )
    dev_trees = guide_trees([graph for graph in dev if not syntactic or graph.sentence.has(HEAD)], syntactic)
    own = options if syntactic else replace(options, epochs=math.ceil(GUIDE_EPOCHS * options.epochs))
    guide, drafts = train_guide(guide_trees(graphs, syntactic), dev_trees, own, trainer)
    dev_drafts = Drafts(guide.lexicon)
    dev_drafts.fill(guide.worker().parse(dev_words)[0])
    dev_drafts.follow_guide(guide.worker().batch)
    if syntax:
        drafts.follow_syntax(trees[: len(words)])
        dev_drafts.follow_syntax(trees[len(words) :])
    run = _Run(_Split(drafts, graphs), _Split(dev_drafts, dev), trainer)
    pairs, edges = run.pairs(), run.edges(templates.edge_templates(bool(syntax)))
    parts = templates.part_templates(options.preset != "basic", bool(syntax))
    search = run.graphs(edges.menus.names, parts, math.ceil(GRAPH_EPOCHS * options.epochs))
    tagger = train_word_tagger(words, run.train.edges, list(map(_word_tags, graphs)), guide.lexicon, trainer)
    if syntax:
        kept = {
            name: component for name, component in syntax.components.items() if "text" not in component.can
        }
        syntax = replace(syntax, components=kept)
    return GraphParser(
        guide, syntactic, syntactic and are_rooted(graphs), pairs, edges, search, tagger, syntax
    )
