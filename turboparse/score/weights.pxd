cimport cython
from libc.stdint cimport int16_t, uint32_t
from libcpp.vector cimport vector


cdef extern from "engine.h" nogil:
    enum:
        MAX_CLASSES
        LARGEST_WEIGHT

    cdef struct Table:
        const float* learning
        const int16_t* frozen
        float scale
        int shift


# One weight's share in a step. A gradient may name a weight many times.
cdef struct Change:
    uint32_t index
    float amount

ctypedef vector[Change] Gradient


@cython.final
cdef class Weights:
    cdef readonly object array
    cdef Table table
