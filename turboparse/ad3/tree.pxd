cimport cython
from libcpp.vector cimport vector

from turboparse.ad3.factor cimport Factor
from turboparse.ad3.parse_graph cimport ParseGraph
from turboparse.decode.parts cimport Parts
from turboparse.decode.spanning cimport SpanningTree


@cython.final
cdef class Trees(Factor):
    cdef bint single_root
    cdef vector[int] start, heads  # the arcs into word m are start[m] .. start[m + 1]
    cdef vector[int] positions  # of each arc's variable; -1 for a word's only arc, which may go without
    cdef vector[int] tree
    cdef vector[double] scores, dense_scores, dense_marginals
    cdef SpanningTree spanning

    cdef int add_to(self, ParseGraph graph, Parts parts) except -1 nogil
    cdef int _spread(self, const double* scores) except -1 nogil
