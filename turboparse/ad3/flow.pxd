cimport cython
from libcpp.vector cimport vector

from turboparse.ad3.logic cimport OrWithOutput
from turboparse.ad3.parse_graph cimport ParseGraph
from turboparse.decode.parts cimport Parts


@cython.final
cdef class Flow:
    cdef ParseGraph graph
    cdef OrWithOutput any_of
    cdef int width  # n + 1
    cdef vector[int] paths  # the variable for [descendant * width + ancestor], or -1
    cdef vector[int] arcs  # each arc's variable, or -1: here settled arcs need one too
    cdef vector[int] flows  # each arc's variable for the commodity at hand, or -1
    cdef vector[int] gaps  # for each arc, the variable for a word under it that is no descendant
    cdef vector[int] frontier

    cdef bint fits(self, Parts parts) noexcept nogil
    cdef int add(self, Parts parts) except -1 nogil
    cdef void add_amounts(self, Parts parts, float* amounts) noexcept nogil

    cdef int _add_paths(self, Parts parts, int word) except -1 nogil
    cdef int _add_commodity(self, Parts parts, int word) except -1 nogil
    cdef int _add_crossing(self, Parts parts, int arc) except -1 nogil
