"""One flat table of hashed weights: no keys and no probing."""

cimport cython

import numpy as np

HUGE_PAGE = 2 << 20
# Room after the last index for a feature's row of classes, and for reading it in whole vectors.
SPARE = MAX_CLASSES + 64
CLASS_LIMIT = MAX_CLASSES


def allocate(size, dtype):
    """Zeros that start on a huge page; numpy asks the kernel for those from 4 MiB up."""
    nbytes = size * np.dtype(dtype).itemsize
    if nbytes < HUGE_PAGE // 8:
        return np.zeros(size, dtype)
    raw = np.zeros(nbytes + 2 * HUGE_PAGE, np.uint8)
    start = -raw.ctypes.data % HUGE_PAGE
    return raw[start:start + nbytes].view(dtype)


@cython.final
cdef class Weights:
    """2**bits + SPARE weights: float32 while they are learned, then int16 times `scale`."""

    def __init__(self, array, float scale=1.0):
        cdef size_t address = array.ctypes.data
        bits = (array.size - SPARE).bit_length() - 1
        if array.shape != (2 ** bits + SPARE,) or not 8 <= bits <= 28 or not array.flags.c_contiguous:
            raise ValueError(f"a weight table cannot have the shape {array.shape}")
        if not 0 < scale < 1e6:
            raise ValueError(f"a weight table cannot have the scale {scale}")
        self.array = array
        self.table = Table(NULL, NULL, scale, 32 - bits)
        if array.dtype == np.float32:
            self.table.learning = <const float*>address
        elif array.dtype == np.int16:
            self.table.frozen = <const int16_t*>address
        else:
            raise ValueError(f"a weight table cannot have the type {array.dtype}")

    @property
    def scale(self):
        return self.table.scale

    @property
    def bits(self):
        return 32 - self.table.shift

    @staticmethod
    def zeros(int bits):
        return Weights(allocate(2 ** <object>bits + SPARE, np.float32))

    @staticmethod
    def freeze(values):
        """Round floats to the integers that parsing reads."""
        scale = np.float32(max(values.max(), -values.min(), 1e-6) / <int>LARGEST_WEIGHT)
        scaled, array = values / scale, allocate(values.size, np.int16)
        array[:] = np.rint(scaled, out=scaled)
        return Weights(array, scale)

    @staticmethod
    def restore(stored, float scale):
        if stored.dtype != np.int16 or stored.ndim != 1:
            raise ValueError("stored weights must be a row of 16-bit integers")
        array = allocate(stored.size, np.int16)
        array[:] = stored
        return Weights(array, scale)
