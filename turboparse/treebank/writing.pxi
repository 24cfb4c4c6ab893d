"""Writing a sentence's lines: from columns, or from its old lines with some columns replaced."""

from libc.string cimport memcpy
from libcpp.string cimport to_string

from turboparse.treebank.texts cimport append_text

cdef str BLANK = "_"


def numbered_rows(columns, comments=()):
    """Comment lines, then a line for each row of these columns, numbered from 1."""
    cdef list table = [one if type(one) is list else list(one) for one in columns], column
    cdef Py_ssize_t count = len(table[0]) if table else 0, row, size = 0
    cdef vector[Field] cells = vector[Field](count * len(table))
    cdef Field* cell = cells.data()
    cdef string text, name
    for column in table:
        if len(column) != count:
            raise ValueError("each column needs one value a word")
        for row in range(count):
            # Most cells are blank.
            cell[0] = Field(b"_", 1) if column[row] is BLANK else encoded(column[row])
            size, cell = size + cell.size + 1, cell + 1
    for comment in comments:
        append_text(text, comment)
        text.push_back(c"\n")
    cdef Py_ssize_t start = text.size()
    text.resize(start + size + 12 * count)
    cdef char* out = &text[0] + start
    for row in range(count):
        name = to_string(row + 1)
        memcpy(out, name.data(), name.size())
        out += name.size()
        for start in range(len(table)):
            cell = &cells[start * count + row]
            out[0], out[1] = c"\t", cell.text[0]
            if cell.size > 1:
                memcpy(out + 1, cell.text, cell.size)
            out += cell.size + 1
        out[0] = c"\n"
        out += 1
    return text.data()[:out - text.data()]


cdef inline char* copy_between(const char* start, const char* end, bint keep_empty_nodes,
                               char* out) noexcept nogil:
    """Copy the lines between two words: comments, ranges and perhaps empty nodes."""
    cdef const char* stop
    cdef const char* after_digits
    while start < end:
        stop = line_end(start, end) + 1
        after_digits = start
        while c"0" <= after_digits[0] <= c"9":
            after_digits += 1
        if keep_empty_nodes or after_digits[0] != c".":
            memcpy(out, start, stop - start)
            out += stop - start
        start = stop
    return out


cdef int rewrite(
    const Words* words, const Field** columns, bint keep_empty_nodes, string& block, vector[int]& starts
) except -1 nogil:
    """Write the sentence again with columns[c][word] in column c, wherever columns[c] is not NULL."""
    cdef int word, column, run_end, kept, shift, copied = 0
    cdef size_t room = words.size
    cdef const int* old
    cdef int* new
    for column in range(COLUMNS):
        if columns[column] != NULL:
            for word in range(words.count):
                room += columns[column][word].size
    block.resize(room)
    starts.resize(words.count * (COLUMNS + 1))
    cdef char* base = &block[0]
    cdef char* out = base
    for word in range(words.count):
        old, new = words.starts + word * (COLUMNS + 1), starts.data() + word * (COLUMNS + 1)
        out = copy_between(words.text + copied, words.text + old[0], keep_empty_nodes, out)
        column = 0
        while column < COLUMNS:
            if columns[column] != NULL:
                new[column] = out - base
                memcpy(out, columns[column][word].text, columns[column][word].size)
                out += columns[column][word].size + 1
                (out - 1)[0] = c"\t"
                column += 1
                continue
            run_end = column + 1
            while run_end < COLUMNS and columns[run_end] == NULL:
                run_end += 1
            shift = out - base - old[column]
            for kept in range(column, run_end):
                new[kept] = old[kept] + shift
            memcpy(out, words.text + old[column], old[run_end] - old[column])
            out += old[run_end] - old[column]
            column = run_end
        (out - 1)[0] = c"\n"
        new[COLUMNS], copied = out - base, old[COLUMNS]
    out = copy_between(words.text + copied, words.text + words.size, keep_empty_nodes, out)
    block.resize(out - base)
