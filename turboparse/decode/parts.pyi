from collections.abc import Iterable, Sequence
from enum import IntEnum

from typing_extensions import disjoint_base

class PartKind(IntEnum):
    ARC = 0
    SIBLING = 1
    GRANDPARENT = 2
    GRAND_SIBLING = 3
    TRI_SIBLING = 4
    ANY_SIBLING = 5
    HEAD_BIGRAM = 6
    PATH = 7
    CROSSING = 8
    KINDS = 9

ROLES: tuple[int, ...]
MAX_PARTS: int

def mask(kinds: Iterable[int]) -> int: ...

@disjoint_base
class Parts:
    @property
    def n(self) -> int: ...
    @property
    def kinds(self) -> int: ...
    def __init__(self, candidates: Sequence[Iterable[int]] = (), kinds: int = 0) -> None: ...
    def __len__(self) -> int: ...
    def listed(self) -> list[tuple[int, ...]]: ...
    def packed(self, kind: int) -> bytes: ...
    def set_scores(self, scores: Sequence[float]) -> None: ...
