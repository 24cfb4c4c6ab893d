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

AT_ONCE = 500  # words; each has a score for thousands of tags and labels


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
    heads, sizes = parser.heads, np.array([len(parse) for parse in parses])
    before = np.repeat(np.cumsum(sizes) - sizes, sizes)  # by word, those of the earlier sentences
    words, tree = np.arange(len(vectors)) + 1 - before, np.concatenate([one.heads() for one in parses])
    rooted, places = np.vstack([heads.weights["root"], vectors]), np.arange(sizes.max() + 1)
    distances = distance_classes(places, places[1:, None])
    arcs = np.full((len(vectors), len(places)), -np.inf, np.float32)
    for start, size in zip(before[words == 1], sizes, strict=True):
        own = rooted[[0, *range(start + 1, start + size + 1)]]
        arcs[start : start + size, : size + 1] = heads.arc_scores(own[1:], own, distances[:size, : size + 1])
    arcs[range(len(words)), words] = -np.inf
    numbers = np.array([parser.numbers[label] for one in parses for label in one.column(DEPREL)])

    def answers(some: slice) -> Gold:
        own, of_heads = vectors[some], rooted[(before + tree)[some] * (tree[some] > 0)]
        labels = heads.label_scores(own, of_heads, distance_classes(tree[some], words[some]))
        scores = heads.tag_scores(own, tags.incidence)
        return Gold(
            Beliefs.likely(scores.argmax(1), scores) if tags.names else Beliefs.certain([-1] * len(own)),
            Beliefs.likely(tree[some], arcs[some]),
            Beliefs.likely(numbers[some], labels),
        )

    gold = Gold.joined([answers(slice(start, start + AT_ONCE)) for start in range(0, len(words), AT_ONCE)])
    return Lesson(text_of(parses), tags.fields, tags.names, parser.labels.names, *gold)
