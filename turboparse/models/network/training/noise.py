"""Sentences as users really type them, and with the tags that they sometimes give."""

import random
from collections.abc import Sequence

from turboparse.models.network.tags import JointTags
from turboparse.models.network.training.beliefs import Gold
from turboparse.treebank.sentence import FORM, Sentence

# The shares of sentences that are changed so.
IN_SMALL_LETTERS, IN_CAPITALS, UNFINISHED, MISTYPED, TAGGED = 0.06, 0.01, 0.06, 0.1, 0.15


def varied(words: Sequence[str], gold: Gold, tags: JointTags, chance: random.Random) -> tuple[Sentence, Gold]:
    words, casing = list(words), chance.random()
    if casing < IN_SMALL_LETTERS + IN_CAPITALS:
        words = list(map(str.upper if casing < IN_CAPITALS else str.lower, words))
    if chance.random() < MISTYPED:
        place = chance.randrange(len(words))
        words[place] = _mistyped(words[place], chance)
    is_spare = (
        len(words[-1]) == 1 and not words[-1].isalnum() and gold.tree[-1] and len(words) not in gold.tree
    )
    if chance.random() < UNFINISHED and is_spare:
        gold = Gold(gold.tags[:-1], gold.heads[:-1].renumbered([*range(len(words)), -1]), gold.labels[:-1])
        words.pop()
    columns = {FORM: words}
    if tags.names and chance.random() < TAGGED:
        share = chance.choice([1, 1, 1, 0.3])
        # Given tags often come from a tagger, which errs where the teacher has doubts.
        ranks = zip(gold.tags.values[:, :2].tolist(), gold.tags.shares[:, 0].tolist(), strict=True)
        given = [best if chance.random() < sureness else other for (best, other), sureness in ranks]
        rows = [
            tags.names[tag].split("\t") if tag >= 0 and chance.random() < share else ["_"] * len(tags.columns)
            for tag in given
        ]
        shown = chance.choice(
            [tags.columns, chance.sample(tags.columns, chance.randint(1, len(tags.columns)))]
        )
        columns |= {
            column: [row[place] for row in rows]
            for place, column in enumerate(tags.columns)
            if column in shown
        }
    return Sentence.from_columns(columns), gold


def _mistyped(word: str, chance: random.Random) -> str:
    """With a letter left out, doubled, or swapped with the next."""
    if len(word) < 4 or not word.isalpha():
        return word
    at = chance.randrange(1, len(word) - 1)
    return (
        word[:at]
        + chance.choice([word[at + 1], word[at] + word[at : at + 2], word[at + 1] + word[at]])
        + word[at + 2 :]
    )
