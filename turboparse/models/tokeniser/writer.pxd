cimport cython
from libcpp.string cimport string

from turboparse.models.lemmatiser.edits cimport Editor
from turboparse.models.tokeniser.pieces cimport Piece, Text


@cython.final
cdef class SentenceWriter:
    cdef Text text
    cdef Editor editor
    cdef string rows, surface
    cdef int words

    cdef void append_escaped(self, int start, int end) noexcept nogil
    cdef void append_spacing(self, const Piece* token, bint respaced) noexcept nogil
    cdef void append_words(self) noexcept nogil
    cdef void add(self, const Piece* token, int script) noexcept nogil
    cdef void finish(self, bint starts_paragraph, string& block) noexcept nogil
