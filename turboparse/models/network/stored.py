"""A fine-tuned encoder, as the model file holds it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.errors import TurboparseError
from turboparse.models.network.matrices import Matrix
from turboparse.models.network.tags import JointTags

EMBEDDINGS, CASINGS = "embeddings", "casings.weight"
Forward = Callable[[NDArray[np.float32]], NDArray[np.float32]]  # of [window, piece, dimension]


@dataclass
class FineTuned:
    name: str  # of the pretrained encoder, without any folder
    configuration: str  # its config.json
    vocabulary: NDArray[np.uint8]  # its tokenizer.json
    unknown: int  # the piece for a word that gives none
    window: int  # in pieces
    graph: NDArray[np.uint8]  # which operations join the weights below, in ONNX's notation
    matrices: dict[str, Matrix]  # by PyTorch's names
    weights: dict[str, NDArray[np.float32]]
    widths: dict[str, int]  # as in `Heads`
    tags: JointTags
    # Taken from the inputs of these matrices before they are rounded. See `pretrained.calibrated`.
    means: dict[str, NDArray[np.float32]] = field(default_factory=dict)


def guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    """Around a runtime's work on what a file holds."""
    try:
        return function(*arguments)
    except MemoryError:
        raise
    except Exception as error:  # The runtimes have a class for each kind of fault.
        raise TurboparseError(f"the encoder cannot be run ({str(error)[:200]})") from None
