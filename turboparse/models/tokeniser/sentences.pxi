"""Where sentences end. The odds of an end depend on the sentence so far, so a beam keeps rival starts."""

from libc.math cimport INFINITY, expf, log1pf

cpdef enum:
    MAX_WORDS = 1000  # in a sentence; the odds of an end start to rise at LONG
    LONG = 150

cdef enum:
    WIDEST_BEAM = 8

cdef float BEAM = 3  # in log probability, behind the best

# The place before the token `w`, with the sentence so far.
cdef struct Break:
    uint64_t tags
    int w_word, first_word
    uint32_t size, remaining  # tokens so far; tokens up to the next full stop
    uint32_t brackets, quotes, cased  # whether a bracket is open; a quotation; it has a word in lower case
    uint32_t width, stops  # its characters; the full stops and the like before its last token

cdef struct OpenSentence:
    Break place
    Tail tail
    bint full_stop
    float score  # of all decisions so far

cdef Break numbered_break
number_slots(&numbered_break, sizeof(Break))
BREAK_LAYOUT = Layout.of(numbered_break, sizeof(Break))


cdef inline uint32_t size_class(int size) noexcept nogil:
    return min(size, 5) + (size > 7) + (size > 11) + (size > 19) + (size > 35)


cdef inline OpenSentence sentence_from(int first, float score) noexcept nogil:
    return OpenSentence(Break(0, 0, first, 0, 0, 0, 0, 0, 0, 0), IN_SENTENCE, False, score)


@cython.final
cdef class Splitter:
    cdef Text text
    cdef Features features
    cdef Lookup openers
    cdef const Piece* tokens
    cdef int count
    cdef bint searched
    cdef vector[OpenSentence] beam
    cdef vector[int] remaining, previous  # for each token; where the best sentence to end before it began
    cdef vector[char] ends

    def __init__(self, Text text not None, tokeniser):
        self.text = text
        self.features = Features("break", tokeniser.templates["break"], PIECE_LAYOUT, BREAK_LAYOUT)
        self.openers = Lookup(tokeniser.openers, [1] * len(tokeniser.openers))

    cdef int read(self, const Piece* tokens, int count) except -1 nogil:
        cdef int t
        self.tokens, self.count, self.searched = tokens, count, False
        self.features.start(tokens, 0, count - 1)
        self.remaining.assign(count + 1, 0)
        for t in range(count - 1, -1, -1):
            self.remaining[t] = 0 if tokens[t].opening == STOP else self.remaining[t + 1] + 1
        self.beam.assign(1, sentence_from(0, 0))

    cdef float advance(self, OpenSentence* sentence, int t, bint conventions) noexcept nogil:
        """Take in token t, which is not the last. Returns the prior for an end, infinite if settled."""
        cdef const Piece* token = self.tokens + t
        cdef Break* place = &sentence.place
        cdef const Piece* first = self.tokens + place.first_word
        cdef int size = t + 1 - place.first_word
        place.w_word, place.size = t + 1, size_class(size)
        place.remaining = size_class(self.remaining[t + 1])
        place.tags |= 1ULL << (token.pos & 63)
        place.brackets = token.opening == OPENING or (place.brackets and token.opening != CLOSING)
        place.quotes ^= token.opening == token.closing == QUOTE
        place.cased |= token.casing == LOWER
        place.width = min((token.end - first.start) // 20, 12)
        place.stops = min(place.stops + (size > 1 and (token - 1).opening == STOP), 3U)
        cdef bint dotted = token.closing == STOP or token.unit == ABBREVIATION, cased = first.casing != LOWER
        cdef bint next_opens = dotted and self.openers.get((token + 1).form) > 0
        cdef Ruling ruling = LEARNED
        if conventions:
            sentence.tail = tail_after(self.text, token, sentence.tail)
            if sentence.tail == AT_STOP:
                sentence.full_stop = is_sign(self.text, token, c".")
            ruling = sentence_ends(self.text, token, sentence.tail, sentence.full_stop, cased, next_opens)
            if ruling == LEARNED and self.text.edition:
                ruling = after_dots(self.text, token, size == 1, next_opens)
        if ruling != LEARNED and size < LONG:
            return INFINITY if ruling == YES else -INFINITY
        cdef bint stops = token.opening == STOP or (self.text.edition and next_opens)
        cdef bint opens = (token + 1).casing != LOWER and (token + 1).opening <= DIGIT
        return (1 if stops and opens else -3) + max(size - LONG, 0) / <float>40

    cdef bint ends_after(self, Judge* judge, int t, bint full) except -1 nogil:
        """Ask about each token but the last, in order. A sentence that is `full` must end."""
        if self.searched:
            return full or self.ends[t]
        cdef float prior = INFINITY
        if not full:
            prior = self.advance(&self.beam[0], t, judge.gold == NULL and self.text.has_conventions)
        cdef bint ends = prior > 0
        if abs(prior) != INFINITY:
            ends = decide(judge, self.features, &self.beam[0].place, prior, self.tokens[t].end - 1,
                          ENDS_SENTENCE)
        if ends:
            self.beam[0] = sentence_from(t + 1, 0)
        return ends

    cdef int search(self, const Table* table) except -1 nogil:
        """Choose all the ends together. Without this, `ends_after` settles each as it comes."""
        cdef int t, first = 0
        cdef size_t s
        cdef float best = -INFINITY
        self.previous.assign(self.count, 0)
        for t in range(self.count - 1):
            self.step(table, t)
        for s in range(self.beam.size()):
            if self.beam[s].score > best:
                best, first = self.beam[s].score, self.beam[s].place.first_word
        self.ends.assign(self.count, False)
        while first:
            self.ends[first - 1], first = True, self.previous[first]
        self.searched = True

    cdef int step(self, const Table* table, int t) except -1 nogil:
        cdef OpenSentence* sentence
        cdef float odds, learned, cost, ended = -INFINITY, best = -INFINITY
        cdef size_t s
        for s in range(self.beam.size()):
            sentence = &self.beam[s]
            odds = self.advance(sentence, t, self.text.has_conventions)
            if abs(odds) != INFINITY:
                self.features.score(table, &sentence.place, 1, &learned)
                odds += learned
            if self.beam.size() == 1 and odds < -BEAM:
                return 0
            cost = log1pf(expf(-abs(odds))) if abs(odds) < 6 else 0  # of the likelier choice
            if sentence.score + min(odds, 0) - cost > ended:
                ended, self.previous[t + 1] = sentence.score + min(odds, 0) - cost, sentence.place.first_word
            sentence.score -= max(odds, 0) + cost
            best = max(best, sentence.score, ended)
        self.beam.push_back(sentence_from(t + 1, ended))
        self.prune(best)

    cdef int prune(self, float best) except -1 nogil:
        cdef size_t s, kept = 0, worst = 0
        for s in range(self.beam.size()):
            if self.beam[s].score >= best - BEAM:
                self.beam[kept] = self.beam[s]
                self.beam[kept].score -= best
                worst = kept if self.beam[kept].score < self.beam[worst].score else worst
                kept += 1
        if kept > WIDEST_BEAM:
            kept -= 1
            self.beam[worst] = self.beam[kept]
        self.beam.resize(kept)
