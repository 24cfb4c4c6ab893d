"""What the small network reads of a word: hashes of its form, shape, affixes and given tags."""

cpdef enum:
    FORM_KEY = 0
    SHAPE_KEY = 1
    PREFIX_KEYS = 2  # of 1, 3 and 5 characters
    SUFFIX_KEYS = 5  # of 1 to 5
    TAG_KEYS = 10  # UPOS, XPOS and FEATS
    KEYS = 13


cdef void list_keys(const Words* words, int word, uint32_t* keys) noexcept nogil:
    """0 stands for a tag that is not given, or an affix that is longer than the word."""
    cdef Spelling spelling
    cdef Field tag
    cdef int place
    spell(field(words, word, FORM), &spelling)
    keys[FORM_KEY], keys[SHAPE_KEY] = spelling.form, spelling.shape
    for place in range(SUFFIX_KEYS - PREFIX_KEYS):
        keys[PREFIX_KEYS + place] = spelling.prefixes[2 * place]
    for place in range(AFFIXES):
        keys[SUFFIX_KEYS + place] = spelling.suffixes[place]
    for place in range(PREFIX_KEYS, TAG_KEYS):
        keys[place] *= keys[place] != spelling.form
    for place in range(KEYS - TAG_KEYS):
        tag = field(words, word, UPOS + place)
        keys[TAG_KEYS + place] = 0 if is_blank(tag) else <uint32_t>hash_bytes(tag.text, tag.size)
    for place in range(KEYS):
        keys[place] = combine(keys[place], place) if keys[place] else 0


def word_keys(list sentences):
    """[word, key]."""
    cdef Run run
    line_up(run, sentences)
    found = np.empty((run.first_rows.back(), KEYS), np.uint32)
    cdef uint32_t[:, ::1] keys = found
    cdef size_t number
    cdef int word
    for number in range(run.words.size()):
        for word in range(run.words[number].count):
            list_keys(run.words[number], word, &keys[run.first_rows[number] + word, 0])
    return found
