"""A dependency sentence: its CoNLL-U lines as UTF-8 bytes, plus the offsets of every word's fields.

Keeping the bytes makes CoNLL-U lossless, and lets kernels read and rewrite columns without Python.
"""

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcpy

from turboparse.errors import InputError
from turboparse.treebank.notebook import picture

COLUMN_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
# MISC items that `encode` and `parse` keep beside the arcs; `parse` drops those that it is given.
ANALYSIS_PREFIX = "TP:"


cdef extern from *:
    int lowest_bit "__builtin_ctzll"(uint64_t bits) noexcept nogil


cdef inline uint64_t tabs_among_eight(const char* text) noexcept nogil:
    """Bit i says whether byte i is a tab. The processor must be little-endian."""
    cdef uint64_t word, low_bits = 0x7F7F7F7F7F7F7F7FULL
    memcpy(&word, text, 8)
    word ^= 0x0909090909090909ULL
    word = ~(((word & low_bits) + low_bits) | word | low_bits)  # the top bit of each byte that is 0
    return word * 0x0002040810204081ULL >> 56


cdef inline int number(const char* text, int size) noexcept nogil:
    """The value of up to nine digits, or -1."""
    cdef int value = 0, i
    if not 0 < size < 10:
        return -1
    for i in range(size):
        if not c"0" <= text[i] <= c"9":
            return -1
        value = 10 * value + text[i] - c"0"
    return value


cdef inline const char* line_end(const char* start, const char* end) noexcept nogil:
    return <const char*>memchr(start, c"\n", end - start)


cdef bint is_range_or_empty_node(const char* text, int size) noexcept nogil:
    cdef int mark = 0
    while mark < size and c"0" <= text[mark] <= c"9":
        mark += 1
    if mark == size or number(text + mark + 1, size - mark - 1) < 1:
        return False
    return number(text, mark) >= (1 if text[mark] == c"-" else 0) and text[mark] in b"-."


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
    if number(text + start, size) != count[0] + 1:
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
        cdef int count = len(columns[FORM])
        blank = ["_"] * count
        table = [map(str, range(1, count + 1))]
        table += [columns.get(column, blank) for column in range(FORM, COLUMNS)]
        lines = [*comments, *map("\t".join, zip(*table, strict=True)), ""]
        block = "\n".join(lines)
        if block.count("\n") != len(lines) - 1:
            raise InputError(path, line, "a word or comment contains a line break")
        return Sentence(block.encode() or b"#\n", path, line, native)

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
        cdef Field value
        cdef int word
        values = []
        for word in range(self.words.count):
            value = field(&self.words, word, column)
            values.append(PyUnicode_DecodeUTF8(value.text, value.size, NULL))
        return values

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
            head = number(value.text, value.size)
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
        return [line.decode() for line in self.block.split(b"\n") if line.startswith(b"#")]

    def comment(self, str key):
        """The value of the first comment `# key = value`, or None."""
        head = self.block[:self.starts[0]].decode()
        if key in head:
            for line in head.split("\n"):
                name, equals, value = line[1:].partition("=")
                if equals and line[0] == "#" and name.strip() == key:
                    return value.strip()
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
        cdef const char* text
        cdef const char* end
        cdef bytes joined
        cdef int column
        cdef string block
        cdef vector[int] starts
        held = []
        for column in range(COLUMNS):
            replacements[column] = NULL
            if column == ID or column not in columns:
                continue
            joined = ("\n".join(columns[column]) + "\n").encode()
            if joined.count(b"\n") != len(self) or b"\t" in joined or b"\n\n" in b"\n" + joined:
                raise self.error(f"{COLUMN_NAMES[column]} needs one value a word, with no tab or line break")
            held.append(joined)
            text = joined
            for _ in range(self.words.count):
                end = line_end(text, <const char*>joined + len(joined))
                fields[column].push_back(Field(text, end - text))
                text = end + 1
            replacements[column] = fields[column].data()
        rewrite(&self.words, replacements, keep_empty_nodes, block, starts)
        return self.derive(block, starts)

    def with_comment(self, str key, str value):
        """A copy whose `# key = …` comments give way to this one, the last; None only removes them."""
        cdef int first_row = 0
        while self.block[first_row] == c"#":
            first_row = self.block.index(b"\n", first_row) + 1
        name = key.encode()
        lines = [
            line for line in self.block[:first_row].split(b"\n")
            if line and (line[1:].partition(b"=")[0].strip() != name or b"=" not in line)
        ]
        if value is not None:
            lines.append(f"# {key} = {value}".encode())
        return Sentence(b"\n".join([*lines, self.block[first_row:]]), self.path, self.line, self.native)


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
