from collections.abc import Sequence
from enum import IntEnum

from typing_extensions import disjoint_base

from turboparse.decode.parts import Parts

class Status(IntEnum):
    INFEASIBLE = 0
    OPTIMAL = 1
    APPROXIMATE = 2

@disjoint_base
class Decoder:
    single_root: bool
    kinds: int
    room: int
    def best(self, parts: Parts) -> tuple[Status, list[int]]: ...
    def k_best(self, parts: Parts, k: int) -> list[tuple[float, list[int]]]: ...
    def parts_of(self, parts: Parts, heads: Sequence[int]) -> list[int]: ...
