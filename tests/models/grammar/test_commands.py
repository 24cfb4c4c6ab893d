"""Grammars through `parse`."""

import re

import numpy as np
import pytest

from tests.formats.helpers import loads
from tests.models.grammar.samples import treebank
from tests.models.toy import run
from turboparse import formats
from turboparse.models.grammar.options import KINDS
from turboparse.treebank.sentence import FORM, Sentence


@pytest.fixture(scope="module", params=KINDS)
def parse(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grammar")
    formats.write(treebank(60), folder / "train.mrg")
    options = ["--grammar", request.param, "--tags", "given", *["--cycles", 1] * (request.param == "latent")]
    run("train", folder / "train.mrg", *options, "-o", folder / "model")

    def parse(text, *options, status=0):
        (folder / "input").write_text(text)
        return run("parse", "-m", folder / "model", folder / "input", *options, status=status)

    return parse


def values(key, result):
    return list(map(float, re.findall(rf"(?m)^# {key} = (.*)", result.stdout)))


def test_a_sentences_probability_is_the_sum_over_its_trees(parse):
    words = "(X (PRP they) (VB saw) (DT the) (NN duck) (IN with) (DT a) (NN saw))\n"
    scores = values("score", parse(parse(words, "--nbest", 100).stdout, "--rescore"))
    assert len(scores) > 1
    total = values("log_probability", parse(words, "--probabilities"))
    assert total == pytest.approx([np.logaddexp.reduce(scores)], abs=0.01)


@pytest.mark.parametrize("options", [[], ["--nbest", 3], ["--probabilities"]])
def test_underivable_sentences_are_counted(parse, options):
    result = parse("(X (PRP she) (VB saw))\n(X (DT the) (DT the))\n", *options)
    assert "could not derive 1 of 2 sentences" in result.stderr
    assert values("log_probability", result)[1:] == [-np.inf] * ("--probabilities" in options)


def test_the_probability_of_a_very_long_sentence_is_refused(parse):
    result = parse("owl " * 201 + "\n", "--from", "tokens", "--probabilities", status=1)
    assert "input:1: this grammar's probabilities are limited to 200 words" in result.stderr


@pytest.mark.parametrize("options", [[], ["--keep-functions"]])
def test_function_tags_are_learned_if_the_encoding_keeps_them(options, tmp_path):
    formats.write(treebank(20), trees := tmp_path / "train.mrg")
    run("encode", trees, *options, "-o", encoded := tmp_path / "train.conllu")
    run("train", encoded, "--grammar", "lexical", "--tags", "given", "-o", model := tmp_path / "model")
    assert ("(NP-SBJ" in run("parse", "-m", model, trees, "--to", "brackets").stdout) == bool(options)


def test_no_word_passes_for_a_trace(tmp_path):
    """`0` and `*` are traces only in a historical corpus, whose trees have a name and an unlabelled top."""
    trees, text, parsed, model = (tmp_path / name for name in ("a.mrg", "a.conllu", "b.conllu", "model"))
    trees.write_text("( (S (NP (NN owl)) (VP (VB sings) (NP (SYM x)))) )\n")
    given, words = ["--tags", "given", "-o", model], ["owl", "sings", "*"]
    run("train", trees, "--grammar", "pcfg", *given)
    formats.write([Sentence.from_columns({FORM: words}, ["# sent_id = s7"])], text)
    run("parse", "-m", model, text, "-o", parsed)
    run("train", parsed, "--dev", parsed, "--grammar", "latent", "--cycles", 4, *given)
    for options in [], ["--nbest", 2], ["--rescore"]:
        (sentence,) = loads(run("parse", "-m", model, parsed, *options).stdout)
        assert (sentence.comment("sent_id"), sentence.column(FORM)) == ("s7", words)
    assert "\tword *\n" in run("info", "--grammar", model).stdout
