"""An invented language whose trees follow from its words, so that a parser can get them all right.

Its word order is free, and only case tells subject from object. An adjective agrees with its noun, and
with `scrambled` may stand apart from it, which makes arcs cross.
"""

import random

from turboparse.learn.loop import Trainer
from turboparse.models.parser.training import ParserOptions, train_parser
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, Sentence

CASES = {"Nom": "nsubj", "Acc": "obj", "Loc": "obl"}


def sentence(rng, scrambled=False):
    """Words are (form, tag, features, label, key of the head), and a noun's key is its case."""
    phrases = [[(f"v{'aeiou'[rng.randrange(5)]}", "VERB", "_", "root", None)]]
    for case in rng.sample(sorted(CASES), rng.randint(1, 3)):
        phrase = [(f"n{rng.choice('abcdefgh')}", "NOUN", f"Case={case}", CASES[case], "_")]
        if rng.random() < 0.7:
            adjective = (f"a{rng.choice('xyz')}", "ADJ", f"Case={case}", "amod", f"Case={case}")
            if scrambled and rng.random() < 0.5:
                phrases.append([adjective])
            else:
                phrase.insert(rng.randrange(2), adjective)
        if case == "Loc":
            phrase.insert(0, ("at", "ADP", "_", "case", "Case=Loc"))
        phrases.append(phrase)
    rng.shuffle(phrases)
    words = [word for phrase in phrases for word in phrase] + [(".", "PUNCT", "_", "punct", "_")]
    places = {word[2]: place for place, word in enumerate(words, 1) if word[1] in ("NOUN", "VERB")}
    forms, tags, features, labels, keys = zip(*words, strict=True)
    heads = [str(places.get(key, 0)) for key in keys]
    columns = {FORM: forms, LEMMA: forms, UPOS: tags, FEATS: features, HEAD: heads, DEPREL: labels}
    return Sentence.from_columns(columns)


def treebank(count, seed, scrambled=False):
    rng = random.Random(seed)
    return [sentence(rng, scrambled) for _ in range(count)]


def train(sentences, dev=(), threads=1, **options):
    return train_parser(sentences, dev, ParserOptions(**options), Trainer(threads=threads))


def labelled_score(parser, gold):
    parsed, _ = parser.worker().parse(gold)
    arcs = [[*zip(s.heads(), s.column(DEPREL), strict=True)] for s in (*gold, *parsed)]
    pairs = [
        pair
        for one, other in zip(arcs, arcs[len(gold) :], strict=False)
        for pair in zip(one, other, strict=True)
    ]
    return sum(one == other for one, other in pairs) / len(pairs)
