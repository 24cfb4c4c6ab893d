"""Many files, or stdin, as one stream of items."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from turboparse.errors import TurboparseError
from turboparse.formats.base import Batch, Fault, Item, items_of
from turboparse.formats.detect import detect
from turboparse.formats.documents import Openings
from turboparse.formats.kinds import as_graph, as_sentence, as_tree
from turboparse.formats.named_columns import PREDICTED_COLUMNS, Names, fault_of, names_in
from turboparse.formats.naming import file_names, identified
from turboparse.formats.pipes.bad_bytes import with_faults
from turboparse.formats.pipes.source import Source, open_source
from turboparse.formats.table import CONLL_FORMATS, format_named
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

Path = str | os.PathLike[str]


class Reader:
    """Iterates once over the items of its files, each as the kind that its format holds."""

    def __init__(
        self,
        paths: list[str],
        format: str | None,
        encoding: str | None,
        ranges: list[range] | None = None,
        columns: str | Sequence[str] | None = None,
        lenient: bool = False,
        or_text: bool = False,
        shard: str | None = None,
    ) -> None:
        """`shard` is the name that its one file has among those of a larger run."""
        self.paths, self.given_format, self.encoding, self.lenient = paths, format, encoding, lenient
        self.settings = format, encoding, ranges, columns, lenient, or_text
        self.or_text, self.ranges, self.shard = or_text, ranges, shard
        self.notes: set[str] = set()  # what the user has been told
        self.has_begun = False  # whether it has opened a file
        self.identifies = False  # whether tokens and tagged words get the comments that UD demands
        self.columns = None if columns is None else names_in(columns)
        self._known_format = format if self.columns is None else _format_with(self.columns, format)
        self._format = self._known_format and format_named(self._known_format).name
        self._batches: Iterator[Batch] = self._read_all()
        if ranges:
            self._batches = filter(None, _selected(self._batches, ranges))

    def only(self, path: str) -> "Reader":
        """A new reader of one file, with the same options."""
        reader = Reader([path], *self.settings, self._name_by_path.get(path))
        reader.identifies, reader.notes = self.identifies, self.notes
        return reader

    @cached_property
    def names(self) -> list[str]:
        """Of its files, as documents."""
        return file_names(self.paths) if self.shard is None else [self.shard]

    @cached_property
    def _name_by_path(self) -> dict[str, str]:
        return dict(zip(self.paths, self.names, strict=True))

    @property
    def format(self) -> str | None:
        """The format of the first file that has any content; None if there is none."""
        if self._format is None:
            self.peek()
        return self._format

    def peek(self) -> Item | None:
        """An item from the start of what is left, which stays to be read; None at the end."""
        # A long run of faults is no reason to hold the whole input.
        return next(_items(islice(self._look_ahead(), 16)), None)

    def preview(self) -> Iterator[Item]:
        """The items that are not broken, without using them up. Those looked at stay in memory."""
        return _items(self._look_ahead())

    def _look_ahead(self) -> Iterator[Batch]:
        seen: deque[Batch] = deque()
        rest = self._batches
        self._batches = chain(iter(lambda: seen.popleft() if seen else None, None), rest)
        while batch := next(rest, None):
            seen.append(batch)
            yield batch

    def batches(self) -> Iterator[Batch]:
        """The items as they arrive, with a Fault for each broken one."""
        return self._batches

    def __iter__(self) -> Iterator[Item]:
        return items_of(self._batches)

    def sentences(self) -> Iterator[Sentence]:
        return map(as_sentence, self)

    def trees(self) -> Iterator[Tree]:
        return map(as_tree, self)

    def graphs(self) -> Iterator[Graph]:
        return map(as_graph, self)

    def _read_all(self) -> Generator[Batch, None, None]:
        self.has_begun = True
        for path, own_name in zip(self.paths, self.names, strict=True):
            yield from self._read_file(path, own_name)

    def _read_file(self, path: str, own_name: str) -> Iterator[Batch]:
        with open_source(path, self.encoding) as source:
            source.notes, source.columns, source.lenient = self.notes, self.columns, self.lenient
            source.name, source.is_alone = own_name, len(self.paths) == 1 and self.shard is None
            if name := self._known_format or detect(source, self.or_text):
                self._format = self._format or name
                yield from self._read_source(source, name)

    def _read_source(self, source: Source, format: str) -> Iterator[Batch]:
        batches: Iterable[Batch] = filter(None, format_named(format).read(source))
        if self.identifies and format in ("tokens", "tagged"):
            batches = identified(batches, source.document(by_line=True))
        for batch in _numbered(batches) if format_named(format).kind == "tree" else batches:
            yield with_faults(batch, source.encoding or "utf-8") if source.has_bad_bytes else batch


def _format_with(columns: Names, format: str | None) -> str:
    """The format that reads files with these columns."""
    if format and format not in CONLL_FORMATS:
        raise TurboparseError(f"--columns is for files with a word a line, so leave out --from {format}")
    if columns and {name.upper() for name in columns} <= {*PREDICTED_COLUMNS.values()}:
        return "conll09"
    if fault := fault_of(columns):
        raise TurboparseError(f"in --columns, {fault}")
    return "conllup"


def _items(batches: Iterable[Batch]) -> Iterator[Item]:
    return (entry for batch in batches for entry in batch if not isinstance(entry, Fault))


def _selected(batches: Iterable[Batch], ranges: list[range]) -> Iterator[Batch]:
    count, last = 0, max(numbers.stop for numbers in ranges) - 1
    openings = Openings()
    for batch in batches:
        kept: Batch = []
        for number, entry in enumerate(batch[: last - count], count + 1):
            if any(number in numbers for numbers in ranges):
                kept.append(entry if isinstance(entry, Fault) else openings.keep(entry))
            else:
                openings.leave(entry)
        yield kept
        if (count := count + len(batch)) >= last:
            return


def _numbered(batches: Iterable[Batch]) -> Iterator[Batch]:
    count = 0
    for batch in batches:
        number_trees(batch, count)
        count += len(batch)
        yield batch


def number_trees(batch: Batch, before: int) -> None:
    for number, entry in enumerate(batch, before + 1):
        if isinstance(entry, Tree):
            entry.number = number


def read(
    paths: Path | Iterable[Path] = (),
    format: str | None = None,
    encoding: str | None = None,
    ranges: list[range] | None = None,
    columns: str | Sequence[str] | None = None,
    lenient: bool = False,
    or_text: bool = False,
) -> Reader:
    """Read one path or many; none, or "-", is stdin. Without `format`, each file's content tells.

    With `ranges`, only the items with those numbers, counting from 1 through all the files.
    `columns` names the columns of files that do not do so themselves, as "ID,FORM,HEAD" or in a list.
    CoNLL-2009's predicted columns alone, such as "PLEMMA,PPOS", are read in place of their gold twins.
    With `lenient`, a byte that is no text spoils only its sentence, which `Reader.batches` gives as a Fault.
    With `or_text`, a file of prose is read as raw text, though no format was named.
    """
    many = [paths] if isinstance(paths, str | os.PathLike) else paths
    names = [os.fspath(path) for path in many] or ["-"]
    return Reader(names, format, encoding, ranges, columns, lenient, or_text)
