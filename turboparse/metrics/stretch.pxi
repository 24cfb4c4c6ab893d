"""Sentences whose tokens are placed by their offsets in the text without its spaces."""

from turboparse.treebank.rows cimport RANGE, WORD, Row, read_rows
from turboparse.treebank.sentence cimport FORM, ID, Words

cdef struct Word:
    const Words* sentence
    int index  # within that
    uint64_t start, end  # of its token
    bint fused  # whether that is a multiword token


cdef inline Field value_of(const Word& word, int column) noexcept:
    return field(word.sentence, word.index, column)


cdef inline int space_size(const unsigned char* text) noexcept:
    """The bytes of the character of Unicode's category Zs that starts here, if one does."""
    if text[0] < 0xC2:
        return text[0] == c" "
    if text[0] < 0xE0:
        return 2 * (text[0] == 0xC2 and text[1] == 0xA0)
    cdef int code = (text[0] & 31) << 12 | (text[1] & 63) << 6 | text[2] & 63
    return 3 * (0x2000 <= code <= 0x200A or code in (0x1680, 0x202F, 0x205F, 0x3000))


cdef int append_unspaced(Field form, string& text) except -1:
    cdef int at = 0, size
    while at < form.size:
        size = space_size(<const unsigned char*>form.text + at)
        if not size:
            text.push_back(form.text[at])
        at += max(size, 1)


def without_spaces(str form not None):
    cdef string text
    append_unspaced(encoded(form), text)
    return text.decode("utf-8")


@cython.final
cdef class Surface:
    """A sentence's tokens, without their spaces. Without `ranges`, its words are its tokens."""

    cdef readonly Sentence sentence
    cdef readonly str text
    cdef vector[pair[int, int]] tokens  # where each ends, and its number of words if it is a range

    def __cinit__(self, Sentence sentence not None, bint ranges=True):
        cdef vector[Row] rows
        cdef Row* row
        cdef string text
        cdef int covered = 0, at
        read_rows(&sentence.words, rows)
        self.tokens.reserve(rows.size())
        for at in range(<int>rows.size()):
            row = &rows[at]
            if ranges and row.kind == RANGE:
                if not covered + 1 == row.first <= row.last <= sentence.words.count:
                    name = f"the range {decoded(row.fields[<int>ID])} in {sentence.name()}"
                    raise sentence.error(f"{name} does not fit the words below it")
            elif row.kind != WORD or row.first <= covered:
                continue
            append_unspaced(row.fields[<int>FORM], text)
            self.tokens.push_back(pair[int, int](text.size(), (row.last - covered) * (row.kind == RANGE)))
            covered = row.last
        self.sentence, self.text = sentence, text.decode("utf-8")


@cython.final
cdef class Stretch:
    """Consecutive sentences of one file. Words count from 0, through the whole stretch."""

    cdef list sentences
    cdef vector[Place] sentence_spans, tokens
    cdef vector[Word] words
    cdef uint64_t size
    cdef public int without_ranges  # the sentences whose multiword tokens were set aside

    def __cinit__(self):
        self.sentences = []

    def __len__(self):
        return self.words.size()

    def add(self, Surface surface not None):
        """Append a sentence and return its text."""
        cdef Word word = Word(&surface.sentence.words, 0, 0, self.size, False)
        cdef pair[int, int] token
        if not self.sentences:
            self.words.reserve(word.sentence.count)
            self.tokens.reserve(word.sentence.count)
        self.sentences.append(surface.sentence)
        for token in surface.tokens:
            word.start, word.end, word.fused = word.end, self.size + token.first, token.second > 0
            self.tokens.push_back(Place(word.start, word.end))
            for _ in range(max(token.second, 1)):
                self.words.push_back(word)
                word.index += 1
        self.sentence_spans.push_back(Place(self.size, word.end))
        self.size = word.end
        return surface.text

    def ends_like(self, Stretch other not None):
        return not self.tokens.empty() and not other.tokens.empty() and (
            self.tokens.back() == other.tokens.back()
        )

    def has_words_of(self, Stretch other not None):
        """Whether both have the same forms in the same places."""
        cdef size_t at
        if self.words.size() != other.words.size():
            return False
        for at in range(self.words.size()):
            if self.words[at].start != other.words[at].start or self.words[at].end != other.words[at].end:
                return False
            if not same(value_of(self.words[at], FORM), value_of(other.words[at], FORM)):
                return False
        return True

    def layout(self):
        """By word its form and its token's span, and the words of multiword tokens."""
        cdef Word word
        cdef size_t at
        return (
            [decoded(value_of(word, FORM)) for word in self.words],
            [(word.start, word.end) for word in self.words],
            {at for at in range(self.words.size()) if self.words[at].fused},
        )
