from collections.abc import Sequence
from enum import IntFlag
from typing import Self, final

from turboparse.ad3.factor import Factor

class CountRule(IntFlag):
    AT_LEAST_ONE = 1
    AT_MOST_ONE = 2
    EXACTLY_ONE = 3

@final
class Count(Factor): ...

@final
class OrWithOutput(Factor): ...

@final
class Knapsack(Factor):
    def __new__(cls, costs: Sequence[float], budget: float) -> Self: ...

@final
class Pairs(Factor):
    def __new__(cls, scores: Sequence[float] = ()) -> Self: ...
