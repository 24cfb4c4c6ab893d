from libc.math cimport logf

from turboparse.score.batch cimport ROLES


cdef inline float quick_exp(float x) noexcept nogil:
    """exp(x) for x <= 0 as (1 + x/256)**256, which is close enough and vectorises."""
    cdef float y = max(<float>1 + x / <float>256, <float>0.8)
    cdef int _
    for _ in range(8):
        y *= y
    return y


cdef inline float normalise(float* scores, unsigned char* best) noexcept nogil:
    """Turn an arc's scores for the roles into probabilities, and return the log of their normaliser."""
    cdef float[4] tops = [scores[0], scores[1], scores[2], scores[3]]
    cdef float[4] sums = [0, 0, 0, 0]
    cdef float top, total
    cdef int r, first = ROLES
    for r in range(ROLES):
        tops[r & 3] = max(tops[r & 3], scores[r])
    top = max(max(tops[0], tops[1]), max(tops[2], tops[3]))
    for r in range(ROLES):
        first = min(first, r if scores[r] == top else <int>ROLES - 1)
    for r in range(ROLES):
        scores[r] = quick_exp(scores[r] - top)
    for r in range(ROLES):
        sums[r & 3] += scores[r]
    total = (sums[0] + sums[1]) + (sums[2] + sums[3])
    for r in range(ROLES):
        scores[r] *= 1 / total
    best[0] = first
    return top + logf(total)
