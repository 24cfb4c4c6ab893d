from typing import final

@final
class Solver:
    @property
    def iterations(self) -> int: ...
    @property
    def bound(self) -> float: ...
    @property
    def score(self) -> float: ...
