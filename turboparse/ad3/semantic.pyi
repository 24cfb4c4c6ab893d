from collections.abc import Collection
from typing import final

from turboparse.ad3.semantic_parts import SemanticParts
from turboparse.decode.decoder import Status

@final
class SemanticDecoder:
    iterations: int
    def __init__(self, unique_labels: Collection[int] = ()) -> None: ...
    def best(self, parts: SemanticParts) -> tuple[Status, list[int], list[float]]: ...
