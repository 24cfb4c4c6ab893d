from libcpp.vector cimport vector

from turboparse.ad3.flow cimport Flow
from turboparse.ad3.parse_graph cimport ParseGraph
from turboparse.decode.decoder cimport Decoder
from turboparse.decode.parts cimport Parts
from turboparse.decode.spanning cimport SpanningTree


cdef class Relaxation(Decoder):
    cdef public double margin
    cdef public int iterations, climbs
    cdef ParseGraph graph
    cdef Flow flow
    cdef bint needs_flow  # even without paths and crossings
    cdef bint flowing  # whether the graph has the flow
    cdef SpanningTree spanning
    cdef vector[int] tree  # the arc into each word, in the best tree so far
    cdef vector[int] rounded  # heads
    cdef vector[double] values  # of the arcs, for rounding

    # Solve the graph, which is built but not started, and leave the answer in its variables' values.
    # Return whether that is an optimal tree of the graph.
    cdef bint relax(self, Parts parts) except -1 nogil
    cdef int affordable_iterations(self) noexcept nogil

    cdef int _decode(self, Parts parts, int* heads) except -1 nogil
    cdef int _climb(self, Parts parts, int* heads) except -1 nogil
    cdef int _round(self, Parts parts, int* heads, bint optimal) except -1 nogil
