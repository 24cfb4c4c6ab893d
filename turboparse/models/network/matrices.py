"""Weights in 8-bit integers, with a scale for each row."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.models.network.kernels import WHOLE_INPUTS, Packed, finest_scales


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


@dataclass
class Linear:
    matrix: Matrix  # [output, input]
    biases: NDArray[np.float32]

    @staticmethod
    def rounded(weights: NDArray[np.float32], biases: NDArray[np.float32]) -> "Linear":
        return Linear(Matrix.rounded(weights, 127, finest_scales(weights)), biases)

    def packed(self, outputs: int, inputs: int) -> Packed:
        if inputs % WHOLE_INPUTS or not self.matrix.has_shape(outputs, inputs):
            raise ValueError("the network's layers do not fit each other")
        return Packed(self.matrix.values.T.astype(np.float32), self.biases, self.matrix.scales)
