"""What a model is made of: components, of which one is an analyser."""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from turboparse.errors import TurboparseError
from turboparse.formats.lists import with_score
from turboparse.formats.table import LIST_FORMATS, MISC_FORMATS
from turboparse.models.pipeline.words import refuse_plain_arcs
from turboparse.models.pipeline.work import ParseOptions, Work
from turboparse.treebank.sentence import Sentence

if TYPE_CHECKING:
    from turboparse.models.pipeline.kept import Kept

Worker = TypeVar("Worker")
Role = TypeVar("Role")


class Step(Protocol):
    def run(self, work: Work) -> None: ...


class PerThread(ABC, Generic[Worker]):
    """Holds only what never changes, so that threads can share it. Kernels and buffers are in a worker."""

    @abstractmethod
    def make_worker(self) -> Worker:
        """Raises ValueError if the pieces do not fit together."""

    def worker(self) -> Worker:
        """The calling thread's."""
        local = self.__dict__.get("_local") or self.__dict__.setdefault("_local", threading.local())
        if not hasattr(local, "worker"):
            local.worker = self.make_worker()
        worker: Worker = local.worker
        return worker

    def recast(self, role: type[Role]) -> Role:
        """The same stored fields, as a subclass that does another job with them."""
        return role(**{name: getattr(self, name) for name in self.__dataclass_fields__})  # type: ignore[attr-defined]


class Component(PerThread[Worker]):
    """A step that is stored in the model file: a dataclass, listed in `model.COMPONENTS`.

    `can` holds any of these:
      text, tags                      it tokenises raw text; it tags words
      untagged                        it analyses words that have no tags
      nbest, rescore, probabilities   it serves that option of `parse`
      keep                            it completes given arcs
      device                          it can run on a GPU
      tree, graph                     after it, the sentences decode to that kind of structure
    """

    stage: ClassVar[str] = "parse"  # one of `work.STAGES`
    batch_words: ClassVar[int] = sys.maxsize  # a larger batch would slow it

    @property
    def can(self) -> frozenset[str]:
        return frozenset()

    def check(self, options: ParseOptions) -> None:
        """Refuse what it cannot do, before any input is read."""

    @abstractmethod
    def run(self, work: Work) -> None: ...

    def describe(self) -> dict[str, Any]:
        """For `info`. Each value is a text, a number or a list of texts."""
        return {}

    def hints(self) -> list[str]:
        """The columns and MISC items that it reads as another tool's answers, rather than as given tags."""
        return []


class Analyser(Component[Worker]):
    """Finds the structure of tagged sentences, and writes it as CoNLL-U in the model's encoding."""

    remedy: ClassVar[str] = "leave it out"  # for an option that it cannot serve

    @abstractmethod
    def parse(self, work: Work) -> list[Sentence]: ...

    def nbest(self, work: Work, k: int) -> list[list[Sentence]]:
        """For each sentence up to k candidates, best first, with `rank` and `score` comments."""
        raise NotImplementedError

    def score(self, work: Work, lists: list[list[Sentence]]) -> list[list[float]]:
        """For each sentence, the scores of these analyses, on the scale of `nbest`."""
        raise NotImplementedError

    def kept(self, sentences: list[Sentence]) -> "list[Kept | None]":
        """What --keep asks of each. `parse` and `nbest` find it in `work.kept`, and must obey its heads."""
        raise NotImplementedError

    def check(self, options: ParseOptions) -> None:
        if options.keep and options.until == "parse" and "keep" not in self.can:
            raise TurboparseError(
                f"this model builds no dependency trees, so --keep has no arcs to keep; {self.remedy}"
            )
        for name in set(options.extras()) - self.can:
            raise TurboparseError(f"this model cannot give --{name}; {self.remedy}")

    def room(self, options: ParseOptions) -> tuple[Sequence[str], str] | None:
        """The only formats that can hold what it writes, and what the others have no room for."""
        if options.nbest or options.rescore:
            return LIST_FORMATS, "scores"
        return (MISC_FORMATS, "probabilities") if options.probabilities else None

    def run(self, work: Work) -> None:
        if work.options.keep:
            work.kept = self.kept(work.sentences)
            refuse_plain_arcs(work)
        if work.options.nbest:
            lists = self.nbest(work, work.options.nbest)
            for place, kept in enumerate(work.kept):
                lists[place] = list(map(kept.written_on, lists[place])) if kept else lists[place]
            work.sentences, work.sizes = list(chain(*lists)), list(map(len, lists))
        elif work.options.rescore:
            scores = self.score(work, work.parses)
            work.sentences, work.changes = list(map(with_score, work.shown, chain(*scores))), []
        else:
            work.sentences = self.parse(work)
            for place, kept in enumerate(work.kept):
                work.sentences[place] = (
                    kept.written_on(work.sentences[place]) if kept else work.sentences[place]
                )
