"""The small network that `distil` makes: bidirectional LSTMs over a word's form and affixes."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.errors import TurboparseError
from turboparse.models.network.kernels import WHOLE_INPUTS, Packed, Recurrence, instruction_sets
from turboparse.models.network.matrices import Linear, Matrix
from turboparse.models.network.network import Network
from turboparse.models.network.tags import JointTags
from turboparse.models.pipeline.work import ParseOptions
from turboparse.score.lookup import Lookup
from turboparse.treebank.sentence import Sentence

CHOICE = "TURBOPARSE_INSTRUCTIONS"  # the variable that names another instruction set than the fastest


@dataclass
class Lstm:
    inputs: Linear  # from the layer below to the four gates
    states: Linear  # from its own last state; the biases are those of `inputs`


@dataclass
class SmallNetwork(Network[Recurrence]):
    keys: NDArray[np.uint32]  # of the table's rows, as keys.pxi makes them
    table: Matrix
    lstms: list[Lstm]  # by layer, forwards and then backwards
    projection: Linear  # to all the stretches of a vector
    arc: Linear  # of the stretch `arc_modifier`
    widths: dict[str, int]
    tags: JointTags

    batch_words = 2000  # so that their vectors are still in the cache when the parser reads them

    @cached_property
    def rows(self) -> Lookup:
        return Lookup(self.keys, np.arange(len(self.keys), dtype=np.uint32))

    @cached_property
    def packed(self) -> list[Packed]:
        """The threads share them."""
        self.check_tags()
        width, hidden = self.table.values.shape[1], self.lstms[0].states.matrix.values.shape[1]
        (_, tags), (name, arc), *_ = self.widths.items()
        length = sum(self.widths.values())
        if (
            not self.table.has_shape(len(self.keys), width)
            or len(self.lstms) % 2
            or min(width, hidden, arc) < WHOLE_INPUTS
            or (length - tags) % WHOLE_INPUTS
            or length < tags + arc
            or name != "arc_modifier"
        ):
            raise ValueError("the network's layers do not fit each other")
        found = []
        for number, lstm in enumerate(self.lstms):
            found.append(lstm.inputs.packed(4 * hidden, width if number < 2 else 2 * hidden))
            found.append(lstm.states.packed(4 * hidden, hidden))
        return [*found, self.projection.packed(length, 2 * hidden), self.arc.packed(arc, arc)]

    def make_worker(self) -> Recurrence:
        usable, chosen = instruction_sets(), os.environ.get(CHOICE)
        return Recurrence(self, chosen if chosen in usable else usable[0])

    def check(self, options: ParseOptions) -> None:
        if os.environ.get(CHOICE, "") not in ("", *instruction_sets()):
            raise TurboparseError(f"on this processor, {CHOICE} may be {', '.join(instruction_sets())}")

    def vectors(self, sentences: list[Sentence], device: str = "cpu") -> NDArray[np.float32]:
        return self.worker().vectors(sentences)

    def describe(self) -> dict[str, Any]:
        layers = f"{len(self.lstms) // 2} x {self.lstms[0].states.matrix.values.shape[1]}"
        facts = {"network": f"bidirectional LSTM, {layers}", "embeddings": len(self.keys)}
        facts["parameters"] = self.table.values.size + sum(one.size for one in self.packed)
        return facts | super().describe()
