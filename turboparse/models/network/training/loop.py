"""The training loop of every network: warm-up and decay, the best epoch, and resumption."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import torch

from turboparse.errors import TurboparseError
from turboparse.formats import open_output
from turboparse.learn.loop import Trainer

log = logging.getLogger("turboparse")

WARM_UP = 100  # steps, or a tenth of all if that is less
SAVE_SECONDS = 300
Batch = TypeVar("Batch")


def _learned(module: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {
        name: value.detach().cpu().clone() for name, value in module.named_parameters() if value.requires_grad
    }


def _saved(path: Path | None) -> dict[str, Any] | None:
    with suppress(Exception):  # absent or damaged
        return dict(torch.load(path or "", map_location="cpu", weights_only=True))
    return None


def adamw(*rates: tuple[Iterable[torch.nn.Parameter], float], decay: float = 0.01) -> torch.optim.Optimizer:
    groups = [{"params": list(parameters), "lr": rate} for parameters, rate in rates]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True)


@contextmanager
def using(trainer: Trainer, device: str) -> Iterator[None]:
    """Around all of a network's training."""
    threads = torch.get_num_threads()
    torch.set_num_threads(trainer.threads)
    torch.manual_seed(trainer.seed % 2**31)
    try:
        yield
    except torch.OutOfMemoryError:
        raise TurboparseError(f"--device {device} is out of memory; choose a smaller network") from None
    finally:
        torch.set_num_threads(threads)


def fit(
    name: str,
    module: torch.nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    epochs: Sequence[Sequence[Batch]],
    loss: Callable[[Batch], torch.Tensor],
    evaluate: Callable[[], tuple[float, str]],
    trainer: Trainer,
    data: str = "",
) -> None:
    """Leave in `module` the epoch that `evaluate` scores best. It also gives a line for the log.

    The optimisers come with their highest rates. `data` names whatever the trainer's checkpoints do not know.
    """
    rates = [[group["lr"] for group in optimiser.param_groups] for optimiser in optimisers]
    steps = [(epoch, batch) for epoch, batches in enumerate(epochs, 1) for batch in batches]
    warm_up, path = min(WARM_UP, len(steps) // 10) + 1, trainer.file_for(name + data)
    state = _saved(path) or {"done": 0, "best": {}, "score": -1.0}
    if state["done"]:
        module.load_state_dict(state["weights"], strict=False)
        for optimiser, own in zip(optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(own)
    saved_at = time.monotonic()
    for step, (epoch, batch) in enumerate(steps[state["done"] :], state["done"]):
        torch.manual_seed(trainer.seed % 2**31 * 2**32 + step)  # so that a resumed run drops out the same
        module.train()
        loss(batch).backward()
        dense = [one for one in module.parameters() if one.grad is not None and not one.grad.is_sparse]
        if not torch.nn.utils.clip_grad_norm_(dense, 1.0, foreach=True).isfinite():
            module.zero_grad()  # One overflow would spoil every weight, and the checkpoint too.
        share = min((step + 1) / warm_up, (len(steps) - step) / max(len(steps) - warm_up, 1))
        for optimiser, own in zip(optimisers, rates, strict=True):
            for group, rate in zip(optimiser.param_groups, own, strict=True):
                group["lr"] = rate * share
            optimiser.step()
            optimiser.zero_grad()
        ends_epoch = step + 1 == len(steps) or steps[step + 1][0] != epoch
        if ends_epoch:
            module.eval()
            score, line = evaluate()
            log.info("%s, epoch %d of %d: %s", name, epoch, len(epochs), line)
            if score >= state["score"]:
                state |= {"best": _learned(module), "score": score}
        if path and (ends_epoch or time.monotonic() > saved_at + SAVE_SECONDS):
            path.parent.mkdir(exist_ok=True)
            with open_output(path) as file:
                now = {"done": step + 1, "weights": _learned(module)}
                torch.save(state | now | {"optimisers": [one.state_dict() for one in optimisers]}, file)
            saved_at = time.monotonic()
        trainer.progress(name, step + 1, len(steps))
    module.load_state_dict(state["best"], strict=False)
    module.eval()
