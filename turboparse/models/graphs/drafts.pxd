cimport cython
from libcpp.vector cimport vector

from turboparse.score.batch cimport Batch

cdef enum:
    NO_EDGE = 0  # as a label


# From a predicate to its argument, or from 0 to a top. Lists of edges are sorted by `mod`, then `head`.
cdef struct Edge:
    int head, mod
    int label
    float odds  # the logarithm of its odds against no edge


cdef cppclass Draft:
    vector[int] depths  # in the guide tree, whose heads are the example's
    vector[Edge] given  # the gold graph, or the one whose words are to be tagged
    vector[Edge] pairs  # what the pruner keeps, without labels
    vector[Edge] options  # what the labeler keeps: each pair's labels, best first
    vector[Edge] found


@cython.final
cdef class Drafts:
    cdef readonly Batch batch
    cdef vector[Draft] drafts


cdef int given_label(const Draft* draft, int head, int mod) noexcept nogil
