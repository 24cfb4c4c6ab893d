cimport cython
from libcpp.vector cimport vector

from turboparse.decode.parts cimport (
    GRAND_SIBLING, GRANDPARENT, SIBLING, Chain, Parts, grand_sibling_part, grandparent_part, has,
    sibling_part,
)


cdef struct Gain:  # what an arc adds to a tree, by where the parts lie
    float outgoing  # in its head's chains
    float incoming  # in its modifier's chains, which see it as the grandparent's


@cython.final
cdef class Gains:
    cdef vector[Gain] arcs
    cdef vector[double] totals  # the arc's own score and every other part that it would complete
    cdef vector[int] taken  # the positions of one chain that are in the tree, markers included

    cdef int measure(self, Parts parts, unsigned kinds, bint single_root, const int* tree) except -1 nogil
    cdef void _measure_chain(self, Parts parts, unsigned kinds, int index, const int* tree) noexcept nogil
    cdef void _measure_root(self, Parts parts, unsigned kinds) noexcept nogil
    cdef void _measure_any_siblings(self, Parts parts, bint single_root, const int* tree) noexcept nogil
    cdef void _measure_bigrams(self, Parts parts, const int* tree) noexcept nogil


cdef inline float step_score(
    const float* scores, unsigned kinds, const Chain* chain, int rank, int s, int m
) noexcept nogil:
    """The parts that join positions s and m of a chain, under the grandparent of that rank, if not -1."""
    cdef float score = scores[sibling_part(chain, s, m)] if has(kinds, SIBLING) else 0
    if rank >= 0:
        if has(kinds, GRAND_SIBLING):
            score += scores[grand_sibling_part(chain, rank, s, m)]
        if has(kinds, GRANDPARENT) and m <= chain.length:
            score += scores[grandparent_part(chain, rank, m)]
    return score
