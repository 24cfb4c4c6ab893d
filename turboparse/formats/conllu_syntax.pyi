from collections.abc import Callable

from turboparse.formats.base import Batch

def split_sentences(
    chunk: bytes, path: str, line: int, parse_irregular: Callable[[bytes, int], Batch]
) -> Batch: ...
