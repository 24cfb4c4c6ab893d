"""Commands on encoded parses, JSON Lines and lines of text, and prose that looks like a treebank."""

import json
from pathlib import Path

import pytest

import turboparse
from tests.formats.helpers import loads
from tests.models.toy import run
from turboparse.treebank.sentence import FORM, MISC

EXAMPLES = Path(__file__).parents[2] / "examples"
WORD = "1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_split_grep_and_edit_decode_what_is_encoded():
    run("encode", EXAMPLES / "dev.mrg", "-o", "e.conllu")
    trees = run("convert", "e.conllu", "--to", "brackets").stdout
    rule = "pattern { X [upos=ZZ] } commands { X.upos = Y }"
    assert "(NP" in trees and run("edit", "-e", rule, "e.conllu", "--to", "brackets").stdout == trees
    search = "grep", "--no-marks", "pattern { X [xpos] }", "e.conllu", "--to"
    assert run(*search, "brackets").stdout == trees
    assert "tokens cannot hold" in run(*search, "tokens").stderr
    run("split", "e.conllu", "--out-dir", "parts", "--folds", 2, "--to", "brackets")
    parts = "".join(path.read_text() for path in Path("parts").glob("*.mrg"))
    assert sorted(parts.splitlines()) == sorted(trees.splitlines())


@pytest.mark.parametrize(
    ("tree", "format"),
    [
        ("(S (NP (NN a) (-LRB- -LRB-)) (VP (VB 0=b)))", "brackets"),
        ("(S (VP (V 0=a) (V 2=c)) (N 1=b))", "discbracket"),
    ],
)
def test_json_lines_give_their_trees_back(tree, format):
    run("convert", "--from", format, save("a", f"{tree}\n"), "-o", "a.jsonl")
    assert run("convert", "a.jsonl", "--to", format).stdout == f"{tree}\n"
    assert run(
        "diff", "a.jsonl", save("b.jsonl", Path("a.jsonl").read_text().replace("(VP", "(XP")), status=1
    )
    broken = save("c.jsonl", Path("a.jsonl").read_text().replace('"form":"a"', '"form":"z"'))
    assert "c.jsonl:1: `tree` is not" in run("convert", broken, status=1).stderr


def test_json_lines_keep_added_keys_and_each_sentences_fields():
    record = json.loads(run("convert", save("a.conllu", WORD), "--to", "jsonl").stdout)
    record["words"][0]["ner"] = "O"
    records = [record | {"label": 3, "meta": {"genre": genre}} for genre in ("news", "web")]
    save("b.jsonl", "\n".join(map(json.dumps, records)))
    first, second = loads(run("convert", "b.jsonl", "--to", "conllu").stdout)
    assert (first.comment("label"), first.column(MISC)) == ("3", ["ner=O"])
    assert [one.comment("meta::genre") for one in (first, second)] == ["news", "web"]


def test_subsets_and_parts_of_lines():
    lines = "convert", "--from", "lines", save("a.txt", "A.\n\nB.\n\nA.\n")
    assert run(*lines, "--unique").stdout == "A.\nB.\n"
    assert all(len(run(*lines, "--sample", 2, "--seed", seed).stdout) == 6 for seed in range(5))
    run("split", "--from", "lines", save("b.txt", "a\nb\nc\nd\n"), "--folds", 2, "--out-dir", "parts")
    assert [len(path.read_text()) for path in Path("parts").glob("*.txt")] == [4, 4]


def test_exclude_reads_plain_text_and_ignores_the_style_of_quotes():
    trees = save("a.mrg", "(S (`` ``) (VB Go) ('' ''))\n(S (VB Stay))\n")
    for options in [], ["--from", "brackets"]:
        result = run("convert", trees, *options, "--exclude", save("b.txt", "“Go”\n"))
        assert result.stdout == "(S (VB Stay))\n" and "b.txt: reading this as a sentence" in result.stderr


def test_a_document_does_not_open_in_the_next_file():
    files = save("a.conllu", f"{WORD}# newdoc id = B\n{WORD}"), save("b.conllu", WORD)
    assert run("convert", *files, "--range", "1,3").stdout == WORD * 2


@pytest.mark.parametrize("text", ["(I agree)\n\n(OK then)\n", "(A pause)\n\nHe left.\n", "%% It is here.\n"])
def test_prose_that_opens_like_a_treebank_keeps_its_words(text):
    assert run("parse", save("a.txt", text), "--to", "text").stdout == text


@pytest.mark.parametrize(
    ("name", "text"), [("a", "1 The DET 2 det\n2 cat NOUN 0 root\n"), ("a.csv", "a,b\n"), ("a", "%PDF-1.4\n")]
)
def test_other_data_is_not_prose(name, text):
    assert "not recognised" in run("parse", save(name, text), status=1).stderr


def test_keep_refuses_a_root_with_a_head():
    rows = "1\tDogs\t_\t_\t_\t_\t2\troot\t_\t_\n2\tbark\t_\t_\t_\t_\t_\t_\t_\t_\n"
    assert (
        "word 1 is labelled root but has the head 2"
        in run("parse", "--keep", save("a", rows), status=1).stderr
    )


def test_a_raised_digit_is_no_part_of_a_full_stop():
    first, _ = loads(run("parse", save("a.txt", "It was shown before.¹ It holds.")).stdout)
    assert first.column(FORM)[-2:] == [".", "¹"]


def test_idioms_of_other_engines_work_or_are_refused():
    trees = save("a.mrg", "(PP (IN by) (NN area))\n")
    assert turboparse.grep(None, trees, file=save("p", "/^[a-z&&[^aeiou]]+$/"), count=True) == 1
    assert "named group" in run("edit", "-e", "PP=p ; relabel p /(?<a>P)P/${a}/", trees, status=1).stderr
    request, words = "pattern { A []; B []; A.position < B.position }", save("a.conllu", WORD)
    assert "feature position" in run("grep", request, words, status=1).stderr
    assert (
        "no space"
        in run("edit", "-e", 'pattern { X [upos] } commands { X.upos = "a b" }', words, status=1).stderr
    )
