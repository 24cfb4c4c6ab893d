"""From the first stretch of each word's vector to its joint tag, whose score is the sum of its pieces'."""

cdef enum:
    ABREAST = 8  # words


@cython.final
cdef class TagChooser:
    """Threads may share one."""

    cdef vector[int] columns
    # Tags are sorted by their number of pieces, so that the processor foresees the end of each sum.
    cdef vector[int] sizes, pieces  # by tag; of one tag after another
    cdef vector[vector[string]] values  # by tag, and place in `columns`
    cdef vector[int32_t] hashes  # of the same, in one row
    cdef list last_values  # by tag
    cdef int width

    def __init__(self, tags):
        pieces, names = zip(*sorted(zip(tags.pieces, tags.names), key=lambda tag: len(tag[0])))
        values = [name.split("\t") for name in names]
        if any([len(own) != len(tags.fields) for own in values]):
            raise ValueError("the tags do not fit their columns")
        if any([not value or "\n" in value for own in values for value in own]):
            raise ValueError("a tag cannot be empty or hold a line break")
        self.last_values = [name.rpartition("\t")[2] for name in names]
        values = [own[: len(tags.columns)] for own in values]
        self.columns, self.width = tags.columns, tags.width
        self.sizes, self.pieces = list(map(len, pieces)), [piece for own in pieces for piece in own]
        self.values = [[value.encode() for value in own] for own in values]
        hashes = [text_hash(value) for own in values for value in own]
        self.hashes = np.array(hashes, np.uint32).view(np.int32)

    def tagged(self, list sentences, const float[:, ::1] vectors not None, places, list hints=None):
        """The sentences at these places. Given values stay, and the others agree as far as a tag can.

        `hints` gets a list for each, of its tags' last values.
        """
        cdef Run run
        line_up(run, sentences, vectors.shape[0])
        cdef vector[int] chosen = places
        if vectors.shape[1] < self.width or not all([0 <= place < len(sentences) for place in places]):
            raise ValueError("the tags do not fit the vectors")
        cdef vector[string] blocks = vector[string](chosen.size())
        cdef vector[vector[int]] starts = vector[vector[int]](chosen.size())
        cdef vector[vector[int32_t]] best = vector[vector[int32_t]](chosen.size())
        cdef size_t number
        cdef int32_t tag
        with nogil:
            for number in range(chosen.size()):
                self.write(run.words[chosen[number]], &vectors[run.first_rows[chosen[number]], 0],
                           vectors.shape[1], best[number], blocks[number], starts[number])
        for number in range(0 if hints is None else chosen.size()):
            hints.append([self.last_values[tag] for tag in best[number]])
        return [
            (<Sentence>sentences[chosen[number]]).derive(blocks[number], starts[number])
            for number in range(chosen.size())
        ]

    cdef int write(
        self, const Words* words, const float* vectors, size_t stride, vector[int32_t]& best, string& block,
        vector[int]& starts
    ) except -1 nogil:
        cdef const Field* written[COLUMNS]
        cdef bint[COLUMNS] filled
        cdef bint is_tagged = False
        cdef int count = self.columns.size(), first = 0, lanes, lane, place, word
        cdef Tags tags = Tags(
            self.sizes.size(), count, self.sizes.data(), self.pieces.data(), self.hashes.data())
        cdef vector[Field] found = vector[Field](count * words.count)  # [place, word]; NULL until it is known
        cdef vector[float] scores = vector[float](ABREAST * self.width)  # [piece, lane]
        cdef vector[int32_t] given = vector[int32_t](ABREAST * count)  # [place, lane]
        cdef Field value
        cdef const string* chosen
        for place in range(COLUMNS):
            written[place] = NULL
        for place in range(count):
            written[self.columns[place]], filled[place] = &found[place * words.count], False
            for word in range(words.count):
                filled[place] |= not is_blank(field(words, word, self.columns[place]))
            is_tagged |= filled[place]
            for word in range(words.count if filled[place] else 0):
                value = field(words, word, self.columns[place])
                # Once one word has features, another's blank is a value.
                if not is_blank(value) or (self.columns[place] == FEATS and filled[0]):
                    found[place * words.count + word] = value
        best.resize(words.count + ABREAST)
        while first < words.count:
            lanes = min(<int>ABREAST, words.count - first)
            for lane in range(lanes):
                fetch(&vectors[(first + lane) * stride], self.width * sizeof(float))
            copy_block(&vectors[first * stride], 1, stride, self.width, lanes, scores.data(), ABREAST)
            for lane in range(lanes):
                for place in range(count):
                    value = found[place * words.count + first + lane]
                    given[ABREAST * place + lane] = hash_bytes(value.text, value.size) if value.text else 0
            choose_tags(&tags, scores.data(), given.data() if is_tagged else NULL, &best[first])
            for lane in range(lanes):
                for place in range(count):
                    chosen, word = &self.values[best[first + lane]][place], place * words.count + first + lane
                    if found[word].text == NULL:
                        found[word] = Field(chosen.data(), chosen.size())
            first += ABREAST
        best.resize(words.count)
        rewrite(words, written, True, block, starts)
