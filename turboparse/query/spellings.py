"""Words are plain text, but patterns written for Tregex name them as brackets spell them, such as -LRB-."""

import re
from collections.abc import Callable
from typing import Any

from turboparse.formats import escapes
from turboparse.formats.leaves import BRACKET_TAGS, PENN_ESCAPES

SPELLINGS = PENN_ESCAPES | BRACKET_TAGS
CHARACTERS = {spelling: character for character, spelling in SPELLINGS.items()}
# What shows that a regular expression is after a spelling. Otherwise /[A-Z]/ would find brackets.
SIGNS = {r"[LR][RCS]B|[RCS.\])]B[)\\]*-|\^-[LR]": "()[]{}", r"\\\\": "/*", r"-SPACE|-NBSP": " \xa0"}


def plain(word: str) -> str:
    spellings = "|".join(map(re.escape, CHARACTERS))
    return escapes.unescape(re.sub(spellings, lambda found: CHARACTERS[found[0]], word))


def with_round_brackets(word: str) -> str:
    """For a word that a rule makes. Only these two are always spelt again on writing."""
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


def in_either_spelling(expression: str, search: Callable[..., Any]) -> Callable[..., Any]:
    """A search that also tries the spellings that the expression asks for."""
    asked = "".join(characters for sign, characters in SIGNS.items() if re.search(sign, expression))
    table = {ord(character): SPELLINGS.get(character) or escapes.name_of(character) for character in asked}

    def search_both(value: str, **limits: Any) -> Any:
        return search(value, **limits) or search(value.translate(table), **limits)

    return search_both if table else search
