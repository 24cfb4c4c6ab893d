"""The Python API."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import conllu
import pytest

import turboparse
from tests.models.toy import run
from turboparse.errors import TurboparseError

WORDS = ["The", "walk", "went", "."]


def column(tokens, name):
    return [token[name] for token in tokens]


def test_words_tagged_words_and_token_lists(model):
    parser = turboparse.load(model("predicted"))
    parsed = parser.parse(WORDS)
    assert isinstance(parsed, conllu.TokenList)
    assert (column(parsed, "head"), column(parsed, "lemma")[2]) == ([2, 3, 0, 3], "go")
    assert parsed[2]["feats"] == {"Tense": "Past"}
    assert parser.parse(parsed) == parser.parse([{"form": word} for word in WORDS]) == parsed
    tagged = parser.parse(list(zip(WORDS, column(parsed, "upos"), strict=True)))
    assert [column(tagged, name) for name in ("upos", "head")] == [column(parsed, "upos"), [2, 3, 0, 3]]
    assert parser.parse_batch([]) == []


def test_awkward_words_stay_as_they_are(model):
    words = ["#", "_", "a  b", "a=b|c", "\u2028"]
    assert column(turboparse.load(model("predicted")).parse(words), "form") == words


@pytest.mark.parametrize("words", ["The walk", [], [""], ["a\tb"], ["a\nb"], [("a", "b", "c")], [1], [{}]])
def test_what_is_no_sentence_is_refused(model, words):
    with pytest.raises((TypeError, TurboparseError)):
        turboparse.load(model("predicted")).parse(words)


def test_text_gives_what_the_command_gives(model, tmp_path):
    (path := tmp_path / "text").write_text(text := "The walk went. The walk went the walk.\n\nThe walk went.")
    found = "".join(one.serialize() for one in turboparse.load(model("predicted")).parse_text(text))
    named = run("parse", "-m", model("predicted"), "--from", "text", path).stdout
    assert found == named.removeprefix("# newdoc id = text\n").replace("= text-", "= ").replace(
        "SpacesAfter=\n", "SpaceAfter=No\n"
    )


def test_threads_share_a_model(model, toy):
    parser = turboparse.load(model("trees"))
    sentences = [sentence.words for sentence in turboparse.formats.read(toy / "test.mrg")]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser.parse, sentences)) == parser.parse_batch(sentences)
    assert parser.decode(parser.parse(WORDS)).labels[4:] == ["NP", "VP", "S", "ROOT"]


def test_the_built_in_model_parses_english():
    (sentence,) = turboparse.load().parse_text("The gate creaked in the wind.")
    assert column(sentence, "head") == [2, 3, 0, 6, 6, 3, 3]
    assert column(sentence, "deprel") == ["det", "nsubj", "root", "case", "det", "obl", "punct"]
    assert (
        "built-in English model" in run("parse", Path(__file__).parents[2] / "examples" / "dev.conllu").stderr
    )


@pytest.mark.parametrize("options", [["--to", "brackets"], ["-o", "parsed.mrg"], ["-o", "parsed.export"]])
def test_an_output_of_trees_takes_the_built_in_model_of_trees(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    Path("text").write_text("The gate creaked in the wind.\n")
    result = run("parse", "text", *options)
    trees = result.stdout or run("convert", options[1], "--to", "brackets").stdout
    assert "(NP (DT The) (NN gate)) (VP (VBD creaked) (PP (IN in) (NP (DT the) (NN wind))))" in trees
    assert "en-trees" in result.stderr
    Path("text").write_text("Le chat dort sur le canapé depuis ce matin.\n")
    assert "insist with `-m en-trees`" in run("parse", "text", *options, status=1).stderr
    run("parse", "text", *options, "-m", "en-trees")


def test_remedies_name_the_built_in_model_of_trees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text").write_text("The gate creaked in the wind.\n")
    run("parse", "text", "-o", "parsed.mrg")
    run("parse", "text", "-m", "en-trees", "-o", "encoded.conllu")
    for arguments in (
        "parse text --to brackets --probabilities",
        "parse text --to brackets --offsets",
        "parse text --to brackets -m en",
        "parse parsed.mrg --rescore",
        "parse encoded.conllu --rescore",
        "parse encoded.conllu --keep",
        "get en-trees",
    ):
        assert "en-trees`" in run(*arguments.split(), status=1).stderr


def test_a_text_called_en_is_not_taken_for_the_default_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("en").write_text("The gate creaked.\n")
    assert run("parse", "en", "--to", "tokens").stdout == "The gate creaked .\n"


@pytest.mark.parametrize(
    ("name", "suffix", "metric", "score"),
    [("en_ewt", "conllu", "LAS", 91.54), ("en_masc", "mrg", "F1", 87.28)],
)
def test_the_built_in_models_keep_their_scores(treebanks, tmp_path, name, suffix, metric, score):
    """Stored weights depend on every hash and atom, so any change to one shows here."""
    gold, system = treebanks / name / f"test.{suffix}.xz", tmp_path / f"parsed.{suffix}"
    run("parse", "--retag", gold, "-o", system)
    assert json.loads(run("eval", gold, system, "--json").stdout)[metric] == pytest.approx(score, abs=0.02)


def test_importing_loads_nothing_until_it_is_used():
    code = (
        "import sys, turboparse; assert 'numpy' not in sys.modules; "
        "turboparse.decode.eisner, turboparse.decode.mst, turboparse.ad3.FactorGraph"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
