import logging
import random
from dataclasses import replace

import pytest

import turboparse
from tests.models.parser.language import labelled_score, train, treebank
from turboparse.decode.table import MAX_WORDS
from turboparse.errors import InputError, TurboparseError
from turboparse.formats import read
from turboparse.learn.loop import Trainer
from turboparse.models.file import to_bytes
from turboparse.models.parser.training import ParserOptions, train_parser
from turboparse.treebank.sentence import DEPREL, DEPS, FEATS, FORM, HEAD, LEMMA, MISC, UPOS, Sentence
from turboparse.treebank.shape import crossing_arcs

PROJECTIVE = ["eisner", "sibling", "carreras", "model0", "model1", "model2"]
CROSSING = ["mst", "climb", "ad3", "subgradient", "bp"]


@pytest.fixture(scope="module")
def parser():
    return train(treebank(200, 1))


@pytest.mark.parametrize("decoder", PROJECTIVE + CROSSING)
def test_every_decoder_learns_the_language(decoder):
    scrambled = decoder in CROSSING
    parser = train(treebank(200, 1, scrambled), decoder=decoder)
    assert labelled_score(parser, treebank(50, 2, scrambled)) > 0.98


@pytest.mark.parametrize("rule", ["adagrad", "mira", "perceptron"])
def test_every_update_rule_learns_it(rule):
    assert labelled_score(train(treebank(200, 1), treebank(20, 3), rule=rule), treebank(50, 2)) > 0.98


def test_every_kind_of_part_can_be_learned():
    parts = (
        "sibling",
        "grandparent",
        "grand-sibling",
        "tri-sibling",
        "any-sibling",
        "head-bigram",
        "path",
        "crossing",
    )
    parser = train(treebank(150, 1, True), parts=parts)
    assert (parser.trees.decoder, len(parser.trees.templates)) == ("ad3", 9)
    assert labelled_score(parser, treebank(50, 2, True)) > 0.97


def test_the_data_chooses_a_decoder_that_can_cross_if_it_must(parser):
    assert parser.trees.decoder == "model1"
    assert train(treebank(60, 1, scrambled=True)).trees.decoder == "ad3"


def test_a_projective_decoder_learns_from_crossing_trees_too():
    gold = treebank(50, 2, scrambled=True)
    assert 0.8 < labelled_score(train(treebank(200, 1, scrambled=True), decoder="model1"), gold) < 1


def test_threads_do_not_change_the_model():
    sentences, dev = treebank(120, 1, True), treebank(10, 3, True)
    assert to_bytes(train(sentences, dev, threads=3)) == to_bytes(train(sentences, dev))


def test_batches_do_not_change_a_parse(parser):
    sentences = nonsense(40)
    together, _ = parser.worker().parse(sentences)
    assert together == [parser.worker().parse([sentence])[0][0] for sentence in sentences]


def nonsense(count, longest=60):
    rng = random.Random(5)
    tags = ["NOUN", "VERB", "ADJ", "ADP", "PUNCT", "UNSEEN"]
    lengths = [1, 2, *(rng.randint(1, longest) for _ in range(count))]
    return [
        Sentence.from_columns(
            {FORM: rng.choices(["at", "na", "(", "“", "😀"], k=n), UPOS: rng.choices(tags, k=n)}
        )
        for n in lengths
    ]


@pytest.mark.parametrize("decoder", ["eisner", "model2", "mst", "ad3"])
def test_any_words_get_one_root_with_the_root_label(decoder):
    parsed, _ = train(treebank(30, 1), decoder=decoder).worker().parse(nonsense(40, longest=150))
    for sentence in parsed:
        heads = sentence.tree_heads()
        assert heads.count(0) == 1
        assert [label == "root" for label in sentence.column(DEPREL)] == [head == 0 for head in heads]


def test_the_old_analysis_goes_and_the_rest_stays(parser, cases):
    (given,) = read(cases / "06-empty-node.conllu")
    given = given.replace({MISC: ["TP:Unary=X", "a=b|TP:Sum=1|c", "HTTP:=1", "_", "x|", "TP:"]})
    (parsed,), _ = parser.worker().parse([given])
    assert parsed.column(MISC) == ["_", "a=b|c", "HTTP:=1", "_", "x|", "_"]
    assert parsed.column(DEPS) == ["_"] * 6
    assert [row[:HEAD] for row in parsed.rows()] == [row[:HEAD] for row in given.rows() if row[0] != "5.1"]
    blank = given.replace({HEAD: ["_"] * 6, DEPREL: ["_"] * 6})
    assert parser.worker().parse([blank])[0] == [parsed]


def test_probabilities_are_high_where_the_language_leaves_no_doubt(parser):
    def mean(sentences):
        parsed, _ = parser.worker().parse(sentences, probabilities=True)
        values = [
            float(item.removeprefix("TP:Prob=")) for sentence in parsed for item in sentence.column(MISC)
        ]
        return sum(values) / len(values)

    assert mean(nonsense(20)) < 0.8 < mean(treebank(20, 2))


def test_further_roots_are_joined_and_reported(cases, caplog):
    (two_roots,) = read(cases / "13-multiple-roots.conllu")
    with caplog.at_level(logging.WARNING, "turboparse"):
        parser = train([two_roots] * 20)
    assert "several roots: 20" in caplog.text
    (parsed,), _ = parser.worker().parse([two_roots])
    assert parsed.heads() == [2, 0, 4, 2]
    assert parsed.column(DEPREL).count("root") == 1


def test_a_cycle_is_refused_by_name(cases):
    with pytest.raises(InputError, match="c1 has a cycle"):
        train(list(read(cases / "14-cycle-and-bad-head.conllu")))


def test_a_pruner_with_a_higher_order_decoder_is_refused(parser):
    with pytest.raises(ValueError, match="cannot have the decoder 'model1'"):
        replace(parser, pruners=[replace(parser.pruners[0], tree="model1")]).make_worker()


def test_one_word_sentences_teach_nothing():
    with pytest.raises(TurboparseError, match="no training sentence has an arc"):
        train([Sentence.from_columns({FORM: ["a"], HEAD: ["0"], DEPREL: ["root"]})])


def test_long_sentences_get_a_cheaper_decoder_up_to_the_limit(parser, caplog):
    def words(count):
        return Sentence.from_columns({FORM: ["na"] * count, UPOS: ["NOUN", "VERB"] * (count // 2)})

    with caplog.at_level(logging.WARNING, "turboparse"):
        (parsed,), _ = parser.worker().parse([words(MAX_WORDS)])
    assert parsed.tree_heads().count(0) == 1
    assert "too many for model1" in caplog.text
    with pytest.raises(InputError, match="limit of 10,000"):
        parser.worker().parse([words(MAX_WORDS + 2)])


def test_no_chart_is_built_past_its_limit(parser):
    """Not even the pruner's, which would leave a projective tree."""
    tags = random.Random(0).choices(list(treebank(20, 1)[0].column(UPOS)), k=1500)
    (parsed,), _ = parser.worker().parse([Sentence.from_columns({FORM: ["na"] * len(tags), UPOS: tags})])
    assert crossing_arcs(parsed.tree_heads())


def test_a_delexicalised_parser_ignores_the_words():
    parser = train(treebank(200, 1), delexicalised=True)
    foreign = [s.replace(dict.fromkeys((FORM, LEMMA), ["ж"] * len(s))) for s in treebank(50, 2)]
    assert labelled_score(parser, foreign) > 0.98


def without_case(sentences):
    return [sentence.replace({FEATS: ["_"] * len(sentence)}) for sentence in sentences]


def test_supertags_stand_in_for_case():
    sentences, gold = treebank(200, 1), treebank(50, 2)
    tags, gold_tags = ([sentence.column(FEATS) for sentence in own] for own in (sentences, gold))
    bare, blind = without_case(sentences), without_case(gold)
    parser = train_parser(bare, [], ParserOptions(), Trainer(), supertags=(tags, None))
    scores = [
        turboparse.evaluate(gold, found[0])["LAS"]
        for found in (train(bare).worker().parse(blind), parser.worker().parse(blind, supertags=gold_tags))
    ]
    assert scores[0] < 90 < scores[1]


def test_clusters_tell_of_unseen_words():
    def spelled(sentences, alphabet):
        """Forms that share nothing but their cluster."""
        letters = {"Case=Nom": 0, "Case=Acc": 1, "Case=Loc": 2, "_": 3}
        forms = ([alphabet[letters[case]] for case in s.column(FEATS)] for s in sentences)
        return without_case(s.replace({FORM: f, LEMMA: f}) for s, f in zip(sentences, forms, strict=True))

    clusters = dict(zip("abcdwxyz", ["00", "01", "10", "11"] * 2, strict=True))
    sentences, gold = spelled(treebank(200, 1), "abcd"), spelled(treebank(50, 2), "wxyz")
    assert (
        labelled_score(train(sentences, clusters=clusters), gold)
        > labelled_score(train(sentences), gold) + 0.05
    )


@pytest.mark.parametrize(("room", "examples"), [(1, 400), (0.6, 300)])
def test_a_parser_for_poor_tags_still_profits_from_gold_ones(monkeypatch, room, examples):
    sentences, gold, totals = treebank(200, 1), treebank(50, 2), {}
    monkeypatch.setattr("turboparse.models.parser.training.GOLD_WORDS", room * sum(map(len, sentences)))
    trainer = Trainer(progress=lambda name, done, total: totals.update({name: total}))
    parser = train_parser(without_case(sentences), (), ParserOptions(), trainer, gold_tagged=sentences)
    assert totals["calibration"] == 0.75 * examples
    assert labelled_score(parser, without_case(gold)) < 0.9 < 0.98 < labelled_score(parser, gold)
