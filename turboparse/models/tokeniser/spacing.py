"""A treebank's sentences as the tokens of running text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from turboparse.models.tokeniser.pieces import script_of
from turboparse.treebank.sentence import FORM, ID, MISC, UPOS, XPOS, Sentence

CLINGS_LEFT = re.compile(r"[.,;:!?…%)\]}»”’。，、！？]+|''|['’][^\W\d]{1,2}|n['’]t", re.IGNORECASE)
CLINGS_RIGHT = re.compile(r"[(\[{«„¿¡$£#]|``?|[^\W\d]{1,6}['’]")
UNSPACED_SCRIPTS = {"CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"}


@dataclass(slots=True)
class Token:
    form: str
    words: list[str]  # empty unless there are several
    tag: str
    spaced: bool  # whether white space follows


def tokens_of(sentence: Sentence) -> list[Token]:
    tokens: list[Token] = []
    covered = 0
    for row in sentence.rows():
        if "." in row[ID]:
            continue
        first, _, last = row[ID].partition("-")
        if int(first) > covered:
            covered = int(last or first)
            tag = row[XPOS][:2] if row[UPOS] == "_" else row[UPOS]
            spaced = "SpaceAfter=No" not in row[MISC]
            tokens.append(Token(" ".join(row[FORM].split()) or "_", [], tag, spaced))
        elif not last:
            tokens[-1].words.append(row[FORM])
    return tokens


def has_spacing(sentences: Sequence[list[Token]]) -> bool:
    return 100 * sum(not all(token.spaced for token in tokens) for tokens in sentences) > len(sentences)


def guess_spacing(tokens: list[Token], number: int) -> None:
    """Space the sentence with this number as most print does. Dashes are spaced in every other one."""
    quoting = False
    for previous, token in zip([Token("_", [], "", True), *tokens], tokens, strict=False):
        opens = closes = False
        if token.form in ('"', "“", "”"):
            opens = not quoting and token.form != "”"
            closes, quoting = not opens, opens
        elif token.form in ("-", "/") and number % 2:
            opens = closes = True
        quoting |= token.form == "„"
        unspaced = script_of(previous.form[-1]) in UNSPACED_SCRIPTS or previous.form in "。，、"
        if closes or CLINGS_LEFT.fullmatch(token.form) or (unspaced and not token.form.isascii()):
            previous.spaced = False
        if opens or CLINGS_RIGHT.fullmatch(token.form):
            token.spaced = False
    tokens[-1].spaced = tokens[-1].form not in "。！？"
