"""What every network needs in PyTorch."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from turboparse.errors import TurboparseError

HIDDEN = ("arc_modifier", "arc_head", "label_modifier", "label_head")  # the stretches that are hidden layers


def device_named(name: str) -> torch.device:
    available: dict[str, Any] = {
        "cpu": lambda: True,
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
    }
    if not available[name]():
        raise TurboparseError(f"--device {name}: PyTorch finds no such device here; leave the option out")
    return torch.device(name)


def picked(states: torch.Tensor, places: NDArray[np.int_]) -> torch.Tensor:
    """Rows by number, counting through all dimensions but the last. Indexing has a far slower gradient."""
    chosen = states.flatten(0, -2).index_select(0, torch.from_numpy(places.ravel()).to(states.device))
    return chosen.unflatten(0, places.shape)


def dropped(states: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout. On a CPU, PyTorch's draws a number for each value, on one thread; here one serves eight."""
    if not share:
        return states
    if states.device.type != "cpu":
        return torch.nn.functional.dropout(states, share)
    draws = torch.empty(-(-states.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
    chances, least = draws.view(torch.uint8)[: states.numel()].view(states.shape), round(256 * share)
    return states * (chances >= least).to(states).mul_(256 / (256 - least))


class Projection(torch.nn.Module):
    """From a word's state to the vector that `Heads` reads."""

    def __init__(self, size: int, widths: dict[str, int], dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.layers = torch.nn.ModuleDict(
            {name: torch.nn.Linear(size, width) for name, width in widths.items() if width}
        )
        self.arc = torch.nn.Linear(widths["arc_modifier"], widths["arc_head"])
        torch.nn.init.zeros_(self.arc.weight)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        share = self.dropout * self.training
        states = dropped(states, share)
        stretches = {name: layer(states) for name, layer in self.layers.items()}
        stretches |= {name: dropped(torch.nn.functional.gelu(stretches[name]), share) for name in HIDDEN}
        stretches["arc_modifier"] = self.arc(stretches["arc_modifier"])
        return torch.cat(list(stretches.values()), -1)
