"""A tiny model-labelled graph bank, with reentrancy, a singleton, an idle predicate and frames."""

from tests.reduce.samples import graph_of


def _graph(text, edges, tops, frames, idle=()):
    graph = graph_of(text, edges, tops)
    graph.frames, graph.idle_predicates = frames.split(), list(idle)
    return graph


def graph_bank():
    return [
        _graph("birds/N sing/V", [(2, 1, "ARG1")], [2], "n sing.01"),
        _graph(
            "birds/N try/V to/TO sing/V",
            [(2, 1, "ARG1"), (2, 4, "ARG2"), (4, 1, "ARG1")],
            [2],
            "n try.02 _ sing.01",
        ),
        _graph(
            "the/D cats/N hear/V small/A birds/N",
            [(1, 2, "top"), (3, 2, "ARG1"), (3, 5, "ARG2"), (4, 5, "ARG1")],
            [3],
            "q n hear.01 a|b n",
        ),
        _graph("oh/UH cats/N sing/V", [(3, 2, "ARG1")], [3], "_ n sing.01", idle=[1]),
    ]


def analysis(graph):
    return graph.edges, graph.tops, graph.frames, graph.idle_predicates
