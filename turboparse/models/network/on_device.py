"""The encoder in PyTorch: for training, and for parsing on a GPU."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from turboparse.models.network.modules import Projection, device_named
from turboparse.models.network.pieces import CASINGS
from turboparse.models.network.stored import EMBEDDINGS, FineTuned, Forward, guarded

LAYERS = (-1, -3, -5)  # whose states are summed, as far as there are any
DROPOUT = 0.2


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

    def forward(self, embedded: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self.projection(self.states(embedded))
        return vectors


def check_complete(missing: Iterable[str]) -> None:
    """Weights that were not loaded would be random. Nothing here uses the pooler."""
    if needed := sorted(name for name in missing if "pooler" not in name):
        raise ValueError(f"it lacks weights such as {needed[0]}")


def as_forward(network: Transformer, device: torch.device) -> Forward:
    def forward(embedded: NDArray[np.float32]) -> NDArray[np.float32]:
        with torch.no_grad():
            vectors: NDArray[np.float32] = network(torch.from_numpy(embedded).to(device)).cpu().numpy()
        return vectors

    return forward


def on_device(encoder: FineTuned, name: str) -> Forward:
    device = device_named(name)
    return as_forward(guarded(lambda: _rebuilt(encoder).to(device).eval()), device)


def _rebuilt(encoder: FineTuned) -> Transformer:
    """The architecture is one that `transformers` has built in: the file only names it."""
    settings = json.loads(encoder.configuration)
    kept = {
        key: value for key, value in settings.items() if key != "auto_map" and "implementation" not in key
    }
    configuration = transformers.AutoConfig.for_model(**kept | {"vocab_size": 4})  # Pieces come embedded.
    body = transformers.AutoModel.from_config(
        configuration, trust_remote_code=False, attn_implementation="eager"
    )
    network = Transformer(body, encoder.widths)
    arrays = encoder.weights | {
        name: one.rows() for name, one in encoder.matrices.items() if name != EMBEDDINGS
    }
    network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()}, strict=False)
    check_complete(
        name for name, one in network.named_parameters() if one.requires_grad and name not in arrays
    )
    return network
