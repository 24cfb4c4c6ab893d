"""What `parse` makes of the tags, comments and language that its input brings."""

import itertools

import pytest

from tests.formats.helpers import dumps, loads
from tests.models.tagger.language import only
from tests.models.toy import run
from turboparse import formats
from turboparse.formats.pipes.batches import in_batches
from turboparse.models import load
from turboparse.models.pipeline.work import ParseOptions
from turboparse.treebank.sentence import FEATS, HEAD, LEMMA, UPOS, XPOS


@pytest.fixture
def save(tmp_path):
    numbers = itertools.count()

    def save(data):
        path = tmp_path / str(next(numbers))
        path.write_text(data if isinstance(data, str) else dumps(data, "conllu"))
        return path

    return save


@pytest.fixture(scope="module")
def gold(toy):
    return loads((toy / "test.conllu").read_bytes())[:80]


def filled(sentences, column, tags):
    return [
        one.replace({column: list(itertools.islice(itertools.cycle(tags), len(one)))}) for one in sentences
    ]


@pytest.mark.parametrize("tags", [["X"], ["NOUN"], ["UNK"], ["Nc", "Vm", "NOUN"]])
def test_useless_tags_count_as_none_in_their_own_file(model, gold, save, tags):
    bare = list(map(only, gold))
    files = save(gold), save(filled(bare, UPOS, tags)), save(gold)
    result = run("parse", "-m", model("predicted"), *files, "-j", 2)
    assert result.stdout == run("parse", "-m", model("predicted"), files[0], save(bare), files[2]).stdout
    assert result.stderr.count("warning") == 1 and f"{files[1]}: the UPOS tags" in result.stderr
    assert "no tagger" in run("parse", "-m", model("given"), files[1], status=1).stderr


@pytest.mark.parametrize("name", ["given", "predicted"])
def test_another_tag_set_beside_good_tags_is_kept_but_not_read(model, gold, save, name):
    foreign = filled(gold, XPOS, ["ART", "ADJA"])
    result = run("parse", "-m", model(name), save(foreign))
    assert loads(result.stdout) == foreign and result.stderr.count("so they are not read") == 1


def test_the_verdict_does_not_depend_on_how_the_input_arrives(model, gold, save):
    items = list(formats.read(save(filled(map(only, gold), UPOS, ["NOUN"]))))

    def parsed(size):
        pipeline = load(model("predicted")).steps(ParseOptions())
        batches = (items[start : start + size] for start in range(0, len(items), size))
        return [one for batch in pipeline.sentences(batches) for one in pipeline(batch)]

    assert parsed(1) == parsed(7) == parsed(1000) and len(parsed(1)) == len(items)


def test_missing_tags_and_lemmas_are_filled_in(cases):
    result = run("parse", cases / "40-partial.conllu")
    (sentence,) = loads(result.stdout)
    assert " ".join(sentence.column(LEMMA)) == "I see the man with the telescope ."
    assert " ".join(sentence.column(UPOS)) == "PRON VERB DET NOUN ADP DET NOUN PUNCT"
    assert sentence.column(FEATS)[3] == "Number=Sing" and "without --keep" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "Le chat dort sur le canapé depuis ce matin.",
        "LE CHAT DORT SUR LE CANAPÉ DEPUIS CE MATIN, ET PERSONNE NE VEUT LE RÉVEILLER.",
        "我们喜欢猫，也喜欢狗，还有书，等等。",
        "Собака спит в саду.",
        "개가 정원에서 잔다.",
    ],
)
def test_another_language_needs_a_named_model(save, text):
    paths = save("The cat sleeps."), save(text)
    result = run("parse", "--from", "text", *paths, status=1)
    assert f"{paths[1]}:1: this does not look like English" in result.stderr and text not in result.stdout
    assert loads(run("parse", "-m", "en", "--from", "text", *paths).stdout)[-1].has(HEAD)


@pytest.mark.parametrize(
    "text",
    [
        "How do I ripen unripe quinces and medlars?",
        "Ok",
        "Zoë Ångström, Kraków",
        "My dog likes to eat fresh food every day.",
        "Please send me a copy as soon as possible.",
        "gonna grab sum food brb ttyl",
    ],
)
def test_unusual_english_passes(save, text):
    assert loads(run("parse", "--from", "text", save(text)).stdout)


def test_a_list_is_one_sentence_and_a_new_parse_has_no_old_scores(model, gold, save, tmp_path):
    own = [sentence.with_comment("score", "4") for sentence in gold]
    assert loads(run("parse", "-m", model("given"), save(own)).stdout) == own
    lists = [formats.lists.with_rank(sentence, rank, -rank) for sentence in gold for rank in (1, 2, 3)]
    assert loads(run("parse", "-m", model("given"), save(lists)).stdout) == gold
    trained = run("train", save(lists), "--tags", "given", "--preset", "basic", "-o", tmp_path / "m")
    assert "read 80 sentences" in trained.stderr


def test_batches_of_lists_are_sized_by_their_words(gold):
    batches = list(in_batches([gold], words=12))
    assert [one for batch in batches for one in batch] == gold
    assert all(6 < sum(map(len, batch)) <= 12 for batch in batches[:-1])
    assert list(map(len, in_batches([gold[:3]], words=1))) == [1, 1, 1]
