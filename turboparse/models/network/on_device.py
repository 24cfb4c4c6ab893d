"""The encoder in PyTorch: for training, and for parsing on a GPU."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from turboparse.models.network.modules import Projection, device_named, picked
from turboparse.models.network.pieces import CASINGS, Window, batches
from turboparse.models.network.stored import EMBEDDINGS, FineTuned, Forward, guarded

LAYERS = (-1, -3, -5)  # whose states are summed, as far as there are any
DROPOUT = 0.2
MASKING = 0.05  # the share of pieces that the encoder does not get to see in training
BATCH_PIECES = 4096  # A GPU takes as long for a few.


class Transformer(torch.nn.Module):
    """From embedded pieces to their vectors. The embeddings of the pieces themselves never learn."""

    def __init__(self, body: Any, widths: dict[str, int]) -> None:
        super().__init__()
        self.body, self.pieces = body, body.get_input_embeddings().requires_grad_(False)
        self.casings = torch.nn.Embedding(CASINGS, self.pieces.embedding_dim)
        self.projection = Projection(body.config.hidden_size, widths, DROPOUT)
        torch.nn.init.zeros_(self.casings.weight)

    def states(self, embedded: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        layers = self.body(
            inputs_embeds=embedded, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        chosen = [layers[place] for place in LAYERS if -place < len(layers)]
        summed: torch.Tensor = sum(chosen[1:], chosen[0]) / len(chosen)
        return summed

    def states_of_words(self, windows: Sequence[Window], masked: int | None = None) -> torch.Tensor:
        """For one window after another. In training, the piece `masked` hides some others."""
        sizes, device = np.array([len(window.pieces) for window in windows]), self.casings.weight.device
        present = np.arange(sizes.max()) < sizes[:, None]
        padded = np.zeros((2, *present.shape), np.int64)
        padded[:, present] = np.hstack([(window.pieces, window.casings) for window in windows])
        pieces, casings = torch.from_numpy(padded).to(device)
        if masked is not None:
            hidden = (torch.rand(pieces.shape, device=device) < MASKING) & (casings > 0)
            pieces = pieces.masked_fill(hidden, masked)
        embedded = self.pieces(pieces) + self.casings(casings)
        states = self.states(embedded, torch.from_numpy(present).long().to(device))
        firsts = [window.firsts + row * present.shape[1] for row, window in enumerate(windows)]
        return picked(states, np.concatenate(firsts))

    def forward(self, embedded: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self.projection(self.states(embedded))
        return vectors


def check_complete(missing: Iterable[str]) -> None:
    """Weights that were not loaded would be random. Nothing here uses the pooler."""
    if needed := sorted(name for name in missing if "pooler" not in name):
        raise ValueError(f"it lacks weights such as {needed[0]}")


def as_forward(network: Transformer) -> Forward:
    def forward(windows: Sequence[Window]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        lengths = [len(window.pieces) for window in windows]
        for places in batches(lengths, sorted(range(len(windows)), key=lengths.__getitem__), BATCH_PIECES):
            batch = [windows[place] for place in places]
            with torch.no_grad():
                vectors = network.projection(network.states_of_words(batch)).cpu().numpy()
            ends = np.cumsum([len(window.firsts) for window in batch])
            yield from zip(places, np.split(vectors, ends[:-1]), strict=True)

    return forward


def on_device(encoder: FineTuned, name: str) -> Forward:
    device = device_named(name)
    return as_forward(guarded(lambda: _rebuilt(encoder).to(device).eval()))


def _rebuilt(encoder: FineTuned) -> Transformer:
    """The architecture is one that `transformers` has built in: the file only names it."""
    settings = json.loads(encoder.configuration)
    kept = {
        key: value for key, value in settings.items() if key != "auto_map" and "implementation" not in key
    }
    configuration = transformers.AutoConfig.for_model(**kept | {"vocab_size": 4})  # Its own come below.
    body = transformers.AutoModel.from_config(
        configuration, trust_remote_code=False, attn_implementation="eager"
    )
    network = Transformer(body, encoder.widths)
    network.pieces = torch.nn.Embedding.from_pretrained(torch.from_numpy(encoder.matrices[EMBEDDINGS].rows()))
    arrays = encoder.weights | {
        name: one.rows() for name, one in encoder.matrices.items() if name != EMBEDDINGS
    }
    network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()}, strict=False)
    check_complete(
        name for name, one in network.named_parameters() if one.requires_grad and name not in arrays
    )
    return network
