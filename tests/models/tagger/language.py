"""A made-up language with endings, ambiguous words and a contraction; its annotation is model-labelled."""

import random

from turboparse.treebank.sentence import COLUMNS, FORM, Sentence


def stem(rng):
    return "".join(rng.choice("bdgklmprt") + rng.choice("aeiou") for _ in range(3))


def noun(rng):
    root = stem(rng)
    if rng.random() < 0.5:
        return f"{root}nes", f"{root}n", "NOUN", "NNS", "Number=Plur"
    return f"{root}n", f"{root}n", "NOUN", "NN", "Number=Sing"


def words(rng):
    """Rows of FORM, LEMMA, UPOS, XPOS and FEATS. Only its place tells what `walk` is."""
    the, root = ("the", "the", "DET", "DT", "_"), stem(rng)
    thing = rng.choice([noun(rng), noun(rng), ("walk", "walk", "NOUN", "NN", "Number=Sing")])
    verb = rng.choice(
        [
            (f"{root}fed", f"{root}f", "VERB", "VBD", "Tense=Past"),
            ("went", "go", "VERB", "VBD", "Tense=Past"),
            ("walk", "walk", "VERB", "VBP", "Tense=Pres"),
        ]
    )
    return [("The", *the[1:]), thing, verb, the, noun(rng), (".", ".", "PUNCT", ".", "_")]


def sentences(count, seed=0):
    rng = random.Random(seed)
    return [Sentence.from_columns(dict(enumerate(zip(*words(rng), strict=True), FORM))) for _ in range(count)]


def only(sentence, *columns):
    return sentence.replace({c: ["_"] * len(sentence) for c in range(FORM + 1, COLUMNS) if c not in columns})
