from collections.abc import Iterable
from typing import final

from turboparse.models.tagger.component import Tagger
from turboparse.treebank.sentence import Sentence

@final
class TaggerWorker:
    def __init__(self, tagger: Tagger) -> None: ...
    def tag(self, sentences: Iterable[Sentence], retag: bool = False) -> list[Sentence]: ...
    def labels(self, sentences: Iterable[Sentence]) -> list[list[str]]: ...
