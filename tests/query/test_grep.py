import re
import subprocess
import sys

import pytest
from nltk import Tree

import turboparse
from tests.query.samples import GAPPED, GAPS, GAVE, SDP, TREE, conllu

OBJECT = "pattern { e: V -[obj]-> O }"


@pytest.mark.parametrize(
    ("pattern", "text", "count"),
    [
        ("pattern { X [] }", GAVE, 6),  # with the anchor
        ("pattern { X [form=__0__] }", GAVE, 1),
        ("pattern { X [upos=ADV]|[upos=NOUN] } without { X [upos=X] }", GAVE, 1),
        ("pattern { X [Number__psor=Sing] }", GAVE, 1),
        ("pattern { X [Weight > 5] }", GAVE, 1),
        ("pattern { X []; Y []; X.Weight < Y.Weight; X >> Y }", GAVE, 1),
        ("pattern { X [upos=PRON]; Y$ [upos=PRON] }", GAVE, 4),
        ("pattern { X [upos=PRON]; Y [upos=PRON]; X.__id__ < Y.__id__ }", GAVE, 1),
        ("pattern { X []; meta.__id__ < X.__id__ }", GAVE, 0),
        ("pattern { e: V -> X; f: V -> Y; e << f; Y [upos=PUNCT] }", GAVE, 2),
        ("pattern { e: V -[nsubj]-> X; f: V -> Y; e <> f }", GAVE, 3),
        ("pattern { e: V -[punct]-> P; X << e }", GAVE, 2),
        ("pattern { e: V -> X; e.length > 1; e.label <> root }", GAVE, 2),
        ('pattern { X [form=re"(S)he"] }', GAVE, 0),
        ('global { sent_id = "gave" | x; is_tree; is_projective; !text }', GAVE + GAPPED, 1),
        ("global { is_cyclic }", GAVE + GAPPED, 0),
        ("global { is_not_forest }", SDP, 1),
        ("pattern { X [upos=ADV]; meta.sent_id = /gap.*/ }", GAVE + GAPPED, 2),
        ("pattern { X -[nsubj]-> Y }", GAPPED, 1),
        ("pattern { X -[E:nsubj]-> Y }", GAPPED, 2),
        ("pattern { X -[enhanced=yes, 1=nsubj]-> Y } without { X -> Y }", GAPPED, 1),
        ('pattern { P [frame="v:e-i"]; P -[ARG1]-> A; Q -[ARG1]-> A; * -[top]-> Q }', SDP, 1),
        ("/^NP.*-(\\d+)$/#1%i=a : (-NONE- < /-(\\d+)$/#1%i)", TREE, 1),
        ("-NONE- > NP", TREE, 1),
        ("@NP", TREE, 3),
        ("NP=a .. (~a !== =a)", TREE, 1),
        ("VP <... { VBD ; NP ; PP }", TREE, 1),
        ("VP <... { VBD ; NP }", TREE, 0),
        ("_ROOT_ <<<2 cat % a comment", TREE, 1),
        ("VP << (__ . (__ !>> VP)) $+ VM", GAPS, 1),
        ("NP-SB", "#BOS 1\ner\t--\tPPER\t--\tHD\t500\n#500\t--\tNP\t--\tSB\t0\n#EOS 1\n", 1),
        ("__", "(())\n", 0),
    ],
)
def test_counts(run, pattern, text, count):
    assert run("grep", "--count", pattern, input=text).stdout == f"{count}\n"


def test_graphs_take_deps_with_their_empty_nodes(run):
    assert (
        run("grep", "-c", "--graphs", "pattern { X [upos=ADV]; X -[nsubj]-> Y }", input=GAPPED).stdout
        == "2\n"
    )


@pytest.mark.parametrize(
    ("pattern", "text", "values"),
    [
        (
            OBJECT,
            GAVE,
            {"V.lemma": "give", "O.Case/upos": "NOUN", "O.Case": "__undefined__", "e.label": "obj"}
            | {"O#V": "V << O", "delta(O,V)": "-2", "e.length": "2", "O <-> V": "-obj", "O -> V": "__none__"}
            | {"meta.sent_id": "gave", "{ V -[iobj]-> I }": "Yes", "{ O << V }": "No"},
        ),
        (
            "/^NP-(.)/#1%f=n $ VP=v",
            TREE,
            {"n": "NP-SBJ-1", "category": "NP", "function": "SBJ", "words": "The cat", "v.head": "sat"}
            | {"v.length": "4", "%f": "S"},
        ),
        ("VP", GAPS, {"gaps": "1", "words": "Tee trinken"}),
    ],
)
def test_keys(run, pattern, text, values):
    table = run("grep", pattern, *(f"--by={key}" for key in values), input=text).stdout
    assert [row.split("\t") for row in table.splitlines()] == [["count", *values], ["1", *values.values()]]


def test_concordance(run):
    lines = run("grep", "--concordance", "--context", 2, OBJECT, input=GAVE).stdout
    assert lines == "sentence\tleft\tmatch\tright\ngave\tShe\tgave\thim [tea]\n"
    assert run("grep", "--concordance", "VP", input=GAPS).stdout.endswith("\t\tTee … trinken\t\n")


def test_sentences_keep_their_bytes_and_documents_their_start(run):
    assert run("grep", "--no-marks", OBJECT, input=GAVE + GAPPED).stdout == GAVE
    text = (
        GAVE
        + GAVE.replace("newdoc id = d", "newdoc id = e")
        + GAVE.replace("newdoc id = d", "newpar")
        + GAPPED
    )
    assert run("grep", "-v", OBJECT, input=text).stdout == "# newdoc id = e\n# newpar\n" + GAPPED
    assert run("grep", "-vc", OBJECT, input=text).stdout == "1\n"


@pytest.mark.parametrize(
    ("pattern", "text", "marked"),
    [
        (OBJECT, GAVE, ["VERB", "NOUN", "obj"]),
        ("pattern { V -[ARG2]-> O }", SDP, ["VBD", "VBG", "ARG2"]),
        ("PP < (IN < on=w)", TREE, ["PP", "IN"]),
        ("VP", GAPS, ["VP"]),
    ],
)
def test_draw_marks_the_matches(run, pattern, text, marked):
    found = run("grep", pattern, input=text).stdout
    assert re.findall(r"»(\w+)", run("draw", input=found).stdout) == marked
    assert run("grep", pattern, input=found).stdout == found
    assert "#2e7d32" in run("draw", "--to", "svg", input=found).stdout
    if text in (SDP, TREE):  # Other programs see only white space.
        assert [line.rstrip() for line in found.split("\n")] == text.split("\n")


def test_marks_do_not_outlive_the_tree(run):
    found = run("grep", "PP", input=TREE).stdout
    assert Tree.fromstring(found) == Tree.fromstring(TREE)
    assert "»" not in run("draw", input=run("convert", "--strip-traces", input=found).stdout).stdout


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("pattern { X [upos=] }", "1: column 19: expected"),
        ("pattern {\n  X.upos = A }", "2: column 3: there is no node X"),
        ("pattern { X [form=/(/] }", "column 19: bad regular expression"),
        ("pattern { X [textform=a] }", "column 14: the feature textform is not supported"),
        ("pattern { X []; X.lemma = lex.verb }", "lexicons are not supported"),
        ("global { is_big }", "column 10: a shape is"),
        ("V -[obj]-> O", "column 3: this looks like Grew"),
        ("NP < (DT", "column 9: expected ')', but found the end"),
        ("NP !< DT=d $ =d", "column 14: no node is named d"),
        ("NP <0 DT", "column 4: children and leaves count from 1"),
        ("/(a{1000}){1000}/", "may multiply to"),
        ("(" * 500 + "A" + ")" * 500, "brackets within each other"),
        ("A " + "?[" * 30 + "< B" + "]" * 30, "over 2,000 conditions"),
        ("NP", "Tregex pattern is for constituent trees"),
    ],
)
def test_bad_patterns(run, pattern, message):
    assert message in run("grep", pattern, input=GAVE, status=1).stderr


def test_a_bad_head_is_an_error_or_is_skipped(run):
    text = GAVE.replace("2\tiobj", "9\tiobj") + GAVE
    assert ":5: sentence gave has '9' in HEAD" in run("grep", OBJECT, input=text, status=1).stderr
    assert "'9' in HEAD" in run("grep", "pattern { X [upos=X] }", input=text, status=1).stderr
    assert run("grep", "-c", "--on-error=skip", OBJECT, input=text).stdout == "1\n"


def test_no_pattern_hangs(run):
    flat = conllu("\n".join(f"{word} {'a' * 40}b _ X _ _ 0 dep _ _" for word in range(1, 301)))
    nodes = "A []; B []; C []; D []; E []"
    assert run("grep", "-c", f"pattern {{ {nodes}; E [upos=Y] }}", input=flat).stdout == "0\n"
    hopeless = f"pattern {{ {nodes}; A.upos <> E.upos; A [form]; B [form]; C [form]; D [form] }}"
    assert "100,000,000 steps" in run("grep", hopeless, input=flat, status=1).stderr
    assert "1,000,000 matches" in run("grep", "-c", f"pattern {{ {nodes} }}", input=flat, status=1).stderr
    assert (
        "regular expression busy"
        in run("grep", "pattern { X [form=/(a|aa|a)+/] }", input=flat, status=1).stderr
    )
    deep = "(A " * 1000 + "(B b)" + ")" * 1000 + "\n"
    assert run("grep", "-c", "A << (A << (A << (A << (A << C))))", input=deep).stdout == "0\n"


def test_threads_files_and_python_agree(run, tmp_path):
    (path := tmp_path / "in.conllu").write_text((GAVE + GAPPED) * 700)
    (pattern := tmp_path / "request").write_text(f"\ufeff% objects\r\n{OBJECT}")
    found = run("grep", OBJECT, path).stdout
    assert run("grep", "-j3", "-f", pattern, path).stdout == found
    turboparse.write(turboparse.grep(OBJECT, path, threads=2), tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text() == found
    assert turboparse.grep(OBJECT, turboparse.grep(OBJECT, path), by="V.lemma") == {"give": 700}
    run("grep", "--by", "V.lemma", OBJECT, path, "-o", tmp_path / "table.tsv")
    assert (tmp_path / "table.tsv").read_text() == "count\tV.lemma\n700\tgive\n"
    run("grep", "-f", pattern, path, "-o", path, status=1)


def test_every_sentence_has_its_documents_fields(run, tmp_path):
    news = GAVE.replace("# sent_id", "# meta::genre = news\n# sent_id") + GAPPED
    text = news + "# genre = own\n" + GAPPED + "# newdoc\n" + GAPPED
    (first := tmp_path / "first.conllu").write_text(news)
    keys = ["--by=meta.genre", "--by=meta.meta::genre", "--by=meta.doc_id"]
    assert run("grep", *keys, "global { sent_id }", input=text).stdout.splitlines()[1:] == [
        "2\tnews\tnews\td",
        "1\t__undefined__\t__undefined__\t__undefined__",
        "1\town\tnews\td",
    ]
    for pattern, count in ("global { genre = news }", 2), ("pattern { X [upos=ADV]; meta.doc_id = d }", 4):
        assert run("grep", "-c", pattern, input=text).stdout == f"{count}\n"
    assert (
        run("grep", "-c", "global { genre }", first, input=GAPPED).stdout == "2\n"
    )  # It ends with its file.
    broken = text.replace("\tShe", "")
    assert run("grep", "-c", "--on-error=skip", "global { genre = news }", input=broken).stdout == "1\n"
    rule = "pattern { X [form=too]; meta.genre = news } commands { X.lemma = also }"
    assert run("edit", "-e", rule, input=text).stdout == text.replace("too\ttoo", "too\talso", 1)
    trees = "(S (A 0=a))\tnewdoc\tmeta::genre = news\n(S (A 0=a))\n"
    assert run("grep", "--by=meta.genre", "S", input=trees).stdout.endswith("\n2\tnews\n")


@pytest.mark.parametrize(
    ("description", "words"),
    [
        ("/^-LRB-$/", ["("]),
        ("/^-[LR].B-$/", ["(", "{"]),
        ("/-(LRB|RRB)-/", ["(", ":)"]),
        (r"/^\(/", ["("]),
        ('":-RRB-"|-LCB-', [":)", "{"]),
        (r"/^1\\\/2$/|/-SPACE-/", ["1/2", "a b"]),
        ("/[A-Z]|-/", []),
    ],
)
def test_words_match_in_either_spelling(tmp_path, description, words):
    (path := tmp_path / "in.mrg").write_text(r"(S (X -LRB-) (X :-RRB-) (X -LCB-) (X 1\/2) (X a-SPACE-b))")
    assert list(turboparse.grep(f"{description} > X", path, by="label")) == words


@pytest.mark.parametrize(
    ("pattern", "text", "format", "marked"),
    [
        (OBJECT, GAVE, "jsonl", ["VERB", "NOUN", "obj"]),
        ("pattern { V -[ARG2]-> O }", SDP, "jsonl", ["VBD", "VBG", "ARG2"]),
        ("PP < IN=w", TREE, "jsonl", ["PP", "IN"]),
        ("VP", GAPS, "jsonl", ["VP"]),
        ("VP", GAPS, "export", ["VP"]),  # It gains a top.
    ],
)
def test_marks_survive_other_formats(run, pattern, text, format, marked):
    found = run("grep", pattern, "--to", format, input=text).stdout
    graphs = ["--graphs"] * (text == SDP)
    assert re.findall(r"»(\w+)", run("draw", *graphs, input=found).stdout) == marked
    assert run("grep", *graphs, pattern, input=found).stdout.count("matches = ") == 1


def test_marks_survive_decoding_and_are_no_loss(run):
    encoded = run("encode", "--heads=learn", input="(ROOT (NP (DT a) (NN b)))\n" + TREE).stdout
    request = "pattern { X [form=cat]; Y [form=The] }"
    found = run("grep", request, "--to=brackets", input=encoded)
    assert "comments" not in found.stderr
    assert re.findall(r"»(\w+)", run("draw", input=found.stdout).stdout) == ["DT", "NN"]
    assert run("decode-ctree", input=run("grep", request, input=encoded).stdout).stdout == found.stdout
    assert not run("convert", "--to=brackets", input=found.stdout).stderr
    bare = run("grep", OBJECT, input=GAVE.replace("# newdoc id = d\n", "")).stdout
    assert "comments" not in run("convert", "--to=conllx", input=bare).stderr


def test_learnt_rules_stay_with_what_is_kept(run, tmp_path):
    encoded = run("encode", "--heads=learn", input="(ROOT (NP (DT a) (NN b)))\n" + TREE).stdout
    assert run("grep", "pattern { X [form=cat] }", input=encoded).stdout.count("# encoding_rules") == 1
    run("split", "--folds=2", "--out-dir", tmp_path / "folds", input=encoded)
    assert [path.read_text().count("# encoding_rules") for path in tmp_path.glob("folds/*.conllu")] == [1, 1]


def test_likely_mistakes_are_named(run, tmp_path):
    assert "column 14: head is taken for an item" in run("grep", "pattern { X [head=0] }", input=GAVE).stderr
    assert not run("grep", "pattern { X [Form=Len, form=a] }", input=GAVE).stderr
    (path := tmp_path / "in.conllu").write_text(GAVE)
    assert "give a PATTERN before it" in run("grep", path, status=2).stderr


def test_importing_leaves_the_collector_alone():
    modules = (
        "turboparse.cli.main, turboparse.cli.grep, turboparse.cli.edit, turboparse.formats.pipes.sharing"
    )
    check = f"import gc; before = gc.get_threshold(); import {modules}; assert gc.get_threshold() == before"
    subprocess.run([sys.executable, "-c", check], check=True)
