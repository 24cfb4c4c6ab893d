"""A read-only map from 32-bit hashes to numbers, for inventories that kernels consult."""

cimport cython

from turboparse.score.hashing cimport hash_bytes


def text_hash(str text):
    """What `hash_bytes` gives a kernel for this text, cut to 32 bits."""
    cdef bytes encoded = text.encode()
    return <uint32_t>hash_bytes(encoded, len(encoded))


@cython.final
cdef class Lookup:
    def __init__(self, keys, values):
        cdef uint32_t key, at
        cdef int value
        self.mask = (4 << len(keys).bit_length()) - 1
        self.entries.assign(self.mask + 1, Entry(0, -1))
        for key, value in zip(keys, values, strict=True):
            if value < 0:
                raise ValueError("an inventory holds a negative number")
            at = key & self.mask
            while self.entries[at].key != key and self.entries[at].value >= 0:
                at = (at + 1) & self.mask
            self.entries[at] = Entry(key, value)
