"""The cells of a sentence with a word a line, and the argument columns among them."""

cimport cython
from libcpp.vector cimport vector

from turboparse.treebank.texts cimport append_text, next_line, number
from turboparse.treebank.sentence cimport COLUMNS, FORM, LEMMA, Sentence, field, is_blank

from turboparse.errors import InputError
from turboparse.formats import limits

MAX_FIXED_COLUMNS = 32
OTHER_COLUMNS = "if the file has other columns, name them with --columns, such as ID,FORM,XPOS,HEAD,DEPREL"


def counted(columns):
    return f"{columns} column{'s' * (columns != 1)}"


@cython.final
cdef class Table:
    """A sentence's leading comment lines, and its numbered rows."""

    cdef readonly str path
    cdef readonly long line
    cdef readonly list comments
    cdef readonly int width
    cdef bytes text
    cdef const char* data
    cdef int count
    cdef vector[int] starts  # width + 1 offsets a row; a cell ends one byte before the next begins

    def __cinit__(self, str path, bytes text not None, long line):
        cdef Field rest = Field(text, text.rfind(b"\n") + 1)
        cdef int lines = count_lines(text), word
        self.path, self.text, self.data, self.line, self.comments = path, text, text, line, []
        while rest.size and rest.text[0] == c"#":
            self.comments.append(decoded(next_line(&rest)))
        self.count = lines - len(self.comments)
        limits.check_words(self.count, path, line)
        if not self.count:
            cause = "the sentence has no words; comments belong directly above a sentence"
            raise InputError(path, line, cause)
        self.starts.reserve(rest.size // 2 + 2 * self.count)
        for word in range(1, self.count + 1):
            self.add_row(next_line(&rest), word, lines + <int>MAX_FIXED_COLUMNS)

    cdef int add_row(self, Field row, int word, int most) except -1:
        cdef int start = row.text - self.data, first = self.starts.size(), width = 0, at
        while row.size and is_space(row.text[row.size - 1]):
            row.size -= 1
        # Without branches: each byte writes the next cell's start, and only a tab keeps it.
        self.starts.resize(first + row.size + 2)
        cdef int* found = self.starts.data() + first
        found[0] = start
        for at in range(row.size):
            found[width + 1] = start + at + 1
            width += row.text[at] == c"\t"
        width += 1
        found[width] = start + row.size + 1
        self.starts.resize(first + width + 1)
        if word == 1:
            self.width = width
        if width > most:
            raise self.error("the line has more columns than the sentence can have predicates", word)
        if width != self.width or width == 1:
            expected = f"but the sentence's first has {self.width}" if word > 1 else "expected more"
            cause = f"the line has {counted(width)}, {expected}; columns are separated by tabs"
            raise self.error(cause, word)
        if number(self.cell(word - 1, 0)) != word or row.text[0] == c"0":
            name = decoded(self.cell(word - 1, 0))
            remedy = "a blank line must separate sentences" if name == "1" else "words are numbered 1, 2, 3…"
            raise self.error(f"ID is {name[:40]!r}, expected {word}; {remedy}", word)
        for at in range(width):
            if found[at + 1] - found[at] == 1:
                raise self.error(f"column {at + 1} is empty; write _ for no value", word)

    cdef inline Field cell(self, int row, int column) noexcept:
        cdef const int* start = self.starts.data() + row * (self.width + 1) + column
        return Field(self.data + start[0], start[1] - start[0] - 1)

    def __len__(self):
        return self.count

    def error(self, str cause, int word=1):
        return InputError(self.path, self.line + len(self.comments) + word - 1, cause)

    def require(self, int columns, *, bint exactly=False):
        if self.width < columns or (exactly and self.width > columns):
            expected = f"{'' if exactly else 'at least '}{columns}"
            raise self.error(f"the line has {counted(self.width)}, expected {expected}; {OTHER_COLUMNS}")

    cdef int check(self, int column) except -1:
        if not 0 <= column < self.width:
            raise IndexError(f"there is no column {column}")
        return column

    cpdef list column(self, int column):
        cdef int row
        self.check(column)
        return [recurring(self.cell(row, column)) for row in range(self.count)]

    def columns(self):
        return [tuple(self.column(column)) for column in range(self.width)]

    def marked(self, int column, str name):
        """The words that have + and not - there."""
        cdef int row
        cdef Field mark
        self.check(column)
        words = []
        for row in range(self.count):
            mark = self.cell(row, column)
            if mark.size != 1 or mark.text[0] not in b"+-":
                raise self.error(f"{name} is {decoded(mark)[:40]!r}, expected + or -", row + 1)
            if mark.text[0] == c"+":
                words.append(row + 1)
        return words

    def sentence(self, dict sources not None, list comments not None):
        """`sources` has the table's column for each of CoNLL-U's that is not blank."""
        cdef vector[int] columns
        cdef string block
        cdef Field value
        cdef int row, column
        for column in range(FORM, COLUMNS):
            columns.push_back(self.check(sources[column]) if column in sources else -1)
        block.reserve(48 * self.count + 64)
        for comment in comments:
            append_text(block, comment)
            block.push_back(c"\n")
        for row in range(self.count):
            value = self.cell(row, 0)
            block.append(value.text, value.size)
            for column in columns:
                append_cell(block, Field(b"_", 1) if column < 0 else self.cell(row, column))
            block.push_back(c"\n")
        return Sentence(block.data()[:block.size()], self.path, self.line)

    def edges(self, list predicates not None):
        """From the last columns, of which each predicate has one; and the predicates without an edge."""
        cdef int column = self.width - len(predicates), row, before
        if column < 0:
            raise IndexError("each predicate needs a column")
        edges, idle = [], []
        for predicate in predicates:
            before = len(edges)
            for row in range(self.count):
                if not is_blank(self.cell(row, column)):
                    edges.append((predicate, row + 1, recurring(self.cell(row, column))))
            if len(edges) == before:
                idle.append(predicate)
            column += 1
        return edges, idle


@cython.final
cdef class Arguments:
    """The inverse of `Table.edges`. Parallel edges share a cell, as `label|label`."""

    cdef readonly list predicates
    cdef vector[int] column_of  # by word, from 1; -1 unless it is a predicate
    cdef vector[int] cells  # by row and column, a place in `labels`
    cdef list labels
    cdef Py_ssize_t count, width

    def __cinit__(self, graph):
        cdef Py_ssize_t word, source, at
        self.count, self.predicates, self.labels = len(graph.sentence), [], ["_"]
        self.column_of.assign(self.count + 1, -1)
        for source, _, _ in graph.edges:
            self.column_of[self.within(source)] = 0
        for source in graph.idle_predicates:
            self.column_of[self.within(source)] = 0
        for word in range(1, self.count + 1):
            if self.column_of[word] == 0:
                self.column_of[word], self.width = self.width, self.width + 1
                self.predicates.append(word)
        if 2 * self.width * self.count > limits.MAX_BYTES:
            unit, remedy = "with a column a predicate, the graph", "write it --to conllu"
            raise limits.too_large(graph.sentence.path, graph.sentence.line, unit, remedy)
        self.cells.resize(self.width * self.count)
        for source, word, label in graph.edges:
            at = (self.within(word) - 1) * self.width + self.column_of[source]
            earlier = self.labels[self.cells[at]]
            self.cells[at] = len(self.labels)
            self.labels.append(label if earlier == "_" else f"{earlier}|{label}")

    cdef inline Py_ssize_t within(self, Py_ssize_t word) except -1:
        if not 0 < word <= self.count:
            raise IndexError(f"the graph has no word {word}")
        return word

    def columns(self):
        cdef Py_ssize_t row, column
        return [
            [self.labels[self.cells[row * self.width + column]] for row in range(self.count)]
            for column in range(self.width)
        ]


cdef inline int append_cell(string& out, Field value) except -1:
    out.push_back(c"\t")
    if value.size == 1:
        out.push_back(value.text[0])
    else:
        out.append(value.text, value.size)


def sdp_rows(graph, int tag_column, list frames):
    """Whole lines: ID FORM LEMMA POS TOP PRED, any `frames`, and the arguments."""
    cdef Sentence sentence = graph.sentence
    cdef Arguments arguments = Arguments(graph)
    cdef vector[char] tops = vector[char](arguments.count + 1, c"-")
    cdef Py_ssize_t row, at, waiting
    cdef string out, blanks = b"\t_" * arguments.width
    if not 0 <= tag_column < COLUMNS or (frames is not None and len(frames) != arguments.count):
        raise ValueError("a graph needs one tag and one frame a word")
    for row in graph.tops:
        tops[arguments.within(row)] = c"+"
    out.reserve(arguments.count * (48 + 2 * arguments.width))
    for row in range(arguments.count):
        out.append(to_string(<int>row + 1))
        append_cell(out, field(&sentence.words, row, FORM))
        append_cell(out, field(&sentence.words, row, LEMMA))
        append_cell(out, field(&sentence.words, row, tag_column))
        append_cell(out, Field(&tops[row + 1], 1))
        append_cell(out, Field(b"-", 1) if arguments.column_of[row + 1] < 0 else Field(b"+", 1))
        if frames is not None:
            append_cell(out, encoded(frames[row]))
        waiting = 0  # Most cells are blank, and are written a run at a time.
        for at in range(row * arguments.width, (row + 1) * arguments.width):
            if arguments.cells[at]:
                out.append(blanks.data(), 2 * waiting)
                append_cell(out, encoded(arguments.labels[arguments.cells[at]]))
            waiting = 0 if arguments.cells[at] else waiting + 1
        out.append(blanks.data(), 2 * waiting).push_back(c"\n")
    return out.data()[:out.size()]
