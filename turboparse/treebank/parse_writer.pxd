from libc.stdio cimport snprintf
from libcpp.string cimport string, to_string
from libcpp.vector cimport vector

from turboparse.treebank.fields cimport append_other_items, as_misc, find_item
from turboparse.treebank.sentence cimport (
    COLUMNS, DEPREL, DEPS, HEAD, MISC, Field, Words, field, is_blank, rewrite,
)


# Heads and label numbers are given from word 1, as in trees; fields are from word 0.
cdef cppclass ParseWriter:
    vector[string] numbers, items
    vector[Field] heads, labels, blanks, misc


cdef inline int name_labels(
    ParseWriter& writer, int n, const int* labels, const vector[string]& names
) except -1 nogil:
    cdef int m
    writer.labels.resize(n)
    for m in range(n):
        writer.labels[m] = Field(names[labels[m + 1]].data(), names[labels[m + 1]].size())


cdef inline const Field* fresh_misc(
    ParseWriter& writer, const Words* words, const string& prefix, const float* chances
) except? NULL nogil:
    """MISC without the items of an old analysis, and with any `chances`. NULL if it can stay as it is."""
    cdef char[16] digits
    cdef bint changes = chances != NULL
    cdef string* text
    cdef int m, size
    for m in range(words.count):
        changes = changes or (not is_blank(field(words, m, MISC))
                              and find_item(words, m, prefix.c_str()).size >= 0)
    if not changes:
        return NULL
    writer.misc.resize(words.count)
    if <int>writer.items.size() < words.count:
        writer.items.resize(words.count)
    for m in range(words.count):
        text = &writer.items[m]
        text.clear()
        append_other_items(field(words, m, MISC), prefix, text[0])
        if chances != NULL:
            size = snprintf(digits, 16, "Prob=0.%03d|", <int>max(min(<int>(1000 * chances[m]), 999), 0))
            text.append(prefix).append(<const char*>digits, <size_t>size)
        writer.misc[m] = as_misc(text[0])
    return writer.misc.data()


cdef inline int write_parse(
    ParseWriter& writer, const Words* words, const int* heads, const Field* misc, string& block,
    vector[int]& starts,
) except -1 nogil:
    """As `rewrite`, with these heads, the writer's labels and `misc` unless NULL. The old graph goes."""
    cdef const Field* columns[COLUMNS]
    cdef int m, column
    while <int>writer.numbers.size() <= words.count:
        writer.numbers.push_back(to_string(writer.numbers.size()))
    writer.heads.resize(words.count)
    writer.blanks.resize(words.count, Field("_", 1))
    for m in range(words.count):
        writer.heads[m] = Field(writer.numbers[heads[m + 1]].data(), writer.numbers[heads[m + 1]].size())
    for column in range(COLUMNS):
        columns[column] = NULL
    columns[HEAD], columns[DEPREL] = writer.heads.data(), writer.labels.data()
    columns[DEPS], columns[MISC] = writer.blanks.data(), misc
    rewrite(words, columns, False, block, starts)
