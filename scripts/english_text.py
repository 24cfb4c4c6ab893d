"""Draw the sentences that the built-in English models are taught on, in random order.

usage: english_text.py MODEL FOLDER OUTPUT --words FILE… --exclude FILE…

FOLDER holds GENRE.txt.xz, a paragraph a line, which MODEL tokenises and parses. A teacher's time is dear, so
the surer MODEL is of a sentence, the less likely it is drawn. The words of the treebanks after --words are
added, and whatever is shared with those after --exclude is left out.
"""

import argparse
import random
import re
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

from xopen import xopen

import turboparse
from turboparse.formats.lists import words_of
from turboparse.formats.objects import passages_of
from turboparse.models.pipeline.kept import PROBABILITY
from turboparse.models.pipeline.work import ParseOptions
from turboparse.models.training.teaching import HeldOut
from turboparse.treebank.sentence import FORM, Sentence

# Thousands of words to draw from. Informal writing is the hardest to parse, so it gets more than its share.
GENRES = {
    "forum": 2400,
    "web": 1500,
    "fiction": 1300,
    "encyclopaedia": 1100,
    "conversation": 900,
    "chat": 700,
    "news": 700,
    "government": 700,
    "nonfiction": 600,
    "travel": 500,
    "howto": 60,
}
ENOUGH_DOUBT = 0.2  # a sentence is always drawn if so many of its heads are expected to be wrong
MOST_SENTENCES = 275_000  # 5.6 million words, for which RoBERTa needs over two CPU hours
CHANCES = re.compile(f"{PROBABILITY}([.0-9]+)".encode())


def paragraphs(folder, chance):
    for genre, thousands in GENRES.items():
        with xopen(folder / f"{genre}.txt.xz", encoding="utf-8") as file:
            lines = [line for line in file if line.strip()]
        share = 1000 * thousands / sum(len(line.split()) for line in lines)
        yield "\n".join(line for line in lines if chance.random() < share)


def doubtful(model, texts, chance):
    pipeline = model.steps(ParseOptions(probabilities=True))
    for batch in pipeline.sentences(map(passages_of, texts)):
        for parse in pipeline([entry for entry in batch if isinstance(entry, Sentence)]):
            if 1 - fmean(map(float, CHANCES.findall(parse.block))) > ENOUGH_DOUBT * chance.random():
                yield parse


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in "model", "folder", "output":
        parser.add_argument(name, type=Path)
    for name in "--words", "--exclude":
        parser.add_argument(name, nargs="+", required=True)
    given, chance = parser.parse_args(), random.Random(1)
    drawn = doubtful(turboparse.load(given.model), paragraphs(given.folder, chance), chance)
    held_out = HeldOut([item for path in given.exclude for item in turboparse.read(path)])
    items = chain(drawn, *map(turboparse.read, given.words))
    sentences = [*dict.fromkeys(tuple(words_of(item)) for item in items if item not in held_out)]
    chance.shuffle(sentences)
    kept = islice(filter(None, sentences), MOST_SENTENCES)
    turboparse.write((Sentence.from_columns({FORM: words}) for words in kept), given.output)


if __name__ == "__main__":
    main()
