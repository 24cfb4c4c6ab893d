cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from turboparse.ad3.factor cimport Factor


cdef struct Member:
    double weight
    double own  # the factor's own score for this configuration


# A mixture of one factor's configurations. The offsets point into the arenas of ActiveSets.
cdef struct Mixture:
    int count, capacity
    int words  # of one configuration's bit mask
    size_t members, masks, inverse


cdef struct Subproblem:
    int item, size
    int calls  # how often the factor may be asked; the next solve goes on from there
    double penalty
    const double* target
    double* copy  # in: the last solution; out: the new one
    double own  # out: the factor's own score at `copy`
    double excess  # out: how far the best configuration beats `copy` under penalty * (target - copy)
    bint unfinished  # out: whether the calls ran out


@cython.final
cdef class ActiveSets:
    cdef vector[Member] members
    cdef vector[uint64_t] masks
    cdef vector[double] inverses
    cdef vector[double] prices, chosen, right, solved, row_sums
    cdef vector[uint64_t] newcomer

    cdef void clear(self) noexcept nogil
    cdef int solve(self, Factor factor, Mixture* mixture, Subproblem* problem) except -1 nogil
    cdef double member(self, const Mixture* mixture, int index, int size, double* chosen) noexcept nogil

    cdef int _reserve(self, int size) except -1 nogil
    cdef int _grow(self, Mixture* mixture) except -1 nogil
    cdef void _reweigh(self, Mixture* mixture, const Subproblem* problem) noexcept nogil
    cdef void _mix(self, const Mixture* mixture, Subproblem* problem) noexcept nogil
    cdef double _explain(self, const Mixture* mixture) noexcept nogil
    cdef int _admit(self, Mixture* mixture, int size, double own) except -1 nogil
    cdef void _drop(self, Mixture* mixture, int index) noexcept nogil
