"""What all code that lines files up shares: a place in a stream, and the words for where two streams part."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import Generic, TypeVar

from turboparse.formats.base import Item
from turboparse.formats.kinds import as_sentence
from turboparse.treebank.tree import Tree

Kind = TypeVar("Kind", bound=Item)


def identifier(item: Item) -> str | None:
    return item.id if isinstance(item, Tree) else as_sentence(item).comment("sent_id")


def sentence_name(number: int, known_as: str | None) -> str:
    return f"sentence {number} ({known_as})" if known_as else f"sentence {number}"


def at_place(item: Item) -> str:
    """To follow its name in a message about another file. Empty if it came from no file."""
    return f" at {item.path}:{item.line}" if item.path and item.line else ""


def ends_before(file: str, name: str) -> str:
    return f"{file} ends before {name}"


def text_differs(name: str, how: str) -> str:
    return f"the text differs from {name}: {how}" if how else f"the text differs from {name}"


def word_difference(expected: Sequence[str], found: Sequence[str], there: str, cut: int | None = None) -> str:
    """The first word that differs, or "". `there` says where the expected are; `cut` shortens long words."""
    for number, words in enumerate(zip_longest(expected, found), 1):
        if words[0] != words[1]:
            first, second = ("missing" if word is None else repr(word[:cut]) for word in words)
            return f"word {number} is {first} {there} but {second} here"
    return ""


class Cursor(Generic[Kind]):
    """A stream that remembers its latest sentence and that one's number, and can look one ahead."""

    def __init__(self, items: Iterable[Kind]) -> None:
        self.items = iter(items)
        self.ahead: list[Kind] = []  # read, but not yet reached
        self.number = 0
        self.latest: Kind | None = None

    def advance(self) -> Kind | None:
        item = self.ahead.pop() if self.ahead else next(self.items, None)
        if item is not None:
            self.number, self.latest = self.number + 1, item
        return item

    def peek(self) -> Kind | None:
        self.ahead = self.ahead or list(islice(self.items, 1))
        return self.ahead[0] if self.ahead else None

    def skip_if(self, condition: Callable[[Kind], bool]) -> None:
        if (item := self.peek()) is not None and condition(item):
            self.advance()

    def total(self) -> int:
        """How many sentences the whole stream has. This uses it up."""
        return self.number + sum(1 for _ in chain(self.ahead, self.items))

    def name(self) -> str:
        known_as = None if self.latest is None else identifier(self.latest)
        return sentence_name(self.number, None if known_as == str(self.number) else known_as)
