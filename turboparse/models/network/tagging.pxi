"""From the first stretch of each word's vector to its joint tag, whose score is the sum of its pieces'."""

cdef enum:
    ABREAST = 8  # words

cdef float AGREEMENT = 1e3  # what a tag gains for each value that it shares with the input


@cython.final
cdef class TagChooser:
    """Threads may share one."""

    cdef vector[int] columns
    # Tags are sorted by their number of pieces, so that the processor foresees the end of each sum.
    cdef vector[int] sizes, pieces  # by tag; of one tag after another
    cdef vector[vector[string]] values  # by tag, and place in `columns`
    cdef vector[vector[uint32_t]] hashes  # of the same
    cdef int width

    def __init__(self, tags):
        pieces, names = zip(*sorted(zip(tags.pieces, tags.names), key=lambda tag: len(tag[0])))
        values = [name.split("\t") for name in names]
        if any([len(own) != len(tags.columns) for own in values]):
            raise ValueError("the tags do not fit their columns")
        if any([not value or "\n" in value for own in values for value in own]):
            raise ValueError("a tag cannot be empty or hold a line break")
        self.columns, self.width = tags.columns, tags.width
        self.sizes, self.pieces = list(map(len, pieces)), [piece for own in pieces for piece in own]
        self.values = [[value.encode() for value in own] for own in values]
        self.hashes = [list(map(text_hash, own)) for own in values]

    def tagged(self, list sentences, const float[:, ::1] vectors not None, places):
        """The sentences at these places. Given values stay, and the others agree as far as a tag can."""
        cdef Run run
        line_up(run, sentences, vectors.shape[0])
        cdef vector[int] chosen = places
        if vectors.shape[1] < self.width or not all([0 <= place < len(sentences) for place in places]):
            raise ValueError("the tags do not fit the vectors")
        cdef vector[string] blocks = vector[string](chosen.size())
        cdef vector[vector[int]] starts = vector[vector[int]](chosen.size())
        cdef size_t number
        with nogil:
            for number in range(chosen.size()):
                self.write(run.words[chosen[number]], &vectors[run.first_rows[chosen[number]], 0],
                           vectors.shape[1], blocks[number], starts[number])
        return [
            (<Sentence>sentences[chosen[number]]).derive(blocks[number], starts[number])
            for number in range(chosen.size())
        ]

    cdef int write(
        self, const Words* words, const float* vectors, size_t stride, string& block, vector[int]& starts
    ) except -1 nogil:
        cdef const Field* written[COLUMNS]
        cdef bint[COLUMNS] filled, stays
        cdef int count = self.columns.size(), place, word, tag, lane
        cdef vector[Field] found = vector[Field](count * words.count)
        cdef vector[float] scores = vector[float](ABREAST * self.width)  # [piece, word]
        cdef vector[float] totals = vector[float](ABREAST * self.sizes.size())  # [tag, word]
        cdef const string* value
        for place in range(COLUMNS):
            written[place] = NULL
            filled[place] = False
        for place in range(count):
            written[self.columns[place]] = &found[place * words.count]
            for word in range(words.count):
                filled[place] |= not is_blank(field(words, word, self.columns[place]))
        for word in range(words.count):
            if word % ABREAST == 0:
                for lane in range(min(<int>ABREAST, words.count - word)):
                    for place in range(self.width):
                        scores[ABREAST * place + lane] = vectors[(word + lane) * stride + place]
                sum_pieces(
                    scores.data(), self.pieces.data(), self.sizes.data(), self.sizes.size(), totals.data())
            for place in range(count):
                # Once one word has features, another's blank is a value.
                stays[place] = filled[place] and (
                    not is_blank(field(words, word, self.columns[place]))
                    or (self.columns[place] == FEATS and filled[0]))
            tag = self.best_tag(words, word, &totals[word % ABREAST], stays)
            for place in range(count):
                value = &self.values[tag][place]
                found[place * words.count + word] = (
                    field(words, word, self.columns[place]) if stays[place]
                    else Field(value.data(), value.size()))
        rewrite(words, written, True, block, starts)

    cdef int best_tag(
        self, const Words* words, int word, const float* totals, const bint* stays
    ) noexcept nogil:
        cdef int[COLUMNS] places
        cdef uint32_t[COLUMNS] given
        cdef int count = 0, best = 0, tag, place
        cdef float score, top = 0
        cdef Field value
        for place in range(<int>self.columns.size()):
            if stays[place]:
                value = field(words, word, self.columns[place])
                places[count], given[count] = place, <uint32_t>hash_bytes(value.text, value.size)
                count += 1
        for tag in range(<int>self.sizes.size()):
            score = totals[ABREAST * tag]
            for place in range(count):
                score += AGREEMENT * (self.hashes[tag][places[place]] == given[place])
            if not tag or score > top:
                best, top = tag, score
        return best
