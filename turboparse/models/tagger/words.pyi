from collections.abc import Sequence
from typing import final

from turboparse.models.tagger.component import Dictionary, Evidence, TagLexicon
from turboparse.models.tagger.tagset import TagTable
from turboparse.treebank.sentence import Sentence

WITH_CAPITALS: int
AS_LEMMA: int

def has_capitals(form: str) -> bool: ...

@final
class WordTable:
    def __init__(self, dictionary: Dictionary | None) -> None: ...

@final
class WordReader:
    def __init__(self, table: TagTable, lexicon: TagLexicon, evidence: Evidence) -> None: ...

@final
class Corpus:
    def __init__(self, size: int) -> None: ...
    def fill(self, number: int, sentence: Sentence, gold: Sequence[int], reader: WordReader) -> None: ...
    def best(self, number: int) -> list[int]: ...
    def coverage(self) -> tuple[float, float]: ...
