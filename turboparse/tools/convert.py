"""What `convert` does between reading and writing."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from turboparse.errors import TurboparseError
from turboparse.formats.base import Batch, Item, LeftOut
from turboparse.formats.documents import kept_apart, left_out_unless
from turboparse.formats.kinds import as_sentence
from turboparse.formats.pipes.batches import in_batches, transformed
from turboparse.formats.pipes.destination import Destination
from turboparse.formats.pipes.stream import DefaultFormat, Progress, same_format, stream
from turboparse.formats.reader import Reader
from turboparse.reduce.target import Target
from turboparse.treebank import gaps, normalise
from turboparse.treebank.passage import Passage
from turboparse.treebank.tree import Tree

logger = logging.getLogger("turboparse")


@dataclass
class Conversion:
    """Functions over batches. The steps run in the order of its fields."""

    strip_traces: bool = False
    keep_traces: bool = False  # for `further`, though `strip_traces` still decides what is left out
    strip_functions: bool = False
    root: str | None = None
    punctuation: str | None = None  # "attach" or "root"
    raise_crossing: bool = False
    min_length: int = 0
    max_length: int | None = None
    subset: Callable[[Iterable[Batch]], Iterable[Batch]] | None = None  # sees each output's input in order
    further: list[Callable[[Any], Item]] = field(default_factory=list)
    _filtered: list[int] = field(default_factory=list, init=False)  # by batch; threads may append

    def filtered(self, batch: list[Item], then: Callable[[Batch], Batch] = list) -> Batch:
        trees = self.strip_traces or self.strip_functions or self.punctuation or self.raise_crossing
        items: Batch = list(map(self.normalised, batch) if trees or self.root is not None else batch)
        if not self.min_length and self.max_length is None:
            return then(items)
        kept = left_out_unless(self.has_right_length, items)
        result = then(kept)  # Before counting, since a batch that fails is tried again.
        if count := sum(after is not before for before, after in zip(items, kept, strict=True)):
            self._filtered.append(count)
        return result

    def finished(self, items: Batch) -> Batch:
        for step in self.further:
            items = [entry if isinstance(entry, LeftOut) else step(entry) for entry in items]
        return items

    @property
    def default_format(self) -> DefaultFormat:
        return (lambda name, first: "conllu") if self.further else same_format

    def normalised(self, item: Item) -> Item | LeftOut:
        if not isinstance(item, Tree):
            raise TurboparseError(
                str(item.error("the options for constituent trees do not apply to this input"))
            )
        tree = normalise.strip_traces(item) if self.strip_traces else item
        if item.words and not tree.words:
            logger.warning("%s", tree.error(f"{tree.name()} has only traces, so it is left out"))
            return LeftOut.of(item)
        if self.keep_traces:
            tree = item
        if self.strip_functions:
            tree = normalise.strip_functions(tree)
        if self.root is not None:
            tree = normalise.set_root(tree, self.root)
        if self.punctuation:
            tree = (
                gaps.attach_punctuation(tree)
                if self.punctuation == "attach"
                else gaps.punctuation_to_root(tree)
            )
        return gaps.raise_crossing(tree) if self.raise_crossing else tree

    def has_right_length(self, item: Item) -> bool:
        if self.keep_traces and isinstance(item, Tree):
            item = normalise.strip_traces(item)
        length = len(as_sentence(item) if isinstance(item, Passage) else item)
        return self.min_length <= length and (self.max_length is None or length <= self.max_length)

    def report(self) -> None:
        if count := sum(self._filtered):
            logger.info("left out %d sentence%s for length", count, "s" * (count > 1))


def convert_files(
    conversion: Conversion,
    reader: Reader,
    destination: Destination,
    threads: int = 1,
    progress: Progress | None = None,
) -> None:
    """Encoded sentences are decoded for a format that holds their trees or graphs."""
    target = Target(destination.chosen_format())

    def first_steps(batch: list[Item]) -> Batch:
        return conversion.filtered(target.decoded(batch))

    def prepare(batches: Iterable[Batch]) -> Iterable[Batch]:
        if len(reader.paths) > 1 and destination.folder is None:
            batches = kept_apart(batches)
        if conversion.subset:  # It must see only what the other filters keep, or a sample would fall short.
            batches = conversion.subset(transformed(first_steps, in_batches(batches), 1))
        return in_batches(batches)

    def transform(batch: list[Any]) -> Batch:
        if conversion.subset:
            return conversion.finished(batch)
        return conversion.filtered(target.decoded(batch), conversion.finished)

    stream(
        reader,
        transform,
        destination,
        default_format=conversion.default_format,
        threads=threads,
        prepare=prepare,
        on_write=target.watch,
        progress=progress,
    )
    target.report()
    conversion.report()
