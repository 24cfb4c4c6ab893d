"""The formats with a word a line, and graphs."""

from random import Random

import pytest

from tests.formats.helpers import dumps, loads, random_graph
from tests.formats.samples import CONLL08, CONLL09, CONLLU, CONLLX, SDP
from turboparse import formats
from turboparse.errors import InputError
from turboparse.formats import as_graph
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, LEMMA, XPOS


@pytest.mark.parametrize("number", ["01", "05", "06", "07", "09", "13", "14", "15", "16", "17", "20", "28"])
def test_conllu_is_unchanged(cases, number):
    (path,) = cases.glob(f"{number}-*.conllu")
    assert dumps(formats.read(path), "conllu").encode() == path.read_bytes()


@pytest.mark.parametrize("number", ["10", "11", "12"])
def test_conllu_as_saved(cases, number):
    found = dumps(formats.read(cases.glob(f"{number}-*")), "conllu")
    assert found == (cases / "23-missing-sentence.gold.conllu").read_text()


def test_hash_is_a_word_in_tagged(cases):
    sentences = formats.read(cases / "09-hash-first.tagged", "tagged")
    assert [s.column(FORM) for s in sentences] == [["#", "4", "won"], ["#garden", "grows"]]


@pytest.mark.parametrize("name", ["brackets", "tokens"])
def test_spaces_and_brackets_in_words(cases, name):
    sentences = list(formats.read([cases / "07-space-in-form.conllu", cases / "01-parens-in-tokens.conllu"]))
    text = dumps(sentences, name)
    assert [len(line.split()) for line in text.splitlines()] == (
        [3, 3, 6] if name == "tokens" else [7, 7, 13]
    )
    assert [formats.as_sentence(s).column(FORM) for s in loads(text, name)] == [
        s.column(FORM) for s in sentences
    ]


def test_conll08_words_are_the_split_forms():
    sentence = loads(CONLL08)[0]
    assert sentence.column(FORM) == ["Zoë", "-", "made", "gates", "creak"]
    assert sentence.column(XPOS) == ["NNP", "HYPH", "VBN", "NNS", "VBP"]
    assert as_graph(sentence).edges == [(3, 1, "A0"), (3, 4, "A1"), (5, 4, "A1")]


def test_conll09_prefers_gold_columns():
    sentence = loads(CONLL09)[0]
    assert [sentence.column(column)[0] for column in (LEMMA, XPOS, HEAD)] == ["zoë", "NNP", "2"]
    graph = as_graph(sentence)
    assert (graph.edges, graph.frames, graph.sentence.native) == ([(2, 1, "A0")], ["_", "leave.01"], None)
    for name in "conll08", "conll09", "sdp":
        assert as_graph(loads(dumps([sentence], name))[0]).edges == graph.edges


@pytest.mark.parametrize(
    ("text", "name", "line"),
    [
        (CONLL09, "conll09", "1 Zoë _ zoë NNP NN _ _ 2 2 SBJ SBJ _ _ A0"),
        (CONLLX, "conllx", "1 Zoë Zoë N NNP sg 2 SBJ _ _"),
    ],
)
def test_a_new_tree_replaces_the_old_one_everywhere(text, name, line):
    """Even if it happens to equal the gold tree."""
    parsed = loads(text)[0].replace({HEAD: ["2", "0"], DEPREL: ["SBJ", "ROOT"]})
    assert dumps([parsed], name).split("\n")[0] == line.replace(" ", "\t")


def test_sdp(cases):
    first, second = formats.read(cases / "26-graph.sdp")
    assert (first.edges, first.tops) == ([(2, 1, "ARG1"), (2, 4, "ARG2"), (4, 1, "ARG1")], [2])
    assert (second.edges, second.tops, second.sentence.comment("sent_id")) == ([], [], "20000002")
    assert dumps([first, second], "sdp") == (cases / "26-graph.sdp").read_text()


def test_sdp_2014_and_unparsed_input():
    text = "#1\n1\ta\ta\tN\t-\t-\tARG1\n2\tb\tb\tV\t+\t+\t_\n\n"
    assert dumps(loads(text), "sdp") == text
    assert loads(text)[0].frames is None
    assert loads("#1\n1\ta\ta\tN\n")[0].sentence.column(XPOS) == ["N"]


@pytest.mark.parametrize("name", ["sdp", "conllu"])
def test_random_graphs_come_back(name):
    random = Random(1)
    graphs = [random_graph(random) for _ in range(200)]
    back = [as_graph(item) for item in loads(dumps(graphs, name), name)]
    assert dumps(back, "sdp") == dumps(graphs, "sdp")
    assert [(g.edges, g.tops, g.frames) for g in back] == [(g.edges, g.tops, g.frames) for g in graphs]


def test_paths_through_empty_nodes_are_collapsed():
    rows = ["1 a 0:root", "1.1 _ 1:conj|1.2:x", "1.2 _ 1.1:y", "2 b 1.1:nsubj"]
    text = "".join("{}\t{}\t_\t_\t_\t_\t_\t_\t{}\t_\n".format(*row.split()) for row in rows)
    graph = as_graph(loads(text)[0])
    assert (graph.edges, graph.tops) == ([(1, 2, "conj>nsubj")], [1])


def test_a_tree_is_a_graph_unless_the_graph_is_known_to_be_empty():
    graph = as_graph(loads(CONLLX)[0])
    assert (graph.edges, graph.tops) == ([(2, 1, "SBJ")], [2])
    graph.edges, graph.tops = [], []
    assert as_graph(loads(dumps([graph], "conllu"))[0]).edges == []


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (CONLLU.replace("\t", "    "), None, "in:3: the line has 1 column, expected 10; .* tabs"),
        (CONLLU.replace("\n\n", "\n"), None, "in:10: ID is '1', expected 6; a blank line"),
        (CONLLU.replace("\n3\t", "\n03\t"), None, "in:6: ID is '03', expected 3"),
        (CONLLU.replace("POS\t_", "POS\t"), None, "in:5: FEATS is empty"),
        (CONLLU.replace("\n", "\r"), None, "in:1: .*only LF or CRLF"),
        (CONLLU.encode("utf-16"), None, "in:1: .*--encoding"),
        (CONLLU.encode("utf-16-le"), None, "--encoding"),
        (CONLLU + "# end\n", None, "in:13: the sentence has no words"),
        (CONLLX.replace("V\tVBD", "V VBD"), None, "in:2: the line has 9 columns"),
        (SDP.replace("+\t+", "+\t-"), None, "in:3: the line has 9 columns, expected 8"),
        (SDP.replace("+\t+", "y\t+"), None, "in:4: TOP is 'y'"),
        ("a\tN\nb V\n", "tagged", "in:2: the line has 1 column, expected a word, a tab and a tag"),
        ("#\n" * 400_000, "conllu", "in:1: the sentence is over the limit of 300,000 lines"),
        ("1" + "\t_" * 99, "conll09", "in:1: the line has more columns"),
        ("a\tN\tlemma\n", "tagged", "in:1: the line has 3 columns"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_errors_name_line_and_cause(text, name, message):
    with pytest.raises(InputError, match=message):
        loads(text, name)
