"""Finding lines, and the blocks of them that blank lines separate, in chunks of whole lines."""

from libc.string cimport memchr
from libcpp.string cimport string, to_string


cdef inline bint is_space(char byte) noexcept nogil:
    return byte == c" " or byte == c"\t"


cdef inline bint is_blank_line(const char* start) noexcept nogil:
    while is_space(start[0]):
        start += 1
    return start[0] == c"\n"


def count_lines(bytes chunk not None):
    cdef const char* text = chunk
    cdef Py_ssize_t size = len(chunk), start = 0, i, total = 0
    cdef unsigned char count
    # Counts that fit in a byte let the compiler compare a whole vector at a time.
    while start + 240 <= size:
        count = 0
        for i in range(240):
            count += text[start + i] == c"\n"
        total += count
        start += 240
    for i in range(start, size):
        total += text[i] == c"\n"
    return total


def without_ascii(bytes chunk not None):
    """The chunk less most of its ASCII. A decoder of UTF-8 fares the same with both."""
    cdef const char* text = chunk
    cdef Py_ssize_t size = len(chunk), start = 1, pending = 0, i
    cdef unsigned char bits
    cdef string kept
    with nogil:
        while start + 64 <= size:
            bits = text[start - 1]
            for i in range(64):
                bits |= text[start + i]
            if bits < 128:
                if start > pending:
                    kept.append(text + pending, start - pending)
                pending = start + 64
            start += 64
        kept.append(text + pending, size - pending)
    return kept.data()[:kept.size()]


def after_last_blank_line(bytes chunk not None):
    """The offset after the last blank line, or 0."""
    cdef const char* text = chunk
    cdef Py_ssize_t end, before
    for end in range(len(chunk), 0, -1):
        if text[end - 1] == c"\n":
            before = end - 1
            while before and is_space(text[before - 1]):
                before -= 1
            if before == 0 or text[before - 1] == c"\n":
                return end
    return 0


def split_blocks(bytes chunk not None, long line):
    """Each run of lines that are not blank, with the number of its first line."""
    cdef const char* cursor = chunk
    cdef const char* end = cursor + chunk.rfind(b"\n") + 1
    cdef const char* start
    cdef long first_line
    blocks = []
    while cursor < end:
        start, first_line = cursor, line
        while cursor < end and not is_blank_line(cursor):
            cursor = <const char*>memchr(cursor, c"\n", end - cursor) + 1
            line += 1
        if cursor > start:
            blocks.append((start[:cursor - start], first_line))
        if cursor < end:
            cursor = <const char*>memchr(cursor, c"\n", end - cursor) + 1
            line += 1
    return blocks


def word_lines(bytes text not None, bint tagged):
    """CoNLL-U lines from lines of `word` or `word<tab>tag`, and their number.

    At a line of any other shape, gives None and the number of lines before it.
    """
    cdef const char* start = text
    cdef const char* last = start + text.rfind(b"\n") + 1
    cdef const char* next_line
    cdef const char* end
    cdef const char* tab
    cdef int count = 0
    cdef string block
    while start < last:
        end = <const char*>memchr(start, c"\n", last - start)
        next_line = end + 1
        while end > start and is_space((end - 1)[0]):
            end -= 1
        tab = <const char*>memchr(start, c"\t", end - start) if tagged else end
        if tab == NULL or tab == start or (tagged and memchr(tab + 1, c"\t", end - tab - 1)):
            return None, count
        count += 1
        block.append(to_string(count)).append(1, c"\t").append(start, tab - start).append(b"\t_\t_")
        if tagged:
            block.append(tab, end - tab)
        else:
            block.append(b"\t_")
        block.append(b"\t_\t_\t_\t_\t_\n")
        start = next_line
    return block.data()[:block.size()], count
