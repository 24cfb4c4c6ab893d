"""What is wrong with the shape of a sentence. A finding is a line of the sentence, from 0, and a cause."""

cimport cython
from libcpp.string cimport string

from turboparse.treebank.fields cimport next_part, same
from turboparse.treebank.rows cimport EMPTY_NODE, RANGE, WORD, Row, read_rows
from turboparse.treebank.texts cimport contains, decoded, number
from turboparse.treebank.sentence cimport (
    COLUMNS,
    DEPREL,
    DEPS,
    FORM,
    HEAD,
    ID,
    MISC,
    UPOS,
    Field,
    Sentence,
    field,
    is_blank,
)


cdef inline str text_of(const Row& row, int column):
    return decoded(row.fields[column])


@cython.final
cdef class Inspection:
    """Each check adds to `findings`."""

    cdef Sentence sentence
    cdef vector[Row] rows
    cdef readonly list findings

    def __cinit__(self, Sentence sentence not None):
        self.sentence, self.findings = sentence, []
        read_rows(&sentence.words, self.rows)

    cdef int add(self, const Row& row, str cause) except -1:
        self.findings.append((row.line, cause))

    def check_values(self, int column, faults_of):
        """`faults_of` gives the causes for a value other than `_`."""
        cdef size_t at
        if not 0 <= column < COLUMNS:
            raise IndexError(f"there is no column {column}")
        for at in range(self.rows.size()):
            if not is_blank(self.rows[at].fields[column]):
                for cause in faults_of(text_of(self.rows[at], column)):
                    self.add(self.rows[at], cause)

    def check_rows(self, faults_of):
        """`faults_of` takes whether a row is a word, whether its HEAD is 0, its UPOS and its DEPREL."""
        cdef Row row
        for row in self.rows:
            is_root = same(row.fields[<int>HEAD], Field(b"0", 1))
            for cause in faults_of(row.kind == WORD, is_root, text_of(row, UPOS), text_of(row, DEPREL)):
                self.add(row, cause)

    def check_heads(self, bint one_root):
        cdef int count = self.sentence.words.count, root = 0, word, start
        cdef vector[int] heads = vector[int](count + 1, -1), lines = heads, reached_from = heads
        cdef Field head
        cdef Row row
        for row in self.rows:
            if row.kind != WORD:
                continue
            word, head, lines[row.first] = row.first, row.fields[<int>HEAD], row.line
            while head.size > 1 and head.text[0] == c"0":
                head = Field(head.text + 1, head.size - 1)
            heads[word] = number(head)
            if not 0 <= heads[word] <= count:
                heads[word] = -1
                self.add(row, f"HEAD is {text_of(row, HEAD)[:40]}, expected a number from 0 to {count}")
            elif not heads[word] and root and one_root:
                self.add(row, f"word {word} has HEAD 0, but word {root} is already the root")
            elif not heads[word]:
                root = word
        for start in range(1, count + 1):
            word = start
            while word > 0 and reached_from[word] < 0:
                reached_from[word], word = start, heads[word]
            if word > 0 and reached_from[word] == start:
                cycle = [word]
                while len(cycle) <= 10 and heads[cycle[len(cycle) - 1]] != word:
                    cycle.append(heads[cycle[len(cycle) - 1]])
                shown = " → ".join(map(str, cycle[:10] + ["…"] * (len(cycle) > 10)))
                self.findings.append((lines[word], f"the heads form a cycle: {shown} → {word}"))

    def check_root_labels(self):
        cdef Row row
        cdef Field label
        for row in self.rows:
            label = row.fields[<int>DEPREL]
            if same(next_part(&label, c":"), Field(b"root", 4)) and text_of(row, HEAD).strip("0_"):
                self.add(row, f"DEPREL is root, but HEAD is {text_of(row, HEAD)[:40]} and not 0")

    def check_labels(self):
        cdef Row row
        for row in self.rows:
            if row.kind == WORD and is_blank(row.fields[<int>DEPREL]):
                self.add(row, "DEPREL is missing")

    def check_order(self):
        """Of comments, ranges and empty nodes. The reader has checked the order of the words."""
        cdef int count = self.sentence.words.count, word = 0, covered = 0, empty_nodes = 0
        cdef Row row
        for row in self.rows:
            if row.kind == WORD:
                word, empty_nodes = word + 1, 0
                continue
            name = text_of(row, ID)
            if (text_of(row, HEAD), text_of(row, DEPREL)) != ("_", "_") or (
                row.kind == RANGE and text_of(row, DEPS) != "_"
            ):
                self.add(row, f"{name} is not a word, so it cannot have a head or a relation")
            if row.kind == EMPTY_NODE:
                empty_nodes += 1
                if name != f"{word}.{empty_nodes}":
                    self.add(row, f"the empty node is numbered {name}, expected {word}.{empty_nodes}")
            elif not name.startswith(f"{word + 1}-"):
                self.add(row, f"the range {name} must stand directly above its first word")
            elif not word + 1 < row.last <= count:
                self.add(row, f"the range {name} must cover two or more of the sentence's {count} words")
            else:
                if word < covered:
                    self.add(row, f"the range {name} overlaps the one before it")
                covered = row.last
        cdef int first = self.rows[0].line
        cdef Field last = self.rows.back().fields[<int>MISC]
        cdef const char* end = self.sentence.words.text + self.sentence.words.size
        if self.rows.back().line - first >= <int>self.rows.size() or last.text + last.size + 1 < end:
            for line, text in enumerate(self.sentence.block.split(b"\n")[first:], first):
                if text.startswith(b"#"):
                    self.findings.append((line, "a comment belongs above the first word"))

    def check_enhanced(self):
        cdef Row row
        cdef Field rest, arc, label, head
        cdef int word
        cdef bint is_word
        cdef set seen, others = {"0"}
        for row in self.rows:
            if row.kind == EMPTY_NODE:
                others.add(text_of(row, ID))
        for row in self.rows:
            rest = row.fields[<int>DEPS]
            if is_blank(rest):
                continue
            seen = set() if contains(rest, c"|") else None
            while rest.size >= 0:
                label = arc = next_part(&rest, c"|")
                head = next_part(&label, c":")
                word = number(head) - 1
                is_word = 0 <= word < self.sentence.words.count and same(
                    head, field(&self.sentence.words, word, ID)
                )
                if label.size <= 0 or not (is_word or decoded(head) in others):
                    expected = "expected a node of the sentence, a colon and a label"
                    self.add(row, f"DEPS has {decoded(arc)[:40]!r}, {expected}")
                elif same(head, row.fields[<int>ID]):
                    self.add(row, f"DEPS has {decoded(arc)[:40]!r}, an edge from the node to itself")
                elif seen is not None:
                    if decoded(arc) in seen:
                        self.add(row, f"DEPS has {decoded(arc)[:40]!r} twice")
                    seen.add(decoded(arc))

    def spaced_tokens(self):
        """Each followed by a space, unless it has SpaceAfter=No."""
        cdef Row row
        cdef Field rest
        cdef string text
        for row in self.rows:
            if row.is_token:
                text.append(row.fields[<int>FORM].text, row.fields[<int>FORM].size).push_back(c" ")
                rest = row.fields[<int>MISC]
                while rest.size >= 0:
                    if same(next_part(&rest, c"|"), Field(b"SpaceAfter=No", 13)):
                        text.pop_back()
                        break
        return text.decode("utf-8")
