"""The functions at the top of the package agree with the commands, and with each other."""

import json
import pickle

import pytest

import turboparse
from tests.models.toy import run
from turboparse.errors import TurboparseError
from turboparse.treebank import Graph, Tree

TEXTS = ["The walk went. The walk went the walk.", "", "The walk went."]


@pytest.mark.parametrize("source", [str, lambda path: list(turboparse.read(path))])
@pytest.mark.parametrize(
    ("name", "suffix", "options"), [("given", "conllu", {"tags": "given"}), ("trees", "mrg", {})]
)
def test_train_gives_the_commands_model(toy, model, tmp_path, name, suffix, options, source):
    turboparse.train(source(toy / f"train.{suffix}"), dev=source(toy / f"dev.{suffix}"), **options).save(
        tmp_path / "m"
    )
    assert (tmp_path / "m").read_bytes() == model(name).read_bytes()


def test_american_spellings(toy):
    assert turboparse.distill is turboparse.distil
    with pytest.raises(TurboparseError, match="--delexicalised reads no words"):
        turboparse.train(toy / "dev.conllu", delexicalized=True, tags="predicted")
    with pytest.raises(FileNotFoundError):
        turboparse.train(toy / "dev.conllu", analyzer=toy / "missing")


def test_wrong_options_are_named(toy):
    with pytest.raises(TypeError, match="no option 'tag'"):
        turboparse.train(toy / "dev.conllu", tag="given")
    for options in {"tags": "gold"}, {"rule": "sgd"}, {"cycles": 2}, {"decoder": "best"}:
        with pytest.raises(TurboparseError, match=next(iter(options))):
            turboparse.train(toy / "dev.conllu", **options)


@pytest.mark.parametrize(("name", "suffix"), [("predicted", "conllu"), ("trees", "mrg"), ("direct", "sdp")])
def test_what_one_returns_the_others_accept(toy, model, tmp_path, name, suffix):
    gold, ours, theirs = toy / f"dev.{suffix}", tmp_path / f"ours.{suffix}", tmp_path / f"theirs.{suffix}"
    parsed = turboparse.load(model(name)).parse_batch(turboparse.read(gold), retag=True)
    turboparse.write(parsed, ours)
    run("parse", "-m", model(name), "--retag", gold, "-o", theirs)
    assert ours.read_text() == theirs.read_text()
    scores = json.loads(run("eval", gold, theirs, "--json").stdout)
    assert turboparse.evaluate(gold, parsed) == turboparse.evaluate(turboparse.read(gold), ours) == scores


def test_evaluate_takes_the_commands_options(toy):
    gold = toy / "dev.conllu"
    printed = run("eval", gold, gold, "--against", gold, "--breakdown", "--samples", 100, "--json").stdout
    assert turboparse.evaluate(gold, gold, against=gold, breakdown=True, samples=100) == json.loads(printed)


def test_read_gives_each_kind(toy):
    assert [type(next(iter(turboparse.read(toy / f"dev.{suffix}")))) for suffix in ("mrg", "sdp")] == [
        Tree,
        Graph,
    ]


def test_many_texts_and_lists(model):
    parser = turboparse.load(model("predicted"))
    assert parser.parse_text(iter(TEXTS)) == [parser.parse_text(text) for text in TEXTS]
    words = ["the", "The", "walk", "walk", ".", "went", "the"]
    candidates = turboparse.load().parse(words, nbest=3)
    assert [one.metadata["rank"] for one in candidates] == ["1", "2", "3"]
    assert [len(lists) for lists in parser.parse_text(TEXTS, nbest=2)] == [2, 0, 1]


def test_a_model_pickles(model):
    parser = turboparse.load(model("trees"))
    expected = parser.parse_text(TEXTS)
    assert pickle.loads(pickle.dumps(parser)).parse_text(TEXTS) == expected


def test_words_are_linked_and_leave_out_multiword_tokens():
    (sentence,) = turboparse.load().parse_text("The old gate didn't creak.")
    words = turboparse.words(sentence)
    assert len(sentence) == len(words) + 1
    (root,) = (word for word in words if word.head is None)
    assert [word.form for word in root.children] == ["gate", "did", "n't", "."]
    assert [word.form for word in words[2].subtree()] == ["The", "old", "gate"]
    assert words[2].head is root and words[2].feats == {"Number": "Sing"}
