from collections.abc import Iterable, Sequence
from typing import final

from turboparse.models.graphs.drafts import Drafts
from turboparse.score.task import Task
from turboparse.score.weights import Weights

@final
class PairPruner(Task):
    def __init__(self, drafts: Drafts, templates: Sequence[str]) -> None: ...
    def run(self, weights: Weights, least_odds: float, numbers: Iterable[int] | None = None) -> None: ...
