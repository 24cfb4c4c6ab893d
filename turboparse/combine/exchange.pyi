from collections.abc import Iterator, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Classes:
    def __init__(
        self,
        classes: Sequence[int],
        free: int,
        firsts: NDArray[np.int32],
        seconds: NDArray[np.int32],
        counts: NDArray[np.int64],
    ) -> None: ...
    def exchange(self) -> int: ...
    def by_word(self) -> list[int]: ...
    def merges(self) -> Iterator[tuple[int, int]]: ...
