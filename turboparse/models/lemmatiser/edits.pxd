cimport cython
from libc.stdint cimport uint64_t
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from turboparse.models.tagger.characters cimport Letters
from turboparse.treebank.sentence cimport Field

# What becomes of the stem: the part of the word that an edit does not cut.
cpdef enum Mode:
    LOWERED, KEPT, TITLED, ABSENT

cdef cppclass Script:
    int mode
    Letters front, back, before, after


@cython.final
cdef class Editor:
    cdef vector[Script] scripts
    cdef unordered_map[uint64_t, vector[int]] by_ending
    cdef Letters letters, lower, result
    cdef vector[int] found

    cdef void read(self, Field word) noexcept nogil
    cdef bint fits(self, int number) noexcept nogil
    cdef void find(self) noexcept nogil
    cdef void apply(self, int number) noexcept nogil
