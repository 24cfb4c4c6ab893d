cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector


cdef struct Entry:
    uint32_t key
    int value


@cython.final
cdef class Lookup:
    cdef vector[Entry] entries
    cdef uint32_t mask

    cdef inline int get(self, uint32_t key) noexcept nogil:
        """The value under this hash, or -1."""
        cdef uint32_t at = key & self.mask
        while self.entries[at].key != key and self.entries[at].value >= 0:
            at = (at + 1) & self.mask
        return self.entries[at].value
