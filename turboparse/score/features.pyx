"""The template engine: scores and gradients of parts, for every model.

Words and parts are C structs whose fields are the atoms: uint32 values, uint64 sets, and in a part
`int ROLE_word` fields that point to words. One `Features` serves one thread.
"""

cimport cython
from libc.string cimport memcpy

from turboparse.score.hashing cimport mix64
from turboparse.score.weights cimport Change

from turboparse.score.templates import compile_templates


cdef extern from "engine_loops.h" nogil:
    void fill_rows(const Program*, const Context*, int first, int last)
    int part_features(const Program*, const Context*, const void* part, int shift, int stride, Block* indices,
                      int* templates)
    void sum_weights(const Program*, const Context*, const Table*, const void* parts, int count,
                     float* scores)
    void sum_rows(const Program*, const Context*, const Table*, const void* parts, int count, int width,
                  float* scores)


cdef const Block* copy_blocks(array, vector[Block]& blocks) except? NULL:
    cdef bytes raw = array.tobytes()
    blocks.resize(len(raw) // sizeof(Block) + 1)
    memcpy(blocks.data(), <const char*>raw, len(raw))
    return blocks.data()


cdef const int* copy_numbers(list source, vector[int]& numbers) except? NULL:
    for number in source:
        numbers.push_back(number)
    return numbers.data()


@cython.final
cdef class Features:
    def __init__(self, str name, templates, word_layout, part_layout):
        compiled = compile_templates(name, tuple(templates), word_layout, part_layout)
        cdef Program* program = &self.program
        program.plain, program.templates = compiled.plain, compiled.templates
        program.blocks, program.rows = len(compiled.seeds), len(compiled.role_slots)
        program.word_slots, program.part_slots = word_layout.slots, part_layout.slots
        program.seeds = copy_blocks(compiled.seeds, self.seeds)
        program.word_multipliers = copy_blocks(compiled.word_multipliers, self.word_multipliers)
        program.part_multipliers = copy_blocks(compiled.part_multipliers, self.part_multipliers)
        program.word_first = copy_numbers(compiled.word_first, self.word_first)
        program.word_offsets = copy_numbers(compiled.word_offsets, self.word_offsets)
        program.role_first = copy_numbers(compiled.role_first, self.role_first)
        program.role_slots = copy_numbers(compiled.role_slots, self.role_slots)
        program.part_first = copy_numbers(compiled.part_first, self.part_first)
        program.part_offsets = copy_numbers(compiled.part_offsets, self.part_offsets)
        for role, slot in compiled.sets:
            self.sets.push_back(SetSource(role, slot))
        program.sets = self.sets.data()
        self.keep.assign(program.templates, 1)
        self.context.keep = self.keep.data()
        self.indices.resize(MAX_FEATURES // LANES)
        self.templates.resize(MAX_FEATURES)

    cdef int start(self, const void* words, int first, int last) except -1 nogil:
        """Begin a sentence whose parts point to words[first .. last], with first <= 0."""
        cdef size_t needed = <size_t>(last - first + 1) * self.program.rows + 1
        if self.rows.size() < needed:
            self.rows.resize(needed)
        self.context.words = <const uint32_t*>words
        self.context.rows = self.rows.data() - <long>first * self.program.rows
        fill_rows(&self.program, &self.context, first, last)

    cdef void refresh(self, int word) noexcept nogil:
        """Take in a change to one word's atoms, which templates of its neighbours must not use."""
        fill_rows(&self.program, &self.context, word, word)

    cdef void drop_out(self, float rate, uint64_t seed) noexcept nogil:
        """Until the next call, hide a random share of the templates from weights that are learning."""
        cdef int t
        seed = mix64(seed + self.program.seeds[0].lane[0])
        for t in range(self.program.templates):
            self.keep[t] = 0 if mix64(seed + t) % 1024 < rate * 1024 else 1 / (1 - rate)

    cdef void score(self, const Table* table, const void* parts, int count, float* scores) noexcept nogil:
        sum_weights(&self.program, &self.context, table, parts, count, scores)

    cdef void score_classes(self, const Table* table, const void* parts, int count, int classes,
                            float* scores) noexcept nogil:
        """Write row_width(classes) scores for each part. There are at most MAX_CLASSES classes."""
        sum_rows(&self.program, &self.context, table, parts, count, row_width(classes), scores)

    cdef int add(self, const Table* table, const void* part, float amount,
                 Gradient& gradient) except -1 nogil:
        """Ask for the part's score to rise by `amount` a feature."""
        cdef int only = 0
        self.add_classes(table, part, 0, &only, &amount, 1, gradient)

    cdef int add_classes(self, const Table* table, const void* part, int classes, const int* chosen,
                         const float* amounts, int count, Gradient& gradient) except -1 nogil:
        """The same for `count` chosen classes of one part."""
        cdef const uint32_t* index = <const uint32_t*>self.indices.data()
        cdef int features = part_features(&self.program, &self.context, part, table.shift,
                                          row_width(classes) + 1, self.indices.data(), self.templates.data())
        cdef int f, c
        cdef float keep
        gradient.resize(gradient.size() + features * count)
        cdef Change* change = gradient.data() + gradient.size() - features * count
        for f in range(features):
            keep = self.keep[self.templates[f]]
            for c in range(count):
                change[c].index, change[c].amount = index[f] + chosen[c], keep * amounts[c]
            change += count * (keep != 0)
        gradient.resize(change - gradient.data())
