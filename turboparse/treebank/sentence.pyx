"""A dependency sentence: its CoNLL-U lines as UTF-8 bytes, plus the offsets of every word's fields.

Keeping the bytes makes CoNLL-U lossless, and lets kernels read and rewrite columns without Python.
"""

cimport cython
from libcpp.string_view cimport string_view

from turboparse.treebank.fields cimport next_part
from turboparse.treebank.texts cimport decoded, encoded, next_line, number

from turboparse.errors import InputError
from turboparse.treebank.notebook import picture

COLUMN_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
# MISC items that `encode` and `parse` keep beside the arcs; `parse` drops those that it is given.
ANALYSIS_PREFIX = "TP:"

include "scanning.pxi"
include "writing.pxi"


cdef int line_breaks(bytes block) except -1:
    cdef Field rest = Field(block, len(block))
    cdef int count = 0
    while rest.size:
        next_line(&rest)
        count += 1
    return count


@cython.final
@cython.no_gc
cdef class Sentence:
    """Immutable. `block` holds whole lines, each ending in LF, without the closing blank line.

    `native` is for a format with columns that CoNLL-U lacks: its name, then whatever it needs to
    write them again.
    """

    def __cinit__(self, bytes block=None, str path="", long line=0, tuple native=None):
        self.path, self.line, self.native = path, line, native
        if block is not None:
            self.block = block
            self.index()

    cdef int index(self) except -1:
        if len(self.block) >= 1 << 30 or not self.block.endswith(b"\n"):
            raise self.error("a sentence must be whole lines, under 1 GiB in all")
        cdef const char* text = self.block
        cdef int size = len(self.block), start = 0, end, count = 0
        self.starts.reserve(min(size // 3, 1024))
        while start < size:
            end = line_end(text + start, text + size) - text
            if text[start] != c"#" and not scan_line(text, start, end, &count, self.starts):
                line = self.line + self.block.count(b"\n", 0, start)
                raise InputError(self.path, line, fault_of(self.block[start:end], count + 1))
            start = end + 1
        if not count:
            raise self.error("the sentence has no words; comments belong directly above a sentence")
        self.words = Words(text, size, count, self.starts.data())
        return 0

    cdef Sentence derive(self, const string& block, vector[int]& starts):
        """The result of `rewrite` as a sentence from the same place. It takes over `starts`."""
        cdef Sentence derived = Sentence.__new__(Sentence, None, self.path, self.line, self.native)
        derived.block = block.data()[:block.size()]
        derived.starts.swap(starts)
        derived.words = Words(derived.block, block.size(), self.words.count, derived.starts.data())
        return derived

    @staticmethod
    def from_columns(columns, comments=(), str path="", long line=0, tuple native=None):
        """Build a sentence from {FORM: [...], HEAD: [...], …} and whole comment lines."""
        blank = ["_"] * len(columns[FORM])
        comments = list(comments)
        block = numbered_rows([columns.get(column, blank) for column in range(FORM, COLUMNS)], comments)
        if line_breaks(block) != len(comments) + len(blank):
            raise InputError(path, line, "a word or comment contains a line break")
        return Sentence(block or b"#\n", path, line, native)

    def __len__(self):
        return self.words.count

    def __eq__(self, other):
        return isinstance(other, Sentence) and self.block == (<Sentence>other).block

    def __hash__(self):
        return hash(self.block)

    def __repr__(self):
        return f"Sentence({self.block!r})"

    def _repr_svg_(self):
        return picture(self, "svg")

    def _repr_html_(self):
        return picture(self, "html")

    def __reduce__(self):
        return Sentence, (self.block, self.path, self.line, self.native)

    def column(self, int column):
        """One column over the words: no ranges, no empty nodes."""
        if not 0 <= column < COLUMNS:
            raise IndexError(f"there is no column {column}")
        cdef int word
        return [decoded(field(&self.words, word, column)) for word in range(self.words.count)]

    def has(self, int column):
        """Whether any word has a value in this column."""
        if not 0 <= column < COLUMNS:
            raise IndexError(f"there is no column {column}")
        cdef int word
        for word in range(self.words.count):
            if not is_blank(field(&self.words, word, column)):
                return True
        return False

    def heads(self):
        """HEAD as numbers within the sentence, one a word. Cycles are not looked for."""
        cdef Field value
        cdef int word, head
        heads = []
        for word in range(self.words.count):
            value = field(&self.words, word, HEAD)
            head = number(value)
            if not 0 <= head <= self.words.count:
                found = self.column(HEAD)[word][:40]
                reason = "a word's number or 0 is needed" if head < 0 else f"it has {len(self)} words"
                raise self.error(f"HEAD is {found} in {self.name()}, but {reason}", word + 1)
            heads.append(head)
        return heads

    def tree_heads(self):
        """As `heads`, and every word must reach the root. Several roots are allowed."""
        heads = self.heads()
        cdef vector[int] head = heads
        cdef vector[int] reached_from = vector[int](head.size() + 1, 0)
        cdef int word, node
        for word in range(1, self.words.count + 1):
            node = word
            while node and not reached_from[node]:
                reached_from[node] = word
                node = head[node - 1]
            if reached_from[node] == word:
                raise self.error(f"{self.name()} has a cycle through word {node}; heads must lead to 0", node)
        return heads

    def rows(self):
        """The fields of every line but the comments: words, ranges and empty nodes."""
        return [line.split("\t") for line in self.block.decode().split("\n") if line and line[0] != "#"]

    def comments(self):
        """The comment lines, whole."""
        cdef Field rest = Field(self.words.text, self.words.size), line
        found = []
        while rest.size:
            line = next_line(&rest)
            if line.text[0] == c"#":
                found.append(decoded(line))
        return found

    def comment(self, str key not None):
        """The value of the first comment `# key = value`, or None."""
        cdef Field rest = Field(self.words.text, self.words.starts[0]), name = encoded(key), value
        cdef string_view wanted = string_view(name.text, name.size)
        while rest.size:
            value = next_line(&rest)
            name = next_part(&value, c"=")
            if value.size < 0 or name.text[0] != c"#":
                continue
            if string_view(name.text, name.size).find(wanted) < <size_t>name.size:  # Most need no decoding.
                if decoded(Field(name.text + 1, name.size - 1)).strip() == key:
                    return decoded(value).strip()
        return None

    def name(self):
        """What to call this sentence in a message."""
        identifier = self.comment("sent_id")
        return f"sentence {identifier}" if identifier else "the sentence"

    def error(self, str cause, int word=0):
        """An InputError at the line of a word (from 1), or at the sentence's first line."""
        cdef long line = self.line
        if 0 < word <= self.words.count and line:
            line += self.block.count(b"\n", 0, self.starts[(word - 1) * (COLUMNS + 1)])
        return InputError(self.path, line, cause)

    def replace(self, dict columns, *, bint keep_empty_nodes=True):
        """A copy with whole columns replaced: {HEAD: ["2", "0"], …}. All else keeps its bytes."""
        cdef vector[vector[Field]] fields = vector[vector[Field]](COLUMNS)
        cdef const Field* replacements[COLUMNS]
        cdef list values
        cdef Field value
        cdef int column, at
        cdef bint fits
        cdef string block
        cdef vector[int] starts
        held = []
        for column in range(COLUMNS):
            replacements[column] = NULL
            if column == ID or column not in columns:
                continue
            values = list(columns[column])
            held.append(values)
            fits = len(values) == self.words.count
            fields[column].reserve(len(values))
            for text in values:
                value = encoded(text)
                fits &= value.size > 0
                for at in range(value.size):
                    fits &= value.text[at] != c"\t" and value.text[at] != c"\n"
                fields[column].push_back(value)
            if not fits:
                raise self.error(f"{COLUMN_NAMES[column]} needs one value a word, with no tab or line break")
            replacements[column] = fields[column].data()
        rewrite(&self.words, replacements, keep_empty_nodes, block, starts)
        return self.derive(block, starts)

    def with_comment(self, str key, str value):
        """A copy whose `# key = …` comments give way to this one, the last; None only removes them."""
        cdef int first_row = 0
        cdef const char* text = self.words.text
        while text[first_row] == c"#":
            first_row = line_end(text + first_row, text + self.words.size) + 1 - text
        if value is not None and "\n" not in value and self.comment(key) is None:
            return with_line(self, first_row, f"# {key} = {value}\n".encode())
        name = key.encode()
        lines = [
            line for line in self.block[:first_row].split(b"\n")
            if line and (line[1:].partition(b"=")[0].strip() != name or b"=" not in line)
        ]
        if value is not None:
            lines.append(f"# {key} = {value}".encode())
        return Sentence(b"\n".join([*lines, self.block[first_row:]]), self.path, self.line, self.native)


cdef Sentence with_line(Sentence sentence, int offset, bytes line):
    """A copy with a comment line inserted above all words, which need not be found again."""
    cdef vector[int] starts = sentence.starts
    cdef string block
    cdef int size = len(line), at
    block.reserve(sentence.words.size + size)
    block.append(sentence.words.text, offset).append(<const char*>line, size)
    block.append(sentence.words.text + offset, sentence.words.size - offset)
    for at in range(<int>starts.size()):
        starts[at] += size
    return sentence.derive(block, starts)
