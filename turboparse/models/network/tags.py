"""Joint tags: the combinations of UPOS, XPOS and FEATS that the treebank has, scored through their pieces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from turboparse.models.network.kernels import TagChooser
from turboparse.models.pipeline.inventory import TAG_COLUMNS
from turboparse.treebank.sentence import MISC, Sentence

MOST_TAGS, MOST_PIECES = 8000, 512  # the rest are too rare to be predicted


@dataclass
class JointTags:
    columns: list[int]
    names: list[str]  # tabs part a tag's values
    pieces: list[list[int]]  # of each tag
    width: int
    unaries: bool = False  # whether a tag ends with its word's unary phrases, as a hint for `Unaries`

    def __post_init__(self) -> None:
        if (
            self.columns != [column for column in TAG_COLUMNS if column in self.columns]
            or not 0 <= self.width <= MOST_PIECES
            or len(self.pieces) != len(self.names)
            or not all(0 <= piece < self.width for own in self.pieces for piece in own)
        ):
            raise ValueError("the tags do not fit their columns")

    @cached_property
    def incidence(self) -> NDArray[np.float32]:
        matrix = np.zeros((self.width, len(self.names)), np.float32)
        for tag, own in enumerate(self.pieces):
            matrix[own, tag] = 1
        return matrix

    @cached_property
    def chooser(self) -> TagChooser:
        return TagChooser(self)

    @property
    def fields(self) -> list[int]:
        """Where a tag's values come from."""
        return self.columns + [MISC] * self.unaries

    def of(self, sentence: Sentence) -> list[str]:
        values = list(map(sentence.column, self.columns))
        if self.unaries:
            from turboparse.models.restore.unaries import unary_tags

            values.append(unary_tags(sentence))
        return list(map("\t".join, zip(*values, strict=True))) or [""] * len(sentence)
