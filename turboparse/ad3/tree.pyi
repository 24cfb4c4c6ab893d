from collections.abc import Sequence
from typing import Self, final

from turboparse.ad3.factor import Factor

@final
class Trees(Factor):
    def __new__(cls, arcs: Sequence[tuple[int, int]] = (), single_root: bool = True) -> Self: ...
