"""Leaving sentences out for what the rest of the input holds: `--exclude`, `--unique` and `--sample`."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from heapq import heappush, heappushpop
from unicodedata import normalize

from turboparse.errors import TurboparseError
from turboparse.formats.base import Batch, Fault, Item, LeftOut
from turboparse.formats.documents import left_out_unless, survivors
from turboparse.metrics.counts import amount
from turboparse.tools.sameness import openings_of, tokens_of, unspaced
from turboparse.treebank.passage import Passage

log = logging.getLogger("turboparse")

NO_QUOTES = dict.fromkeys(map(ord, "\"'`‘’‚“”„«»"))


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _text_digest(item: Item) -> bytes:
    """Treebanks respell quotes, so those do not count."""
    return _digest(normalize("NFC", unspaced(item)).translate(NO_QUOTES))


def _is_blank_line(entry: Item | Fault) -> bool:
    return isinstance(entry, Passage) and not entry.text.strip()


def texts_of(items: Iterable[Item]) -> frozenset[bytes]:
    """For `Subset.exclude`."""
    return frozenset(map(_text_digest, items))


@dataclass(frozen=True)
class Subset:
    """A filter of one input's batches, in order. Its steps run in the order of its fields."""

    exclude: frozenset[bytes] | None = None  # Test data must be found however it is tokenised.
    unique: bool = False
    sample: int | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample < 0:
            raise TurboparseError(f"a sample cannot have {self.sample} sentences")

    def __call__(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        batches = ([entry for entry in batch if not _is_blank_line(entry)] for batch in batches)
        if (excluded := self.exclude) is not None:
            batches = _filtered(batches, lambda item: _text_digest(item) not in excluded, "--exclude")
        if self.unique:
            batches = _filtered(batches, _first_time(), "--unique")
        return iter(batches) if self.sample is None else _sampled(batches, self.sample, self.seed)

    def signature(self) -> str:
        """Equal for equal subsets, in any process."""
        excluded = blake2b(b"".join(sorted(self.exclude or ()))).hexdigest()
        return f"{excluded[:32]} {self.unique} {self.sample} {self.seed}"


def subset(
    items: Iterable[Item],
    *,
    exclude: Iterable[Item] | None = None,
    unique: bool = False,
    sample: int | None = None,
    seed: int = 1,
) -> Iterator[Item]:
    """What `convert` keeps with these options, in the input's order."""
    chosen = Subset(None if exclude is None else texts_of(exclude), unique, sample, seed)
    yield from survivors(entry for batch in chosen([item] for item in items) for entry in batch)


def _first_time() -> Callable[[Item], bool]:
    seen: set[bytes] = set()

    def is_new(item: Item) -> bool:
        before = len(seen)
        seen.add(_digest("\t".join(tokens_of(item))))
        return len(seen) > before

    return is_new


def _filtered(batches: Iterable[Batch], wanted: Callable[[Item], bool], option: str) -> Iterator[Batch]:
    count = 0
    for batch in batches:
        kept = left_out_unless(wanted, batch)
        count += sum(after is not before for before, after in zip(batch, kept, strict=True))
        yield kept
    log.info("left out %s for %s", amount(count, "sentence"), option)


def _sampled(batches: Iterable[Batch], size: int, seed: int) -> Iterator[Batch]:
    """The sentences that draw the highest lots, so a seed's smaller samples lie within its larger ones."""
    draw, number, total = random.Random(seed).random, 0, 0
    chosen: list[tuple[float, int, Item, dict[bytes, tuple[int, Item | Fault]]]] = []
    openers: dict[bytes, tuple[int, Item | Fault]] = {}  # the latest to open a document, a paragraph…
    for batch in batches:
        for entry in batch:
            number += 1
            if not isinstance(entry, Fault):
                total += 1
                (heappush if len(chosen) < size else heappushpop)(chosen, (draw(), number, entry, openers))
            elif not isinstance(entry, LeftOut):
                yield [entry]
            if keys := openings_of(entry):
                openers = openers | dict.fromkeys(keys, (number, entry))
    if total < size:
        log.warning("--sample asks for %s, but there are only %d", amount(size, "sentence"), total)
    else:
        log.info("left out %s for --sample", amount(total - size, "sentence"))
    sample: Batch = []
    previous = 0
    for _, number, item, before in sorted(chosen, key=lambda lot: lot[1]):
        for at, opener in sorted(dict(before.values()).items()):
            if at > previous:
                sample.append(LeftOut(*opener) if isinstance(opener, Fault) else LeftOut.of(opener))
        sample.append(item)
        previous = number
    yield sample
