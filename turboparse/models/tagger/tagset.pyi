from typing import final

from turboparse.models.tagger.component import Tagset

@final
class TagTable:
    def __init__(self, tagset: Tagset) -> None: ...
