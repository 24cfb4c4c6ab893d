"""A trained parser at work on lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from turboparse.formats.lists import RANK, SCORE
from turboparse.models.nbest.lister import Lister
from turboparse.models.nbest.source import PartTrees, TreeSource
from turboparse.models.parser.decoders import decoder_named
from turboparse.models.parser.stages import Parser
from turboparse.models.per_thread import PerThread
from turboparse.treebank.sentence import Sentence


@dataclass
class ListParser(PerThread["ListWorker"]):
    parser: Parser

    def make_worker(self) -> "ListWorker":
        return ListWorker(self.parser)


class ListWorker:
    def __init__(self, parser: Parser) -> None:
        self.stages = stages = parser.make_worker()
        trees, names = parser.trees, parser.labeler.labels.names
        source: object = stages.trees
        if not isinstance(source, TreeSource):
            spec = decoder_named(trees.decoder)
            source = PartTrees(trees.templates, spec.make(), spec.max_words, parser.pruners[-1].margin)
        self.lister = Lister(
            stages.batch, source, trees.weights, stages.labels, parser.labeler.weights, names
        )
        self.label_numbers = {name: number for number, name in enumerate(names)}

    def nbest(self, sentences: Sequence[Sentence], k: int) -> list[list[Sentence]]:
        """For each sentence up to k labelled trees that differ in their heads, with rank and score."""
        self.stages.prune([one.with_comment(RANK, None).with_comment(SCORE, None) for one in sentences])
        self.lister.clear_answers()
        return [self.lister.best(number, clean, k) for number, clean in enumerate(self.stages.writer.run())]

    def scores(self, lists: Sequence[Sequence[Sentence]]) -> list[list[float]]:
        """The scores of each sentence's parses, on the scale of `nbest`. The first gives words and tags."""
        self.stages.prune([parses[0] for parses in lists])
        found = [self.lister.score(number, parses, self.label_numbers) for number, parses in enumerate(lists)]
        return [scores or self._one_by_one(parses) for scores, parses in zip(found, lists, strict=True)]

    def _one_by_one(self, parses: Sequence[Sentence]) -> list[float]:
        if len(parses) == 1:
            raise parses[0].error(f"{parses[0].name()} has too many parts to score; split it")
        return [self.scores([[parse]])[0][0] for parse in parses]
