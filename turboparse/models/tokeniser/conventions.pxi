"""What print does in any language, and a treebank may show too seldom to teach. It overrules the model."""

from turboparse.atoms.characters cimport CAPITALISED, LOWER, UNCASED, UPPER

cdef enum Ruling:
    NO, YES, LEARNED

# How far a sentence has come past a full stop: `.` `.”` `.”[1` `.”[1]`
cdef enum Tail:
    IN_SENTENCE, AT_STOP, AT_CLOSER, IN_CITATION

cdef enum:
    LONGEST_CITATION = 20  # characters between the brackets
    SELDOM_CAPITALISED = 3  # the highest such habit
    RARE_USE = 2  # the highest of a word that was seen only a few times
    SHORT_WORD = 4  # a rare word up to this length may well be an abbreviation

cdef uint32_t LEFT_QUOTE = 0x201c, RIGHT_QUOTE = 0x201d


cdef inline bint is_sign(Text text, const Piece* piece, uint32_t sign) noexcept nogil:
    return piece.end == piece.start + 1 and text.letters[piece.start] == sign


cdef inline bint is_rare(Text text, const Piece* token) noexcept nogil:
    """Edition 0 has no rare word in its lexicon."""
    return token.use <= RARE_USE if text.edition else not token.pos


cdef bint starts_citation(Text text, int at) noexcept nogil:
    """Of [12] or [note 3]."""
    cdef int end
    if text.letters[at] == c"[":
        for end in range(at + 2, min(at + 2 + LONGEST_CITATION, text.size)):
            if text.letters[end] == c"]":
                return True
    return False


cdef inline bint is_raised_digit(uint32_t letter) noexcept nogil:
    return letter in (0xb9, 0xb2, 0xb3, 0x2070) or 0x2074 <= letter <= 0x2079


cdef bint must_cut(Text text, const Piece* piece, bint after_one) noexcept nogil:
    """Before this piece, which follows another without a space. That is its token's first if `after_one`."""
    cdef const Piece* left = piece - 1
    cdef uint32_t before = text.letters[left.end - 1], letter = text.letters[piece.start]
    cdef uint32_t after = text.letters[piece.end]
    if before in (LEFT_QUOTE, RIGHT_QUOTE) or letter in (LEFT_QUOTE, RIGHT_QUOTE):
        return True
    if (left.unit == ADDRESS and letter >= 0x80) or (piece.unit == ADDRESS and before >= 0x80):
        return True
    if piece.unit == ADDRESS and text.edition and text.ends_unspaced_sentence(piece.start - 1):
        return True
    if before == c"." and is_raised_digit(letter):
        return True
    if starts_citation(text, piece.start) and (left.closing == STOP or before == c"]"):
        return True
    if letter == c"." and after_one and (starts_citation(text, piece.end) or is_raised_digit(after)):
        return True
    return False


cdef Tail tail_after(Text text, const Piece* token, Tail tail) noexcept nogil:
    if tail == IN_CITATION:
        return AT_CLOSER if text.letters[token.end - 1] == c"]" else IN_CITATION
    if token.opening == token.closing == STOP and not is_sign(text, token, ELLIPSIS):
        return AT_STOP
    if tail == IN_SENTENCE or token.spaced:
        return IN_SENTENCE
    if starts_citation(text, token.start):
        return AT_CLOSER if text.letters[token.end - 1] == c"]" else IN_CITATION
    return AT_CLOSER if closes(text, token) else IN_SENTENCE


cdef inline bint closes(Text text, const Piece* token) noexcept nogil:
    cdef uint32_t letter = text.letters[token.start]
    if letter == c"'":
        return text.kinds[token.end] != LETTER and token.end == token.start + 1
    return token.opening == CLOSING or letter == RIGHT_QUOTE or is_raised_digit(letter)


cdef Ruling sentence_ends(Text text, const Piece* token, Tail tail, bint full_stop, bint cased,
                          bint next_opens) noexcept nogil:
    """After this token. `cased` says that its sentence began with a capital; `next_opens`, that the next
    word begins many sentences; `full_stop`, that the tail began with one, rather than with ? or !.
    """
    cdef const Piece* following = token + 1
    cdef bint small = following.casing == LOWER
    cdef bint capital = following.casing > LOWER and following.opening == LETTER
    if tail == IN_CITATION or (is_sign(text, token, LEFT_QUOTE) and not following.spaced):
        return NO
    if tail != IN_SENTENCE and not following.spaced:
        if closes(text, following) or starts_citation(text, following.start):
            return NO
    if tail == AT_CLOSER and following.spaced and capital:
        return YES if full_stop or text.letters[token.end - 1] == c"]" else LEARNED
    if token.unit == ABBREVIATION:
        return LEARNED if capital and next_opens else NO
    if cased and small and is_sign(text, token, ELLIPSIS):
        return NO
    if cased and (small or following.opening == DIGIT) and text.letters[token.end - 1] == c".":
        token -= is_sign(text, token, c".") and not token.spaced
        if token.casing != UNCASED and token.length <= SHORT_WORD and is_rare(text, token):
            return NO
    return LEARNED


cdef Ruling after_dots(Text text, const Piece* token, bint first, bint next_opens) noexcept nogil:
    """The same at a full stop that may be part of something else, from edition 1 on."""
    cdef const Piece* following = token + 1
    cdef const Piece* word = token - (is_sign(text, token, c".") and not token.spaced)
    if is_sign(text, following, c"."):
        return NO
    if token.closing != STOP or text.letters[token.end - 1] != c".":
        return LEARNED
    if ends_spaced_ellipsis(text, token):
        return NO if following.casing == LOWER or following.habit > SELDOM_CAPITALISED else LEARNED
    if word.opening != LETTER or word.unit != ORDINARY:
        return LEARNED
    cdef bint numbered = word.casing == LOWER and following.opening == DIGIT  # p. 12
    if word != token:
        return NO if numbered and word.length == 1 else LEARNED
    if word.length <= SHORT_WORD and (numbered or following.casing == LOWER):
        return NO
    if word.casing == UPPER and text.letters[word.start + 1] == c"." and word.length > 2:  # U.S. He
        if following.casing == CAPITALISED and following.habit <= SELDOM_CAPITALISED:
            return YES if next_opens and not first else LEARNED
    return LEARNED


cdef bint ends_spaced_ellipsis(Text text, const Piece* token) noexcept nogil:
    """Of . . . alone: a fourth dot is a full stop."""
    cdef int dots = 0
    while dots < 4 and is_sign(text, token - dots, c"."):
        dots += 1
    return dots == 3 and token.spaced
