from collections import Counter
from random import Random

import pytest

from tests.reduce.samples import arcs, graph_of, random_graph
from turboparse import formats
from turboparse.errors import InputError
from turboparse.reduce.graphs.encoding import GRAPH_SCHEMES, GraphEncoding
from turboparse.reduce.misc import with_items
from turboparse.reduce.schemes import choose, encoding_of
from turboparse.treebank.sentence import DEPREL, DEPS, MISC

CONTROL = [(2, 1, "ARG1"), (2, 3, "ARG2"), (3, 1, "ARG1")]


def encoding(scheme="dfs", trim="none"):
    return GraphEncoding(scheme=scheme, format="sdp", trim=trim)


def fragments(graph):
    owner = list(range(len(graph) + 1))
    for source, target, _ in graph.edges:
        owner = [owner[source] if one == owner[target] else one for one in owner]
    return len(set(owner[1:]))


@pytest.mark.parametrize("trim", ["none", "radical"])
@pytest.mark.parametrize("scheme", GRAPH_SCHEMES)
def test_random_graphs_gain_nothing_and_lose_what_is_reported(scheme, trim):
    random = Random(3)
    for _ in range(250):
        graph, tally = random_graph(random), Counter()
        sentence = encoding(scheme, trim).encode(graph, tally)
        back = encoding_of(sentence).decode(sentence)
        assert sentence.tree_heads().count(0) == 1
        assert set(back.edges) <= set(graph.edges)
        assert tally["lost"] == len(graph.edges) - len(back.edges)
        assert (back.tops, back.frames, back.idle_predicates) == (
            graph.tops,
            graph.frames,
            graph.idle_predicates,
        )
        if scheme == "dfs":
            assert len(back.edges) >= len(graph) - fragments(graph)


@pytest.mark.parametrize(
    ("scheme", "heads", "labels"),
    [
        ("official", [2, 4, 2, 0], "dummy dummy ARG1 root"),
        ("local", [3, 3, 4, 0], "~BV ~ARG1 ARG1 root"),
        ("dfs", [3, 3, 4, 0], "~BV ~ARG1 ARG1 root"),
    ],
)
def test_a_noun_with_three_heads(scheme, heads, labels):
    graph = graph_of("the/DT old/JJ gate/NN fall/VBD", [(1, 3, "BV"), (2, 3, "ARG1"), (4, 3, "ARG1")], [4])
    sentence = encoding(scheme).encode(graph)
    assert (sentence.heads(), sentence.column(DEPREL)) == (heads, labels.split())


@pytest.mark.parametrize(
    "edges",
    [
        CONTROL,
        [*CONTROL, (3, 4, "ARG2"), (4, 1, "ARG1")],
        [(2, 1, "ACT"), (4, 1, "ACT"), (3, 2, "CONJ"), (3, 4, "CONJ")],
        [(2, 3, "obj"), (2, 4, "obj"), (3, 4, "conj")],
        [(2, 3, "relcl"), (3, 2, "nsubj")],
    ],
)
def test_radical_trimming_restores_short_cycles(edges):
    graph = graph_of("a/N b/V c/V d/V", edges, [2])
    assert len(encoding().decode(encoding().encode(graph)).edges) < len(edges)
    assert encoding().decode(encoding(trim="radical").encode(graph)).edges == graph.edges


def test_cues_come_from_lemmas_and_not_from_the_graph_at_hand():
    trying = graph_of("bird/NNS try/VBP sing/VB", CONTROL, [2])
    saying = graph_of("bird/NNS say/VBP sing/VB", CONTROL[:2], [2])
    learned = choose([trying, saying] * 5, "sdp", trim="conservative")
    assert learned.encode(trying).column(DEPREL) == ["ARG1", "root", "ARG2"]
    for text, edges in ("cat/NNS try/VBP run/VB", CONTROL), ("cat/NNS say/VBP run/VB", CONTROL[:2]):
        for gold in CONTROL, CONTROL[:2]:
            sentence = learned.encode(graph_of(text, gold, [2]))
            assert encoding_of(sentence).decode(sentence).edges == edges


def test_any_arcs_give_a_graph():
    random = Random(4)
    labels = [
        "root",
        "dummy",
        "_",
        "~",
        "+",
        "a",
        "~a",
        "b",
        "a+>a>b",
        "~b+<a",
        "a+>a<a>a+>b",
        "a+<",
        "b+<a<b",
    ]
    for _ in range(500):
        count = random.randint(1, 7)
        sentence = arcs(random.choices(range(count + 1), k=count), random.choices(labels, k=count))
        edges = encoding().decode(sentence).edges
        assert len({edge[:2] for edge in edges}) == len(edges)
        assert all(source != target and 0 < source <= count >= target > 0 for source, target, _ in edges)
        assert {label for _, _, label in edges} <= {"a", "b"}


def test_word_tags_are_replaced_and_tied_to_the_arcs(cases):
    sentence = encoding().encode(next(iter(formats.read(cases / "26-graph.sdp"))))
    own = encoding_of(sentence)
    assert own.word_tags(sentence)["Frame"] == ["n:x", "v:e-i-h", "", "v:e-i", ""]
    graph = own.decode(own.with_word_tags(sentence, {"Top": ["Yes", "", "", "", ""]}))
    assert (graph.tops, graph.frames) == ([1], ["_"] * 5)
    with pytest.raises(InputError, match="-m"):
        own.decode(sentence.replace({DEPREL: ["a"] * 5}))


def test_enhanced_dependencies_leave_no_trace(cases):
    sentence = encoding().encode(next(iter(formats.read(cases / "06-empty-node.conllu"))))
    assert not sentence.has(DEPS) and len(sentence.rows()) == len(sentence)
    assert "TP:" not in "".join(with_items(sentence, None).column(MISC))


def test_long_chains_and_wide_stars():
    words = "a/N " * 2000
    for edges in (
        [(word, word + 1, "x") for word in range(1, 2000)],
        [(1, word, "x") for word in range(2, 2001)],
    ):
        graph = graph_of(words, edges, [1000])
        assert encoding().decode(encoding(trim="radical").encode(graph)).edges == edges
