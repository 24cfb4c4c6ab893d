from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from turboparse.decode.decoder import Decoder
from turboparse.treebank.sentence import Sentence

Vectors = NDArray[np.float32]
Bounds = Sequence[Sequence[dict[str, object]]]

FORM_KEY: int
SHAPE_KEY: int
PREFIX_KEYS: int
SUFFIX_KEYS: int
TAG_KEYS: int
KEYS: int
REACH: int
WHOLE_INPUTS: int
WHOLE_OUTPUTS: int

def word_keys(sentences: list[Sentence]) -> NDArray[np.uint32]: ...
def instruction_sets() -> list[str]: ...
def finest_scales(weights: Vectors) -> NDArray[np.float32]: ...
def rounded_product(left: Vectors, right: Vectors, biases: Vectors | None, out: Vectors) -> None: ...

@final
class Packed:
    def __init__(self, matrix: Vectors, biases: Vectors | None, scales: Vectors | None) -> None: ...
    @property
    def size(self) -> int: ...

@final
class Recurrence:
    def __init__(self, network: Any, instruction_set: str) -> None: ...
    def vectors(self, sentences: list[Sentence]) -> Vectors: ...

@final
class TagChooser:
    def __init__(self, tags: Any) -> None: ...
    def tagged(
        self,
        sentences: list[Sentence],
        vectors: Vectors,
        places: Sequence[int],
        hints: list[list[str]] | None = None,
    ) -> list[Sentence]: ...

@final
class TreeFinder:
    crossing: Decoder | None
    def __init__(self, parser: Any, decoder: Decoder, spanning: Decoder, most_words: int) -> None: ...
    def parse(
        self, sentences: list[Sentence], vectors: Vectors, bounds: Bounds, probabilities: bool
    ) -> tuple[list[Sentence], int, list[int]]: ...
    def nbest(
        self, sentences: list[Sentence], vectors: Vectors, bounds: Bounds, k: int
    ) -> list[list[tuple[float, Sentence]]]: ...
    def scores(
        self,
        sentences: list[Sentence],
        vectors: Vectors,
        lists: Sequence[Sequence[tuple[list[int], list[int]]]],
    ) -> list[list[float]]: ...
