"""Weights in 8-bit integers, with a scale for each row."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from turboparse.models.network.kernels import finest_scales

# As in csrc/integer_products.h and network_loops.h.
PANEL, QUAD, RUN, WHOLE_OUTPUTS, MIDDLE = 16, 4, 32, 64, 64
CACHE_LINE = 64


@dataclass
class Matrix:
    """Row r is values[r] * scales[r] * column_scales."""

    values: NDArray[np.int8]
    scales: NDArray[np.float32]
    column_scales: NDArray[np.float32] = field(default_factory=lambda: np.ones(1, np.float32))

    @staticmethod
    def rounded(exact: NDArray[np.float32], largest: int, least_scales: Any = 0) -> "Matrix":
        scales = np.maximum(np.maximum(exact.max(1), -exact.min(1)), np.float32(1e-12)) / np.float32(largest)
        scales = np.maximum(scales, least_scales, dtype=np.float32)
        return Matrix(np.rint(exact / scales[:, None]).astype(np.int8), scales)

    def rows(self, chosen: Any = slice(None)) -> NDArray[np.float32]:
        rows: NDArray[np.float32] = self.values[chosen] * self.scales[chosen][..., None] * self.column_scales
        return rows

    def has_shape(self, rows: int, columns: int) -> bool:
        return self.values.shape == (rows, columns) and self.scales.shape == (rows,)


class Packed(NamedTuple):
    """A linear layer as the kernel reads it."""

    inputs: int
    weights: NDArray[np.int8]
    starts: NDArray[np.int32]
    scales: NDArray[np.float32]
    biases: NDArray[np.float32]


@dataclass
class Linear:
    matrix: Matrix  # [output, input]
    biases: NDArray[np.float32]

    @staticmethod
    def rounded(weights: NDArray[np.float32], biases: NDArray[np.float32]) -> "Linear":
        return Linear(Matrix.rounded(weights, 127, finest_scales(weights)), biases)

    def packed(self, outputs: int, inputs: int) -> Packed:
        if inputs % RUN or not (self.matrix.has_shape(outputs, inputs) and self.biases.shape == (outputs,)):
            raise ValueError("the network's layers do not fit each other")
        more = 0, -outputs % WHOLE_OUTPUTS
        values = np.pad(self.matrix.values, [more, (0, 0)])
        room = np.empty(values.size + CACHE_LINE, np.int8)
        weights = room[-room.ctypes.data % CACHE_LINE :][: values.size]
        quads = values.view(np.int32).reshape(-1, PANEL, inputs // QUAD)
        weights.view(np.int32)[:] = quads.swapaxes(1, 2).ravel()
        starts = -MIDDLE * values.sum(1, dtype=np.int32)
        return Packed(inputs, weights, starts, np.pad(self.matrix.scales, more), np.pad(self.biases, more))
