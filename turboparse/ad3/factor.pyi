from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

LARGEST_SCORE: float

@disjoint_base
class Factor:
    def best(
        self, scores: NDArray[np.float64]
    ) -> tuple[Sequence[int] | NDArray[np.generic], float] | None: ...
