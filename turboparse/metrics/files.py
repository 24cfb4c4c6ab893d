"""Choose the scorer that suits a gold file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from turboparse.errors import InputError
from turboparse.formats import Reader
from turboparse.metrics.counts import Item, Scorer
from turboparse.metrics.dependency import DependencyScorer, has_universal_labels
from turboparse.metrics.punctuation import Rule

SAMPLE = 1000  # gold sentences from which the annotation scheme is recognised


@dataclass(frozen=True)
class Settings:
    punct: Rule | None = None


def prepare(readers: Sequence[Reader], settings: Settings) -> tuple[Scorer[Any], list[Iterable[Any]]]:
    """A scorer, and the items of each file as it takes them. The first file is the gold one."""
    gold, *systems = readers
    if gold.format is None:
        raise InputError(gold.paths[0], 0, "the gold file has no sentences")
    sample, sentences = _sampled(gold.sentences())
    scorer = DependencyScorer(has_universal_labels(sample), settings.punct or "form")
    return scorer, [sentences, *(system.sentences() for system in systems)]


def _sampled(items: Iterator[Item]) -> tuple[list[Item], Iterator[Item]]:
    sample = list(islice(items, SAMPLE))
    return sample, chain(sample, items)
