from libc.stdint cimport uint32_t, uint64_t


cdef extern from "hashing.h" nogil:
    uint64_t mix64(uint64_t x)
    uint32_t combine(uint32_t first, uint32_t second)
    uint64_t hash_bytes(const char* text, int size)
