from collections.abc import Sequence
from typing import final

from turboparse.models.unaries.menus import Menus
from turboparse.score.batch import Batch
from turboparse.score.task import Task
from turboparse.score.templates import Layout
from turboparse.score.weights import Weights
from turboparse.treebank.sentence import Sentence

SITE_LAYOUT: Layout

@final
class ChainSearch(Task):
    def __init__(
        self,
        batch: Batch,
        scheme: str,
        gaps: bool,
        templates: Sequence[str],
        menus: Menus,
        gold: Sequence[Sequence[int]] = ...,
    ) -> None: ...
    def keys(self) -> list[tuple[int, int]]: ...
    def run(self, weights: Weights) -> list[Sentence]: ...
