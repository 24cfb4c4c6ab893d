"""A graph that needs no approximation, such as the direct parser's, on its way through CoNLL-U."""

from collections import Counter
from dataclasses import dataclass

from turboparse.formats import Item, as_graph
from turboparse.formats.deps import graph_from_deps, graph_to_deps
from turboparse.reduce.encoding import COMMENT
from turboparse.reduce.graphs.encoding import GraphEncoding
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPS, Sentence


@dataclass(frozen=True, kw_only=True)
class DepsEncoding(GraphEncoding):
    """The whole graph stands in DEPS and MISC."""

    scheme: str = "deps"

    def encode(self, item: Item, tally: Counter[str] | None = None) -> Sentence:
        return graph_to_deps(as_graph(item)).with_comment(COMMENT, self.comment)

    def decode(self, sentence: Sentence, tally: Counter[str] | None = None) -> Graph:
        graph = graph_from_deps(sentence.with_comment(COMMENT, None))
        graph.sentence = graph.sentence.replace({DEPS: ["_"] * len(graph)})
        return graph
