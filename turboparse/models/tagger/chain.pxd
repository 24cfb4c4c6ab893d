cimport cython
from libcpp.vector cimport vector


@cython.final
cdef class Chain:
    cdef vector[int] widths, edge_starts, state_starts
    cdef vector[float] edges
    cdef vector[double] forward

    cdef void clear(self) noexcept nogil
    cdef float* extend(self, int width) noexcept nogil
    cdef void normalise(self) noexcept nogil


cdef void softmax(float* scores, int count) noexcept nogil
