from collections.abc import Iterable
from typing import final

from turboparse.ad3.factor import Factor

@final
class Lattices(Factor):
    def add(self, nodes: Iterable[Iterable[tuple[int, int, float]]]) -> int: ...
