"""Sentences in their documents: a document's fields, and keeping its start when a sentence is left out."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from turboparse.formats.base import Batch, Fault, Item, LeftOut
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

# What a file or document says once, such as the rules that `encode` has learnt.
OPENING = re.compile(rb"(?m)^# ?(newdoc|newpar|meta::|global\.|encoding_rules)(?:(?<=[:.])|\b).*\n")
# With its id, and the comments after it.
NEW_DOCUMENT = rb"# *newdoc(?:[ _]id)? *(?:= *(.*?) *)?\n((?:#.*\n)*)"


def left_out_unless(wanted: Callable[[Item], object], batch: Batch) -> Batch:
    return [entry if isinstance(entry, Fault) or wanted(entry) else LeftOut.of(entry) for entry in batch]


def _comments(entry: Item | Fault) -> bytes:
    if isinstance(entry, Fault):
        return entry.text if entry.item is None else _comments(entry.item)
    if isinstance(entry, Tree):
        return "".join(f"# {comment}\n" for comment in entry.comments).encode()
    sentence = entry.sentence if isinstance(entry, Graph) else entry
    return sentence.block if isinstance(sentence, Sentence) else b""


def _with_comments(item: Item, lines: list[bytes]) -> Item:
    if isinstance(item, Tree):
        return replace(item, comments=[*(line[1:].decode().strip() for line in lines), *item.comments])
    if isinstance(item, Graph):
        return replace(item, sentence=_with_comments(item.sentence, lines))  # type: ignore[arg-type]
    if isinstance(item, Sentence):
        return Sentence(b"".join([*lines, item.block]), item.path, item.line, item.native)
    return item


def document_fields(text: bytes) -> bytes | None:
    """Of the last document that opens in these lines, as comments, each under its short and its full name."""
    at = len(text)
    while (at := text.rfind(b"newdoc", 0, at)) >= 0:
        if found := re.compile(NEW_DOCUMENT).match(text, at := text.rfind(b"\n", 0, at) + 1):
            names = (b"doc_id", b"newdoc id", b"newdoc_id") if found[1] else ()
            lines = [b"# %b = %b\n" % (name, found[1]) for name in names]
            fields = re.findall(rb"(?m)^# *meta::(.*=.*\n)", found[2])
            return b"".join(lines + [b"# %b# meta::%b" % (field, field) for field in fields])
    return None


class Place(NamedTuple):
    path: str = ""
    line: int = 0
    fields: bytes = b""  # of the document that is open there


class Documents:
    """Follows the input in order, and knows the document of each item in the latest batch."""

    def __init__(self) -> None:
        self.place = Place()
        self._fields: dict[int, bytes] = {}

    def follow(self, batch: Batch) -> None:
        self._fields = {}
        for entry in batch:
            at = entry.error if isinstance(entry, Fault) else entry
            if (fields := document_fields(_comments(entry))) is None:  # A document ends with its file.
                is_same_file = at.path == self.place.path and at.line >= self.place.line
                fields = self.place.fields if is_same_file else b""
            self.place, self._fields[id(entry)] = Place(at.path, at.line, fields), fields

    def fields(self, item: Item) -> bytes:
        return self._fields[id(item)]


def kept_apart(batches: Iterable[Batch]) -> Iterator[Batch]:
    """A file that opens no document gets a `# newdoc`, where it would continue one of an earlier file."""
    path, line, is_open = "", 0, False
    for batch in batches:
        for place, entry in enumerate(batch):
            if isinstance(entry, Fault):
                continue
            starts_file, path, line = entry.path != path or entry.line < line, entry.path, entry.line
            if starts_file or not is_open:
                opens = document_fields(_comments(entry)) is not None
                if is_open and not opens:
                    batch[place] = _with_comments(entry, [b"# newdoc\n"])
                is_open |= opens
        yield batch


class Openings:
    """Moves `# newdoc` with its metadata, and `# newpar`, from what is left out to the next that is kept."""

    def __init__(self) -> None:
        self.waiting: list[tuple[bytes, bytes]] = []  # each key, and its line
        self.path = ""  # of the file that they come from

    def leave(self, entry: Item | Fault) -> None:
        own = self._outdate(entry)
        self.waiting += [(key, line) for key, line in own if key != b"meta::" or b"newdoc" in dict(own)]

    def keep(self, item: Item) -> Item:
        if self.waiting:
            self._outdate(item)
            is_decoded = not isinstance(item, Sentence)
            lines = [line for key, line in self.waiting if not (is_decoded and key == b"encoding_rules")]
            item, self.waiting = _with_comments(item, lines), []
        return item

    def _outdate(self, entry: Item | Fault) -> list[tuple[bytes, bytes]]:
        """Forget what the entry's own openings replace, and return those."""
        text = _comments(entry)
        own = [
            (found[1], found[0]) for found in OPENING.finditer(text, 0, text.find(b"\n1\t") + 1 or len(text))
        ]
        keys = {key for key, _ in own}
        keys |= {b"newpar", b"meta::"} if b"newdoc" in keys else set()
        if own or self.waiting:
            path = (entry.error if isinstance(entry, Fault) else entry).path
            if path and path != self.path:  # A document ends with its file.
                self.path, keys = path, keys | {b"newdoc", b"newpar", b"meta::"}
        self.waiting = [(key, line) for key, line in self.waiting if key not in keys]
        return own


def survivors(entries: Iterable[Item | Fault]) -> Iterator[Item]:
    """The items, with the openings of what was left out before them."""
    openings = Openings()
    for entry in entries:
        if isinstance(entry, Fault):
            openings.leave(entry)
        else:
            yield openings.keep(entry)
