from turboparse.ad3.parse_graph cimport ParseGraph
from turboparse.decode.parts cimport Parts


cdef void add_amounts(ParseGraph graph, Parts parts, float* amounts) noexcept nogil
