"""A fine-tuned encoder, as the model file holds it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from turboparse.errors import TurboparseError
from turboparse.models.network.matrices import Matrix
from turboparse.models.network.tags import JointTags

if TYPE_CHECKING:
    from turboparse.models.network.pieces import Window

EMBEDDINGS, CASINGS = "embeddings", "casings.weight"
# For each of some windows: its place among them, and the vectors of the words that it answers for.
Forward = Callable[[Sequence["Window"]], Iterable[tuple[int, NDArray[np.float32]]]]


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

    def embedded(self, windows: "Sequence[Window]") -> NDArray[np.float32]:
        """[window, piece, dimension], for windows of one length."""
        rows = self.matrices[EMBEDDINGS].rows(np.array([window.pieces for window in windows]))
        rows += self.weights[CASINGS][np.array([window.casings for window in windows])]
        return rows


def guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    """Around a runtime's work on what a file holds."""
    try:
        return function(*arguments)
    except MemoryError:
        raise
    except Exception as error:  # The runtimes have a class for each kind of fault.
        raise TurboparseError(f"the encoder cannot be run ({str(error)[:200]})") from None
