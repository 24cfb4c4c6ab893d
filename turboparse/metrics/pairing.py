"""Walk a gold and a system file in step, and say where they part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Generic, TypeVar

from turboparse.errors import InputError, TurboparseError
from turboparse.metrics.counts import amount
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

Analysis = TypeVar("Analysis", bound=Sentence | Tree | Graph)


def identifier(item: Sentence | Tree | Graph) -> str | None:
    if isinstance(item, Tree):
        return item.id
    return (item.sentence if isinstance(item, Graph) else item).comment("sent_id")


class Cursor(Generic[Analysis]):
    """A stream that remembers its latest sentence and that one's number."""

    def __init__(self, items: Iterable[Analysis]) -> None:
        self.items = iter(items)
        self.ahead: list[Analysis] = []  # read, but not yet reached
        self.number = 0
        self.latest: Analysis | None = None

    def advance(self) -> Analysis | None:
        item = self.ahead.pop() if self.ahead else next(self.items, None)
        if item is not None:
            self.number, self.latest = self.number + 1, item
        return item

    def skip_if(self, condition: Callable[[Analysis], bool]) -> None:
        self.ahead = self.ahead or list(islice(self.items, 1))
        if self.ahead and condition(self.ahead[0]):
            self.advance()

    def name(self) -> str:
        known = self.latest is not None and identifier(self.latest)
        return f"sentence {self.number}" + (f" ({known})" if known and known != str(self.number) else "")


class Pairing(Generic[Analysis]):
    """Iterates over (gold, system) pairs, and words the errors of files that do not line up."""

    def __init__(self, gold: Iterable[Analysis], system: Iterable[Analysis]) -> None:
        self.gold, self.system = Cursor(gold), Cursor(system)

    def __iter__(self) -> Iterator[tuple[Analysis, Analysis]]:
        while (gold := self.gold.advance()) is not None:
            if (system := self.system.advance()) is None:
                raise self.system_ended()
            yield gold, system
        self.finish()

    def finish(self) -> None:
        """Call when gold has ended."""
        if not self.gold.number:
            raise TurboparseError("the gold file has no sentences")
        if self.system.advance() is not None:
            raise self.gold_ended()

    def system_ended(self) -> InputError:
        return self._error(self.gold, f"the system file ends before the end of gold {self.gold.name()}")

    def gold_ended(self) -> InputError:
        return self._error(self.system, f"the gold file ends before the end of system {self.system.name()}")

    def check_words(self, gold: Sequence[str], system: Sequence[str]) -> None:
        if gold != system:
            for number, words in enumerate(zip_longest(gold, system), 1):
                if words[0] != words[1]:
                    first, second = ("missing" if word is None else repr(word) for word in words)
                    raise self.differs(f"word {number} is {first} in gold but {second} here")

    def differs(self, how: str) -> InputError:
        assert self.gold.latest is not None
        place = self.gold.latest.error("")
        where = f" at {place.path}:{place.line}" if place.path and place.line else ""
        return self._error(self.system, f"the text differs from gold {self.gold.name()}{where}: {how}")

    def _error(self, at: Cursor[Analysis], cause: str) -> InputError:
        assert at.latest is not None
        gold, system = (
            side.number + sum(1 for _ in chain(side.ahead, side.items)) for side in (self.gold, self.system)
        )
        if gold != system:
            cause += f"; gold has {amount(gold, 'sentence')} and the system {system:,}"
        return at.latest.error(cause)
