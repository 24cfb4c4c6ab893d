"""From text, through a teacher or as it is parsed, to lessons on disk."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from turboparse.errors import InputError, TurboparseError
from turboparse.formats import Item, Reader, as_graph, as_sentence
from turboparse.formats.base import Batch, Fault, LeftOut, items_of
from turboparse.formats.lists import FirstCandidates, words_of
from turboparse.formats.pipes.batches import ordered_map
from turboparse.learn.loop import Trainer
from turboparse.metrics.counts import amount
from turboparse.models.file import read_file, to_bytes, write_file
from turboparse.models.model import KINDS, Model
from turboparse.models.network.network import Network
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.training.lessons import Lesson, from_network, from_parses, text_of
from turboparse.models.pipeline.words import bare_sentence
from turboparse.models.pipeline.work import ParseOptions
from turboparse.models.tokeniser.training import MOST_TEXT
from turboparse.models.training.checkpoints import LESSON
from turboparse.reduce import schemes
from turboparse.reduce.encoding import Encoding
from turboparse.treebank.graph import Graph
from turboparse.treebank.passage import Passage
from turboparse.treebank.sentence import DEPS, HEAD, Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")

LESSON_WORDS = 10_000
MOST_WORDS = 100  # in raw text, a longer sentence is seldom one
MOST_EDGELESS = 500  # words
SHARED, PIECE = 32, 12  # letters


def _written(item: Item) -> str:
    return item.text if isinstance(item, Passage) else " ".join(words_of(item))


class HeldOut:
    """Knows the dev sentences by their letters, however a text cuts them into words and sentences."""

    def __init__(self, dev: Sequence[Item]) -> None:
        own = ["".join(self.letters(sentence)) for sentence in dev]
        self.whole, self.text = {*own}, "".join(own)
        self.stretches = {self.text[start : start + SHARED] for start in range(len(self.text))}

    @staticmethod
    def letters(item: Item) -> list[str]:
        words = map(str.casefold, _written(item).split())
        return [word if word.isalnum() else "".join(filter(str.isalnum, word)) for word in words]

    def __contains__(self, item: Item) -> bool:
        text = "".join(words := self.letters(item))
        if len(text) < SHARED:
            return text in self.whole or (len(text) >= PIECE and text in self.text)
        starts = (start for start in accumulate(map(len, words), initial=0) if start + SHARED <= len(text))
        return any(text[start : start + SHARED] in self.stretches for start in starts)


def _named_as_text(batches: Iterator[Batch]) -> Iterator[Batch]:
    """The readers' remedies name the treebank's option."""
    try:
        yield from batches
    except InputError as error:
        raise InputError(error.path, error.line, error.cause.replace("--from", "--text-from")) from None


@dataclass
class Teaching:
    teacher: Model | None  # without one, the text must be parsed
    encoding: Encoding | None  # the treebank's
    device: str
    paragraphs: list[str]  # gets the start of the text
    tally: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.kind = self.encoding.kind if self.encoding else "sentence"
        if teacher := self.teacher:
            if teacher.kind != self.kind:
                cause = f"the teacher predicts {KINDS[teacher.kind]}, but the treebank has {KINDS[self.kind]}"
                raise TurboparseError(f"{teacher.origin.path}: {cause}".removeprefix(": "))
            device = self.device if "device" in teacher.can else "cpu"
            self.pipeline = teacher.steps(ParseOptions(retag="tags" in teacher.can, device=device))
            self.name = hashlib.sha256(
                to_bytes([teacher.origin.checksum or teacher, self.encoding and self.encoding.comment])
            )

    def lessons(self, text: Reader, dev: Sequence[Item], folder: Path, trainer: Trainer) -> Iterator[Path]:
        """A lesson is named for its words and its teacher, so none is made twice."""
        folder.mkdir(parents=True, exist_ok=True)
        held_out, batches = HeldOut(dev), _named_as_text(text.batches())
        batches = self._noted(batches if self.teacher else map(FirstCandidates(), batches), held_out)
        if self.teacher:
            batches = self.pipeline.sentences(batches)
        items = items_of([entry for entry in batch if not isinstance(entry, LeftOut)] for batch in batches)
        for path in ordered_map(
            lambda own: self._lesson(own, folder),
            self._stretches(items, held_out),
            trainer.threads,
        ):
            trainer.progress("words of text", self.tally["words"], 0)
            yield path
        if not self.tally["words"]:
            raise TurboparseError(
                "--text has no sentences to learn from, apart from any in --dev or --exclude"
            )
        causes = {"dev": "shared with --dev or --exclude", "long": f"of over {MOST_WORDS} words"}
        left = [
            f"{amount(self.tally[key], 'sentence')} {cause}"
            for key, cause in causes.items()
            if self.tally[key]
        ]
        log.info(
            "took %s of text%s",
            amount(self.tally["words"], "word"),
            f"; left out {' and '.join(left)}" * bool(left),
        )

    def _noted(self, batches: Iterable[Batch], held_out: HeldOut) -> Iterator[Batch]:
        room = MOST_TEXT
        for batch in batches:
            for item in batch if room > 0 else ():
                if not (isinstance(item, Fault) or item in held_out):
                    self.paragraphs.append(_written(item))
                    room -= len(self.paragraphs[-1])
            yield batch

    def _stretches(self, items: Iterable[Item], held_out: HeldOut) -> Iterator[list[Sentence]]:
        size = 0
        found: list[Sentence] = []
        for item in items:
            if (sentence := bare_sentence(item) if self.teacher else self._encoded(item)) is None:
                continue
            if len(sentence) > MOST_WORDS or sentence in held_out:
                self.tally["long" if len(sentence) > MOST_WORDS else "dev"] += 1
                continue
            found.append(sentence)
            self.tally["words"] += len(sentence)
            if (size := size + len(sentence)) >= LESSON_WORDS:
                yield found
                found, size = [], 0
        if found:
            yield found

    def _lesson(self, sentences: list[Sentence], folder: Path) -> Path:
        name = self.name.copy() if self.teacher else hashlib.sha256()
        reads_words = self.teacher and self.pipeline.options.retag
        name.update(text_of(sentences).encode() if reads_words else b"".join(one.block for one in sentences))
        path = folder / f"{name.hexdigest()[:24]}{LESSON}"
        with suppress(FileNotFoundError, InputError):
            read_file(Lesson, path)
            return path
        path.unlink(missing_ok=True)  # damaged
        write_file(self._answers(self.teacher, sentences) if self.teacher else from_parses(sentences), path)
        return path

    def _answers(self, teacher: Model, sentences: list[Sentence]) -> Lesson:
        work = self.pipeline.run(sentences)
        parses, parser = work.results(), teacher.components.get("network")
        if isinstance(parser, NetworkParser) and teacher.encoding == self.encoding:
            network = next(one for one in teacher.components.values() if isinstance(one, Network))
            return from_network(parses, work.vectors, network.tags, parser)
        if teacher.encoding and self.encoding and teacher.encoding != self.encoding:
            return from_parses(
                list(filter(None, map(self.encoding.encode, map(teacher.encoding.decode, parses))))
            )
        return from_parses(parses)

    def _encoded(self, item: Item) -> Sentence | None:
        """A parse, as the treebank is encoded."""
        if isinstance(item, Sentence) and (own := schemes.encoding_of(item)):
            if own == self.encoding:
                return item
            item = own.decode(item)
        if isinstance(item, Sentence) and self.kind == "graph" and item.has(DEPS):
            item = as_graph(item)
        kind = "tree" if isinstance(item, Tree) else "graph" if isinstance(item, Graph) else "sentence"
        if isinstance(item, Graph):  # Only a few short sentences in a row may have no edge.
            self.tally["edgeless"] = 0 if item.edges else self.tally["edgeless"] + len(item.sentence)
        is_bare = isinstance(item, Passage) or (kind == "sentence" and not as_sentence(item).has(HEAD))
        if is_bare or self.tally["edgeless"] > MOST_EDGELESS:
            raise item.error("this text is not parsed; name a --teacher to parse it")
        if kind != self.kind:
            cause = f"--text has {KINDS[kind]}, but the treebank has {KINDS[self.kind]}"
            raise item.error(f"{cause}; name a --teacher to parse its words")
        return self.encoding.encode(item) if self.encoding else as_sentence(item)
