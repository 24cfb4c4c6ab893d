"""The words of a run of letters without spaces, chosen together by a semi-Markov CRF.

A way through the run scores for each place where it cuts, and for each word that it makes.
"""

from libc.math cimport INFINITY, exp, expf, fabs, log1p

cpdef enum:
    ANY_WORD = 4  # pieces; a longer word is in the lexicon, or of one script and without a likely cut
    LONGEST_WORD = 20
    LONGEST_RUN = 4096

cdef float LIKELY_CUT = 1  # a score

# The atoms of a piece. Known words are described by their length, tag and use.
cdef struct Cell:
    uint32_t form, script, pos, use, group
    uint32_t starts, ends  # the longest known word of several pieces that starts here; that ends here
    uint32_t crosses  # the length of the longest that holds this piece and the one before

cdef struct Cut:
    int w_word  # the piece after it

cdef struct Word:
    int first_word, last_word
    uint32_t length, pos, use
    uint32_t form  # 0 for an unknown word
    uint32_t stem, rest  # the tag of all but its last piece; of all but its first

cdef Cell numbered_cell
cdef Cut numbered_cut
cdef Word numbered_word
number_slots(&numbered_cell, sizeof(Cell))
number_slots(&numbered_cut, sizeof(Cut))
number_slots(&numbered_word, sizeof(Word))
CELL_LAYOUT = Layout.of(numbered_cell, sizeof(Cell), PADDING)
CUT_LAYOUT, WORD_LAYOUT = Layout.of(numbered_cut, sizeof(Cut)), Layout.of(numbered_word, sizeof(Word))


cdef inline double log_add(double one, double other) noexcept nogil:
    cdef double gap = fabs(one - other)
    return max(one, other) + (log1p(exp(-gap)) if gap < 12 else 0)


cdef inline bint in_run(const Piece* piece) noexcept nogil:
    """Whether the lattice decides on the place before this piece."""
    return piece.opening == FREE_LETTER == (piece - 1).opening and not piece.spaced


@cython.final
cdef class Lattice:
    cdef Text text
    cdef Features cut_features, word_features
    cdef const Piece* pieces  # of the run
    cdef int count
    cdef vector[Cell] cells
    cdef vector[Cut] cuts
    cdef vector[Word] words  # by their first pieces
    cdef vector[uint32_t] entries  # [first piece * LONGEST_WORD + length - 1]
    cdef vector[float] cut_scores, word_scores
    cdef vector[double] forward, backward
    cdef vector[int] best_first
    cdef vector[char] is_cut  # before each piece of the run

    def __init__(self, Text text not None, templates):
        self.text = text
        self.cut_features = Features("cut", templates["cut"], CELL_LAYOUT, CUT_LAYOUT)
        self.word_features = Features("word", templates["word"], CELL_LAYOUT, WORD_LAYOUT)

    cdef int read(self, const Piece* pieces) except -1 nogil:
        """Take the run that starts at this piece."""
        cdef const Piece* piece
        cdef int p
        self.pieces, self.count = pieces, 1
        while self.count < LONGEST_RUN and in_run(pieces + self.count):
            self.count += 1
        self.cells.clear()
        for p in range(-PADDING, self.count + PADDING):
            piece = pieces + p
            self.cells.push_back(
                Cell(piece.form, self.text.script_of_piece(piece), piece.pos, piece.use, 0, 0, 0, 0))
        self.entries.assign(self.count * LONGEST_WORD, 0)
        for p in range(self.count - 1, -1, -1):
            self.look_up(p)
        self.cut_features.start(&self.cells[PADDING], 0, self.count - 1)
        self.word_features.start(&self.cells[PADDING], 0, self.count - 1)

    cdef void look_up(self, int first) noexcept nogil:
        """The known words that start here. The lexicon lists their beginnings too."""
        cdef Cell* cells = &self.cells[PADDING + first]
        cdef int length, entry, p
        for length in range(1, min(<int>LONGEST_WORD, self.count - first) + 1):
            entry = self.text.lexicon.get(
                folded_hash(self.text.slice(self.pieces[first].start, self.pieces[first + length - 1].end)))
            if entry < 0:
                return
            self.entries[first * LONGEST_WORD + length - 1] = entry
            if length == 1:
                cells.group = entry >> GROUP_SHIFT
            elif use_of(entry):
                cells.starts = cells[length - 1].ends = min(length, 5) + 8 * self.text.tag_of(entry)
                for p in range(1, length):
                    cells[p].crosses = max(cells[p].crosses, <uint32_t>min(length, 5))

    cdef inline uint32_t entry(self, int first, int length) noexcept nogil:
        return self.entries[first * LONGEST_WORD + length - 1] if 0 < length <= LONGEST_WORD else 0

    cdef int add_word(self, int first, int length, uint32_t form) except -1 nogil:
        cdef uint32_t entry = self.entry(first, length)
        self.words.push_back(Word(
            first, first + length - 1, min(length, 7), self.text.tag_of(entry), use_of(entry),
            form if use_of(entry) else 0, self.text.tag_of(self.entry(first, length - 1)),
            self.text.tag_of(self.entry(first + 1, length - 1))))

    cdef int score(self, const Table* table, bint learning) except -1 nogil:
        """List and score the candidates. While `learning`, the words of `is_cut` are among them."""
        cdef const Cell* cells = &self.cells[PADDING]
        cdef int first, last, length, gold
        cdef size_t w
        cdef uint32_t form
        cdef bint unlikely
        self.cuts.clear()
        for first in range(self.count):
            self.cuts.push_back(Cut(first))
        self.cut_scores.resize(self.count)
        self.cut_features.score(table, self.cuts.data(), self.count, self.cut_scores.data())
        self.words.clear()
        for first in range(self.count):
            form, unlikely, gold = 0, False, learning and self.is_cut[first]
            while gold and not self.is_cut[first + gold]:
                gold += 1
            for length in range(1, min(max(<int>LONGEST_WORD, gold), self.count - first) + 1):
                last = first + length - 1
                form = combine(form, cells[last].form)
                unlikely |= cells[last].script != cells[first].script or length > LONGEST_WORD
                unlikely |= length > 1 and self.cut_scores[last] > LIKELY_CUT
                if length <= ANY_WORD or length == gold or not unlikely or use_of(self.entry(first, length)):
                    self.add_word(first, length, form)
        self.word_scores.resize(self.words.size())
        self.word_features.score(table, self.words.data(), self.words.size(), self.word_scores.data())
        for w in range(self.words.size()):
            self.word_scores[w] += self.cut_scores[self.words[w].first_word]
        self.forward.assign(self.count + 1, -INFINITY)
        self.forward[0] = 0

    cdef int decode(self, const Table* table) except -1 nogil:
        """Leave the best way in `is_cut`."""
        cdef int first, end
        cdef size_t w
        self.score(table, False)
        self.best_first.assign(self.count + 1, 0)
        for w in range(self.words.size()):
            first, end = self.words[w].first_word, self.words[w].last_word + 1
            if self.forward[first] + self.word_scores[w] > self.forward[end]:
                self.forward[end], self.best_first[end] = self.forward[first] + self.word_scores[w], first
        self.is_cut.assign(self.count + 1, False)
        end = self.count
        while end:
            self.is_cut[end], end = True, self.best_first[end]

    cdef int learn(self, Judge* judge) except -1 nogil:
        """Leave the gold way in `is_cut`."""
        cdef int first, end, w, gold_end = 0
        cdef float error
        self.is_cut.assign(self.count + 1, True)
        for first in range(1, self.count):
            self.is_cut[first] = judge.gold[self.pieces[first].start - 1] & ENDS_TOKEN
        self.score(judge.table, True)
        for w in range(<int>self.words.size()):
            first, end = self.words[w].first_word, self.words[w].last_word + 1
            self.forward[end] = log_add(self.forward[end], self.forward[first] + self.word_scores[w])
        self.backward.assign(self.count + 1, -INFINITY)
        self.backward[self.count] = 0
        for w in range(<int>self.words.size() - 1, -1, -1):
            first, end = self.words[w].first_word, self.words[w].last_word + 1
            self.backward[first] = log_add(self.backward[first], self.backward[end] + self.word_scores[w])
        for w in range(<int>self.words.size()):
            first, end = self.words[w].first_word, self.words[w].last_word + 1
            error = -self.chance(self.forward[first] + self.word_scores[w] + self.backward[end])
            if first == gold_end and self.is_cut[end]:
                error, gold_end = error + 1, end
            correct(judge, self.word_features, &self.words[w], error)
        for first in range(1, self.count):
            error = self.is_cut[first] - self.chance(self.forward[first] + self.backward[first])
            correct(judge, self.cut_features, &self.cuts[first], error)

    cdef inline float chance(self, double score) noexcept nogil:
        score -= self.forward[self.count]
        return expf(score) if score > -12 else 0
