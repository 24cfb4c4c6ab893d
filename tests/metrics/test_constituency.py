from collections import Counter
from random import Random

import pytest

import turboparse
from tests.metrics.samples import random_tree, trees, yields
from turboparse.errors import TurboparseError
from turboparse.formats import read
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.report import evaluate
from turboparse.treebank.normalise import set_root, strip_functions, strip_traces

score = ConstituentScorer().score
RAIN = "(S (NP (N Rain)) (VP (V fell)))"


def brackets(scores):
    return [scores[f"brackets_{key}"] for key in ("correct", "gold", "system")]


@pytest.mark.parametrize("root", ["TOP", "ROOT", ""])
def test_gold_decides_what_is_punctuation(cases, root):
    gold = [set_root(tree, root) for tree in read(cases / "22-punct-tag.gold.mrg").trees()]
    scores = score(gold, read(cases / "22-punct-tag.pred.mrg").trees())
    assert brackets(scores) == [4, 7, 6]
    assert [round(scores[key], 2) for key in ("recall", "precision", "F1", "exact")] == [
        57.14,
        66.67,
        61.54,
        50,
    ]


def test_counts_follow_their_definitions():
    random = Random(0)
    for _ in range(300):
        count = random.randint(1, 8)
        gold, system = random_tree(random, count), random_tree(random, count)
        kept = [word for word in range(count) if gold.labels[word] != ","]
        ours, theirs = (
            Counter(
                (label, span)
                for label, words in list(zip(tree.labels, yields(tree), strict=True))[count:]
                if (span := frozenset(kept.index(word) for word in words if word in kept))
            )
            for tree in (gold, system)
        )
        scores = score([gold], [system])
        assert brackets(scores) == [(ours & theirs).total(), ours.total(), theirs.total()]
        gapped = sum(max(span) - min(span) >= len(span) for _, span in (ours & theirs).elements())
        assert scores.get("discontinuous_correct", 0) == gapped
        assert scores["crossing_brackets"] == sum(
            any(a & b and a - b and b - a for _, a in ours) for _, b in theirs.elements()
        )
        assert scores["exact"] == 100 * (ours == theirs)


@pytest.mark.parametrize("name", ["03-traces.mrg", "04-function-tags.mrg", "02-empty-top.mrg"])
def test_raw_gold_against_a_stripped_parse(cases, name):
    gold = list(read(cases / name).trees())
    stripped = [strip_functions(strip_traces(tree)) for tree in gold]
    for system in gold, stripped, [tree for tree in stripped if tree.words]:
        scores = score(gold, system)
        assert (scores["F1"], scores["exact"]) == (100, 100)
        assert ("1 gold tree without words" in scores["settings"]) == (name == "03-traces.mrg")


def test_traces_that_the_parser_took_for_words():
    gold, system = trees("(S (NP (-NONE- *)) (VP (V go)))", "(S (NP (N *)) (VP (V go)))")
    assert brackets(score([gold], [system])) == [2, 2, 2]


def test_a_failed_parse_counts_against_the_system():
    scores = score(trees(RAIN, RAIN), trees(RAIN, "(())"))
    assert [scores[key] for key in ("precision", "recall", "exact", "tags", "no_crossing")] == [
        100,
        50,
        50,
        50,
        50,
    ]
    assert "1 failed parse" in scores["settings"]


def test_only_wrappers_go_unscored():
    assert brackets(score(trees(f"( (ROOT {RAIN}))"), trees(RAIN))) == [3, 3, 3]
    assert brackets(score(trees(RAIN), trees("(TOP (NOPARSE (N Rain) (V fell)))"))) == [0, 3, 0]


def test_options():
    gold, system = trees(
        "(S (NP-SBJ-1 (N a) (X !)) (PRT (P up)) (. b))", "(S (NP-SBJ (N a)) (X !) (ADVP (P up) (. b)))"
    )
    correct = {
        (punct, functions): ConstituentScorer(punct, functions).score([gold], [system])["brackets_correct"]
        for punct, functions in [("tag", False), ("tag", True), ("form", True), ("none", False)]
    }
    assert list(correct.values()) == [2, 1, 2, 1]


def test_other_words_are_an_error():
    with pytest.raises(TurboparseError, match="gold sentence 2: word 2 is 'fell' in gold but 'fall' here"):
        score(trees(RAIN, RAIN), trees(RAIN, RAIN.replace("fell", "fall")))


def test_breakdowns():
    system = trees("(S (VP (V Rain)) (VP (V fell)))")
    values = evaluate(ConstituentScorer(), trees(RAIN), system, details=True).values()
    assert (values["label/VP/precision"], values["span_length/1/recall"], values["span_length/2/F1"]) == (
        50,
        50,
        100,
    )
    assert values["label_confusion/NP -> VP"] == values["tag_confusion/N -> V"] == 1


@pytest.mark.parametrize("formats", ["jsonl brackets", "brackets jsonl", "jsonl jsonl"])
def test_trees_in_json_lines_are_scored_as_trees(cases, tmp_path, formats):
    for side, format in zip(("gold", "pred"), formats.split(), strict=True):
        turboparse.write(cases / f"22-punct-tag.{side}.mrg", tmp_path / side, to=format)
    assert brackets(turboparse.evaluate(tmp_path / "gold", tmp_path / "pred")) == [4, 7, 6]
