"""A treebank's sentences as the tokens of running text."""

import logging
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby, pairwise

from turboparse.models.spelling.component import Spelling
from turboparse.models.spelling.respeller import Respeller
from turboparse.models.tokeniser.search import script_of
from turboparse.treebank.sentence import FORM, MISC, UPOS, XPOS, Sentence

log = logging.getLogger("turboparse")

UNSPACED_RUN = 100  # sentences in a row without SpaceAfter=No come from a source that has no spacing
ENOUGH = 1000  # sentences with spacing; with these, guessing that of the others does only harm
MULTIWORD = re.compile(rb"\n(\d+)-(\d+)\t([^\t]*)(?:\t[^\t]*){7}\t(.*)")
CLINGS_LEFT = re.compile(r"[.,;:!?…%)\]}”。、]+|'[^\W\d]{1,2}|n't", re.IGNORECASE)
CLINGS_RIGHT = re.compile(r"[(\[{“¿¡$£#]|[^\W\d]{1,6}'")
MARKS = frozenset(".,;:!?")
UNSPACED_SCRIPTS = {"CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"}


@dataclass(slots=True)
class Token:
    form: str
    tag: str
    spaced: bool  # whether white space follows
    words: tuple[str, ...] = ()  # empty unless there are several
    tags: tuple[str, ...] = ()  # theirs


Tokens = Sequence[list[Token]]


def _is_spaced(misc: str) -> bool:
    return misc == "_" or "SpaceAfter=No" not in misc.split("|")  # There is CorrectSpaceAfter too.


def tokens_of(sentence: Sentence) -> list[Token]:
    tags = sentence.column(UPOS)
    if "_" in tags:
        tags = [own[:2] if tag == "_" else tag for tag, own in zip(tags, sentence.column(XPOS), strict=True)]
    forms = sentence.column(FORM)
    tokens = list(map(Token, forms, tags, map(_is_spaced, sentence.column(MISC))))
    for first, last, form, misc in reversed(MULTIWORD.findall(b"\n" + sentence.block)):
        words = slice(int(first) - 1, int(last))
        if len(forms[words]) > 1:
            spaced = _is_spaced(misc.decode())
            tokens[words] = [Token(form.decode(), "_", spaced, tuple(forms[words]), tuple(tags[words]))]
    if [token.form for token in tokens] != " ".join([token.form for token in tokens]).split():
        for token in tokens:
            token.form = " ".join(token.form.split()) or "_"
    return tokens


def spelt_out(tokens: list[Token]) -> str:
    return "".join([token.form + " " if token.spaced else token.form for token in tokens])


def has_spacing(sentences: Tokens) -> list[bool]:
    """For each sentence. A treebank may be joined from sources with spacing and without."""
    shown = [not all(token.spaced for token in tokens) for tokens in sentences]
    if 100 * sum(shown) <= len(shown):
        return [False] * len(shown)
    found: list[bool] = []
    for shows, group in groupby(shown):
        run = sentences[len(found) : len(found) + len(list(group))]
        lacks = not shows and len(run) >= UNSPACED_RUN
        # Speech without punctuation has no need of SpaceAfter=No.
        lacks = lacks and 2 * sum(any(token.form in MARKS for token in tokens) for tokens in run) > len(run)
        found += [not lacks] * len(run)
    return found


def guess_spacing(tokens: list[Token], read: Sequence[str], number: int) -> None:
    """Space the sentence with this number as most print does, given its forms as the model reads them.

    Hyphens and slashes are spaced in every other sentence.
    """
    quoting = False
    for place, (token, form) in enumerate(zip(tokens, read, strict=True)):
        previous = read[place - 1] if place else "_"
        opens = closes = token.form in ("-", "/") and number % 2 == 1
        if form == "'":  # It may also end a word, as in the dogs' bowl.
            opens = not quoting and "'" in read[place + 1 :]
            closes, quoting = not opens, opens
        unspaced = script_of(previous[-1]) in UNSPACED_SCRIPTS or tokens[place - 1].form in "。，、"
        if place and (closes or CLINGS_LEFT.fullmatch(form) or (unspaced and not token.form.isascii())):
            tokens[place - 1].spaced = False
        if opens or CLINGS_RIGHT.fullmatch(form):
            token.spaced = False
    tokens[-1].spaced = tokens[-1].form not in "。！？"


def close_up(sentences: Tokens) -> None:
    """Where a treebank nearly always has a space before a mark, every other one loses it, as in print."""
    pairs = [
        (left, right.form) for tokens in sentences for left, right in pairwise(tokens) if right.form in MARKS
    ]
    counts = Counter((mark, left.spaced) for left, mark in pairs)
    for left, mark in pairs[::2]:
        left.spaced &= counts[mark, True] < 9 * counts[mark, False]


def respelled(tokens: list[Token], respeller: Respeller) -> list[Token]:
    """The tokens as they stand in their text, once that is in the model's spelling."""
    typed = spelt_out(tokens)
    text, origins = respeller.text(typed)
    if text == typed:
        return tokens
    found, start = [], 0
    for token in tokens:
        form = text[bisect_left(origins, start) : bisect_left(origins, start + len(token.form))].strip()
        if form:
            words = tuple(map(respeller.word, token.words)) if token.words else ()
            found.append(Token(form, token.tag, token.spaced, words, token.tags))
        elif found:
            found[-1].spaced |= token.spaced
        start += len(token.form) + token.spaced
    return found or tokens


def running_text(sentences: Sequence[Sentence], spelling: Spelling) -> tuple[Sequence[Sentence], Tokens]:
    """The sentences to learn from, and their tokens in the model's spelling."""
    tokens = list(map(tokens_of, sentences))
    known = has_spacing(tokens)
    close_up(spaced := list(compress(tokens, known)))
    if missing := len(tokens) - len(spaced):
        cause = f"{missing:,} sentences have" if spaced else "the treebank has"
        if len(spaced) >= ENOUGH:
            log.info(f"tokeniser: {cause} no SpaceAfter=No, so it learns from the other {len(spaced):,}")
            sentences, tokens = list(compress(sentences, known)), spaced
        else:
            log.info(f"tokeniser: {cause} no SpaceAfter=No, so punctuation is spaced as is usual in print")
            for number, row in enumerate(tokens):
                if not known[number]:
                    forms = Sentence.from_columns({FORM: [token.form for token in row]})
                    guess_spacing(row, spelling.read([forms])[0].column(FORM), number)
    return sentences, [respelled(row, spelling.worker()) for row in tokens]
