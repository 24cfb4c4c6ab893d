"""Tags, labels and common words recur, so a reader hands out the same string again."""

from turboparse.treebank.fields cimport same
from turboparse.treebank.texts cimport SLOTS, decoded, encoded, slot_of
from turboparse.treebank.sentence cimport Field

cdef list RECENT = [""] * SLOTS


cdef str recurring(Field value):
    if value.size > 64:
        return decoded(value)
    cdef int slot = slot_of(value)
    cdef str text = <str>RECENT[slot]
    if not same(encoded(text), value):
        RECENT[slot] = text = decoded(value)
    return text
