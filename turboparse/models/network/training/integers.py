"""An encoder's linear layers in 8-bit products, forwards and backwards. The weights stay floats."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import dropout, linear

from turboparse.models.network.kernels import WHOLE_OUTPUTS, instruction_sets, rounded_product
from turboparse.models.network.modules import dropped

MOST_THREADS = 4  # Each rounds the left matrix for itself, so many of them gain little.
OUTLIERS = 16


def pays(device: torch.device, threads: int) -> bool:
    return device.type == "cpu" and threads <= MOST_THREADS and "avx2" in instruction_sets()


class InIntegers(torch.overrides.TorchFunctionMode):
    """Linear layers that run within this context use integers, and so do their gradients. Dropout is ours."""

    def __init__(self, threads: int) -> None:
        super().__init__()
        self.threads, self.pool = threads, ThreadPoolExecutor(threads)

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is linear and len(args) == 3:
            states, weights, biases = args
            rows = _Linear.apply(self.product, states.reshape(-1, states.shape[-1]), weights, biases)
            return rows.view(*states.shape[:-1], -1)
        if func is dropout:
            return dropped(args[0], kwargs["p"] * kwargs["training"])
        return func(*args, **kwargs or {})

    def product(self, left: Tensor, right: Tensor, biases: Tensor | None = None) -> Tensor:
        out = torch.empty(len(left), right.shape[1])

        def fill(columns: slice) -> None:
            rounded_product(
                left.detach().numpy(),
                right.detach().numpy()[:, columns],
                None if biases is None else biases.numpy()[columns],
                out.numpy()[:, columns],
            )

        width = -(-out.shape[1] // (self.threads * WHOLE_OUTPUTS)) * WHOLE_OUTPUTS
        first, *rest = (slice(start, start + width) for start in range(0, out.shape[1], width))
        others = self.pool.map(fill, rest)
        fill(first)
        list(others)
        return out


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, product: Callable[..., Tensor], rows: Tensor, weights: Tensor, biases: Tensor | None
    ) -> Tensor:
        """A few dimensions of a transformer's states dwarf the rest, which rounding would then wipe out.

        So the mean and the widest dimensions are multiplied in floats, and the others share their range
        with the weights, as in SmoothQuant (Xiao et al. 2023).
        """
        ctx.product = product
        ctx.save_for_backward(rows, weights)
        mean = rows.mean(0)
        centred = rows - mean
        ranges = centred.abs().amax(0)
        widest = ranges.topk(min(OUTLIERS, len(ranges))).indices
        exact, shares = centred[:, widest], ranges.sqrt().index_fill_(0, widest, 0)
        centred *= torch.where(shares > 0, 1 / shares, 0)
        out = product(centred, (weights * shares).T, linear(mean, weights, biases))
        return out.addmm_(exact, weights[:, widest].T)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weights), (_, of_rows, of_weights, of_biases) = ctx.saved_tensors, ctx.needs_input_grad
        return (
            None,
            ctx.product(gradient, weights) if of_rows else None,
            ctx.product(gradient.T, rows) if of_weights else None,
            gradient.sum(0) if of_biases else None,
        )
