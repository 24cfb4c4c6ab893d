"""A passage's characters, and the places where a token could end.

Those are all but the inside of a number, a word of a spaced script, a URL, an e-mail address, a handle or
hashtag, a listed abbreviation, and a character with its marks.
A word is also cut before an onset: letters that began a token within a word in
training, as n't does.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memset
from libcpp.string cimport string
from libcpp.unordered_map cimport unordered_map
from libcpp.unordered_set cimport unordered_set
from libcpp.vector cimport vector

from turboparse.atoms.characters cimport Letters, casing_of, continues, decode, to_lower
from turboparse.score.hashing cimport combine
from turboparse.atoms.spelling cimport Spelling, folded_hash, spell
from turboparse.score.lookup cimport Lookup
from turboparse.treebank.sentence cimport Field

import unicodedata
import zlib

cdef enum:
    PADDING = 3  # blank pieces on either side

# Of characters. A FREE_LETTER is of a script written without spaces; a MARK stays with what it follows.
cpdef enum Kind:
    SPACE = 1
    LETTER, FREE_LETTER, DIGIT, MARK, JOINER, FLAG, STOP, OPENING, CLOSING, QUOTE, DASH, PUNCTUATION, SYMBOL

# Pieces that are known by their look, whatever the treebank has.
cdef enum Unit:
    ORDINARY, ADDRESS, ABBREVIATION

# The atoms of a stretch of text: a piece that is never cut, or a token made of pieces.
cdef struct Piece:
    int start, end  # in characters
    uint32_t form, shape, casing, length
    uint32_t prefix1, prefix2, prefix3, suffix1, suffix2, suffix3, suffix4
    uint32_t opening, closing  # the kinds of its first and last characters
    uint32_t spaced  # 1 after white space, 2 at the start of the text
    uint32_t pos, habit  # from the lexicon: its usual tag; how often it has capitals within a sentence
    uint32_t use, opens, closes  # likewise: how it was seen; how often it begins a sentence; ends one
    uint32_t ahead, ahead_shape  # of all from here to the next white space
    uint32_t unit  # a Unit

cdef Piece numbered_piece
number_slots(&numbered_piece, sizeof(Piece))
PIECE_LAYOUT = Layout.of(numbered_piece, sizeof(Piece), PADDING)

cdef enum:
    LONGEST_ENTRY = 24  # characters
    LONGEST_NAME = 64  # before the @ of an address
    SHORTEST_NAME = 3  # after u/ or r/, which leaves r/w alone

# Where an entry of the lexicon has its fields. The habit comes first. Edition 0 has only that and the tag.
cpdef enum:
    TAG_SHIFT = 3
    USE_SHIFT = 9
    OPENS_SHIFT = 14
    CLOSES_SHIFT = 17
    GROUP_SHIFT = 20

cdef uint32_t ELLIPSIS = 0x2026, LONG_DASH = 0x2014, IDEOGRAPHIC_STOP = 0x3002

STOPS = ".!?…。！？؟।۔።։"
BY_CATEGORY = {"Ps": OPENING, "Pe": CLOSING, "Pi": QUOTE, "Pf": QUOTE, "Pd": DASH, "Cf": MARK, "Nd": DIGIT}
BY_CLASS = {"L": LETTER, "M": MARK, "P": PUNCTUATION}


def script_of(str letter):
    return unicodedata.name(letter, "").partition(" ")[0]


def kind_of(str character, unspaced=()):
    if character.isspace():
        return SPACE
    if character == "\u200d":
        return JOINER
    if "\U0001f1e6" <= character <= "\U0001f1ff":
        return FLAG
    if "\U0001f3fb" <= character <= "\U0001f3ff":  # skin tones
        return MARK
    if character in STOPS or character in "\"'":
        return STOP if character in STOPS else QUOTE
    category = unicodedata.category(character)
    kind = BY_CATEGORY.get(category) or BY_CLASS.get(category[0], SYMBOL)
    return FREE_LETTER if kind == LETTER and unspaced and script_of(character) in unspaced else kind


cdef inline bint among(uint32_t letter, const char* marks) noexcept nogil:
    while marks[0] and <uint32_t>marks[0] != letter:
        marks += 1
    return marks[0] != 0


cdef inline bint is_ascii_alphanumeric(uint32_t letter) noexcept nogil:
    return (letter | 32) - c"a" < 26 or letter - c"0" < 10


cdef inline uint32_t bits(uint32_t entry, int first, int end) noexcept nogil:
    return entry >> first & (1U << end - first) - 1


cdef inline uint32_t use_of(uint32_t entry) noexcept nogil:
    return bits(entry, USE_SHIFT, OPENS_SHIFT)


cdef int pad(vector[Piece]& pieces) except -1 nogil:
    cdef Piece blank
    memset(&blank, 0, sizeof(Piece))
    blank.spaced = 2
    pieces.insert(pieces.end(), <size_t>PADDING, blank)


@cython.final
cdef class Text:
    """The letters are in the model's spelling. Letter n stands for typed[origins[n]:origins[n + 1]]."""

    cdef object unspaced
    cdef bint has_conventions
    cdef int edition
    cdef unordered_set[uint64_t] onsets
    cdef unordered_set[string] abbreviations
    cdef Lookup lexicon
    cdef vector[uint8_t] known_kinds, kinds
    cdef unordered_map[uint32_t, uint32_t] scripts  # of the free letters that were met
    cdef Field source
    cdef Letters letters, typed
    cdef vector[int] offsets, origins
    cdef int size

    def __init__(self, tokeniser):
        cdef uint64_t key
        self.unspaced, self.lexicon = tokeniser.unspaced, Lookup(*tokeniser.lexicon.T)
        self.has_conventions, self.edition = tokeniser.spelling is not None, tokeniser.edition
        self.abbreviations = [form.encode() for form in tokeniser.abbreviations]
        self.known_kinds.resize(0x110000)
        for onset in tokeniser.onsets:
            key = 0
            for letter in onset[:3]:
                key = key << 21 | ord(letter)
            self.onsets.insert(key)

    cdef int read(self, Field source) except -1 nogil:
        cdef int at
        self.source = source
        decode(source, self.letters)
        self.size = self.letters.size()
        self.offsets.clear()
        for at in range(source.size):
            if not at or not continues(source.text[at]):
                self.offsets.push_back(at)
        self.offsets.push_back(source.size)
        self.kinds.assign(self.size + 1, SPACE)
        for at in range(self.size):
            if not self.known_kinds[self.letters[at]]:
                with gil:  # once for each character of the alphabet
                    self.meet(self.letters[at])
            self.kinds[at] = self.known_kinds[self.letters[at]]
        self.letters.push_back(c" ")
        self.origins.clear()

    cdef int meet(self, uint32_t letter) except -1:
        self.known_kinds[letter] = kind_of(chr(letter), self.unspaced)
        if self.known_kinds[letter] == FREE_LETTER:
            self.scripts[letter] = zlib.crc32(script_of(chr(letter)).encode())

    cdef uint32_t script_of_piece(self, const Piece* piece) except? 0 nogil:
        return self.scripts[self.letters[piece.start]] if piece.opening == FREE_LETTER else piece.opening

    cdef inline uint32_t tag_of(self, uint32_t entry) noexcept nogil:
        return bits(entry, TAG_SHIFT, USE_SHIFT) if self.edition else entry >> TAG_SHIFT

    cdef bint is_glued(self, int at) noexcept nogil:
        """Whether nothing may part this letter from the one before."""
        if self.kinds[at] == MARK or self.kinds[at] == JOINER or self.kinds[at - 1] == JOINER:
            return True
        return not self.origins.empty() and self.origins[at] == self.origins[at - 1]

    cdef Field slice(self, int start, int end) noexcept nogil:
        return Field(self.source.text + self.offsets[start], self.offsets[end] - self.offsets[start])

    cdef uint32_t entry(self, int start, int end) noexcept nogil:
        """What the lexicon has for this text as a token, or 0."""
        if not 0 < end - start <= LONGEST_ENTRY:
            return 0
        return max(self.lexicon.get(folded_hash(self.slice(start, end))), 0)

    cdef Piece describe(self, int start, int end) noexcept nogil:
        cdef Spelling spelling
        spell(self.slice(start, end), &spelling)
        cdef uint32_t entry = max(self.lexicon.get(spelling.form), 0)
        return Piece(
            start, end, spelling.form, spelling.shape, casing_of(&self.letters[start], end - start),
            min(end - start, 6), spelling.prefixes[0], spelling.prefixes[1], spelling.prefixes[2],
            spelling.suffixes[0], spelling.suffixes[1], spelling.suffixes[2], spelling.suffixes[3],
            self.kinds[start], self.kinds[end - 1], self.kinds[start - 1] == SPACE if start else 2,
            self.tag_of(entry), bits(entry, 0, TAG_SHIFT), use_of(entry),
            bits(entry, OPENS_SHIFT, CLOSES_SHIFT), bits(entry, CLOSES_SHIFT, GROUP_SHIFT),
            spelling.form, spelling.shape, ORDINARY)

    cdef bint holds_at(self, int at, const char* word) noexcept nogil:
        while word[0] and self.letters[at] | 32 == <uint32_t>word[0]:  # the text ends in a space
            at, word = at + 1, word + 1
        return not word[0]

    cdef bint was_ascii(self, int at) noexcept nogil:
        """As it was typed. Training has only the respelled text, where — and … stand for -- and ... too."""
        if self.origins.empty():
            return self.letters[at] < 0x80 or self.letters[at] == ELLIPSIS or self.letters[at] == LONG_DASH
        return self.typed[self.origins[at]] < 0x80

    cdef int end_of_url(self, int start) noexcept nogil:
        """`start` if none starts there. Punctuation after a URL is left out, but not its own brackets."""
        cdef int at = start, end = start, depth = 0
        cdef uint32_t letter
        cdef bint widened = not self.was_ascii(start)
        if not (self.holds_at(at, "http://") or self.holds_at(at, "https://") or self.holds_at(at, "ftp://")
                or self.holds_at(at, "www.")):
            return start
        while True:
            letter = self.letters[at]
            depth += among(letter, "([") - among(letter, ")]")
            if depth < 0 or among(letter, '<>"') or self.kinds[at] == SPACE:
                return end
            if not (self.kinds[at] in (LETTER, MARK) or self.was_ascii(at) or (letter < 0x80 and widened)):
                return end
            at += 1
            end = end if among(letter, ".,;:!?'*([") or letter == ELLIPSIS else at

    cdef int end_of_address(self, int start) noexcept nogil:
        cdef int at = start
        cdef bint dotted = False
        while at - start < LONGEST_NAME and (
            is_ascii_alphanumeric(self.letters[at]) or among(self.letters[at], "._+-")
            or (self.letters[at] >= 0x80 and self.was_ascii(at))
        ):
            at += 1
        if self.letters[at] != c"@":
            return start
        at += 1
        while is_ascii_alphanumeric(self.letters[at]) or (
            among(self.letters[at], ".-") and is_ascii_alphanumeric(self.letters[at + 1])
        ):
            dotted |= self.letters[at] == c"."
            at += 1
        return at if dotted else start

    cdef int end_of_handle(self, int start) noexcept nogil:
        """Of @name, #tag, u/name or r/forum. Without a letter it is a number, as in #1."""
        cdef int at = start + 1, least = 1
        cdef bint named = False
        if not among(self.letters[start], "@#"):
            at = start + (self.letters[start] == c"/")
            if not (self.edition and among(self.letters[at], "ur") and self.letters[at + 1] == c"/"):
                return start
            at, least = at + 2, SHORTEST_NAME
        if start and self.kinds[start - 1] in (LETTER, DIGIT, STOP):
            if not (self.edition and self.ends_unspaced_sentence(start - 1)):
                return start
        cdef int name = at
        while self.kinds[at] in (LETTER, DIGIT, MARK) or self.letters[at] == c"_":
            named, at = named or self.kinds[at] == LETTER, at + 1
        return at if named and at - name >= least else start

    cdef bint ends_unspaced_sentence(self, int at) noexcept nogil:
        if self.kinds[at] != STOP:
            return False
        return self.letters[at] == IDEOGRAPHIC_STOP or (at and self.kinds[at - 1] == FREE_LETTER)

    cdef int end_of_abbreviation(self, int start) except -1 nogil:
        cdef int at = start
        cdef Field form
        while at - start < LONGEST_ENTRY and (self.kinds[at] == LETTER or self.letters[at] == c"."):
            at += 1
        if at == start or self.letters[at - 1] != c"." or (start and SPACE < self.kinds[start - 1] <= STOP):
            return start
        form = self.slice(start, at)
        return at if self.abbreviations.count(string(form.text, form.size)) else start

    cdef bint has_onset(self, int at) noexcept nogil:
        cdef uint64_t key = 0
        cdef int end = at + 3
        while at < end and self.kinds[at] != SPACE:
            key, at = key << 21 | to_lower(self.letters[at]), at + 1
        return self.onsets.count(key)

    cdef int end_of_piece(self, int start) noexcept nogil:
        cdef int kind = self.kinds[start], at = start + 1, following
        cdef bint clings
        if kind == FLAG and self.kinds[at] == FLAG:
            at += 1
        while True:
            following, clings = self.kinds[at], self.is_glued(at)
            if following == kind == LETTER and not self.onsets.empty() and self.has_onset(at) and not clings:
                return at
            if following == SPACE or not (clings or following == kind and (kind == LETTER or kind == DIGIT)):
                return at
            at += 1

    cdef int cut(self, vector[Piece]& pieces) except -1 nogil:
        """List the pieces, with padding."""
        cdef bint addresses = memchr(self.source.text, c"@", self.source.size) != NULL
        cdef int at = 0, end, p, unit
        pieces.clear()
        pad(pieces)
        while at < self.size:
            if self.kinds[at] == SPACE:
                at += 1
                continue
            end = at
            if is_ascii_alphanumeric(self.letters[at]) and not (at and self.kinds[at - 1] == LETTER):
                end = self.end_of_url(at)
                end = self.end_of_address(at) if end == at and addresses else end
            end = self.end_of_handle(at) if end == at and self.has_conventions else end
            unit = ADDRESS if end > at else ORDINARY
            if end == at and not self.abbreviations.empty():
                end = self.end_of_abbreviation(at)
                unit = ABBREVIATION if end > at else ORDINARY
            end = self.end_of_piece(max(end - 1, at))
            pieces.push_back(self.describe(at, end))
            pieces.back().unit = unit
            at = end
        pad(pieces)
        for p in range(<int>pieces.size() - PADDING - 1, PADDING - 1, -1):
            if not pieces[p + 1].spaced:
                pieces[p].ahead = combine(pieces[p].form, pieces[p + 1].ahead)
                pieces[p].ahead_shape = combine(pieces[p].shape, pieces[p + 1].ahead_shape)
