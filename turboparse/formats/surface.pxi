"""A sentence's text, from its tokens and what MISC says of their spacing."""

from turboparse.treebank.rows cimport Row, read_rows
from turboparse.treebank.texts cimport append_text
from turboparse.treebank.sentence cimport FORM, MISC, Sentence

SPACE_ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
SPACE_ESCAPE = r"\\([strnp\\]|u(?![dD][89a-fA-F])[0-9A-Fa-f]{4})"


def _character(escape):
    return SPACE_ESCAPES.get(escape[1]) or chr(int(escape[1][1:], 16))


cdef str spaces(Field value):
    return re.sub(SPACE_ESCAPE, _character, decoded(value)) if value.size > 0 else ""


def surface(Sentence sentence not None):
    """The text up to the last token, and what follows that; None if the sentence does not say."""
    cdef vector[Row] rows
    cdef Field rest, value, key
    cdef string text
    cdef size_t at
    cdef bint joined
    cdef str after = "", before, form
    read_rows(&sentence.words, rows)
    for at in range(rows.size()):
        if not rows[at].is_token:
            continue
        append_text(text, " " if after is None else after)
        rest, joined, before, form, after = rows[at].fields[<int>MISC], False, "", None, None
        while rest.size >= 0:
            value = next_part(&rest, c"|")
            if not starts_with(value, b"Space", 5):
                continue
            key = next_part(&value, c"=")
            if same(key, Field(b"SpaceAfter", 10)):
                joined = same(value, Field(b"No", 2))
            elif same(key, Field(b"SpacesAfter", 11)):
                after = spaces(value)
            elif same(key, Field(b"SpacesBefore", 12)):
                before = spaces(value)
            elif same(key, Field(b"SpacesInToken", 13)):
                form = spaces(value)
        if before:
            append_text(text, before)
        value = rows[at].fields[<int>FORM] if form is None else encoded(form)
        text.append(value.text, value.size)
        if joined and after is None:
            after = ""
    return text.decode("utf-8"), after
