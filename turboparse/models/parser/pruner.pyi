from collections.abc import Iterable, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.batch import Batch
from turboparse.decode.decoder import Decoder
from turboparse.learn.task import Task
from turboparse.score.weights import Weights

Bounds = Sequence[Sequence[dict[str, object]]]

PLACES: int
RARITY: int

def learn_reach(batch: Batch) -> NDArray[np.uint8]: ...

@final
class Cutter:
    def __init__(self, batch: Batch, decoder: Decoder) -> None: ...
    def run(self, margin: float, bounds: Bounds = (), frugal: bool = False) -> list[int]: ...
    def aim(self) -> None: ...

def proposal_margins(
    batch: Batch, numbers: Iterable[int] | None = None
) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...

@final
class Pruner(Task):
    def __init__(
        self,
        batch: Batch,
        templates: Sequence[str],
        role_templates: Sequence[str] = (),
        reach: NDArray[np.uint8] | None = None,
    ) -> None: ...
    def run(
        self,
        weights: Weights,
        numbers: Iterable[int] | None = None,
        bounds: Bounds = (),
        frugal: bool = False,
    ) -> None: ...
