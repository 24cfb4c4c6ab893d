"""The tagger at work on one thread."""

cimport cython
from cython.operator cimport dereference
from libc.stdint cimport uint32_t, uint64_t
from libcpp.string cimport string
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from turboparse.models.tagger.example cimport Candidate, Example, Word, words_of
from turboparse.score.hashing cimport hash_bytes, mix64
from turboparse.score.weights cimport Weights
from turboparse.treebank.rewrites cimport Rewrites, hold, rewritten
from turboparse.treebank.sentence cimport COLUMNS, FORM, Field, Words, field, is_blank, rewrite

cdef enum:
    REMEMBERED = 1 << 16  # word types; then the cache starts afresh
    WIDEST_CHAIN = 8


cdef inline uint32_t value_hash(Field value) noexcept nogil:
    return <uint32_t>hash_bytes(value.text, value.size) | 1


@cython.final
cdef class TaggerWorker:
    cdef object tagger
    cdef WordReader reader
    cdef Stage guesser, pruner, decider
    cdef Weights guesser_weights, pruner_weights, decider_weights
    cdef int tags
    cdef vector[int] columns
    cdef vector[bint] may_be_blank  # by place in `columns`
    cdef vector[string] values  # [tag * len(columns) + place]
    cdef vector[uint32_t] value_hashes
    cdef vector[uint32_t] given  # [word * len(columns) + place]: the hash of a value to keep, or 0
    cdef vector[char] allowed
    cdef unordered_map[uint64_t, int] known
    cdef vector[Word] known_words
    cdef vector[Candidate] known_candidates
    cdef Example example, single
    cdef vector[Field] written

    def __init__(self, tagger):
        cdef TagTable table = TagTable(tagger.tagset)
        cdef bytes value
        guesser, pruner, decider = tagger.stages
        self.tagger, self.tags = tagger, table.size
        self.reader = WordReader(table, tagger.lexicon, tagger.evidence)
        self.guesser, self.guesser_weights = Stage(table, guesser.plan, True), guesser.weights
        self.pruner, self.pruner_weights = Stage(table, pruner.plan, False), pruner.weights
        self.decider, self.decider_weights = Stage(table, decider.plan, False), decider.weights
        if self.pruner.chained or self.pruner.most > WIDEST_CHAIN:
            raise ValueError("the tagger's stages do not fit together")
        self.columns, self.may_be_blank = tagger.columns, tagger.tagset.may_be_blank
        if not all([FORM < column < COLUMNS for column in tagger.columns]):
            raise ValueError("the tagger writes to a column that cannot hold tags")
        for name in tagger.tagset.names if tagger.columns else ():
            values = name.encode().split(b"\t")
            if not len(values) == len(tagger.columns) == <int>self.may_be_blank.size():
                raise ValueError("the tags do not fit the tagger's columns")
            if "\n" in name or not all(values):
                raise ValueError("a tag is empty or holds a line break")
            for value in values:
                self.values.push_back(value)
                self.value_hashes.push_back(value_hash(Field(value, len(value))))
        self.allowed.resize(table.size)

    cdef bint read_given(self, const Words* words, bint retag) noexcept nogil:
        """Note the values to keep. Returns whether any is left to predict.

        Where words often have no value, as in FEATS, a blank is a value once another word has one.
        """
        cdef int size = self.columns.size(), place, i, filled
        cdef bint wanted = retag
        cdef Field value
        self.given.assign(words.count * size, 0)
        for place in range(0 if retag else size):
            filled = 0
            for i in range(words.count):
                filled += not is_blank(field(words, i, self.columns[place]))
            for i in range(words.count):
                value = field(words, i, self.columns[place])
                if not is_blank(value) or (filled and self.may_be_blank[place]):
                    self.given[i * size + place] = value_hash(value)
                else:
                    wanted = True
        return wanted

    cdef void allow(self, const uint32_t* given) noexcept nogil:
        """Allow the tags that agree with most of the given values: with all, if there is such a tag."""
        cdef int size = self.columns.size(), most = 0, tag, place
        for tag in range(self.tags):
            self.allowed[tag] = 0
            for place in range(size):
                self.allowed[tag] += given[place] == self.value_hashes[tag * size + place]
            most = max(most, <int>self.allowed[tag])
        for tag in range(self.tags):
            self.allowed[tag] = self.allowed[tag] == most

    cdef const Word* guess(self, const Words* words, int i) except NULL nogil:
        """A word after the first stage, which sees no context and so runs once for each type."""
        cdef const uint32_t* given = self.given.data() + i * self.columns.size()
        cdef Field form = field(words, i, FORM)
        cdef uint64_t hints = self.reader.read_hints(words, i), key = hash_bytes(form.text, form.size) + hints
        cdef bint constrained = False
        cdef size_t place
        for place in range(self.columns.size()):
            key, constrained = mix64(key + given[place]), constrained or given[place]
        found = self.known.find(key)
        if found != self.known.end():
            return &self.known_words[dereference(found).second]
        if self.known_words.size() == REMEMBERED:
            self.known.clear()
            self.known_words.clear()
            self.known_candidates.clear()
        if constrained:
            self.allow(given)
        self.guesser.allowed = self.allowed.data() if constrained else NULL
        begin(&self.single, 1)
        self.reader.describe(form, hints, words_of(&self.single), self.single.candidates)
        self.guesser.apply(&self.single, &self.guesser_weights.table)
        words_of(&self.single).first = self.known_candidates.size()
        self.known_candidates.insert(
            self.known_candidates.end(), self.single.candidates.begin(), self.single.candidates.end())
        self.known_words.push_back(words_of(&self.single)[0])
        self.known[key] = self.known_words.size() - 1
        return &self.known_words.back()

    cdef int predict(self, const Words* words) except -1 nogil:
        cdef Example* example = &self.example
        cdef const Candidate* candidates
        cdef Word* word
        cdef int i
        begin(example, words.count)
        for i in range(words.count):
            word = words_of(example) + i
            word[0] = self.guess(words, i)[0]
            candidates, word.first = &self.known_candidates[word.first], example.candidates.size()
            example.candidates.insert(example.candidates.end(), candidates, candidates + word.choices)
        note_style(example)
        self.pruner.apply(example, &self.pruner_weights.table)
        self.decider.apply(example, &self.decider_weights.table)

    cdef int write(self, const Words* words, string& block, vector[int]& starts) except -1 nogil:
        cdef const Field* columns[COLUMNS]
        cdef int size = self.columns.size(), place, i
        cdef const string* value
        cdef Field* column
        for place in range(COLUMNS):
            columns[place] = NULL
        self.written.resize(size * words.count)
        for place in range(size):
            columns[self.columns[place]] = column = &self.written[place * words.count]
            for i in range(words.count):
                value = &self.values[(words_of(&self.example)[i].tag - 1) * size + place]
                column[i] = Field(value.data(), value.size())
                if self.given[i * size + place]:
                    column[i] = field(words, i, self.columns[place])
        rewrite(words, columns, True, block, starts)

    def tag(self, sentences, bint retag=False):
        """Fill in the tagger's columns. Unless `retag`, given values stay and the rest agrees with them."""
        cdef Rewrites batch
        cdef list held = hold(batch, sentences)
        cdef size_t number
        with nogil:
            for number in range(batch.inputs.size()):
                if self.read_given(batch.inputs[number], retag):
                    self.predict(batch.inputs[number])
                    self.write(batch.inputs[number], batch.blocks[number], batch.starts[number])
        return rewritten(batch, held)

    def labels(self, sentences):
        """Each word's label, for the caller to put where it belongs. Tabs part a label's values."""
        cdef Rewrites batch
        cdef list held = hold(batch, sentences), names = self.tagger.tagset.names
        cdef vector[vector[int]] answers = vector[vector[int]](len(held))
        cdef size_t number
        cdef int i
        with nogil:
            for number in range(answers.size()):
                self.read_given(batch.inputs[number], True)
                self.predict(batch.inputs[number])
                for i in range(batch.inputs[number].count):
                    answers[number].push_back(words_of(&self.example)[i].tag - 1)
        return [[names[i] for i in answers[number]] for number in range(answers.size())]
