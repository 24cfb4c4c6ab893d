from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import final

from turboparse.score.lookup import Lookup

STOPS: str
BY_CATEGORY: dict[str, int]
BY_CLASS: dict[str, int]

class Kind(IntEnum):
    SPACE = 1
    LETTER = 2
    FREE_LETTER = 3
    DIGIT = 4
    MARK = 5
    JOINER = 6
    FLAG = 7
    STOP = 8
    OPENING = 9
    CLOSING = 10
    QUOTE = 11
    DASH = 12
    PUNCTUATION = 13
    SYMBOL = 14

def script_of(letter: str) -> str: ...
def kind_of(character: str, unspaced: Collection[str] = ()) -> Kind: ...

@final
class Text:
    def __init__(self, unspaced: Collection[str], onsets: Iterable[str], lexicon: Lookup) -> None: ...
