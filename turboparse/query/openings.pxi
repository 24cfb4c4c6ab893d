# Which of the sentences that `grep` drops must `formats.documents.Openings` see? It is slow beside a search.

cdef enum:
    PARAGRAPH = 1
    DOCUMENT = 2
    OTHER_OPENING = 4


cdef int openings(const Words* words) noexcept nogil:
    cdef Field rest = Field(words.text, words.starts[0]), line, name
    cdef int found = 0
    while rest.size > 0 and rest.text[0] == c"#":
        line = Field(rest.text, <const char*>memchr(rest.text, c"\n", rest.size) - rest.text)
        rest = Field(rest.text + line.size + 1, rest.size - line.size - 1)
        line = Field(line.text + 1, line.size - 1)
        if starts_with(line, b" ", 1):
            line = Field(line.text + 1, line.size - 1)
        if starts_with(line, b"new", 3):
            name = next_part(&line, c" ")
            found |= PARAGRAPH if same(name, Field(b"newpar", 6)) else 0
            found |= DOCUMENT | PARAGRAPH if same(name, Field(b"newdoc", 6)) else 0
            found |= OTHER_OPENING if name.size != 6 else 0
        elif starts_with(line, b"meta::", 6) or starts_with(line, b"global.", 7):
            found |= OTHER_OPENING
        elif starts_with(line, b"encoding_rules", 14):
            found |= OTHER_OPENING
    return found


def worth_passing_on(list items not None, vector[int] counts):
    """The places of the items that count, and of those others whose comments may open a later one's document.

    Of several new paragraphs or documents in a row, only the last matters.
    """
    cdef int opens, outdated = 0
    cdef Py_ssize_t at
    places = []
    for at in range(min(len(items), <Py_ssize_t>counts.size()) - 1, -1, -1):
        item = items[at]
        if isinstance(item, Sentence):
            opens = openings(&(<Sentence>item).words)
        else:
            opens = 0 if getattr(item, "comments", None) == [] else OTHER_OPENING
        if counts[at] or opens & ~outdated:
            places.append(at)
        outdated = 0 if counts[at] else outdated | (opens & ~OTHER_OPENING)
    places.reverse()
    return places
