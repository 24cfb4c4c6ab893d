from random import Random

from tests.reduce.samples import arcs
from turboparse.models.graphs.rooting import are_rooted, root
from turboparse.treebank.graph import Graph


def test_only_words_out_of_reach_get_their_arc_of_the_tree():
    graph = Graph(arcs([2, 0, 2, 3], ["nsubj", "root", "obl", "case"]), [(3, 4, "case"), (4, 3, "cycle")])
    assert not are_rooted([graph])
    root(graph, lambda head, word: "obl:in" * (word == 3))
    assert graph.tops == [2]
    assert graph.edges == [(2, 1, "nsubj"), (2, 3, "obl:in"), (3, 4, "case"), (4, 3, "cycle")]


def test_any_graph_becomes_rooted_without_a_double_edge():
    random = Random(1)
    for count in range(2, 40):
        pairs = {tuple(random.sample(range(1, count + 1), 2)) for _ in range(count)}
        tree = arcs([0, *(random.randrange(1, word) for word in range(2, count + 1))], ["dep"] * count)
        graph = Graph(tree, [(*pair, "edge") for pair in pairs], [random.randint(1, count)])
        root(graph, lambda head, word: "")
        assert are_rooted([graph])
        assert len({edge[:2] for edge in graph.edges}) == len(graph.edges)
