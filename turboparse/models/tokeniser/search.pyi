from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import final

import numpy as np
from numpy.typing import NDArray

from turboparse.learn.task import Task
from turboparse.models.tokeniser.component import Tokeniser
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import Sentence

MAX_WORDS: int
LONG: int
ENDS_TOKEN: int
ENDS_SENTENCE: int
SCRIPT: int
LONGEST_WORD: int
TAG_SHIFT: int
USE_SHIFT: int
OPENS_SHIFT: int
CLOSES_SHIFT: int
GROUP_SHIFT: int

class Kind(IntEnum):
    FREE_LETTER = 3
    MARK = 5

def script_of(letter: str) -> str: ...
def kind_of(character: str, unspaced: Collection[str] = ()) -> int: ...

@final
class Examples:
    def add(self, text: str, marks: list[int], fold: int) -> None: ...
    def use_lexicons(self, keys: NDArray[np.uint32], entries: Iterable[NDArray[np.uint32]]) -> None: ...
    def __len__(self) -> int: ...

@final
class Segmenter(Task):
    def __init__(self, tokeniser: Tokeniser, examples: Examples | None = None) -> None: ...
    def tokenise(self, passages: Iterable[Passage]) -> list[Sentence]: ...
    def by_passage(self, passages: Iterable[Passage], offsets: bool = False) -> list[list[Sentence]]: ...
