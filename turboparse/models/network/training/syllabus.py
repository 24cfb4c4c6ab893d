"""What any network learns from a treebank, and how it is examined on the dev sentences."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from turboparse.decode.parts import PartKind
from turboparse.decode.table import DECODERS
from turboparse.models.network.heads import Heads
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.tags import MOST_PIECES, MOST_TAGS, JointTags
from turboparse.models.network.training.beliefs import Beliefs, Gold
from turboparse.models.network.training.losses import Losses
from turboparse.models.parser.gold import collect_labels, crossing_share, gold_trees, number_labels
from turboparse.models.pipeline.columns import with_columns
from turboparse.models.pipeline.inventory import TAG_COLUMNS
from turboparse.models.restore.unaries import unary_tags
from turboparse.models.tagger.inventory import split_value
from turboparse.models.tagger.training import accuracies, tag_columns
from turboparse.treebank.sentence import DEPREL, HEAD, MISC, Sentence

log = logging.getLogger("turboparse")

MOST_DEV = 500  # sentences of the training data that stand in for --dev
WEIGHTS = 0.5, 1.0, 2.0, 4.0
TEMPERATURES = 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.4, 1.7, 2.0, 2.5, 3.0
Vectors = NDArray[np.float32]  # of the dev sentences


def learn_joint_tags(sentences: Sequence[Sentence]) -> JointTags:
    columns = tag_columns(sentences)
    unaries = bool(columns) and any(tag != "_" for one in sentences for tag in unary_tags(one))
    tags = JointTags(columns, [], [], 0, unaries)
    counts = Counter(tag for sentence in sentences for tag in tags.of(sentence) if tag.strip("_\t"))
    names = [name for name, _ in counts.most_common(MOST_TAGS)]
    pieces = [
        {
            (place, piece)
            for place, value in enumerate(name.split("\t"))
            for piece in (value, *split_value(value))
        }
        for name in names
    ]
    uses: Counter[tuple[int, str]] = Counter()
    for name, own in zip(names, pieces, strict=True):
        uses.update(dict.fromkeys(sorted(own), counts[name]))
    numbers = {piece: number for number, (piece, _) in enumerate(uses.most_common(MOST_PIECES))}
    numbered = [sorted(numbers[piece] for piece in own if piece in numbers) for own in pieces]
    return JointTags(tags.columns, names, numbered, len(numbers), unaries)


class Syllabus:
    def __init__(
        self,
        sentences: Sequence[Sentence],
        dev: Sequence[Sentence],
        decoder_for: Callable[[float], tuple[str, list[str]]],
    ) -> None:
        if not dev:
            step = max(20, len(sentences) // MOST_DEV)
            dev, sentences = (
                sentences[::step],
                [one for n, one in enumerate(sentences) if n % step] or sentences,
            )
            log.info("without --dev, %d training sentences are held out to choose the epoch", len(dev))
        self.sentences, self.answers = sentences, dev
        self.dev = [with_columns(sentence, TAG_COLUMNS) for sentence in dev]
        trees = gold_trees(sentences, "training")
        self.labels, self.tags = collect_labels(sentences, trees), learn_joint_tags(sentences)
        self.decoder, self.parts = decoder_for(crossing_share(trees))
        self.kinds = [PartKind[name.upper()] for name in self.parts]
        numbers = {name: number for number, name in enumerate(self.tags.names)}
        tags = ([numbers.get(tag, -1) for tag in self.tags.of(one)] for one in sentences)
        answers = zip(tags, trees, number_labels(sentences, trees, self.labels), strict=True)
        self.golds = [Gold(*map(Beliefs.certain, own)) for own in answers]

    def losses(self, widths: dict[str, int]) -> Losses:
        return Losses(widths, self.tags, len(self.labels.names), self.decoder, self.kinds)

    def examined(self, heads: Heads, vectors: Vectors) -> tuple[float, str]:
        """LAS, and a line for the log."""
        parsed = self._parsed(NetworkParser(heads, self.labels, self.decoder, self.parts), vectors)
        attached, labelled = (100 * self._right(parsed, *own).mean() for own in ([HEAD], [HEAD, DEPREL]))
        line = f"dev UAS {attached:.2f}, LAS {labelled:.2f} with whole labels"
        if self.tags.names:
            tagged = self.tags.chooser.tagged(self.dev, vectors, range(len(self.dev)))
            line += f", {accuracies(self.answers, tagged, self.tags.columns)}"
        return float(labelled), line

    def tuned(self, heads: Heads, vectors: Vectors, may_drop_parts: bool = False) -> NetworkParser:
        """The weight of the higher-order parts, which may go if they do not pay, and then the temperature."""
        parser = NetworkParser(heads, self.labels, self.decoder, self.parts)
        if self.parts:
            first_order = replace(
                parser, parts=[], decoder="eisner" if DECODERS[self.decoder].projective else "mst"
            )
            choices = [first_order] * may_drop_parts + [replace(parser, weight=weight) for weight in WEIGHTS]
            scores = [100 * self._right(self._parsed(one, vectors), HEAD, DEPREL).mean() for one in choices]
            parser = choices[np.argmax(scores)]
            tried = (
                f"{one.weight * bool(one.parts):g}: {own:.2f}"
                for one, own in zip(choices, scores, strict=True)
            )
            log.info(
                "in 8 bits, dev LAS by the weight of higher-order parts: %s; decoder %s",
                ", ".join(tried),
                parser.decoder,
            )

        def brier(choice: NetworkParser) -> float:
            parsed = self._parsed(choice, vectors, probabilities=True)
            chances = [float(misc.rpartition("=")[2]) for one in parsed for misc in one.column(MISC)]
            return float(((np.array(chances) - self._right(parsed, HEAD)) ** 2).mean())

        return min((replace(parser, temperature=value) for value in TEMPERATURES), key=brier)

    def _parsed(self, parser: NetworkParser, vectors: Vectors, probabilities: bool = False) -> list[Sentence]:
        return parser.worker().parse(self.dev, vectors, [], probabilities)[0]

    def _right(self, parsed: list[Sentence], *columns: int) -> NDArray[np.bool_]:
        """By word: whether it has the gold values in all these columns."""
        ours, gold = (
            np.array([[value for one in own for value in one.column(column)] for column in columns], object)
            for own in (parsed, self.answers)
        )
        right: NDArray[np.bool_] = (ours == gold).all(0)
        return right
