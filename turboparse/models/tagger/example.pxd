# A sentence on its way down the cascade.
from libc.stdint cimport uint32_t, uint64_t
from libcpp.vector cimport vector

cdef enum:
    PADDING = 3  # blank words on either side

# The atoms of a word.
cdef struct Word:
    # From the optional dictionaries: the pieces of its analyses; then all of them, and their first pieces.
    uint64_t analyser_pieces
    uint32_t analyser, analyser_heads
    uint64_t corpus_pieces
    uint32_t corpus, corpus_heads
    uint32_t cluster, cluster10, cluster6, cluster4  # its path, and prefixes of that
    uint32_t hint, hints  # the first of the input's values that the tagger is told; all of them

    uint32_t form  # 0 unless the lexicon has it
    uint32_t shape, casing, length
    uint32_t prefix1, prefix2, prefix3, prefix4, prefix5, prefix7
    uint32_t suffix1, suffix2, suffix3, suffix4, suffix5, suffix7
    uint32_t count, frequency  # in the lexicon; the logarithm of that
    uint32_t usual  # its commonest tag there
    uint32_t stem, ending  # the coarse tag of the longest known word that it starts with; what follows that
    uint32_t tail, tail_length  # the tag of the longest known word that it ends with

    uint32_t style, initial  # the casing of its sentence; whether only punctuation precedes it

    uint32_t guess  # the likely fine tags of its type
    uint32_t pos, fine, tag, rival  # the best tag so far, and the runner-up's fine tag if that is close
    int first, choices  # its candidates

cdef struct Candidate:
    int tag
    float odds  # its log-probability, less that of the word's best candidate
    uint32_t seen, seen_alike  # how often the lexicon has it for this form; in this casing
    uint32_t seen_pos, seen_tail  # the same for its coarse tag; for the word's tail

cdef cppclass Example:
    int size
    vector[Word] padded
    vector[Candidate] candidates
    vector[int] gold  # in training; -1 where it is not known


cdef inline Word* words_of(Example* example) noexcept nogil:
    return example.padded.data() + <int>PADDING
