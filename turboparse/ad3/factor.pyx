"""What the solver asks of a factor."""

from libc.math cimport INFINITY

# The solver tests an assignment by outbidding the factors' own scores, so those need a limit.
LARGEST_SCORE = 1e6


cdef double ask(factor, int size, const double* scores, double* chosen) except? -1:
    import numpy

    answer = factor.best(numpy.array([scores[i] for i in range(size)]))
    if answer is None:
        return -INFINITY
    configuration, own = answer
    name = type(factor).__name__
    if len(configuration) != size or any([value not in (0, 1) for value in configuration]):
        raise ValueError(f"{name}.best returned {configuration!r}; expected {size} zeros and ones")
    if not abs(own) <= LARGEST_SCORE:
        raise ValueError(f"{name}.best returned the score {own}; it must be within ±{LARGEST_SCORE:g}")
    for i in range(size):
        chosen[i] = configuration[i]
    return own


cdef class Factor:
    """A constraint or a score over some binary variables.

    Subclasses define `best` in Python, or `choose` in Cython (see factor.pxd).
    """

    def best(self, scores):
        """The allowed configuration with the highest `scores @ configuration + own score`.

        Return the pair (configuration, own score), or None if no configuration is allowed.
        """
        raise NotImplementedError(f"{type(self).__name__} must define best(scores)")

    cdef double choose(self, int item, int size, const double* scores, double* chosen) except? -1 nogil:
        with gil:
            return ask(self, size, scores, chosen)

    cdef double project(
        self, int item, int size, const double* target, double penalty, double* copy
    ) except? -1 nogil:
        raise NotImplementedError("this factor has no projection")

    cdef int marginalise(self, int item, int size, const double* scores, double* marginals) except -1 nogil:
        raise NotImplementedError("this factor has no marginals")
