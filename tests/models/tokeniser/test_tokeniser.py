import logging
import random
from dataclasses import replace
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.tagger.language import stem
from turboparse.atoms.spelling import form_hash
from turboparse.errors import InputError
from turboparse.formats.naming import Numbering, Tokenised
from turboparse.formats.text import Writer
from turboparse.learn.loop import Trainer
from turboparse.models.file import read_file, to_bytes, write_file
from turboparse.models.spelling.component import learn_spelling
from turboparse.models.tokeniser.component import Tokeniser
from turboparse.models.tokeniser.search import MAX_WORDS
from turboparse.models.tokeniser.spacing import tokens_of
from turboparse.models.tokeniser.training import train_tokeniser
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FORM, MISC, Sentence

START = ["The", "cat", "'s", "toy", "(", "red", ")", "do", "n't", "go", ",", "Dr.", "Lee"]


def treebank_sentence(tokens):
    """`du=de+le` is a multiword token, and `~` ends one that no space follows."""
    lines, count = [], 0
    for token in tokens:
        form, _, words = token.rstrip("~").partition("=")
        words = words.split("+") if words else []
        first = f"{count + 1}-{count + len(words)}" if words else count + 1
        lines.append(f"{first}\t{form}" + "\t_" * 7 + ("\tSpaceAfter=No" if token.endswith("~") else "\t_"))
        lines += [f"{count + place}\t{word}" + "\t_" * 8 for place, word in enumerate(words, 1)]
        count += len(words) or 1
    return Sentence("\n".join([*lines, ""]).encode())


def treebank():
    rng = random.Random(0)
    for _ in range(200):
        name, number = stem(rng), rng.randrange(100, 999)
        phrases = [
            ["du=de+le"],
            [f"{name}'s={name}+'s"],
            ["Dr.", name.title()],
            [f"4 {number}"],
            [f"3.{number}"],
        ]
        phrases += [["do~", "n't"], ["(~", f"{name}~", ")"], [f"{name}~", ","], [str(number)]]
        middle = [token for phrase in rng.sample(phrases, 3) for token in [*phrase, stem(rng)]]
        yield treebank_sentence(["The", *middle, f"{stem(rng)}~", rng.choice(".?")])


def train(data, trainer):
    return train_tokeniser(data, learn_spelling(data), trainer)


@pytest.fixture(scope="module")
def tokeniser():
    return train(list(treebank()), Trainer())


def split(tokeniser, text):
    return [sentence.column(FORM) for sentence in tokeniser.worker().tokenise([Passage(text)])]


def rebuilt(sentences):
    writer = Writer()
    return (b"".join(map(writer.render, sentences)) + writer.finish()).decode()


def test_learns_the_treebanks_conventions(tokeniser):
    assert split(
        tokeniser, "The cat's toy (red) don't go, Dr. Lee paid 7 250 for 2.125 litres. The end?"
    ) == [
        [*START, "paid", "7 250", "for", "2.125", "litres", "."],
        ["The", "end", "?"],
    ]


def test_expansions_keep_capitals(tokeniser):
    words = [word for sentence in split(tokeniser, "The Du pain DU McCoy's toy.") for word in sentence]
    assert words == ["The", "De", "le", "pain", "DE", "LE", "McCoy", "'s", "toy", "."]


@pytest.mark.parametrize(
    "whole",
    [
        "https://example.org/a_(b)?c=1&d=e#f",
        "www.example.org",
        "first.last@example.org",
        "e\u0301te\u0301",
        "👩🏽‍🚀",
        "🇮🇸",
    ],
)
def test_never_cuts_inside(tokeniser, whole):
    assert whole in split(tokeniser, f"The thing ({whole}) and {whole}, too.")[0]


@given(
    st.lists(
        st.text(" \t\n\r\xa0\u2028\x85\x00.,'|\\_#=@4 du'sThe\u200d\u0301\xad\u200bﬁ\"`-字😀").filter(
            str.strip
        ),
        min_size=1,
    )
)
def test_no_character_is_lost(tokeniser, texts):
    passages = [Passage(text, False) for text in texts]
    sentences = Numbering()(map(Tokenised, passages, tokeniser.worker().by_passage(passages)))
    assert rebuilt(sentences) == "".join(texts)
    assert all(form == form.strip() for sentence in sentences for form in sentence.column(FORM))


def test_a_corrected_space_is_not_a_missing_one():
    sentence = Sentence.from_columns({FORM: ["a", "b"], MISC: ["CorrectSpaceAfter=No", "A=b|SpaceAfter=No"]})
    assert [token.spaced for token in tokens_of(sentence)] == [True, False]


def test_an_unusual_space_within_a_token_is_kept(tokeniser):
    [sentence] = tokeniser.worker().tokenise([Passage("The sum 4\xa0500 fell.")])
    assert (sentence.column(FORM)[2], rebuilt([sentence])) == ("4 500", "The sum 4\xa0500 fell.")


@pytest.mark.parametrize("unit", ["word ", "du ", "a", "(", "a@", "http://", "\u0301", "1."])
def test_text_without_sentence_ends_is_cut(tokeniser, unit):
    sentences = tokeniser.worker().tokenise([Passage(unit * 30_000)])
    assert max(map(len, sentences)) <= MAX_WORDS + 1
    assert rebuilt(sentences) == unit * 30_000


def test_comments(tokeniser):
    passages = [Passage("The one\nfell.  The two du"), Passage("The three.\n\n"), Passage("The four.")]
    numbering, sentences = Numbering(), [*map(Tokenised, passages, tokeniser.worker().by_passage(passages))]
    assert [sentence.comments() for sentence in numbering(sentences[:1]) + numbering(sentences[1:])] == [
        ["# newpar", "# sent_id = 1", "# text = The one fell."],
        ["# sent_id = 2", "# text = The two du"],
        ["# sent_id = 3", "# text = The three."],
        ["# newpar", "# sent_id = 4", "# text = The four."],
    ]


def test_scripts_without_spaces():
    rng, words = random.Random(0), ["我们", "喜欢", "猫", "学生", "看", "图书馆", "的", "书"]
    data = [treebank_sentence([f"{word}~" for word in [*rng.choices(words, k=5), "。"]]) for _ in range(100)]
    assert split(train(data, Trainer()), "学生喜欢图书馆的猫。我们看书。") == [
        ["学生", "喜欢", "图书馆", "的", "猫", "。"],
        ["我们", "看", "书", "。"],
    ]


def test_a_treebank_without_spacing_gets_a_note_and_a_sensible_tokeniser(caplog):
    data = [Sentence.from_columns({FORM: sentence.column(FORM)}) for sentence in treebank()]
    with caplog.at_level(logging.INFO, "turboparse"):
        tokeniser = train(data, Trainer())
    assert "no SpaceAfter=No" in caplog.text
    assert split(tokeniser, "The cat's toy (red) don't go, Dr. Lee. The end?") == [
        [*START, "."],
        ["The", "end", "?"],
    ]


def test_threads_and_the_file_do_not_matter(tokeniser, tmp_path):
    write_file(train(list(treebank()), Trainer(threads=2)), tmp_path / "model")
    assert to_bytes(read_file(Tokeniser, tmp_path / "model")) == to_bytes(tokeniser)


def test_a_lone_surrogate_is_an_input_error(tokeniser):
    with pytest.raises(InputError, match="surrogate"):
        split(tokeniser, "a\ud800")


def unspaced(words):
    return treebank_sentence([f"{word}~" for word in [*words, "。"]])


@pytest.fixture(scope="module")
def chinese():
    """Names are made afresh from their own letters, so most are seen once."""
    rng, words = random.Random(0), ["我们", "喜欢", "猫", "学生", "看", "图书馆", "的", "书", "Linux"]

    def name():
        return "".join(rng.choices("斯尔克拉德罗特尼", k=rng.randrange(3, 8)))

    data = [unspaced([*rng.choices(words, k=2), name(), *rng.choices(words[:-1], k=2)]) for _ in range(300)]
    return train(data, Trainer())


def test_a_long_new_word_without_spaces(chinese):
    assert split(chinese, "学生喜欢尼特罗德拉克的猫。") == [
        ["学生", "喜欢", "尼特罗德拉克", "的", "猫", "。"]
    ]


@pytest.mark.parametrize("whole", ["@river_otter99", "#SundayWalks", "u/otter", "Windows"])
def test_latin_letters_amid_chinese(chinese, whole):
    assert split(chinese, f"我们看{whole}的书。{whole}喜欢猫。") == [
        ["我们", "看", whole, "的", "书", "。"],
        [whole, "喜欢", "猫", "。"],
    ]


def test_a_run_longer_than_the_lattice(chinese):
    words = [word for sentence in split(chinese, "我们喜欢图书馆的猫" * 1000) for word in sentence]
    assert "".join(words) == "我们喜欢图书馆的猫" * 1000 and words.count("图书馆") >= 998


@given(st.text("我们猫斯尔ー々a1。 @\u0301\u200d", min_size=1).filter(str.strip))
def test_no_character_is_lost_without_spaces(chinese, text):
    assert rebuilt(chinese.worker().tokenise([Passage(text)])) == text


def test_a_word_longer_than_any_candidate_can_be_learned_from():
    data = [unspaced(["我们", "斯" * 30, "看书"])] * 20
    assert split(train(data, Trainer()), "我们看书。") == [["我们", "看书", "。"]]


def test_a_prefix_is_parted_from_a_word_seen_only_with_other_prefixes():
    rng = random.Random(0)
    nouns, plain = [stem(rng) for _ in range(60)], [f"b{stem(rng)}" for _ in range(300)]

    def fused(prefix, noun):
        return f"{prefix}{noun}={prefix}+{noun}"

    data = [
        treebank_sentence(
            [*rng.sample([fused("w", rng.choice(nouns)), fused("b", rng.choice(nouns[10:])), word], 3), "."]
        )
        for word in plain
    ]
    found = split(train(data, Trainer()), " ".join(f"b{noun}" for noun in nouns[:10]))
    assert [word for one in found for word in one] == [word for noun in nouns[:10] for word in ("b", noun)]


def test_sentences_that_end_in_a_suffix_alone():
    rng = random.Random(0)

    def clause():
        return [*(stem(rng) + rng.choice("은를에") for _ in range(rng.randrange(1, 6))), stem(rng) + "요"]

    tokeniser = train([treebank_sentence(clause()) for _ in range(300)], Trainer())
    expected = [clause() for _ in range(10)]
    assert split(tokeniser, " ".join(map(" ".join, expected))) == expected


@pytest.mark.parametrize(
    "sentences",
    [
        ["The cat waited . . . and waited."],
        ["The cat waited . . . Dr. Lee left."],
        ["The cat left. . . .", "The end?"],
        ["The cat is in the U.S.", "The end?"],
        ["The U.S. Navy left."],
        ["The cat, cf. p. 12, left."],
        ["The cat saw Dr. Lee."],
    ],
)
def test_full_stops_that_are_part_of_something(sentences):
    more = [["The", "cat", "of", "the", "U.S.", "and", "the", "p", "of", "the", "toy~", "."]] * 10
    tokeniser = train([*treebank(), *map(treebank_sentence, more)], Trainer())
    found = tokeniser.worker().tokenise([Passage(" ".join(sentences))])
    assert [one.comment("text") for one in found] == sentences


def test_abbreviations_are_learned():
    rows = [["See", "cf.", "this", "etc.", "and", "no.", "that~", "."], ["So", "etc."], ["Say", "no~", "."]]
    assert train(list(map(treebank_sentence, rows * 2)), Trainer()).abbreviations == ["Cf.", "cf."]


def test_names_of_users_and_forums(tokeniser):
    text = "The u/river_otter of /r/Rivers has r/w."
    words = split(tokeniser, text)[0]
    assert {"u/river_otter", "/r/Rivers"} <= {*words} and "r/w" not in words
    assert "u/river_otter" not in split(replace(tokeniser, edition=0), text)[0]


def test_sentences_without_spacing_are_left_out_where_enough_have_it(caplog):
    data = list(treebank()) * 5
    bare = [Sentence.from_columns({FORM: sentence.column(FORM)}) for sentence in treebank()]
    with caplog.at_level(logging.INFO, "turboparse"):
        mixed = train(data + bare, Trainer())
    assert "200 sentences have no SpaceAfter=No, so it learns from the other 1,000" in caplog.text
    assert to_bytes(mixed) == to_bytes(train(data, Trainer()))


def test_raw_text_tells_names_from_words_that_begin_sentences():
    rng = random.Random(0)
    words = list(dict.fromkeys(stem(rng) for _ in range(900)))
    names, common = words[::2], words[1::2]
    rows = [
        [word.title(), *["go"] * rng.randrange(1, 4), *[name.title(), "go"] * rng.randrange(2)]
        for word, name in zip(common, names, strict=False)
    ]
    data, expected = list(map(treebank_sentence, rows[20:])), rows[:20]
    text = [" ", *[f"we {word} go {name.title()} far" for word, name in zip(common, names, strict=False)] * 9]

    def right(tokeniser):
        return sum(one in expected for one in split(tokeniser, " ".join(map(" ".join, expected))))

    assert right(train_tokeniser(data, learn_spelling(data), Trainer(), text=iter(text))) == 20
    assert right(train(data, Trainer())) < 20


def test_only_a_sample_of_endless_text_is_read(monkeypatch):
    monkeypatch.setattr("turboparse.models.tokeniser.training.MOST_TEXT", 100)
    data, text = list(treebank()), repeat("The zzyzx fell. ")
    tokeniser = train_tokeniser(data, learn_spelling(data), Trainer(), text=text)
    assert form_hash("zzyzx") in tokeniser.lexicon[:, 0]
