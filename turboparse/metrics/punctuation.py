"""The two conventions for what counts as punctuation."""

from functools import lru_cache
from typing import Literal
from unicodedata import category

Rule = Literal["tag", "form", "none"]

TAGS = frozenset({
    ",", ":", "``", "''", ".",  # Penn, as in Collins' parameter file
    "$,", "$.", "$(", "$[",  # STTS
    "let", "LET", "let()", "LET()", "let[]", "LET[]",  # Alpino, Lassy
    "PUNCT", "punct", "PU", "PONCT",  # UD, Chinese, French
})  # fmt: skip


@lru_cache(maxsize=1 << 14)
def is_punctuation_form(form: str) -> bool:
    """The rule of CoNLL-X: every character is in Unicode's category P."""
    return all(category(character)[0] == "P" for character in form)
