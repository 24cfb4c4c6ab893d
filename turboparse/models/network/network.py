"""What the encoder and the small network share as components."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.models.network.tags import JointTags
from turboparse.models.pipeline.component import Component, Worker
from turboparse.models.pipeline.words import check_length
from turboparse.models.pipeline.work import Work
from turboparse.treebank.sentence import COLUMN_NAMES, Sentence


class Network(Component[Worker]):
    """It gives each word its vector, and its tags."""

    widths: dict[str, int]  # as in `Heads`
    tags: JointTags

    stage = "tag"

    @property
    def can(self) -> frozenset[str]:
        return frozenset({"untagged", *["tags"] * bool(self.tags.names)})

    @abstractmethod
    def vectors(self, sentences: list[Sentence], device: str = "cpu") -> NDArray[np.float32]:
        """A row for each word of one sentence after another."""

    def run(self, work: Work) -> None:
        for sentence in work.sentences:
            check_length(sentence)
        work.vectors = self.vectors(work.sentences, work.options.device)
        if self.tags.names:
            work.unary_tags = [] if self.tags.unaries else None
            places = range(len(work.sentences)) if self.tags.unaries else work.lacking
            tagged = self.tags.chooser.tagged(work.sentences, work.vectors, places, work.unary_tags)
            lacking = set(work.lacking)
            for place, sentence in zip(places, tagged, strict=True):
                if place in lacking:
                    work.sentences[place] = sentence

    def check_tags(self) -> None:
        if [*self.widths.items()][:1] != [("tag", self.tags.width)] or (
            self.tags.names and not self.tags.chooser
        ):
            raise ValueError("the network's tags do not fit its vectors")

    def describe(self) -> dict[str, Any]:
        columns = [COLUMN_NAMES[column] for column in self.tags.columns]
        tags = {tuple(name.split("\t")[: len(columns)]) for name in self.tags.names}  # without unary phrases
        return {"tagger columns": columns, "tags": len(tags - {()})}
