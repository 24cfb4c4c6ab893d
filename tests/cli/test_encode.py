"""`encode`, `decode-ctree` and `decode-graph`, which only make sense together."""

import re
from tempfile import NamedTemporaryFile

import pytest

from tests.models import toy


def run(*arguments, text=None, status=0):
    with NamedTemporaryFile("w", encoding="utf-8") as file:
        print(text, end="", file=file, flush=True)
        return toy.run(*arguments, *[file.name] * bool(text), status=status)


def without_comments(text):
    return re.sub(r"(?m)^#.*\n", "", text)


@pytest.mark.parametrize("scheme", ["delta", "direct", "hall-nivre"])
@pytest.mark.parametrize("name", ["02-empty-top.mrg", "04-function-tags.mrg", "25-discontinuous.export"])
def test_trees_come_back_in_their_format(cases, name, scheme):
    encoded = run("encode", "--keep-functions", "--scheme", scheme, cases / name).stdout
    decoded = run("decode-ctree", text=encoded)
    assert (decoded.stdout, decoded.stderr) == (run("convert", cases / name).stdout, "")


def test_a_raw_treebank_is_cleaned_aloud(cases):
    encoded = run("encode", cases / "03-traces.mrg")
    for said in "heads: collins", "03-traces.mrg:2: tree 2", "traces removed", "--keep-functions":
        assert said in encoded.stderr
    assert run("decode-ctree", text=encoded.stdout).stdout.splitlines() == [
        "( (S (NP (DT The) (NN gate)) "
        "(VP (VBD was) (VP (VBN painted) (S (VP (TO to) (VP (VB last)))))) (. .)))",
        "( (S (NP (NN Rain)) (VP (VBD fell))))",
    ]


def test_saved_heads_give_the_same_file(cases, tmp_path):
    trees, rules = cases / "02-empty-top.mrg", tmp_path / "rules"
    learned = run("encode", "--heads", "learn", "--save-heads", rules, trees).stdout
    assert learned.count("# encoding_rules") == 1
    assert run("encode", "--heads", rules, "-j", 2, trees).stdout == learned


def test_lost_comments_need_a_scheme(cases):
    trees = cases / "04-function-tags.mrg"
    bare = without_comments(run("encode", "--keep-functions", trees).stdout)
    assert "--scheme" in run("decode-ctree", text=bare, status=1).stderr
    assert run("decode-ctree", "--scheme", "delta", text=bare).stdout == trees.read_text()


def test_gaps_are_never_closed_in_silence(cases):
    encoded = run("encode", cases / "25-discontinuous.export").stdout
    assert "crossing" in run("decode-ctree", "--to", "brackets", text=encoded, status=1).stderr
    closed = run("decode-ctree", "-q", "--scheme", "direct", text=without_comments(encoded))
    assert "--to" in closed.stderr


def test_another_parser_in_the_middle(cases):
    encoded = run("encode", cases / "04-function-tags.mrg").stdout
    changed = encoded.replace("\tNP#0", "\tPP#0", 1)
    assert "-m" in run("decode-ctree", text=changed, status=1).stderr
    assert "lack unary" in run("decode-ctree", text=re.sub(r"TP:.*", "_", changed)).stderr
    spines = run("encode", "--scheme", "hall-nivre", cases / "04-function-tags.mrg").stdout
    assert "(XP " in run("decode-ctree", text=spines.replace("\tNP#", "\tXP#")).stdout


def test_graphs_come_back_or_their_loss_is_told(cases):
    graphs = cases / "26-graph.sdp"
    assert "1 of 3 edges" in run("encode", "-q", graphs).stderr
    radical = run("encode", "--trim", "radical", graphs)
    assert "0 of 3 edges" in radical.stderr
    assert run("decode-graph", text=radical.stdout).stdout == graphs.read_text()
    assert "decode-graph" in run("decode-ctree", text=radical.stdout, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["14-cycle-and-bad-head.conllu"], "c1"),
        (["20-unannotated.conllu"], "no trees or graphs"),
        (["24-unbalanced.mrg"], "24-unbalanced.mrg:2"),
        (["04-function-tags.mrg", "--scheme", "dfs"], "for graphs"),
        (["26-graph.sdp", "--heads", "collins"], "for constituent trees"),
        (["04-function-tags.mrg", "--heads", "colins"], "there is no colins"),
    ],
)
def test_refusals(cases, arguments, cause):
    assert cause in run("encode", cases / arguments[0], *arguments[1:], status=1).stderr


def test_trees_and_graphs_do_not_mix(cases):
    files = cases / "26-graph.sdp", cases / "04-function-tags.mrg"
    assert "among graphs" in run("encode", *files, status=1).stderr
    assert "not a constituent tree" in run("encode", *files[::-1], status=1).stderr


@pytest.mark.parametrize("command", ["encode", "decode-ctree", "decode-graph"])
def test_nothing_gives_nothing(cases, command):
    assert run(command, cases / "28-empty.conllu").stdout == ""
