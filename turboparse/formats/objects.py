"""The Python API's values as items and readers, and sentences as `conllu` objects."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from turboparse.errors import TurboparseError
from turboparse.formats.base import Batch, Item
from turboparse.formats.pipes.batches import BATCH_ITEMS
from turboparse.formats.pipes.source import Source
from turboparse.formats.reader import Path, Reader, read
from turboparse.formats.table import FORMATS
from turboparse.treebank.graph import Graph
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import FORM, XPOS, Sentence
from turboparse.treebank.tree import Tree

if TYPE_CHECKING:
    from conllu import TokenList

    Words = Sequence[str] | Sequence[tuple[str, str]] | TokenList | Item
    Data = Path | Iterable[Path] | Iterable[Item | TokenList | Sequence[TokenList]] | Item


class ItemReader(Reader):
    """Items in memory, as though they came from a file in this format."""

    def __init__(self, items: Iterable[Item], format: str | None) -> None:
        self.items = iter(items)
        super().__init__([], format, None)

    def _read_all(self) -> Generator[Batch, None, None]:
        while batch := list(islice(self.items, BATCH_ITEMS)):
            yield [*batch]


def reader_of(
    data: "Data", format: str | None, encoding: str | None, columns: str | None, or_text: bool = False
) -> Reader:
    if isinstance(data, Reader):
        return data
    values = _flattened(data)
    if isinstance(first := next(values, None), str | os.PathLike):
        return read([first, *values], format, encoding, columns=columns, or_text=or_text)
    if first is None:
        return ItemReader((), None)
    items: Iterable[Item] = map(as_item, chain([first], values))
    if isinstance(first, Tree):
        items = list(items)
        rich = any(isinstance(one, Tree) and (one.edges or not one.is_continuous()) for one in items)
        return ItemReader(items, "export" if rich else "brackets")
    own = first.native[0] if isinstance(first, Sentence) and first.native else "conllu"
    return ItemReader(
        items, "sdp" if isinstance(first, Graph) else "text" if isinstance(first, Passage) else own
    )


def _flattened(data: Any, depth: int = 3) -> Iterator[Any]:
    """`parse_text` with `nbest` gives lists by text, by sentence and by candidate."""
    if (
        depth
        and isinstance(data, Iterable)
        and not isinstance(data, str | bytes | dict)
        and not hasattr(data, "metadata")
    ):
        for value in data:
            yield from _flattened(value, depth - 1)
    else:
        yield data


def as_item(value: Any) -> Item:
    if isinstance(value, Item):
        return value
    if not hasattr(value, "metadata"):
        raise TypeError(
            f"expected a TokenList, a Sentence, a Tree or a Graph, but found {type(value).__name__}"
        )
    from turboparse.formats.token_lists import from_tokens

    return from_tokens(value, value.metadata)


def from_words(words: Any, place_tags: Callable[[Sentence], Sentence]) -> Item:
    """`place_tags` moves the tags of pairs from XPOS to the column that they belong to."""
    if isinstance(words, str | bytes):
        raise TypeError("a sentence is a list of words; `parse_text` takes raw text")
    if isinstance(words, Item) or hasattr(words, "metadata"):
        return as_item(words)
    words = list(words)
    if words and all(isinstance(word, dict) for word in words):  # a TokenList's tokens
        from turboparse.formats.token_lists import from_tokens

        return from_tokens(words, {})
    pairs = [(word, "_") if isinstance(word, str) else tuple(word) for word in words]
    if not pairs:
        raise TurboparseError("a sentence needs at least one word")
    for pair in pairs:
        if len(pair) != 2 or not all(isinstance(value, str) for value in pair):
            raise TypeError(f"expected a word, or a word and its tag, but found {pair!r}")
        if not all(pair) or any(mark in "".join(pair) for mark in "\t\n"):
            raise TurboparseError(
                f"a word or tag cannot be empty or hold a tab or line break, as in {pair!r}"
            )
    forms, tags = zip(*pairs, strict=True)
    return place_tags(Sentence.from_columns({FORM: forms, XPOS: tags}))


def passages_of(text: str) -> Batch:
    if not isinstance(text, str):
        raise TypeError(f"expected a string of raw text, but found {type(text).__name__}")
    return list(chain(*FORMATS["text"].read(Source("", iter([text.encode()])))))
