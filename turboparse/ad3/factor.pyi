from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

LARGEST_SCORE: float

class Factor:
    def best(
        self, scores: NDArray[np.float64]
    ) -> tuple[Sequence[int] | NDArray[np.generic], float] | None: ...
