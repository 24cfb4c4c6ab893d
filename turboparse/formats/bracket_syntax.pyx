"""Bracket notation: where a tree ends, what it holds, and how it is written."""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.string cimport memchr
from libcpp.string cimport string, to_string
from libcpp.vector cimport vector

import logging
import re

from turboparse.errors import InputError
from turboparse.formats import escapes, limits
from turboparse.treebank.tree import WRAPPERS, Tree

include "recurring.pxi"

FIRST_LABEL = re.compile(rb"\s*\(?\s*([^\s()]*)")
# Only trees that start like this use \( and \); in any other, a backslash is a letter.
METADATA_START = re.compile(rb"\s*\(\s*\(META\s+\(ID")
# Between trees: the Penn Treebank's copyright lines, comments, and SGML, unless it holds a tree.
IGNORED_LINE = re.compile(
    rb"[ \t]*(\n|\*x\*|#|(?=<)(?!.*\([^\s()]*[ \t]*\(|(<[^<>]*>[ \t]*)+\([^\s()]*( [^\s()]+\))?[ \t]*[<\n]))"
)
MARKUP = re.compile(rb"<[^<>\n]*>")
LEAF_DETAILS = ("lemma", "exp_seg", "exp_abbrev")
PHRASES = ("S", "SBAR", "NP", "VP", "PP", "ADJP", "ADVP")
HINT = "a bracket within a word is written -LRB- or -RRB-"
cdef int MAX_UNINDENTED_LINES = 1000
cdef size_t MAX_DEPTH = limits.MAX_DEPTH


cdef inline bint is_space(char byte) noexcept nogil:
    return byte == c" " or c"\t" <= byte <= c"\r"


cdef bint is_mark(str label) except -1:
    """Floresta and other VISL treebanks write punctuation without a tag: (.)."""
    return label in ("-LRB-", "-RRB-") or (label != "" and not any(map(str.isalnum, label)))


cdef bint has_metadata(bytes text, Py_ssize_t at) except -1:
    cdef const char* data = text
    cdef Py_ssize_t letter = at
    while data[letter] == c"(" or is_space(data[letter]):
        letter += 1
    return data[letter] == c"M" and METADATA_START.match(text, at) is not None


cdef bint starts_tree(bytes text, Py_ssize_t at, Py_ssize_t open_tree) except -1:
    """Whether an unindented bracket opens a new tree although the one before it is still open."""
    label = FIRST_LABEL.match(text, at)[1]
    return label.decode() in WRAPPERS or label == FIRST_LABEL.match(text, open_tree)[1]


cdef int balance(const char* line, int size, bint backslashes) noexcept:
    """How many more brackets it opens than closes."""
    cdef int depth = 0, at
    for at in range(size):
        depth += (line[at] == c"(") - (line[at] == c")")
    for at in range(1, size if backslashes else 0):
        if line[at - 1] == c"\\":
            depth -= (line[at] == c"(") - (line[at] == c")")
    return depth


def split_trees(bytes text not None, long line, bint at_end):
    """Cut whole lines into runs that balance, or that fail to. Returns [(run, first line)] and the rest.

    A tree that never closes ends before its first unindented `(`, so that the next ones are still found.
    """
    cdef const char* data = text
    cdef Py_ssize_t size = len(text), start = 0, end, stop, restart, searched = 0
    cdef const char* found
    cdef long depth, lines, restart_lines = 0, unindented
    cdef bint backslashes, closed
    runs = []
    while start < size:
        if data[start] != c"(" and IGNORED_LINE.match(text, start):
            start, line = text.index(b"\n", start) + 1, line + 1
            continue
        backslashes = has_metadata(text, start)
        end, depth, lines, restart, unindented, closed = start, 0, 0, 0, 0, False
        while end < size and not closed:
            if lines and data[end] == c"(":
                if not restart:
                    restart, restart_lines = end, lines
                unindented += 1
                # Lines that failed to close one tree are not searched again for the next.
                if end < searched or unindented > MAX_UNINDENTED_LINES or starts_tree(text, end, start):
                    break
            found = <const char*>memchr(data + end, c"\n", size - 1 - end)
            stop = found - data if found else size - 1
            depth += balance(data + end, stop - end, backslashes)
            end, lines, closed = stop + 1, lines + 1, depth <= 0
        if not closed:
            if end >= size and not at_end:
                break
            if restart:
                searched, end, lines = max(searched, end), restart, restart_lines
        runs.append((text[start:end], line))
        start, line = end, line + lines
    return runs, text[start:], line


cdef struct Bracket:
    Py_ssize_t start  # of the opening bracket
    size_t first_child  # in `Parser.finished`


@cython.final
cdef class Parser:
    """Reads the trees in a run of lines. In `finished`, word i is i and phrase i is ~i."""

    cdef bytes text
    cdef const char* data
    cdef Py_ssize_t size, at
    cdef str path
    cdef long line
    cdef bint backslashes
    cdef bint has_several  # whether the latest `word` held a space
    cdef list words, tags, categories, comments
    cdef dict lemmas
    cdef str id
    cdef vector[int] word_parents, phrase_parents, finished
    cdef readonly bint dropped_details
    cdef readonly bint has_spellings  # whether there may be work for `leaves.unpack`
    cdef readonly long leaf_count, spaced_leaves  # the second: those with several words

    def __cinit__(self, bytes text not None, str path, long line):
        self.text, self.data, self.size, self.path, self.line = text, text, len(text), path, line
        self.backslashes = has_metadata(text, 0)

    def trees(self):
        cdef Py_ssize_t counted = 0
        cdef long line = self.line
        trees = []
        while self.peek():
            if self.peek() == c"<" and MARKUP.match(self.text, self.at):
                self.at = self.text.index(b">", self.at) + 1
                continue
            if self.peek() != c"(":
                found = "a ) too many" if self.peek() == c")" else f"{self.word()[:40]!r} outside any bracket"
                raise self.error(f"there is {found}; {HINT}", self.at)
            if self.at > counted:
                line, counted = line + self.text.count(b"\n", counted, self.at), self.at
            trees.append(self.tree(line))
        return trees

    cdef error(self, str cause, Py_ssize_t at):
        return InputError(self.path, self.line + self.text.count(b"\n", 0, min(at, self.size - 1)), cause)

    cdef inline char peek(self) noexcept:
        """The next byte that is not white space; 0 at the end."""
        while is_space(self.data[self.at]):
            self.at += 1
        return self.data[self.at]

    cdef str token(self, bint is_label):
        cdef Py_ssize_t start = self.at
        cdef char byte
        cdef int hyphens = 0
        while True:
            byte = self.data[self.at]
            if byte == 0 or byte == c"(" or byte == c")" or is_space(byte):
                break
            hyphens += byte == c"-"
            if byte == c"\\":
                self.has_spellings |= self.data[self.at + 1] in b"/*"
            self.at += 1 + (self.backslashes and byte == c"\\" and c"(" <= self.data[self.at + 1] <= c")")
        if self.at - start > 4 and self.data[self.at - 1] == self.data[self.at - 2] == c"#":
            self.has_spellings = True
        token = recurring(Field(self.data + start, self.at - start))
        if self.backslashes:
            token = token.replace("\\(", "(").replace("\\)", ")")
        if hyphens > 1 and not (is_label and token in ("-LRB-", "-RRB-")):
            token = escapes.unescape(token.replace("-LRB-", "(").replace("-RRB-", ")"))
            self.has_spellings |= "CB-" in token or "SB-" in token
        return token

    cdef str word(self):
        """Everything up to the next bracket; a word may hold spaces."""
        first = self.token(False)
        self.has_several = self.peek() not in (0, c"(", c")")
        if not self.has_several:
            return first
        parts = [first]
        while self.peek() not in (0, c"(", c")"):
            parts.append(self.token(False))
        return " ".join(parts)

    cdef tree(self, long line):
        cdef vector[Bracket] stack
        cdef Py_ssize_t start = self.at, phrases
        cdef char byte
        self.words, self.tags, self.categories, self.comments = [], [], [], []
        self.lemmas, self.id = {}, None
        self.word_parents.clear()
        self.phrase_parents.clear()
        self.finished.clear()
        labels, childless = [], []
        while True:
            byte = self.peek()
            if byte == c"(":
                stack.push_back(Bracket(self.at, self.finished.size()))
                self.at += 1
                self.peek()
                label = self.token(True)
                if stack.size() == 2 and labels[0] == "" and self.metadata(label, stack.back().start):
                    stack.pop_back()
                elif self.peek() == c")" and stack.size() > 1 and is_mark(label):
                    self.close(label)
                    self.add_word({"-LRB-": "(", "-RRB-": ")"}.get(label, label), label)
                    stack.pop_back()
                elif self.peek() in (0, c"(", c")"):
                    labels.append(label)
                else:
                    self.leaf(label)
                    stack.pop_back()
            elif byte == c")":
                self.at += 1
                if not self.phrase(labels[len(labels) - 1], stack.back().first_child):
                    childless.append((labels[len(labels) - 1], stack.back().start))
                labels.pop()
                stack.pop_back()
            elif byte:
                raise self.error(f"the word {self.word()[:40]!r} has no tag; write (TAG word)", self.at)
            else:
                missing = f"{stack.size()} closing bracket{'s' * (stack.size() > 1)}"
                raise self.error(f"the tree that starts here lacks {missing}; {HINT}", start)
            if stack.empty():
                return self.result(childless, line)
            phrases = len(self.categories) + len(childless)
            if stack.size() > MAX_DEPTH or not (len(self.words) + phrases + 1) & 1023:
                limits.check_tree(len(self.words), phrases, stack.size(), self.path, line)

    cdef int leaf(self, str tag) except -1:
        word = self.word()
        # A leaf that gives its lemma apart has no other meaning. One labelled as a phrase counts double.
        if self.has_several and self.peek() != c"(":
            self.spaced_leaves += 1 + (tag.partition("-")[0] in PHRASES)
        while self.peek() == c"(":
            self.at += 1
            name = self.token(True)
            if name not in LEAF_DETAILS:
                raise self.error(f"({tag[:40]} holds both the word {word[:40]!r} and a bracket; "
                                 f"look for a missing ), and note that {HINT}", self.at)
            self.peek()
            value = self.word()
            if name == "lemma":
                self.lemmas[len(self.words)] = value
            else:
                self.dropped_details = True
            self.close(name)
        self.close(tag)
        return self.add_word(word, tag)

    cdef int add_word(self, str word, str tag) except -1:
        self.leaf_count += 1
        self.finished.push_back(len(self.words))
        self.word_parents.push_back(-1)
        self.words.append(word)
        self.tags.append(tag)
        return 0

    cdef int close(self, str label) except -1:
        if self.peek() != c")":
            raise self.error(f"({label[:40]} lacks its closing bracket", self.at)
        self.at += 1
        return 0

    cdef int phrase(self, str label, size_t first_child) except -1:
        """Gather the finished nodes from `first_child` on, if there are any."""
        cdef int child, parent = len(self.categories)
        if first_child == self.finished.size():
            return False
        while self.finished.size() > first_child:
            child = self.finished.back()
            self.finished.pop_back()
            if child >= 0:
                self.word_parents[child] = parent
            else:
                self.phrase_parents[~child] = parent
        self.finished.push_back(~parent)
        self.phrase_parents.push_back(-1)
        self.categories.append(label)
        return True

    cdef int metadata(self, str label, Py_ssize_t start) except -1:
        """Consume an ID or META node under an unlabelled top, if this is one."""
        cdef long depth = 1
        if label == "ID" and not self.finished.empty() and self.peek() != c"(":
            self.id = self.word()
            self.close(label)
            return True
        if label != "METADATA" and not (label == "META" and self.backslashes):
            return False
        while depth and self.peek():
            if self.peek() in (c"(", c")"):
                depth += 1 if self.peek() == c"(" else -1
                self.at += 1
            else:
                self.token(False)
        node = " ".join(self.text[start:self.at].decode().split())
        self.comments.append(node)
        found = re.search(r"\(ID-LOCAL ([^ ()]+)\)", node)
        if found:
            self.id = found[1]
        return True

    cdef result(self, list childless, long line):
        cdef int parent, count = len(self.words)
        limits.check_tree(count, len(self.categories), 0, self.path, line)
        if count and childless:
            for label, start in childless:
                if not label:
                    raise self.error(f"() holds nothing; {HINT}", start)
            label, start = childless[0]
            more = f", and {len(childless) - 1} more like it" * (len(childless) > 1)
            warning = self.error(f"left out the empty ({label} ){more}", start)
            logging.getLogger("turboparse").warning("%s", warning)
        parents = [parent + count if parent >= 0 else -1 for parent in self.word_parents]
        parents += [parent + count if parent >= 0 else -1 for parent in self.phrase_parents]
        lemmas = [self.lemmas.get(word, "") for word in range(count)] if self.lemmas else None
        return Tree(self.words, self.tags + self.categories, parents, None, lemmas, None, [], self.id,
                    self.comments, self.path, line)


cdef int append_token(string& out, str token, str brackets) except -1:
    """`brackets` is the character that surrounds LRB and RRB."""
    cdef Py_ssize_t size
    cdef Py_UCS4 letter
    for letter in token:
        if c"(" <= letter <= c")" or ((letter <= 32 or letter > 127) and letter.isspace()):
            token = escapes.escape(token).replace("(", f"{brackets}LRB{brackets}")
            token = token.replace(")", f"{brackets}RRB{brackets}")
            break
    cdef const char* text = PyUnicode_AsUTF8AndSize(token, &size)
    out.append(text, size)
    return 0


def render(tree, bint indexed=False, list details=None):
    """The tree on one line, or None if it has gaps and its leaves are not `indexed` as 0=word.

    `details` holds, by word, any text to add within its bracket.
    """
    cdef list words = tree.words, labels = tree.labels
    cdef vector[int] parents = tree.parents
    cdef int count = len(words), nodes = parents.size(), word, node, parent, next_word = 0
    cdef vector[int] first_child = vector[int](nodes, -1), last_child = first_child, sibling = first_child
    cdef string out
    if not count:
        return b"(())"
    if not count <= nodes == len(labels) or (details is not None and len(details) != count):
        raise ValueError("a tree needs one label and one parent a node")
    for node in range(nodes):
        if not (max(node, count - 1) < parents[node] < nodes if node < nodes - 1 else parents[node] == -1):
            raise ValueError("a tree's phrases must follow their children, with the top last")
    for word in range(count):
        node = word
        while parents[node] >= 0:
            parent = parents[node]
            if first_child[parent] >= 0:
                sibling[last_child[parent]], last_child[parent] = node, node
                break
            first_child[parent], last_child[parent], node = node, node, parent
    brackets = "#" if indexed else "-"
    node = nodes - 1
    while True:
        out.push_back(c"(")
        append_token(out, labels[node] or ("_" if node < count else ""), brackets)
        out.push_back(c" ")
        if node >= count:
            node = first_child[node]
            continue
        if indexed:
            out.append(to_string(node))
            out.push_back(c"=")
        elif node != next_word:
            return None
        next_word += 1
        append_token(out, words[node], brackets)
        if details is not None:
            out.append(<string>details[node])
        out.push_back(c")")
        while sibling[node] < 0:
            node = parents[node]
            if node < 0:
                return out.data()[:out.size()]
            out.push_back(c")")
        node = sibling[node]
        out.push_back(c" ")
