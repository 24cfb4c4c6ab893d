"""The small network in PyTorch. recurrence.pxi has the same forward pass for parsing."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import embedding, embedding_bag, layer_norm

from turboparse.models.network.kernels import FORM_KEY
from turboparse.models.network.matrices import Linear, Matrix
from turboparse.models.network.modules import Projection, dropped, picked
from turboparse.models.network.options import Size
from turboparse.models.network.small import Lstm, SmallNetwork
from turboparse.models.network.tags import JointTags
from turboparse.models.network.training.vocabulary import Vocabulary


def _normalised(states: torch.Tensor) -> torch.Tensor:
    return layer_norm(states, states.shape[-1:])


def _array(tensor: torch.Tensor) -> NDArray[np.float32]:
    array: NDArray[np.float32] = tensor.detach().cpu().numpy().copy()
    return array


def _linear(weights: torch.Tensor, biases: torch.Tensor) -> Linear:
    return Linear.rounded(_array(weights), _array(biases))


class Recurrent(torch.nn.Module):
    """A form's row has two parts: its own, and a projection of what the teacher knows of it."""

    def __init__(self, vocabulary: Vocabulary, size: Size, widths: dict[str, int], dropout: float) -> None:
        super().__init__()
        self.keys, self.widths, self.dropout = vocabulary.keys, widths, dropout
        self.table = torch.nn.Parameter(0.1 * torch.randn(len(self.keys), size.embedding))
        self.meanings: torch.Tensor
        self.register_buffer("meanings", torch.from_numpy(vocabulary.meanings))
        self.interpreter = torch.nn.Linear(self.meanings.shape[1], size.embedding, bias=False)
        inputs = [size.embedding] * 2 + [2 * size.hidden] * (2 * size.layers - 2)
        self.lstms = torch.nn.ModuleList(torch.nn.LSTM(width, size.hidden) for width in inputs)
        self.projection = Projection(2 * size.hidden, widths, dropout)

    def forward(self, rows: NDArray[np.int32], sizes: Sequence[int]) -> torch.Tensor:
        """`rows` is by word and key, with -1 for none. It has the words of one sentence after another."""
        lengths = np.array(sizes)
        positions, count = np.arange(lengths.max())[:, None], len(lengths)
        words = np.cumsum(lengths) - lengths + np.minimum(positions, lengths - 1)
        # Padding comes last in both directions, where it affects nothing.
        mirrored = np.where(positions < lengths, lengths - 1 - positions, positions) * count + np.arange(
            count
        )
        states = picked(self._embedded(rows), words)
        for layer, (forwards, backwards) in enumerate(zip(self.lstms[::2], self.lstms[1::2], strict=True)):
            # One mask for a whole sentence is as good, and far cheaper to draw.
            kept = dropped(torch.ones_like(states[0]), self.dropout * self.training)
            given = _normalised(states) * kept
            both = forwards(given)[0], picked(backwards(picked(given, mirrored))[0], mirrored)
            states = states + torch.cat(both, -1) if layer else torch.cat(both, -1)
        places = (positions * count + np.arange(count)).T[(positions < lengths).T]
        vectors: torch.Tensor = self.projection(_normalised(picked(states, places)))
        return vectors

    def _embedded(self, rows: NDArray[np.int32]) -> torch.Tensor:
        """Each row is fetched once, so that its gradient is summed before it becomes sparse."""
        used, places = np.unique(rows.clip(0), return_inverse=True)
        used, places, present, forms = (
            torch.from_numpy(one).to(self.table.device)
            for one in (
                used,
                places.reshape(rows.shape),
                (rows >= 0).astype(np.float32),
                rows[:, FORM_KEY].clip(0),
            )
        )
        own = embedding_bag(
            places, embedding(used, self.table, sparse=True), mode="sum", per_sample_weights=present
        )
        summed: torch.Tensor = own + self.interpreter(self.meanings[forms] * present[:, FORM_KEY, None])
        return summed

    def stored(self, tags: JointTags) -> SmallNetwork:
        lstms = [
            Lstm(
                _linear(one.weight_ih_l0, one.bias_ih_l0 + one.bias_hh_l0),
                _linear(one.weight_hh_l0, torch.zeros_like(one.bias_hh_l0)),
            )
            for one in self.lstms
        ]
        layers = self.projection.layers.values()
        return SmallNetwork(
            self.keys,
            Matrix.rounded(_array(self.table + self.interpreter(self.meanings)), 127),
            lstms,
            _linear(torch.cat([one.weight for one in layers]), torch.cat([one.bias for one in layers])),
            _linear(self.projection.arc.weight, self.projection.arc.bias),
            self.widths,
            tags,
        )
