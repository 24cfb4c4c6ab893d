"""A trained graph parser, and its stages at work on one thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from turboparse.atoms.drafts import Drafts
from turboparse.formats.table import GRAPH_FORMATS
from turboparse.models.graphs.markers import CHILD, with_markers
from turboparse.models.graphs.rooting import root
from turboparse.models.graphs.search import EdgeLabeler, GraphSearch, PairPruner
from turboparse.models.model import Model
from turboparse.models.parser.component import describe_parser
from turboparse.models.parser.stages import Parser
from turboparse.models.pipeline.component import Analyser
from turboparse.models.pipeline.runner import Pipeline
from turboparse.models.pipeline.work import ParseOptions, Work
from turboparse.models.restore.menus import Menus
from turboparse.models.restore.word_tagger import WordTagger, with_tops
from turboparse.reduce.graphs.encoding import FRAME, IDLE
from turboparse.score.weights import Weights
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import COLUMN_NAMES, DEPREL, HEAD, Sentence


def syntax_pipeline(model: Model) -> Pipeline:
    """Where it can, the model parses from its own tags, which the graphs' need not resemble."""
    return model.steps(ParseOptions(retag="tags" in model.can))


@dataclass
class PairStage:
    templates: list[str]
    weights: Weights
    least_odds: float  # pairs with lower log-odds are cut


@dataclass
class EdgeStage:
    templates: list[str]
    menus: Menus  # their classes are the labels; class 0 is no edge
    weights: Weights
    least_chance: float  # labels with a lower probability are cut


@dataclass
class GraphStage:
    templates: dict[str, list[str]]  # by kind of part
    unique_labels: list[int]
    weights: Weights


@dataclass
class GraphParser(Analyser["GraphParserWorker"]):
    guide: Parser
    syntactic: bool  # whether the guide's trees are syntax, and so part of the output
    rooted: bool  # whether a path must lead to every word, if need be along those trees
    pairs: PairStage
    edges: EdgeStage
    graphs: GraphStage
    tagger: WordTagger
    syntax: Model | None = None  # a dependency model, whose trees are features

    can = frozenset({"graph"})
    remedy = "for graphs, train with `--route tree`"

    @cached_property
    def syntax_pipeline(self) -> Pipeline | None:
        return syntax_pipeline(self.syntax) if self.syntax else None

    def make_worker(self) -> "GraphParserWorker":
        return GraphParserWorker(self)

    def parse(self, work: Work) -> list[Sentence]:
        assert work.encoding
        return list(filter(None, map(work.encoding.encode, self.worker().parse(work.sentences))))

    def room(self, options: ParseOptions) -> tuple[Sequence[str], str]:
        return GRAPH_FORMATS, "graphs"

    def describe(self) -> dict[str, Any]:
        facts = describe_parser(self.guide) | {"graph parts": list(self.graphs.templates)}
        if self.syntax:
            columns = [] if "tags" in self.syntax.can else self.syntax.inventory.columns
            facts["syntax model reads"] = ["FORM", *(COLUMN_NAMES[column] for column in columns)]
        return facts | {"labels": len(self.edges.menus.names) - 1}


class GraphParserWorker:
    def __init__(self, parser: GraphParser) -> None:
        labels = range(len(parser.edges.menus.names))
        if not all(label in labels for label in parser.graphs.unique_labels):
            raise ValueError("the graph parser's stages do not fit together")
        if parser.syntax:
            parser.syntax.validate()
        self.parser, self.guide, self.tagger = parser, parser.guide.worker(), parser.tagger.worker()
        self.drafts = Drafts(parser.guide.lexicon)
        self.pruner = PairPruner(self.drafts, parser.pairs.templates)
        self.labeler = EdgeLabeler(self.drafts, parser.edges.templates, parser.edges.menus)
        self.search = GraphSearch(self.drafts, parser.graphs.templates, parser.graphs.unique_labels)

    def parse(self, sentences: Sequence[Sentence]) -> list[Graph]:
        """Only words, lemmas and tags are read; any analysis in the input is ignored and replaced."""
        parser = self.parser
        guided, _ = self.guide.parse(sentences)
        self.drafts.fill(guided)
        self.drafts.follow_guide(self.guide.batch)
        if parser.syntax_pipeline:
            self.drafts.follow_syntax(parser.syntax_pipeline(sentences))
        self.pruner.run(parser.pairs.weights, parser.pairs.least_odds)
        self.labeler.run(parser.edges.weights, parser.edges.least_chance)
        self.search.run(parser.graphs.weights)
        labels = parser.edges.menus.names
        graphs = [Graph(one, *found) for one, found in zip(guided, self.drafts.found(labels), strict=True)]
        if parser.rooted:
            for number, graph in enumerate(graphs):
                root(graph, partial(self.drafts.likeliest_label, labels, number))
        if parser.tagger.layers:
            self._tag(graphs)
        for graph in graphs:
            if not parser.syntactic:
                graph.sentence = graph.sentence.replace(dict.fromkeys((HEAD, DEPREL), ["_"] * len(graph)))
            elif any(CHILD in label for _, _, label in graph.edges):
                graph.edges = with_markers(graph)
        return graphs

    def _tag(self, graphs: list[Graph]) -> None:
        edges = [with_tops(graph.edges, graph.tops) for graph in graphs]
        for graph, own in zip(
            graphs, self.tagger.tag([graph.sentence for graph in graphs], edges), strict=True
        ):
            graph.frames = [frame or "_" for frame in own[FRAME]] if FRAME in own else None
            idle = {word for word, mark in enumerate(own.get(IDLE, ()), 1) if mark}
            graph.idle_predicates = sorted(idle - {edge[0] for edge in graph.edges})
