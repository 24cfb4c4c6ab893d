"""What the encodings of trees and of graphs share: the comment that names them, and their learned rules."""

import json
import logging
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Any, ClassVar

from turboparse.formats import Item
from turboparse.treebank.sentence import Sentence

COMMENT = "encoding"
RULES_COMMENT = "encoding_rules"

log = logging.getLogger("turboparse")


def digest(rules: str) -> str:
    """The short name that stands for a text of rules in the comment."""
    return f"{zlib.crc32(rules.encode()):08x}"


def without_encoding(comments: Iterable[str]) -> list[str]:
    return [
        line for line in comments if not line.lstrip("# ").startswith((f"{COMMENT} =", f"{RULES_COMMENT} ="))
    ]


class SharedTally:
    """Counts that several threads add to, a batch at a time."""

    def __init__(self) -> None:
        self.total: Counter[str] = Counter()
        self.lock = Lock()

    @contextmanager
    def share(self) -> Iterator[Counter[str]]:
        own: Counter[str] = Counter()
        yield own
        with self.lock:
            self.total.update(own)


@dataclass(frozen=True, kw_only=True)
class Encoding(ABC):
    """How trees or graphs become dependency trees. Equal encodings give the same arcs and labels."""

    kind: ClassVar[str]  # "tree" or "graph", as in the table of formats
    scheme: str
    format: str = field(compare=False)  # what was encoded, and so what decoding writes
    rules: str = field(default="", compare=False, repr=False)  # head rules or cues, unless they are built in

    @abstractmethod
    def settings(self) -> dict[str, str | bool | None]:
        """What the comment says between the scheme and the format. None and False go unsaid."""

    @abstractmethod
    def encode(self, item: Item, tally: Counter[str] | None = None) -> Sentence | None:
        """None, with a warning, for a tree without words. `tally` collects what `report_encoded` says."""

    @abstractmethod
    def decode(self, sentence: Sentence, tally: Counter[str] | None = None) -> Item:
        """`tally` collects what `report_decoded` says."""

    @abstractmethod
    def report_encoded(self, tally: Counter[str], level: int = logging.WARNING) -> None:
        """Tell the user what encoding left out. `level` is for what it always leaves out."""

    @abstractmethod
    def report_decoded(self, tally: Counter[str]) -> None:
        """Tell the user what decoding lacked or had to mend."""

    @cached_property
    def comment(self) -> str:
        """The value of `# encoding = …`."""
        settings = {**self.settings(), "format": self.format}
        said = [
            key if value is True else f"{key}={value}"
            for key, value in settings.items()
            if value or value == ""
        ]
        return " ".join([self.scheme, *said])

    @cached_property
    def _comments(self) -> dict[tuple[object, ...], str]:
        return {}

    def comment_with(self, **changes: Any) -> str:
        """That of one sentence, whose own settings may differ."""
        if not (comment := self._comments.get(key := (*changes, *changes.values()))):
            comment = self._comments[key] = replace(self, **changes).comment
        return comment

    def to_json(self) -> dict[str, str]:
        """The arguments of `schemes.from_comment`."""
        return {"comment": self.comment, "rules": self.rules}

    def with_rules(self, first: Sentence) -> Sentence:
        """The first sentence of a file also carries the rules, so that `train` can encode more data alike."""
        return first.with_comment(RULES_COMMENT, json.dumps(self.rules)) if self.rules else first

    def encode_all(self, items: Iterable[Item]) -> Iterator[Sentence]:
        """A whole file's sentences for training, followed by its report."""
        tally: Counter[str] = Counter()
        sentences = filter(None, (self.encode(item, tally) for item in items))
        for number, sentence in enumerate(sentences):
            yield sentence if number else self.with_rules(sentence)
        self.report_encoded(tally, logging.INFO)
