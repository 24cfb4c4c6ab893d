"""A model at work on a stream."""

from collections.abc import Sequence

from turboparse.formats import Item, as_sentence
from turboparse.models.model import Model
from turboparse.treebank.sentence import Sentence


class Annotator:
    def __init__(self, model: Model) -> None:
        self.model = model

    def __call__(self, items: Sequence[Item]) -> list[Sentence]:
        sentences, _ = self.model.parser.worker().parse(list(map(as_sentence, items)))
        if self.model.encoding:
            sentences = [sentence.with_comment("encoding", self.model.encoding.comment) for sentence in sentences]
        return sentences
