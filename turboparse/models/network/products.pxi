"""Matrices in the layout of the integer products, and the product of two matrices of floats."""

cdef extern from "packing.h" nogil:
    enum:
        RUN
        PACKED_COLUMNS
    void copy_block(const float* block, long down, long across, int rows, int columns, float* out, long width)
    void scale_columns(const float* columns, int inputs, float* scales)
    void pack_columns(const float* columns, int inputs, const float* scales, int8_t* weights, int32_t* starts)

cdef enum:
    BLOCK_ROWS = 32  # that share the cost of fetching the weights

WHOLE_INPUTS, WHOLE_OUTPUTS = RUN, PACKED_COLUMNS  # A matrix is padded to multiples of these.


cdef void copy_from(
    const float[:, :] matrix, int row, int column, int rows, int columns, float* out, int width
) noexcept nogil:
    cdef long size = sizeof(float), down = matrix.strides[0] // size, across = matrix.strides[1] // size
    copy_block(&matrix[row, column], down, across, rows, columns, out, width)


@cython.final
cdef class Packed:
    """Owns a `Dense`. The matrix is [input, output]: any floats, or whole numbers if they have `scales`."""
    cdef Dense dense
    cdef vector[int8_t, OnLines[int8_t]] weights
    cdef Sums starts
    cdef Floats scales, biases

    def __init__(self, const float[:, :] matrix not None, const float[::1] biases, const float[::1] scales):
        cdef int depth = matrix.shape[0], columns = matrix.shape[1], number, first, count
        cdef bint is_whole = scales is not None
        if not (depth and columns):
            raise ValueError("the matrix is empty")
        if (biases is not None and biases.shape[0] != columns) or (is_whole and scales.shape[0] != columns):
            raise ValueError("each output needs one bias and one scale")
        cdef long inputs = (depth + RUN - 1) // RUN * RUN
        cdef int blocks = (columns + PACKED_COLUMNS - 1) // PACKED_COLUMNS, outputs = blocks * PACKED_COLUMNS
        cdef vector[float] block = vector[float](inputs * PACKED_COLUMNS)
        self.weights.resize(inputs * outputs)
        self.starts.resize(outputs)
        self.scales.assign(outputs, 1)
        self.biases.resize(outputs)
        cdef int8_t* weights = self.weights.data()
        self.dense = Dense(
            inputs, outputs, weights, self.starts.data(), self.scales.data(), self.biases.data())
        with nogil:
            for number in range(blocks):
                first = number * PACKED_COLUMNS
                count = min(columns - first, <int>PACKED_COLUMNS)
                copy_from(matrix, 0, first, depth, count, block.data(), PACKED_COLUMNS)
                if not is_whole:
                    scale_columns(block.data(), inputs, &self.scales[first])
                pack_columns(
                    block.data(), inputs, &self.scales[first], weights + first * inputs, &self.starts[first]
                )
        if is_whole:
            memcpy(self.scales.data(), &scales[0], columns * sizeof(float))
        if biases is not None:
            memcpy(self.biases.data(), &biases[0], columns * sizeof(float))

    @property
    def size(self):
        return <long>self.dense.inputs * self.dense.outputs


def finest_scales(weights):
    """For each row, the finest scale at which no sum overflows on any processor."""
    cdef Packed packed = Packed(weights.T, None, None)
    return np.array([packed.scales[row] for row in range(len(weights))], np.float32)


def rounded_product(
    const float[:, :] left not None, const float[:, :] right not None, const float[::1] biases,
    float[:, :] out not None,
):
    """out = left @ right + biases, to about seven bits.

    Each row of `left` and each column of `right` has a scale of its own, so the work can be split at will.
    """
    cdef int rows = left.shape[0], depth = left.shape[1], columns = right.shape[1], first = 0, count, row
    if (depth, rows, columns) != (right.shape[0], out.shape[0], out.shape[1]):
        raise ValueError("the matrices do not fit each other")
    if out.strides[1] != sizeof(float):
        raise ValueError("the output needs unbroken rows")
    cdef Packed rounded = Packed(right, biases, None)
    cdef const Dense* weights = &rounded.dense
    cdef Product product = usable_products()[0].product
    cdef float[:, ::1] block = np.zeros((BLOCK_ROWS, weights.inputs), np.float32)
    cdef uint8_t[:, ::1] values = np.empty((BLOCK_ROWS, weights.inputs), np.uint8)
    cdef int32_t[:, ::1] sums = np.empty((BLOCK_ROWS, weights.outputs), np.int32)
    cdef vector[float] padded = vector[float](weights.outputs)
    cdef float[BLOCK_ROWS] steps
    with nogil:
        while first < rows:
            count = min(rows - first, <int>BLOCK_ROWS)
            copy_from(left, first, 0, count, depth, &block[0, 0], weights.inputs)
            for row in range(count):
                steps[row] = round_row(&block[row, 0], weights.inputs, False, &values[row, 0])
            product(weights, &values[0, 0], count, &sums[0, 0])
            for row in range(count):
                add_sums(weights, &sums[row, 0], steps[row], padded.data())
                memcpy(&out[first + row, 0], padded.data(), columns * sizeof(float))
            first += count
