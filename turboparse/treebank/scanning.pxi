"""Finding the fields of a CoNLL-U line, or what is wrong with it."""

from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcpy


cdef extern from *:
    int lowest_bit "__builtin_ctzll"(uint64_t bits) noexcept nogil


cdef inline uint64_t tabs_among_eight(const char* text) noexcept nogil:
    """Bit i says whether byte i is a tab. The processor must be little-endian."""
    cdef uint64_t word, low_bits = 0x7F7F7F7F7F7F7F7FULL
    memcpy(&word, text, 8)
    word ^= 0x0909090909090909ULL
    word = ~(((word & low_bits) + low_bits) | word | low_bits)  # the top bit of each byte that is 0
    return word * 0x0002040810204081ULL >> 56


cdef inline const char* line_end(const char* start, const char* end) noexcept nogil:
    return <const char*>memchr(start, c"\n", end - start)


cdef bint is_range_or_empty_node(const char* text, int size) noexcept nogil:
    cdef int mark = 0
    while mark < size and c"0" <= text[mark] <= c"9":
        mark += 1
    if mark == size or number(Field(text + mark + 1, size - mark - 1)) < 1:
        return False
    return number(Field(text, mark)) >= (1 if text[mark] == c"-" else 0) and text[mark] in b"-."


cdef bint scan_line(const char* text, int start, int end, int* count, vector[int]& starts) except -1 nogil:
    """Whether text[start:end] is a range, an empty node or the next word, whose offsets are then added."""
    cdef size_t before = starts.size()
    cdef int i, size, following, at = start, latest = start
    cdef uint64_t tabs
    cdef bint empty = False
    if end - start < COLUMNS:
        return False
    starts.push_back(start)
    while at < end and starts.size() <= before + COLUMNS:
        size, tabs = min(end - at, 64), 0
        for i in range((size - 1) >> 3):
            tabs |= tabs_among_eight(text + at + 8 * i) << 8 * i
        # The last eight overlap those before, so as not to read past the line.
        tabs |= tabs_among_eight(text + at + size - 8) >> (-size & 7) << ((size - 1) & ~7)
        while tabs:
            following = at + lowest_bit(tabs) + 1
            empty |= following == latest + 1
            starts.push_back(following)
            latest, tabs = following, tabs & (tabs - 1)
        at += size
    cdef bint has_fields = starts.size() == before + COLUMNS and not empty and latest < end
    size = starts[before + 1] - 1 - start if has_fields else 0
    if number(Field(text + start, size)) != count[0] + 1 or text[start] == c"0":
        starts.resize(before)
        return has_fields and is_range_or_empty_node(text + start, size)
    starts.push_back(end + 1)
    count[0] += 1
    return True


cdef str fault_of(bytes line, int expected_id):
    """Why `scan_line` refused a line."""
    fields = line.decode(errors="replace").split("\t")
    if len(fields) != COLUMNS:
        columns = f"{len(fields)} column{'s' * (len(fields) > 1)}"
        return f"the line has {columns}, expected 10; columns are separated by tabs"
    if "" in fields:
        return f"{COLUMN_NAMES[fields.index('')]} is empty; write _ for no value"
    remedy = "a blank line must separate sentences" if fields[0] == "1" else "words are numbered 1, 2, 3…"
    return f"ID is {fields[0][:40]!r}, expected {expected_id}; {remedy}"
