"""A stretch of text with a teacher's answers, as it lies on disk."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from turboparse.models.file import Origin
from turboparse.models.network.heads import distance_classes
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.tags import JointTags
from turboparse.models.network.training.beliefs import Beliefs, Gold
from turboparse.models.parser.labels import Labels
from turboparse.models.pipeline.inventory import TAG_COLUMNS
from turboparse.treebank.sentence import DEPREL, FORM, Sentence


@dataclass
class Lesson:
    """It names its tags and labels, so it serves any student."""

    FILE_KIND = "lesson"

    text: str  # a line a sentence, with tabs between the words
    columns: list[int]
    tag_names: list[str]
    label_names: list[str]
    tags: Beliefs
    heads: Beliefs
    labels: Beliefs
    origin: Origin = field(default=Origin(), init=False, compare=False)

    def sentences(self) -> list[list[str]]:
        return [line.split("\t") for line in self.text.split("\n")]

    def in_terms_of(self, tags: JointTags, labels: Labels) -> Gold:
        """For all its words at once. What the student has no name for is -1."""
        known_tags, known_labels = ({name: n for n, name in enumerate(own.names)} for own in (tags, labels))
        # A column that the text lacks is not blank, but unknown.
        values = (dict(zip(self.columns, name.split("\t"), strict=False)) for name in self.tag_names)
        names = ("\t".join(own.get(column, "") for column in tags.fields) for own in values)
        return Gold(
            self.tags.renumbered(known_tags.get(name, -1) for name in names),
            self.heads,
            self.labels.renumbered(known_labels.get(name, -1) for name in self.label_names),
        )

    def examples(self, tags: JointTags, labels: Labels) -> Iterator[tuple[list[str], Gold]]:
        whole, sentences = self.in_terms_of(tags, labels), self.sentences()
        for words, (start, end) in zip(
            sentences, pairwise([0, *accumulate(map(len, sentences))]), strict=True
        ):
            yield words, Gold(*(own[start:end] for own in whole))


def text_of(sentences: list[Sentence]) -> str:
    return "\n".join("\t".join(sentence.column(FORM)) for sentence in sentences)


def from_parses(parses: list[Sentence]) -> Lesson:
    columns = [column for column in TAG_COLUMNS if any(one.has(column) for one in parses)]
    joint = JointTags(columns, [], [], 0, unaries=True)
    tags: dict[str, int] = {}
    labels: dict[str, int] = {}
    answers = (
        [tags.setdefault(tag, len(tags)) for one in parses for tag in joint.of(one)],
        [head for one in parses for head in one.tree_heads()],
        [labels.setdefault(label, len(labels)) for one in parses for label in one.column(DEPREL)],
    )
    return Lesson(text_of(parses), joint.fields, [*tags], [*labels], *map(Beliefs.certain, answers))


def from_network(
    parses: list[Sentence], vectors: NDArray[np.float32], tags: JointTags, parser: NetworkParser
) -> Lesson:
    """Its doubts teach more than its answers alone."""
    golds, heads = [], parser.heads
    for parse, own in zip(parses, np.split(vectors, np.cumsum(list(map(len, parses)))[:-1]), strict=True):
        rooted, places, tree = np.vstack([heads.weights["root"], own]), np.arange(len(own) + 1), parse.heads()
        arcs = heads.arc_scores(own, rooted, distance_classes(places, places[1:, None]))
        arcs[places[:-1], places[1:]] = -np.inf
        labels = heads.label_scores(own, rooted[tree], distance_classes(np.array(tree), places[1:]))
        scores = heads.tag_scores(own, tags.incidence)
        golds.append(
            Gold(
                Beliefs.likely(scores.argmax(1), scores) if tags.names else Beliefs.certain([-1] * len(own)),
                Beliefs.likely(tree, arcs),
                Beliefs.likely([parser.numbers[label] for label in parse.column(DEPREL)], labels),
            )
        )
    return Lesson(
        text_of(parses),
        tags.fields,
        tags.names,
        parser.labels.names,
        *map(Beliefs.joined, zip(*golds, strict=True)),
    )
