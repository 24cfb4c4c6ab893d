# Fields as Python's strings, as numbers and as lines.
from cpython.unicode cimport (
    PyUnicode_AsUTF8AndSize,
    PyUnicode_DATA,
    PyUnicode_DecodeUTF8,
    PyUnicode_GET_LENGTH,
)
from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcpy
from libcpp.string cimport string

from turboparse.treebank.sentence cimport Field

cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object text)

cdef enum:
    SLOTS = 4096


cdef inline str decoded(Field value):
    return PyUnicode_DecodeUTF8(value.text, value.size, NULL)


cdef inline Field encoded(str text) except *:
    """It lives as long as the string."""
    if text is not None and PyUnicode_IS_COMPACT_ASCII(text):
        return Field(<const char*>PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text))
    cdef Py_ssize_t size = 0
    cdef const char* start = PyUnicode_AsUTF8AndSize(text, &size)
    return Field(start, size)


cdef inline int append_text(string& out, str text) except -1:
    cdef Field value = encoded(text)
    out.append(value.text, value.size)


cdef inline bint contains(Field value, char byte) noexcept nogil:
    return memchr(value.text, byte, value.size) != NULL


cdef inline int slot_of(Field value) noexcept nogil:
    """Its place among SLOTS recent values."""
    cdef uint64_t state = value.size, eight
    cdef int at = 0
    while at + 8 <= value.size:
        memcpy(&eight, value.text + at, 8)
        state, at = (state ^ eight ^ state >> 32) * 0x9E3779B97F4A7C15ULL, at + 8
    for at in range(at, value.size):
        state = 257 * state + <unsigned char>value.text[at]
    return (state * 0x9E3779B97F4A7C15ULL) >> 52


cdef inline int number(Field value) noexcept nogil:
    """The value of up to nine digits, or -1."""
    cdef int total = 0, i
    if not 0 < value.size < 10:
        return -1
    for i in range(value.size):
        if not c"0" <= value.text[i] <= c"9":
            return -1
        total = 10 * total + value.text[i] - c"0"
    return total


cdef inline Field next_line(Field* rest) noexcept nogil:
    """Cut off a line, which must end in LF."""
    cdef Field line = Field(rest.text, <const char*>memchr(rest.text, c"\n", rest.size) - rest.text)
    rest[0] = Field(rest.text + line.size + 1, rest.size - line.size - 1)
    return line
