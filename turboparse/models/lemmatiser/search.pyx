"""Choosing an edit script for each word: from the lexicon if it has the word, else by its score."""

cimport cython
from libc.stdint cimport uint32_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.atoms.characters cimport append_encoded, casing_of
from turboparse.atoms.edits cimport Editor, Script
from turboparse.atoms.spelling cimport Spelling, spell
from turboparse.learn.softmax cimport softmax
from turboparse.learn.task cimport Lesson, Task
from turboparse.score.features cimport Features, number_slots
from turboparse.score.hashing cimport combine, hash_bytes
from turboparse.score.lookup cimport Lookup
from turboparse.score.weights cimport Gradient, Weights
from turboparse.treebank.rewrites cimport Rewrites, hold, rewritten
from turboparse.treebank.sentence cimport (
    COLUMNS, FORM, LEMMA, Field, Sentence, Words, field, is_blank, rewrite,
)
from turboparse.treebank.texts cimport encoded

from turboparse.score.templates import Layout

cdef size_t ALL = 1 << 20  # letters


# A word that the lexicon lacks.
cdef struct Word:
    uint32_t pos, tag, shape, casing, length, initial
    uint32_t prefix2, prefix3, suffix1, suffix2, suffix3, suffix4, suffix5

# One script for it.
cdef struct Option:
    int w_word
    uint32_t script, mode, change  # `change` is the script without its mode
    uint32_t usual  # whether the lexicon has it for this form under another tag or casing
    uint32_t known, known_as_pos  # how many forms the lemma has in the lexicon; with this coarse tag
    uint32_t end2, end3, size  # of the lemma

# The lexicon's keys for one word.
cdef struct Keys:
    uint32_t pos, tag, with_tag, with_pos, folded

cdef cppclass Example:
    Word word
    vector[Option] options
    vector[char] right

cdef Word numbered_word
cdef Option numbered_option
number_slots(&numbered_word, sizeof(Word))
number_slots(&numbered_option, sizeof(Option))
WORD_LAYOUT = Layout.of(numbered_word, sizeof(Word))
OPTION_LAYOUT = Layout.of(numbered_option, sizeof(Option))


cdef inline uint32_t hash_of(Field text) noexcept nogil:
    return hash_bytes(text.text, text.size)


cdef inline uint32_t last_letters(const vector[uint32_t]& letters, size_t most) noexcept nogil:
    cdef size_t size = min(most, letters.size())
    return hash_bytes(<const char*>(letters.data() + letters.size() - size), 4 * size)


cdef uint32_t change_of(const Script* script) noexcept:
    cdef uint32_t cut = combine(last_letters(script.front, ALL), last_letters(script.back, ALL))
    return combine(cut, combine(last_letters(script.before, ALL), last_letters(script.after, ALL)))


@cython.final
cdef class Examples:
    cdef vector[Example] items

    def __len__(self):
        return self.items.size()


@cython.final
cdef class LemmaSearch(Task):
    cdef Editor editor
    cdef Lookup scripts, listed, lemmas
    cdef float least_chance
    cdef Features features
    cdef Weights weights
    cdef Examples examples
    cdef vector[int] columns
    cdef vector[uint32_t] changes
    cdef Example example
    cdef vector[float] scores
    cdef string lemma, text
    cdef vector[Field] column

    def __init__(self, lemmatiser, Examples examples=None):
        cdef size_t s
        self.editor = Editor(lemmatiser.scripts, lemmatiser.general)
        if "\t" in lemmatiser.scripts or not all([LEMMA < column < COLUMNS for column in lemmatiser.columns]):
            raise ValueError("the lemmatiser's scripts or columns are impossible")
        self.scripts = Lookup(*lemmatiser.forms.T)
        self.lemmas = Lookup(*lemmatiser.lemmas.T)
        self.listed, self.least_chance = Lookup(*lemmatiser.listed.T), lemmatiser.least_chance
        self.features = Features("lemma", lemmatiser.templates, WORD_LAYOUT, OPTION_LAYOUT)
        self.weights, self.columns, self.examples = lemmatiser.weights, lemmatiser.columns, examples
        if self.weights is None:
            raise ValueError("the lemmatiser has no weights")
        for s in range(self.editor.scripts.size()):
            self.changes.push_back(change_of(&self.editor.scripts[s]))

    cdef int read(self, const Words* words, int i, Keys* keys) except -1 nogil:
        cdef uint32_t form = hash_of(field(words, i, FORM))
        cdef size_t c
        keys.pos = keys.tag = 0
        for c in range(self.columns.size()):
            keys.tag = combine(keys.tag, hash_of(field(words, i, self.columns[c])))
            keys.pos = keys.pos if c else keys.tag
        self.editor.read(field(words, i, FORM))
        keys.with_tag, keys.with_pos = combine(form, keys.tag + 1), combine(form, keys.pos)
        keys.folded = last_letters(self.editor.lower, ALL)

    cdef int look_up(self, const Words* words, int i, const Keys* keys) noexcept nogil:
        """The treebank comes first, then the lexicon file, from the finest tag to none."""
        cdef int script = self.scripts.get(keys.with_tag), c
        script = script if script >= 0 else self.scripts.get(keys.with_pos)
        for c in range(<int>self.columns.size() - 1, -1, -1):
            if script < 0:
                script = self.listed.get(combine(keys.folded, hash_of(field(words, i, self.columns[c]))))
        script = script if script >= 0 else self.listed.get(keys.folded)
        return script if self.editor.fits(script) else -1

    cdef int spell_out(self, int script, string& text) except -1 nogil:
        cdef uint32_t letter
        self.editor.apply(script)
        for letter in self.editor.result:
            append_encoded(letter, text)

    cdef int describe(self, const Words* words, int i, const Keys* keys) except -1 nogil:
        """Make `example` of the word that was read."""
        cdef int usual = self.scripts.get(keys.folded), length = self.editor.letters.size(), script
        cdef bint listed = False
        cdef uint32_t lemma
        cdef Spelling spelling
        spell(field(words, i, FORM), &spelling)
        self.example.word = Word(
            keys.pos, keys.tag, spelling.shape, casing_of(self.editor.letters.data(), length),
            min(length, 8), i == 0, spelling.prefixes[1], spelling.prefixes[2],
            spelling.suffixes[0], spelling.suffixes[1], spelling.suffixes[2], spelling.suffixes[3],
            spelling.suffixes[4])
        self.editor.find()
        for script in self.editor.found:
            listed |= script == usual
        if not listed and self.editor.fits(usual):
            self.editor.found.push_back(usual)
        self.example.options.clear()
        for script in self.editor.found:
            self.lemma.clear()
            self.spell_out(script, self.lemma)
            lemma = hash_bytes(self.lemma.data(), self.lemma.size())
            self.example.options.push_back(Option(
                0, script, self.editor.scripts[script].mode, self.changes[script],
                (usual >= 0) + (script == usual),
                self.lemmas.get(lemma), self.lemmas.get(combine(lemma, keys.pos)),
                last_letters(self.editor.result, 2), last_letters(self.editor.result, 3),
                min(self.editor.result.size(), <size_t>5)))

    cdef int choose(self, const Words* words, int i) except -2 nogil:
        """The word's script, or -1 if none fits."""
        cdef Keys keys
        self.read(words, i, &keys)
        cdef int best = self.look_up(words, i, &keys), count, o
        if best >= 0:
            return best
        self.describe(words, i, &keys)
        best, count = 0, self.example.options.size()
        self.scores.resize(count)
        self.features.start(&self.example.word, 0, 0)
        self.features.score(&self.weights.table, self.example.options.data(), count, self.scores.data())
        for o in range(count):
            best = o if self.scores[o] > self.scores[best] else best
        if not count:
            return -1
        if self.least_chance and self.example.options[best].known_as_pos == <uint32_t>-1:
            softmax(self.scores.data(), count)
            if self.scores[best] < self.least_chance:
                return self.same_word()
        return self.example.options[best].script

    cdef int same_word(self) noexcept nogil:
        """The likeliest script that changes at most the case, or -1."""
        cdef const Script* script
        cdef int o, found = -1
        for o in range(<int>self.scores.size()):
            script = &self.editor.scripts[self.example.options[o].script]
            if script.front.size() + script.back.size() + script.before.size() + script.after.size() == 0:
                found = o if found < 0 or self.scores[o] > self.scores[found] else found
        return <int>self.example.options[found].script if found >= 0 else -1

    cdef int write(self, const Words* words, bint replace, string& block,
                   vector[int]& starts) except -1 nogil:
        cdef const Field* columns[COLUMNS]
        cdef int i, script, at = 0
        self.text.clear()
        self.column.resize(words.count)
        for i in range(words.count):
            self.column[i] = field(words, i, LEMMA)
            if replace or is_blank(self.column[i]):
                script, self.column[i] = self.choose(words, i), field(words, i, FORM)
                if script >= 0:
                    self.spell_out(script, self.text)
                    self.column[i], at = Field(NULL, self.text.size() - at), self.text.size()
        at = 0
        for i in range(words.count):  # now that `text` has stopped moving
            if self.column[i].text == NULL:
                self.column[i].text, at = self.text.data() + at, at + self.column[i].size
        for i in range(COLUMNS):
            columns[i] = self.column.data() if i == LEMMA else NULL
        rewrite(words, columns, True, block, starts)

    def lemmatise(self, sentences, bint replace=False):
        """Fill in LEMMA from the words and their tags. Unless `replace`, given lemmas stay."""
        cdef Rewrites batch
        cdef list held = hold(batch, sentences)
        cdef size_t n
        with nogil:
            for n in range(batch.inputs.size()):
                self.write(batch.inputs[n], replace, batch.blocks[n], batch.starts[n])
        return rewritten(batch, held)

    def keys(self, Sentence sentence not None, int word):
        """For building a lexicon: the word's three keys in `forms`, and its lemma's two in `lemmas`."""
        if not 0 <= word < sentence.words.count:
            raise IndexError(f"there is no word {word}")
        cdef Keys keys
        self.read(&sentence.words, word, &keys)
        cdef uint32_t lemma = hash_of(field(&sentence.words, word, LEMMA))
        return keys.with_tag, keys.with_pos, keys.folded, lemma, combine(lemma, keys.pos)

    def entry_keys(self, str form, str lemma, str tag):
        """For a lexicon file's entry: its key in `listed`, and its lemma's in `lemmas`."""
        cdef uint32_t known = hash_of(encoded(lemma)), tagged = hash_of(encoded(tag))
        self.editor.read(encoded(form))
        cdef uint32_t folded = last_letters(self.editor.lower, ALL)
        return (combine(folded, tagged), combine(known, combine(0, tagged))) if tag else (folded, known)

    def collect(self, Sentence sentence not None, Examples examples not None):
        """Add the words that the lexicon lacks and that some script would get right."""
        cdef const Words* words = &sentence.words
        cdef Field gold
        cdef Keys keys
        cdef Option option
        cdef int i, right
        for i in range(words.count):
            self.read(words, i, &keys)
            gold, right = field(words, i, LEMMA), 0
            if is_blank(gold) or self.look_up(words, i, &keys) >= 0:
                continue
            self.describe(words, i, &keys)
            self.example.right.clear()
            for option in self.example.options:
                self.lemma.clear()
                self.spell_out(option.script, self.lemma)
                self.example.right.push_back(self.lemma == string(gold.text, gold.size))
                right += self.example.right.back()
            if right:
                examples.items.push_back(self.example)

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) except? -1 nogil:
        """Raise the total probability of the scripts that give the right lemma."""
        cdef const Example* example = &self.examples.items[number]
        cdef int count = example.options.size(), o
        cdef float right = 0, error
        self.scores.resize(count)
        self.features.start(&example.word, 0, 0)
        self.features.drop_out(lesson.dropout, lesson.seed)
        self.features.score(lesson.table, example.options.data(), count, self.scores.data())
        softmax(self.scores.data(), count)
        for o in range(count):
            right += self.scores[o] * example.right[o]
        for o in range(count):
            error = self.scores[o] * (example.right[o] / right - 1)
            if abs(error) > 0.005:
                self.features.add(lesson.table, &example.options[o], error, gradient)
        return 1 - right
