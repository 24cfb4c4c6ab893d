"""Draw the sentences that the built-in English models are taught on, in random order.

usage: english_text.py MODEL FOLDER OUTPUT --words FILE… --exclude FILE…

FOLDER holds GENRE.txt.xz, a paragraph a line, which MODEL tokenises. The words of the treebanks after --words
are added, and whatever is shared with those after --exclude is left out.
"""

import argparse
import random
from itertools import chain
from pathlib import Path

from xopen import xopen

import turboparse
from turboparse.formats.base import items_of
from turboparse.formats.lists import words_of
from turboparse.formats.objects import passages_of
from turboparse.models.pipeline.work import ParseOptions
from turboparse.models.training.teaching import HeldOut
from turboparse.treebank.sentence import FORM, Sentence

# Thousands of words. Informal writing is the hardest to parse, and encyclopaedias the easiest to find.
GENRES = {
    "forum": 1100,
    "news": 700,
    "fiction": 650,
    "web": 600,
    "encyclopaedia": 500,
    "conversation": 450,
    "chat": 400,
    "nonfiction": 300,
    "government": 300,
    "travel": 200,
    "howto": 60,
}


def paragraphs(folder, chance):
    for genre, thousands in GENRES.items():
        with xopen(folder / f"{genre}.txt.xz", encoding="utf-8") as file:
            lines = [line for line in file if line.strip()]
        share = 1000 * thousands / sum(len(line.split()) for line in lines)
        yield "\n".join(line for line in lines if chance.random() < share)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in "model", "folder", "output":
        parser.add_argument(name, type=Path)
    for name in "--words", "--exclude":
        parser.add_argument(name, nargs="+", required=True)
    given, chance = parser.parse_args(), random.Random(1)
    pipeline = turboparse.load(given.model).steps(ParseOptions(until="tokenise"))
    tokenised = items_of(pipeline.sentences(map(passages_of, paragraphs(given.folder, chance))))
    held_out = HeldOut([item for path in given.exclude for item in turboparse.read(path)])
    items = chain(tokenised, *map(turboparse.read, given.words))
    sentences = [*dict.fromkeys(tuple(words_of(item)) for item in items if item not in held_out)]
    chance.shuffle(sentences)
    turboparse.write((Sentence.from_columns({FORM: words}) for words in sentences if words), given.output)


if __name__ == "__main__":
    main()
