"""What `parse --keep` allows each word. kept.py works it out."""

cdef enum:
    SPARES = 4


cdef struct Bound:
    int head, label  # as given, or -1
    int top  # the highest word that the given arcs lead to
    bint may_be_root
    int[4] spares  # ascending heads that are sure to allow a tree, then -1


cdef inline const Bound* bounds_of(const vector[vector[Bound]]& bounds, size_t number) noexcept nogil:
    """By word, from 0 for the root. NULL if the sentence is free."""
    if number >= bounds.size() or bounds[number].empty():
        return NULL
    return bounds[number].data()


cdef int check_bounds(const vector[vector[Bound]]& bounds, sentences) except -1:
    cdef int n, m, i
    cdef size_t number
    cdef const Bound* own
    for number in range(min(bounds.size(), <size_t>len(sentences))):
        own, n = bounds_of(bounds, number), len(sentences[number])
        if own != NULL and <int>bounds[number].size() != n + 1:
            raise ValueError("each word needs its bounds")
        for m in range(1, n + 1 if own != NULL else 0):
            for i in range(SPARES):
                if own[m].spares[i] > n or own[m].spares[i] == m or own[m].spares[0] < 0:
                    raise ValueError("spare heads must be other words of their sentence")


cdef inline int within_bounds(const Bound* bounds, int m, int* heads, int count) noexcept nogil:
    """Strike out the heads that m may not take, and return how many are left: at least one."""
    cdef int i, size = 0
    for i in range(count if bounds[m].head < 0 else 0):
        heads[size] = heads[i]
        size += bounds[heads[i]].top != m if heads[i] else bounds[m].may_be_root
    if not size:
        heads[0], size = bounds[m].spares[0], 1
    return size
