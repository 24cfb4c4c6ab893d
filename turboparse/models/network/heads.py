"""From the words' vectors to scores. Training uses these formulas, and parsing those of scoring.pxi.

A vector is a row of named stretches. Word 0 is the root, which has a learned vector of its own.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.decode.parts import PartKind

Array = Any  # of numpy or of PyTorch
LENGTHS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 35, 60])  # each begins a class of arcs
DISTANCES = 2 * len(LENGTHS) + 2  # either side; a word and itself; the root
# The words of each higher-order part, in the order of `Parts.packed`.
FACTORS = {
    PartKind.SIBLING: ("sibling_head", "sibling_inner", "sibling_outer"),
    PartKind.GRANDPARENT: ("grand_top", "grand_head", "grand_modifier"),
}


def distance_classes(heads: NDArray[np.int_], modifiers: NDArray[np.int_]) -> NDArray[np.int_]:
    length = np.searchsorted(LENGTHS, abs(heads - modifiers), side="right")
    return np.where(heads == 0, DISTANCES - 1, length + len(LENGTHS) * (heads > modifiers))


@dataclass
class Heads:
    """In training `weights` holds tensors."""

    widths: dict[str, int]  # of a vector's stretches, in order
    weights: dict[str, NDArray[np.float32]]

    def __post_init__(self) -> None:
        ends = np.cumsum(list(self.widths.values())).tolist()
        self.stretches = {
            name: slice(end - width, end)
            for (name, width), end in zip(self.widths.items(), ends, strict=True)
        }

    def part(self, vectors: Array, name: str) -> Array:
        """Training has the stretches apart, since a slice's gradient is as wide as the whole vector."""
        return vectors[name] if isinstance(vectors, dict) else vectors[..., self.stretches[name]]

    def tag_scores(self, vectors: Array, pieces: Array) -> Array:
        """[word, tag]. `pieces` says, by piece and tag, whether the tag has it: NOUN, Case=Nom and so on."""
        return self.part(vectors, "tag") @ pieces

    def arc_scores(self, modifiers: Array, heads: Array, distances: Array) -> Array:
        """[modifier, head]."""
        products = self.part(modifiers, "arc_modifier") @ self.part(heads, "arc_head").swapaxes(-1, -2)
        return products + self.weights["distance"][distances]

    def label_scores(self, modifiers: Array, heads: Array, distances: Array) -> Array:
        """[arc, label], for one head a modifier."""
        own, other, weights = (
            self.part(modifiers, "label_modifier"),
            self.part(heads, "label_head"),
            self.weights,
        )
        linear = own @ weights["label_modifier"] + other @ weights["label_head"]
        return linear + (own * other) @ weights["label_product"] + weights["label_distance"][distances]

    def higher_scores(self, vectors: Array, kind: PartKind, words: NDArray[np.intp]) -> Array:
        """For rows of three words: the sum of the products of their stretches."""
        first, second, third = (
            self.part(vectors, name)[words[:, place]] for place, name in enumerate(FACTORS[kind])
        )
        return (first * second * third).sum(-1)
