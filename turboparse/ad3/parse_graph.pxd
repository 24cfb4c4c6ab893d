cimport cython
from libcpp.vector cimport vector

from turboparse.ad3.gains cimport Gains
from turboparse.ad3.lattice cimport Lattices, State
from turboparse.ad3.logic cimport Count, Pairs
from turboparse.ad3.solver cimport Solver
from turboparse.decode.parts cimport GRAND_SIBLING, GRANDPARENT, SIBLING, TRI_SIBLING, Chain, Parts, has


cdef enum:  # the arcs without a variable
    DROPPED = -1
    SETTLED = -2


cdef struct Stop:  # a marker, or a modifier that is not dropped
    int position  # in the chain
    int link  # among the automaton's variables, or NO_VARIABLE
    int earliest  # the first stop that can precede it: no settled one is skipped


@cython.final
cdef class ParseGraph:
    cdef Solver solver
    cdef Lattices lattices
    cdef Pairs pairs
    cdef Count count
    cdef Gains gains

    cdef unsigned kinds
    cdef bint single_root
    cdef const int* tree  # the arc into each word in the tree that the search starts from
    cdef bint complete  # whether only impossible arcs were dropped
    cdef vector[int] variable  # of each arc
    cdef vector[int] choices  # how many arcs into each word are left
    cdef vector[int] automaton, bigram  # the site of each word's factor, or -1

    cdef vector[Stop] stops
    cdef vector[State] states, exits
    cdef vector[int] outgoing  # one head's arcs that have variables

    cdef int build(self, Parts parts, const int* tree, double margin) except -1 nogil
    cdef double value(self, int arc) noexcept nogil
    cdef bint is_linked(self, int head) noexcept nogil

    cdef int _select_arcs(self, Parts parts, double margin) except -1 nogil
    cdef bint _closes_cycle(self, Parts parts, int arc) noexcept nogil
    cdef int _add_variables(self, Parts parts) except -1 nogil
    cdef int _link(self, int arc, double gain) except -1 nogil
    cdef int _add_head(self, Parts parts, int head) except -1 nogil
    cdef int _add_automaton(self, Parts parts, int head) except -1 nogil
    cdef int _list_stops(self, Parts parts, int index, int grandparent, int* link) except -1 nogil
    cdef int _lay_chain(
        self, Parts parts, const Chain* chain, int rank, int last, State* state
    ) except -1 nogil
    cdef int _add_any_siblings(self, Parts parts) except -1 nogil
    cdef int _add_bigram(self, Parts parts, int word) except -1 nogil


cdef inline bint has_chains(unsigned kinds) noexcept nogil:
    return has(kinds, SIBLING) | has(kinds, GRANDPARENT) | has(kinds, GRAND_SIBLING) | has(kinds, TRI_SIBLING)
