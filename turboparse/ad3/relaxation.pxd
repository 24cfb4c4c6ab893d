from libcpp.vector cimport vector

from turboparse.ad3.flow cimport Flow
from turboparse.ad3.parse_graph cimport ParseGraph
from turboparse.decode.climb cimport Climb
from turboparse.decode.decoder cimport Decoder
from turboparse.decode.parts cimport Parts
from turboparse.decode.spanning cimport SpanningTree


cdef class Relaxation(Decoder):
    cdef public double margin  # arcs that trail the first tree by more are dropped, and so is the certificate
    cdef public int iterations
    cdef public bint climbs  # whether to start from hill climbing, and to climb again after rounding
    cdef ParseGraph graph
    cdef Flow flow
    cdef bint needs_flow  # even without paths and crossings
    cdef bint flowing  # whether the graph has the flow
    cdef SpanningTree spanning
    cdef Climb climb
    cdef vector[int] tree  # the arc into each word, in the first tree
    cdef vector[int] rounded  # heads
    cdef vector[double] values  # of the arcs, for rounding

    # Solve the graph, which is built but not started, and leave the answer in its variables' values.
    # Return whether that is an optimal tree of the graph.
    cdef bint relax(self, Parts parts) except -1 nogil
    cdef int affordable_iterations(self) noexcept nogil

    cdef int _decode(self, Parts parts, int* heads) except -1 nogil
    cdef void _configure_climb(self, bint every_kind) noexcept nogil
    cdef bint _first_tree(self, Parts parts, int* heads) except -1 nogil
    cdef int _round(self, Parts parts, int* heads, bint optimal) except -1 nogil
