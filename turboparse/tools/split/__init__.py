"""Dealing a treebank out into parts or folds, by seed, with its documents whole."""

import logging
import os
import pickle
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, BinaryIO

from turboparse.errors import TurboparseError
from turboparse.formats.base import Item, items_of
from turboparse.formats.documents import Openings
from turboparse.formats.lists import rank_of
from turboparse.formats.pipes.output import open_output, refuse_overwriting
from turboparse.formats.reader import Path, Reader
from turboparse.formats.table import format_named
from turboparse.metrics.counts import amount
from turboparse.reduce.target import Target
from turboparse.tools.sameness import openings_of
from turboparse.tools.split.folder import Folder
from turboparse.tools.split.shares import deal, shares_of
from turboparse.treebank.graph import Graph
from turboparse.treebank.passage import Passage

log = logging.getLogger("turboparse")

UNITS = ("document", "sentence", "file")
FAR_OFF = 0.5  # of the size that was asked for


def split(
    reader: Reader,
    out_dir: Path,
    *,
    parts: str | Mapping[str, float] | None = None,
    folds: int | None = None,
    seed: int = 1,
    by: str = "document",
    to: str | None = None,
) -> dict[str, str]:
    """Write each part, in the input's order, and return their paths by name."""
    shares = shares_of(parts, folds)
    if by not in UNITS:
        raise TurboparseError(f"a split is by {', '.join(UNITS)}, not by {by!r}")
    format = format_named(to or reader.format or "conllu")
    writers = [_Part(format.name) for _ in shares]
    folder = Folder(os.fspath(out_dir), [name + format.suffixes[0] for name in shares], reader.paths)
    refuse_overwriting(reader.paths, folder.paths)
    folder.check_ownership()
    # The sizes must be known before anything is dealt, and a pipe can be read only once.
    with TemporaryFile() as spool:
        sizes = _measure(reader, by, spool)
        if len(sizes) < len(shares):
            unit = by if len(sizes) < sum(sizes) or by == "file" else "sentence"
            remedy = "ask for fewer" + ", or add --by sentence" * (
                by != "sentence" and sum(sizes) >= len(shares)
            )
            raise TurboparseError(f"{amount(len(sizes), unit)} cannot fill {len(shares)} parts; {remedy}")
        owners = deal(sizes, list(shares.values()), seed)
        os.makedirs(folder.path, exist_ok=True)
        with ExitStack() as stack:
            files = [stack.enter_context(open_output(path)) for path in folder.paths]
            _write(_spooled(spool), sizes, owners, writers, files)
    folder.sign()
    for path, share, part in zip(folder.paths, shares.values(), writers, strict=True):
        asked = sum(sizes) * share / sum(shares.values())
        log.info("%s: %s", path, amount(part.count, "sentence"))
        if abs(part.count - asked) > max(FAR_OFF * asked, 1):
            log.warning("%s: its share is %.0f sentences, but each %s stays whole", path, asked, by)
    return dict(zip(shares, folder.paths, strict=True))


class _Part:
    def __init__(self, format: str) -> None:
        self.format, self.writer = format, format_named(format).writer()
        self.openings = Openings()
        self.count = 0


def _path_of(item: Item) -> str:
    return (item.sentence if isinstance(item, Graph) else item).path


def _measure(reader: Reader, by: str, spool: IO[bytes]) -> "array[int]":
    """Copy the input to the spool, and return the size of each run of sentences that must stay together."""
    sizes, path, in_document = array("q"), None, False
    for batch in reader.batches():
        pickle.dump(items := list(items_of([batch])), spool)
        for item in items:
            starts_file, path = _path_of(item) != path, _path_of(item)
            starts_document = by == "document" and b"newdoc" in openings_of(item)
            in_document = starts_document or (in_document and not starts_file)
            if starts_file or (by != "file" and (starts_document or not in_document) and not _goes_on(item)):
                sizes.append(0)
            sizes[-1] += 1
    return sizes


def _goes_on(item: Item) -> bool:
    """The rest of a long paragraph, or of an n-best list."""
    if isinstance(item, Passage):
        return not (item.starts_paragraph or item.is_line)
    return (rank_of(item) or 0) > 1


def _spooled(spool: IO[bytes]) -> Iterator[Item]:
    spool.seek(0)
    while True:
        yield from pickle.load(spool)


def _write(
    items: Iterator[Item],
    sizes: Sequence[int],
    owners: Sequence[int],
    parts: list[_Part],
    files: list[BinaryIO],
) -> None:
    target = Target(parts[0].format)
    for size, owner in zip(sizes, owners, strict=True):
        part = parts[owner]
        part.count += size
        for _, item in zip(range(size), items, strict=False):
            (written,) = target.decoded([part.openings.keep(item)])
            files[owner].write(part.writer.render(written))
            target.watch(written, part.format)
            for other in parts if openings_of(item) else ():
                if other is not part:
                    other.openings.leave(item)
    for part, file in zip(parts, files, strict=True):
        file.write(part.writer.finish())
        file.flush()  # A full disk must show before any part replaces an old one.
    target.report()
