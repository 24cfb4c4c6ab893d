from collections.abc import Iterable
from typing import final

from turboparse.score.templates import Layout

@final
class Features:
    def __init__(
        self, name: str, templates: Iterable[str], word_layout: Layout, part_layout: Layout
    ) -> None: ...
