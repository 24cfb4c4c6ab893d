"""The analyser that makes trees of the words' vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from turboparse.decode.table import DECODERS, MAX_CHART_WORDS
from turboparse.formats.lists import with_rank
from turboparse.models.network.heads import Heads
from turboparse.models.network.kernels import TreeFinder
from turboparse.models.parser.decoders import crossing_decoder, warn_of_length
from turboparse.models.parser.labels import Labels
from turboparse.models.pipeline.component import Analyser
from turboparse.models.pipeline.work import Work
from turboparse.treebank.sentence import DEPREL, Sentence

if TYPE_CHECKING:
    from turboparse.models.pipeline.kept import Kept


SCHEMES = ("", "delta", "direct")


@dataclass
class NetworkParser(Analyser[TreeFinder]):
    heads: Heads
    labels: Labels
    decoder: str
    parts: list[str]  # the higher-order kinds
    weight: float = 1  # of those, beside the arcs
    temperature: float = 1  # softens the probabilities of heads, but leaves the choice of them alone
    scheme: str = ""  # `delta` or `direct`, where the labels number the phrases of a head

    can = frozenset({"nbest", "rescore", "probabilities", "keep"})

    @property
    def most_words(self) -> int:
        """Past this, arcs alone are decoded, by the spanning tree."""
        return min(MAX_CHART_WORDS, DECODERS[self.decoder].max_words)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.labels.names)}

    def make_worker(self) -> TreeFinder:
        if not (0.1 < self.temperature < 10 and abs(self.weight) < 100 and self.scheme in SCHEMES):
            raise ValueError("the network's settings are impossible")
        return TreeFinder(self, DECODERS[self.decoder].make(), DECODERS["mst"].make(), self.most_words)

    def parse(self, work: Work) -> list[Sentence]:
        parsed, certified, too_long = self.worker().parse(
            work.sentences, work.vectors, self._bounds(work), work.options.probabilities
        )
        for place in too_long if self.decoder != "mst" else ():
            warn_of_length(parsed[place], self.decoder, "the spanning tree")
        work.tally["certified"] += certified
        return parsed

    def nbest(self, work: Work, k: int) -> list[list[Sentence]]:
        lists = self.worker().nbest(work.sentences, work.vectors, self._bounds(work), k)
        ranked = (enumerate(sorted(own, key=lambda entry: -entry[0]), 1) for own in lists)
        return [[with_rank(parse, rank, score) for rank, (score, parse) in own] for own in ranked]

    def kept(self, sentences: list[Sentence]) -> "list[Kept | None]":
        return self.labels.kept(sentences)

    def score(self, work: Work, lists: list[list[Sentence]]) -> list[list[float]]:
        numbered = [
            [(one.tree_heads(), [self.numbers.get(label, -1) for label in one.column(DEPREL)]) for one in own]
            for own in lists
        ]
        return self.worker().scores(work.sentences, work.vectors, numbered)

    def describe(self) -> dict[str, Any]:
        return {"decoder": self.decoder, "parts": ["arc", *self.parts], "labels": len(self.labels.names)}

    def _bounds(self, work: Work) -> list[list[dict[str, object]]]:
        if any(work.kept) and DECODERS[self.decoder].projective and self.worker().crossing is None:
            self.worker().crossing = DECODERS[crossing_decoder(not self.parts)].make()
        return [kept.bounds(self.numbers) if kept else [] for kept in work.kept]
