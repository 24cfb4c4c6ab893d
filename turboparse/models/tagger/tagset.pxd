cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.vector cimport vector


cdef struct Tag:
    uint64_t values  # its morphological values among the 64 commonest
    uint32_t pos, fine
    int first, last  # its classes
    float prior


@cython.final
cdef class TagTable:
    cdef vector[Tag] tags  # the last stands for the sentence's edges
    cdef vector[int] classes
    cdef int size, class_count
