"""The formats for constituent trees."""

from random import Random

import pytest

from tests.formats.helpers import dumps, entries, loads, random_tree, tree
from tests.formats.samples import ALPINO, EXPORT, TIGER
from turboparse import formats
from turboparse.errors import InputError
from turboparse.formats.base import Fault

GREYNIR = r"""( (META (ID-CORPUS x.1)
        (ID-LOCAL a.psd,.1)
        (COMMENT ))
  (S0 (NP (person Jón Ari (lemma Jón Ari)) (grm \() (no bíll (lemma bíll) (exp_seg bíll)) (grm \)))))
"""


@pytest.mark.parametrize(
    ("name", "gaps", "annotated"),
    [("brackets", False, False), ("discbracket", True, False), ("export", True, True), ("tiger", True, True)],
)
def test_random_trees_come_back(name, gaps, annotated):
    random = Random(1)
    trees = [random_tree(random, gaps, annotated) for _ in range(200)]
    assert loads(dumps(trees, name), name) == trees


def test_any_top_bracket(cases):
    trees = list(formats.read(cases / "02-empty-top.mrg"))
    assert [(len(t), t.labels[-1], t.line, t.number) for t in trees] == [
        (2, "", 1, 1), (2, "", 3, 2), (4, "", 4, 3), (1, "ROOT", 5, 4), (1, "TOP", 5, 5)
    ]  # fmt: skip
    assert len(trees[2].children()[-1]) == 3


@pytest.mark.parametrize(
    "text",
    [
        "(S\n(NP (N a))\n(VP (V b)))",
        "( S ( NP ( N a ) ) ( VP ( V b ) ) )",
        "*x* Copyright *x*\n(S(NP(N a))\n\n\t(VP(V b)))",
        "<S ID=1>\n(S (NP (N a)) (VP (V b)))\n</S>",
    ],
)
def test_layouts(text):
    assert dumps(loads(text, "brackets"), "brackets") == "(S (NP (N a)) (VP (V b)))\n"


def test_failed_parses_have_no_nodes():
    assert dumps(loads("(())\n()\n(ROOT )\n"), "brackets") == "(())\n" * 3


def test_a_failed_parse_does_not_hide_the_dialect():
    assert loads("(())\n(S (N 0=a))\n", chunk=1)[1].words == ["a"]


def test_backslash_is_a_letter():
    assert tree(r"(S (SYM \) (SYM a\b))").words == ["\\", r"a\b"]


@pytest.mark.parametrize("wrapper", ["TOP ", " ", "X "])
def test_unclosed_tree_is_found_where_it_starts(wrapper):
    text = "(W(N a))\n(W(S (N b))\n(W(N c))\n(W(N d)))\n".replace("W", wrapper)
    first, unclosed, third, overclosed = entries(text)
    assert (first.words, third.words) == (["a"], ["c"])
    assert str(unclosed.error).startswith("in:2: the tree that starts here lacks 1 closing bracket")
    assert str(overclosed.error).startswith("in:4: there is a ) too many")


def test_each_of_many_unclosed_trees_is_one_fault():
    faults = entries("".join(f"(S{n} (N a)\n" for n in range(3000)))
    assert [fault.error.line for fault in faults] == list(range(1, 3001))


def test_meta_nodes_lemmas_and_escaped_brackets():
    (found,) = loads(GREYNIR)
    assert (found.id, found.words) == ("a.psd,.1", ["Jón Ari", "(", "bíll", ")"])
    assert found.lemmas == ["Jón Ari", "", "bíll", ""]
    assert loads(dumps([found], "psd")) == [found]


def test_meta_is_an_ordinary_category_elsewhere():
    assert tree("( (META (UH um)) (. .))").words == ["um", "."]


def test_empty_phrase_is_reported(caplog):
    assert tree("(S (NP ) (V go))").labels == ["V", "S"]
    assert "in:1: left out the empty (NP )" in caplog.text


def test_both_discbracket_dialects():
    expected = tree("(S (VP (V 0=is) (A 2=#LRB#)) (N 1=a=b))")
    assert expected.words == ["is", "a=b", "("]
    assert loads("(S(VP(V 1)(A 3))(N 2))\tis a=b (") == loads("(S (VP (V 0) (A 2)) (N 1))\tis a=b -LRB-")
    assert loads("(S(VP(V 1)(A 3))(N 2))\tis a=b (") == [expected]


def test_export_as_negra_lays_it_out(cases):
    clean = (cases / "25-discontinuous.export").read_text()
    assert dumps(loads(clean), "export") == clean
    header = "%% NEGRA\n#FORMAT 3\n#BOT ORIGIN\n0\tnews\n#EOT ORIGIN\n"
    for separator in "\t\t", "   ":
        text = header + clean.replace("\t", separator).replace("#BOS 1", "#BOS 1 2 899973978 1")
        assert loads(text) == loads(clean)


def test_declared_encoding_of_xml():
    assert loads(TIGER.replace("UTF-8", "ISO-8859-1").encode("latin-1")) == loads(TIGER)


def test_alpino():
    (found,) = loads(ALPINO)
    assert dumps([found], "export").split("\n")[1:-2] == [
        "#BOS 1 %% sent_id = z1 %% a note",
        "Zoë\tZoë\tname\t--\tsu\t501\tsu\t500",
        "wil\twillen\tww\tWW(pv)\thd\t501",
        "gaan\tgaan\tww\tWW(inf)\thd\t500",
        "#500\t--\tINF\t--\tvc\t501",
        "#501\t--\tSMAIN\t--\t--\t0",
    ]


def test_an_alpino_phrase_without_words_is_not_dropped_in_silence(caplog):
    empty = '<node rel="su" index="1" id="5"/>'
    (found,) = loads(ALPINO.replace(empty, f'<node cat="np" rel="su">{empty}</node>'))
    assert "NP" not in found.labels and "have no words, and are left out" in caplog.text


def test_broken_xml_is_skippable_only_if_it_is_one_sentence():
    assert [type(entry) for entry in entries(ALPINO.replace("</sentence>", ""))] == [Fault]
    for text in TIGER.replace("</graph>", ""), TIGER[:-20], 2 * ALPINO.replace("</sentence>", ""):
        with pytest.raises(InputError, match="bad XML"):
            entries(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(S (N a) b)", "in:1: the word 'b' has no tag"),
        ("(S\n (N a\n (V b)))", "in:3: .* holds both"),
        ("(S (P () (N a) (P )))", "-LRB-"),
        ("(S (N 0=a) (N 2=b))", "each position from 0 to 1"),
        ("(S(N 1)(N 2))\ta", "2 leaves, but 1 words"),
        (EXPORT.replace("#EOS 1\n", ""), "in:2: #BOS 1 has no matching #EOS"),
        (EXPORT[:-7], "in:10: #BOS 2 has no matching #EOS"),
        (EXPORT.replace("#BOS 2\n", ""), "in:10: expected #BOS"),
        (EXPORT.replace("3.Sg\t", ""), "in:4: expected word, lemma"),
        (EXPORT.replace("HD\t501", "HD\t502"), "parent 502"),
        (EXPORT.replace("S\t--\t--\t0", "S\t--\t--\t500"), "within itself"),
        (EXPORT.replace("\t500\n", "\t501\n"), "#500 has no words"),
        (EXPORT.replace("#501", "#500"), "two phrases #500"),
        (TIGER.replace('idref="s1_2"', 'idref="s9"'), "in:4: an edge names 's9'"),
        (TIGER.replace("secedge", "edge"), "must be a phrase"),
        (TIGER.replace("&amp;", "&#10;"), "line break"),
        (TIGER.replace("<corpus", '<!DOCTYPE c [<!ENTITY a "aa">]><corpus'), "in:2: .*entities are refused"),
        (TIGER.replace("<corpus", '<!DOCTYPE c SYSTEM "c.dtd"><corpus').replace("ë", "&euml;"), "&euml;"),
        (TIGER.replace("<body>", "<body>" * 50_001), "50,000 levels"),
        (ALPINO.replace('begin="2"', 'begin="1"'), "same `begin`"),
        (ALPINO.replace('index="1" id="5"', 'index="2" id="5"'), "node 5 has no word"),
    ],
    ids=lambda value: value[:24],
)
def test_errors_name_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        loads(text)
