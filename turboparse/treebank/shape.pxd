from libcpp.vector cimport vector


# Each node's children, in the order of their first words; -1 for none.
cdef cppclass Children:
    vector[int] first, last, next


cdef int read_numbers(object numbers, int least, int end, vector[int]& found) except -1
cdef int link_children(const vector[int]& parents, const vector[int]& words, Children& children) except -1
cdef int find_crossing(const vector[int]& heads, vector[int]& crossing) except -1
