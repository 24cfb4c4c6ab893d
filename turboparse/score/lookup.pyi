from collections.abc import Sequence
from typing import final

def text_hash(text: str) -> int: ...

@final
class Lookup:
    def __init__(self, keys: Sequence[int], values: Sequence[int]) -> None: ...
