"""The scorers' inner loops. Each reduces a sentence to counts, and leaves out those that are 0."""

cimport cython
from cpython.dict cimport PyDict_GetItem, PyDict_Next, PyDict_SetItem
from cpython.object cimport PyObject
from cython.operator cimport dereference
from libc.stdint cimport uint64_t
from libcpp.algorithm cimport sort
from libcpp.string cimport string
from libcpp.string_view cimport string_view
from libcpp.unordered_map cimport unordered_map
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from turboparse.treebank.texts cimport SLOTS, decoded, encoded, slot_of
from turboparse.treebank.sentence cimport COLUMNS, Field, Sentence, field

from collections import Counter

ctypedef long* long_pointer
ctypedef pair[uint64_t, uint64_t] Place
ctypedef pair[Place, string_view] Labelled

include "spans.pxi"
include "edges.pxi"
include "stretch.pxi"
include "comparison.pxi"

cdef dict MATCH_KEYS = {}


cdef inline string_view view(Field value) noexcept:
    return string_view(value.text, value.size)


cdef inline int put(counts, key, long count) except -1:
    return PyDict_SetItem(counts, key, count) if count else 0


cpdef int record(counts, str stem, long correct, long gold, long system) except -1:
    """Set the counts of a Match."""
    cdef tuple keys = MATCH_KEYS.get(stem)
    if keys is None:
        keys = MATCH_KEYS[stem] = f"{stem}_correct", f"{stem}_gold", f"{stem}_system"
    put(counts, keys[0], correct)
    put(counts, keys[1], gold)
    return put(counts, keys[2], system)


def add(totals, counts):
    """As `totals.update(counts)`, which loops in Python."""
    cdef Py_ssize_t at = 0
    cdef PyObject* key
    cdef PyObject* count
    cdef PyObject* total
    if not isinstance(totals, dict) or not isinstance(counts, dict):
        raise TypeError("counts are dicts")
    while PyDict_Next(counts, &at, &key, &count):
        total = PyDict_GetItem(totals, <object>key)
        PyDict_SetItem(totals, <object>key, <object>total + <object>count if total else <object>count)


cdef int shared(const vector[Labelled]& ours, const vector[Labelled]& theirs, bint labelled) noexcept:
    """The size of the intersection of two sorted multisets."""
    cdef size_t g = 0, s = 0
    cdef int count = 0
    while g < ours.size() and s < theirs.size():
        if ours[g].first == theirs[s].first and (not labelled or ours[g].second == theirs[s].second):
            count, g, s = count + 1, g + 1, s + 1
        elif ours[g] < theirs[s]:
            g += 1
        else:
            s += 1
    return count


@cython.final
cdef class Inventory:
    """How often each value occurs in a column, without a string for each word."""

    cdef unordered_map[string, long] counts
    cdef vector[pair[string_view, long_pointer]] recent  # into `counts`, which is slower to search
    cdef int column

    def __cinit__(self, int column):
        if not 0 <= column < COLUMNS:
            raise IndexError(f"there is no column {column}")
        self.column = column
        self.recent.resize(SLOTS)

    def add(self, Sentence sentence not None):
        cdef Field value
        cdef int word, slot
        for word in range(sentence.words.count):
            value = field(&sentence.words, word, self.column)
            slot = slot_of(value)
            if self.recent[slot].first != view(value):
                entry = self.counts.insert(pair[string, long](string(value.text, value.size), 0)).first
                self.recent[slot].first = string_view(dereference(entry).first.data(), value.size)
                self.recent[slot].second = &dereference(entry).second
            self.recent[slot].second[0] += 1

    def items(self):
        return [(entry.first.decode("utf-8"), entry.second) for entry in self.counts]
