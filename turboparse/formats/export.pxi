"""The rows of NEGRA export: a line for each word and phrase."""

from turboparse.treebank.fields cimport next_part, starts_with
from turboparse.treebank.texts cimport contains

import re

from turboparse.formats import escapes

cdef int FIRST_PHRASE = 500
cdef Field PLACEHOLDER = Field(b"--", 2)
ROW_COMMENT = re.compile(r"(?:^|[ \t])%%(.*)")
# A word that would be taken for a phrase, a keyword or a comment.
MISLEADING = re.compile(r"#(\d{3,}$|[BE]O[ST]\b)|%%")

cdef enum:  # the fields of version 4; pairs of a label and a parent follow, for secondary edges
    NAME, LEMMA_FIELD, TAG, MORPHOLOGY, EDGE, PARENT, SECONDARY


cdef int split_row(Field text, bint at_spaces, vector[Field]& fields) except -1:
    """Append what stands between tabs, without the spaces around it."""
    cdef int start = 0, end, at = 0
    cdef char other = c" " if at_spaces else c"\t"
    while start < text.size:
        at = start
        while at < text.size and text.text[at] != c"\t" and text.text[at] != other:
            at += 1
        end = at
        while start < end and text.text[start] == c" ":
            start += 1
        while start < end and text.text[end - 1] == c" ":
            end -= 1
        if start < end:
            fields.push_back(Field(text.text + start, end - start))
        start = at + 1


cdef inline bint is_digits(Field value) except -1:
    return number(value) >= 0 or decoded(value).isdigit()


cdef inline int phrase_number(Field digits) noexcept:
    """0 for the root, and -1 for what names no phrase."""
    cdef int value = number(digits)
    if value >= FIRST_PHRASE and digits.text[0] != c"0":
        return value
    return 0 if value == 0 and digits.size == 1 else -1


cdef str unescaped(Field value):
    """An escape has two hyphens, with at least four letters between them."""
    cdef const char* hyphen = NULL
    if value.size > 5:
        hyphen = <const char*>memchr(value.text, c"-", value.size - 5)
    if hyphen and memchr(hyphen + 5, c"-", value.text + value.size - hyphen - 5):
        return escapes.unescape(decoded(value))
    return recurring(value)


cdef inline str optional(Field value):
    return "" if same(value, PLACEHOLDER) else unescaped(value)


@cython.final
cdef class ExportRows:
    """Fills a tree from the lines between #BOS and #EOS. Its phrases keep the file's order."""

    cdef bytes text
    cdef object tree
    cdef bint has_lemmas
    cdef vector[Field] fields
    cdef vector[int] starts  # of each row's fields, and the end of the last
    cdef dict comments  # by row

    def __cinit__(self, bytes text not None, tree):
        cdef Field rest = Field(text, text.rfind(b"\n") + 1), row
        cdef long line = tree.line
        self.text, self.tree, self.comments = text, tree, {}
        self.fields.reserve(rest.size // 4)
        self.starts.push_back(0)
        while rest.size:
            row, line = next_line(&rest), line + 1
            self.add_row(self.without_comment(row) if contains(row, c"%") else row, line)

    cdef Field without_comment(self, Field row) except *:
        text = decoded(row)
        if found := ROW_COMMENT.search(text):
            text = text[: found.start()]
            if text.strip():
                self.comments[self.starts.size() - 1] = found[1].strip()
            else:
                self.tree.comments.append(found[1].strip())
        return Field(row.text, len(text.encode()))

    cdef int add_row(self, Field row, long line) except -1:
        cdef int first = self.fields.size(), count
        split_row(row, False, self.fields)
        count = self.fields.size() - first
        if count < 5 or not is_digits(self.fields[first + PARENT - count % 2]):
            self.fields.resize(first)
            split_row(row, True, self.fields)
            count = self.fields.size() - first
        if not count:
            return 0
        if not first:
            self.has_lemmas = count % 2 == 0
        if not self.has_lemmas:
            self.fields.insert(self.fields.begin() + first + <int>LEMMA_FIELD, PLACEHOLDER)
            count += 1
        if count < SECONDARY or count % 2 or not is_digits(self.fields[first + PARENT]):
            names = f"word, {'lemma, ' if self.has_lemmas else ''}tag, morphology, edge label"
            expected = f"expected {names} and the parent's number, with -- for no value"
            raise InputError(self.tree.path, line, f"{expected}; found {decoded(row)[:60]!r}")
        self.starts.push_back(self.fields.size())

    cdef inline Field value(self, int row, int column) noexcept:
        return self.fields[self.starts[row] + column]

    cdef int node_of(self, Field name, dict nodes) except -1:
        node = nodes.get(phrase_number(name))
        if node is None:
            raise self.tree.error(f"the sentence names parent {unescaped(name)[:40]}, but has no such phrase")
        return node

    def fill(self):
        """Returns what the file calls each phrase."""
        cdef int count = self.starts.size() - 1, row, node, at
        cdef vector[int] words, phrases, rows
        cdef Field name
        tree, nodes = self.tree, {0: count}
        for row in range(count):
            name = self.value(row, NAME)
            if name.text[0] == c"#" and phrase_number(Field(name.text + 1, name.size - 1)) > 0:
                phrases.push_back(row)
            else:
                words.push_back(row)
        rows = words
        for row in phrases:
            name = self.value(row, NAME)
            nodes[number(Field(name.text + 1, name.size - 1))] = rows.size()
            rows.push_back(row)
        names = [recurring(self.value(row, NAME)) for row in phrases]
        if len(nodes) <= len(names):
            for node, twice in enumerate(names, words.size()):
                if nodes[int(twice[1:])] != node:
                    raise tree.error(f"the sentence has two phrases {twice}")
        tree.parents = [self.node_of(self.value(row, PARENT), nodes) for row in rows] + [-1]
        for node in range(count):
            for at in range(self.starts[rows[node]] + SECONDARY, self.starts[rows[node] + 1], 2):
                parent = self.node_of(self.fields[at + 1], nodes)
                tree.secondary.append((node, parent, optional(self.fields[at])))
        if self.comments:
            tree.node_comments = {
                node: self.comments[row] for node, row in enumerate(rows) if row in self.comments
            }
        tree.words = [unescaped(self.value(row, NAME)) for row in words]
        tree.labels = [unescaped(self.value(row, TAG)) for row in rows]
        tree.edges = [optional(self.value(row, EDGE)) for row in rows]
        tree.lemmas = [optional(self.value(row, LEMMA_FIELD)) for row in words] if self.has_lemmas else None
        tree.morphology = [optional(self.value(row, MORPHOLOGY)) for row in words]
        return names


cdef int append_escaped(string& out, str value) except -1:
    cdef Field text = encoded(value)
    cdef Py_UCS4 letter
    for letter in value:
        if not 32 < letter < 127 and letter.isspace():
            value = escapes.escape(value)
            text = encoded(value)
            break
    out.append(text.text, text.size)


cdef int append_value(string& out, list column, int node) except -1:
    cdef str value = column[node] if column is not None and node < len(column) else None
    out.push_back(c"\t")
    if not value:
        out.append(PLACEHOLDER.text, PLACEHOLDER.size)
    elif starts_with(encoded(value), b"%%", 2):
        append_escaped(out, escapes.name_of("%") + value[1:])
    else:
        append_escaped(out, value)


cdef inline int append_number(string& out, int node, int words, int top) except -1:
    if node >= words or node < 0:
        out.append(to_string(FIRST_PHRASE + node - words if 0 <= node < top else 0))


def export_rows(tree, bint with_lemmas):
    """Whole lines, for all but the top."""
    cdef list words = tree.words, parents = tree.parents, labels = tree.labels, edges = tree.edges
    cdef list lemmas = tree.lemmas, morphology = tree.morphology
    cdef int count = len(words), top = len(parents) - 1, node, parent
    cdef string out
    cdef dict secondary = {}, comments = tree.node_comments or {}
    cdef str word
    for child, parent, label in tree.secondary:
        if parent >= count:
            secondary.setdefault(child, []).append((parent, label))
    out.reserve(48 * len(parents))
    for node in range(top):
        if node < count:
            word = words[node]
            if encoded(word).text[0] in b"#%" and MISLEADING.match(escapes.escape(word)):
                word = escapes.name_of(word[0]) + word[1:]
            append_escaped(out, word)
        else:
            out.push_back(c"#")
            append_number(out, node, count, top)
        if with_lemmas:
            append_value(out, lemmas, node)
        append_value(out, labels, node)
        append_value(out, morphology, node)
        append_value(out, edges, node)
        out.push_back(c"\t")
        append_number(out, parents[node], count, top)
        for parent, label in secondary.get(node, ()) if secondary else ():
            out.push_back(c"\t")
            append_escaped(out, label or "--")
            out.push_back(c"\t")
            append_number(out, parent, count, top)
        if comments and node in comments:
            out.append(<string>f"\t%% {comments[node]}".rstrip().encode())
        out.push_back(c"\n")
    return out.data()[:out.size()]
