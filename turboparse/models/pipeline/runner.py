"""A model's steps at work on one stream."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from threading import Lock
from typing import TYPE_CHECKING, Any

from turboparse.errors import TurboparseError
from turboparse.formats import Item
from turboparse.formats.base import Batch
from turboparse.formats.documents import left_out_unless
from turboparse.formats.limits import check_words
from turboparse.formats.lists import FirstCandidates
from turboparse.formats.naming import Numbering, Tokenised
from turboparse.formats.pipes.batches import in_batches, transformed
from turboparse.models.pipeline.component import Step
from turboparse.models.pipeline.judges import Judge, judged
from turboparse.models.pipeline.words import has_words
from turboparse.models.pipeline.work import ParseOptions, Work
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from turboparse.reduce.encoding import Encoding

log = logging.getLogger("turboparse")

BATCH_WORDS = 100_000  # counting all candidates


@dataclass
class Pipeline:
    """`sentences` sees a stream in order. Any number of threads may then call the pipeline on its batches."""

    options: ParseOptions
    encoding: "Encoding | None"
    tokeniser: Step | None
    judges: Sequence[Callable[[Sentence], Judge]]  # each is made for a file, from its first sentence
    steps: Sequence[Step]
    room: tuple[Sequence[str], str] | None  # as `Analyser.room`
    batch_words: int  # as `Component.batch_words`
    said: set[str] = field(default_factory=set)
    tally: Counter[str] = field(default_factory=Counter)  # sentences, words, certified, underivable
    lock: Lock = field(default_factory=Lock)

    def sentences(self, batches: Iterable[Batch], threads: int = 1) -> Iterator[Batch]:
        """One output's input, as batches of sentences that are fit to parse."""
        batches = self._with_words(batches, threads)
        if not self.options.rescore:
            batches = map(FirstCandidates(), (left_out_unless(has_words, batch) for batch in batches))
        return self.sized(self.judged(batches))

    def judged(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        return reduce(judged, self.judges, batches)

    def sized(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        return in_batches(batches, min(self.batch_words, BATCH_WORDS // (self.options.nbest or 1)))

    def token_lists(self, batches: Iterable[Batch]) -> Iterator[Any]:
        """For the Python API: each sentence's result, or its list of candidates."""
        from turboparse.formats.token_lists import to_token_lists

        for batch in self.sized(batches):
            work = self.run(batch)  # type: ignore[arg-type]
            results = iter(to_token_lists(work.results()))
            yield from (list(islice(results, size)) for size in work.sizes) if work.sizes else results

    def __call__(self, items: Sequence[Item]) -> list[Sentence]:
        return self.run(items).results()

    def run(self, items: Sequence[Item]) -> Work:
        work = Work(list(items), self.options, self.encoding, self.said)
        for step in self.steps:
            step.run(work)
        with self.lock:
            self.tally.update(work.tally)
            self.tally.update(sentences=len(items), words=sum(map(len, items)))  # type: ignore[arg-type]
        return work

    def report(self) -> None:
        if self.tally["underivable"]:
            share = f"{self.tally['underivable']:,} of {self.tally['sentences']:,} sentences"
            log.warning(f"the grammar could not derive {share}; their trees are joined from pieces")

    def _with_words(self, batches: Iterable[Batch], threads: int) -> Iterator[Batch]:
        """Nothing stands in a treebank's way until some raw text comes."""
        rest = iter(batches)
        for batch in rest:
            if self.options.offsets or Passage in map(type, batch):
                yield from map(
                    Numbering(), transformed(self._tokenised, in_batches(chain([batch], rest)), threads)
                )
            else:
                yield batch

    def _tokenised(self, items: list[Item]) -> list[Any]:
        """Whatever has its words already passes by."""
        passages: list[Item] = [item for item in items if isinstance(item, Passage)]
        if self.options.offsets and len(passages) < len(items):
            path = next(item.path for item in items if not isinstance(item, Passage))
            raise TurboparseError(f"{path}: --offsets needs raw text, but this has its words already")
        if not passages:
            return items
        if not self.tokeniser:
            raise TurboparseError("the model has no tokeniser; train one without `--tags given`")
        self.tokeniser.run(work := Work(passages, self.options, self.encoding, self.said))
        for sentence in chain(*work.tokenised):
            check_words(len(sentence), sentence.path, sentence.line)
        found = iter(work.tokenised)
        return [Tokenised(item, next(found)) if isinstance(item, Passage) else item for item in items]
