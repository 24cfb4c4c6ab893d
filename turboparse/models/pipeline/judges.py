"""Judging each file by its first words, without making a pipe wait for more of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from turboparse.formats import as_sentence
from turboparse.formats.base import Batch, Fault
from turboparse.treebank.sentence import Sentence


class Judge(Protocol):
    def see(self, sentence: Sentence) -> bool:
        """Returns whether it has seen enough."""

    def doubts(self) -> bool:
        """Whether something would be wrong if the file ended here."""

    def decide(self, first: Sentence) -> None:
        """Something is wrong, from this sentence on."""


def judged(batches: Iterable[Batch], make_judge: Callable[[Sentence], Judge]) -> Iterator[Batch]:
    """Sentences are held back only while there is doubt, so the result does not depend on their timing."""
    judge: Judge | None = None
    path: str | None = None
    held: Batch = []
    first: Sentence | None = None  # of those held

    def close() -> None:
        nonlocal judge, first
        if judge and first is not None and judge.doubts():
            judge.decide(first)
        judge = first = None

    for batch in batches:
        ready = len(held) if first is None else 0
        for number, entry in enumerate(batch, len(held)):
            if isinstance(entry, Fault):
                continue
            if (source := entry.path) != path:
                close()
                path, judge, ready = source, make_judge(as_sentence(entry)), number
            if not judge:
                break  # A batch comes from one file.
            sentence = as_sentence(entry)
            first = sentence if first is None else first
            if judge.see(sentence):
                close()
            elif not judge.doubts():
                first, ready = None, number + 1
        held += batch
        ready = len(held) if first is None else ready
        if ready:
            yield held[:ready]
            del held[:ready]
    close()
    if held:
        yield held
