from collections.abc import Sequence
from typing import final

@final
class Chain:
    def marginals(self, widths: Sequence[int], scores: Sequence[float]) -> list[float]: ...
