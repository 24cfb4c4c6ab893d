from collections.abc import Iterable, Mapping, Sequence
from enum import IntFlag
from typing import final

class SemanticKind(IntFlag):
    ARC = 0
    LABELLED_ARC = 1
    PREDICATE = 2
    SIBLING = 3
    GRANDPARENT = 4
    CO_PARENT = 5
    KINDS = 6

ROLES: tuple[int, ...]

@final
class SemanticParts:
    @property
    def n(self) -> int: ...
    @property
    def kinds(self) -> int: ...
    def __init__(self, candidates: Sequence[Mapping[int, Iterable[int]]] = (), kinds: int = 0) -> None: ...
    def __len__(self) -> int: ...
    def listed(self) -> list[tuple[int, ...]]: ...
    def set_scores(self, scores: Sequence[float]) -> None: ...
    def parts_of(self, labels: Sequence[int]) -> list[int]: ...
