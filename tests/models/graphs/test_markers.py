from dataclasses import replace

from tests.reduce.samples import arcs
from turboparse.learn.loop import Trainer
from turboparse.models.graphs.markers import with_markers, without_markers
from turboparse.models.graphs.training import train_graph_parser
from turboparse.models.parser.training import ParserOptions
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import FORM, LEMMA, XPOS


def phrase(preposition, relation="case"):
    words = ["sit", preposition, "trees"]
    tree = arcs([0, 3, 1], ["root", relation, "obl"]).replace({FORM: words, LEMMA: words, XPOS: [*"VPN"]})
    return Graph(tree, [(1, 3, f"obl:{preposition}:loc"), (3, 2, "case")], [1])


def test_a_preposition_never_seen_comes_into_the_label():
    parser = train_graph_parser([phrase("in"), phrase("on")] * 20, [], ParserOptions(), Trainer())
    assert parser.worker().parse([phrase("under").sentence]) == [phrase("under")]


def test_a_marker_that_the_tree_lacks_is_left_out():
    graph = replace(phrase("in", "amod"), edges=without_markers(phrase("in")))
    assert with_markers(graph)[0] == (1, 3, "obl:loc")
