from typing import final

from turboparse.decode.decoder import Decoder
from turboparse.treebank.sentence import Sentence

@final
class Ballot:
    def __init__(self) -> None: ...
    def add(self, sentence: Sentence, weight: float) -> None: ...
    def best(self, decoder: Decoder, k: int) -> list[tuple[float, Sentence]]: ...
