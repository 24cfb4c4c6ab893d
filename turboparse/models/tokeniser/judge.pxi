"""How the tokeniser's decisions are answered: by the weights, or in training by the gold text."""

from libc.math cimport expf

# The gold marks of a character. A multiword token adds SCRIPT * (its script's number + 1).
cpdef enum:
    ENDS_TOKEN = 1
    ENDS_SENTENCE = 2
    SCRIPT = 4

cdef float NEGLIGIBLE = 0.01

cdef struct Judge:
    const Table* table
    const int* gold  # NULL unless learning
    Gradient* gradient
    float loss


cdef inline int correct(Judge* judge, Features features, const void* part, float error) except -1 nogil:
    judge.loss += abs(error)
    if abs(error) > NEGLIGIBLE:
        features.add(judge.table, part, error, judge.gradient[0])


cdef bint decide(Judge* judge, Features features, const void* part, float prior, int at,
                 int mark) except -1 nogil:
    """`prior` is the score before any learning. The gold answer is a mark of the character `at`."""
    cdef float score
    features.score(judge.table, part, 1, &score)
    if judge.gold == NULL:
        return score + prior > 0
    cdef bint answer = judge.gold[at] & mark != 0
    correct(judge, features, part, answer - 1 / (1 + expf(min(-score - prior, <float>30))))
    return answer
