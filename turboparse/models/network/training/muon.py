"""Muon (Jordan and others, 2024): momentum, made orthogonal, so that rare directions learn as fast as any."""

from collections.abc import Iterable

import torch

MOMENTUM, DECAY, ITERATIONS = 0.95, 0.02, 5
QUINTIC = 3.4445, -4.7750, 2.0315  # of the Newton-Schulz iteration that takes each singular value to about 1


class Muon(torch.optim.Optimizer):
    """For the matrices of LSTMs, a gate at a time. PyTorch's own works in bfloat16, which most CPUs lack."""

    def __init__(self, matrices: Iterable[torch.nn.Parameter], rate: float) -> None:
        super().__init__(list(matrices), {"lr": rate})

    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            gates = _orthogonal(matrix.grad.lerp(momentum, MOMENTUM).unflatten(0, (4, -1)))
            # As large as one of Adam's steps, so that the same rates serve.
            step = 0.2 * max(gates.shape[1:]) ** 0.5 * group["lr"]
            matrix.data.mul_(1 - DECAY * group["lr"]).sub_(gates.flatten(0, 1), alpha=step)


def _orthogonal(matrices: torch.Tensor) -> torch.Tensor:
    is_tall, (linear, cubic, quintic) = matrices.shape[1] > matrices.shape[2], QUINTIC
    wide = matrices.mT if is_tall else matrices
    wide = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(ITERATIONS):
        square = wide @ wide.mT
        wide = wide.baddbmm(square.baddbmm(square, square, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide.mT if is_tall else wide
