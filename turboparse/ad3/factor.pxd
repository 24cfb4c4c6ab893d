cdef class Factor:
    # One object can stand at many places of a graph; `item` says which is meant.
    cdef bint has_projection

    # Set the zeroed `chosen` to the configuration that maximises scores . chosen + own score.
    # Return its own score, or -inf if the factor allows nothing.
    cdef double choose(self, int item, int size, const double* scores, double* chosen) except? -1 nogil

    # Optional, announced by `has_projection`: set `copy` to the point of the factor's polytope
    # that minimises penalty/2 |copy - target|^2 - own score. Return that own score.
    cdef double project(
        self, int item, int size, const double* target, double penalty, double* copy
    ) except? -1 nogil

    # Optional, for belief propagation: each variable's probability when a configuration
    # weighs exp(scores . chosen + own score).
    cdef int marginalise(self, int item, int size, const double* scores, double* marginals) except -1 nogil


cdef inline double clip(double value, double lower, double upper) noexcept nogil:
    return min(max(value, lower), upper)


cdef inline double insist(double value) noexcept nogil:
    """A score so large that a factor gives its variable this value, if it can."""
    return 1e9 if value > 0.5 else -1e9
