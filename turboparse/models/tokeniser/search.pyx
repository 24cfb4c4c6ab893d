"""The tokeniser's three decisions, each made by a logistic model.

Does a token end between these pieces? Is this token several words? Does a sentence end after it?
While the model learns, each decision is answered from the gold text and leaves its gradient.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.atoms.edits cimport Editor, Script
from turboparse.learn.softmax cimport softmax
from turboparse.atoms.characters cimport Letters, decode, to_lower
from turboparse.models.spelling.respeller cimport Respeller
from turboparse.score.features cimport Features, number_slots
from turboparse.score.hashing cimport combine, hash_bytes
from turboparse.score.lookup cimport Lookup
from turboparse.learn.task cimport Lesson, Task
from turboparse.score.weights cimport Gradient, Table, Weights
from turboparse.treebank.sentence cimport Field, Sentence

from turboparse.score.templates import Layout

include "pieces.pxi"
include "conventions.pxi"
include "judge.pxi"
include "lattice.pxi"
include "sentences.pxi"
include "writer.pxi"


# The place before the piece `w`.
cdef struct Gap:
    int w_word
    uint32_t token, token_shape, pieces  # of the token so far
    uint32_t known, known_longer, known_ahead  # the lexicon has that; that and `w`; that and two more pieces

cdef struct Expansion:
    int w_word
    uint32_t script, stem  # the stem's usual tag
    uint32_t front, back  # the words before the stem; after it
    uint32_t joint  # the letter before the stem
    uint32_t stem_form, stem_use, stem_length, stem_prefix1, stem_prefix2, stem_suffix1, stem_suffix2
    uint32_t longer_use  # of the stem with the letter before it

cdef Gap numbered_gap
cdef Expansion numbered_expansion
number_slots(&numbered_gap, sizeof(Gap))
number_slots(&numbered_expansion, sizeof(Expansion))
GAP_LAYOUT = Layout.of(numbered_gap, sizeof(Gap))
EXPANSION_LAYOUT = Layout.of(numbered_expansion, sizeof(Expansion))


@cython.final
cdef class Examples:
    cdef vector[string] texts
    cdef vector[vector[int]] marks
    cdef vector[int] folds
    cdef dict lexicons

    def use_lexicons(self, keys, entries):
        """The lexicon as it would be without each fold, so that training meets unknown words."""
        self.lexicons = {fold: Lookup(keys, one) for fold, one in enumerate(entries)}

    def __len__(self):
        return self.texts.size()

    def add(self, str text, list marks, int fold):
        if len(text) != len(marks):
            raise ValueError("each character needs its marks")
        self.texts.push_back(text.encode())
        self.marks.push_back(marks)
        self.folds.push_back(fold)

    cdef Lookup lexicon(self, int number):
        return self.lexicons[self.folds[number]]


@cython.final
cdef class Segmenter(Task):
    cdef Text text
    cdef Lattice lattice  # None unless a script has no spaces
    cdef Respeller respeller
    cdef Splitter splitter
    cdef Editor editor
    cdef SentenceWriter writer
    cdef Features gap_features, expansion_features
    cdef Weights weights
    cdef Examples examples
    cdef char[256] bridges
    cdef char[32][32] endings  # whether a script may fit, by the low bits of the last two letters
    cdef Judge judge
    cdef vector[Piece] pieces, tokens
    cdef vector[Expansion] expansions
    cdef vector[float] scores

    def __init__(self, tokeniser, Examples examples=None):
        self.text = Text(tokeniser)
        if "word" in tokeniser.templates:
            self.lattice = Lattice(self.text, tokeniser.templates)
        self.respeller = tokeniser.spelling and tokeniser.spelling.make_worker()
        self.splitter = Splitter(self.text, tokeniser)
        self.editor = Editor(tokeniser.scripts, len(tokeniser.scripts))
        self.writer = SentenceWriter(self.text, self.editor)
        self.gap_features = Features("gap", tokeniser.templates["gap"], PIECE_LAYOUT, GAP_LAYOUT)
        self.expansion_features = Features(
            "expansion", tokeniser.templates["expansion"], PIECE_LAYOUT, EXPANSION_LAYOUT)
        self.weights, self.examples = tokeniser.weights, examples
        if self.weights is None:
            raise ValueError("the tokeniser has no weights")
        for pair in range(256):
            self.bridges[pair] = pair in tokeniser.bridges
        self.list_endings()

    cdef void list_endings(self) noexcept:
        cdef Letters* back
        cdef size_t script
        cdef uint32_t last, before
        for script in range(self.editor.scripts.size()):
            back = &self.editor.scripts[script].back
            for last in range(32):
                if back.empty() or back.back() & 31 == last:
                    for before in range(32):
                        if back.size() < 2 or back.data()[back.size() - 2] & 31 == before:
                            self.endings[last][before] = True

    cdef bint ends_token(self, const Piece* piece, Gap* gap, int start) except -1 nogil:
        cdef int end = (piece - 1).end, closing = (piece - 1).closing
        cdef bint one_space = piece.start == end + 1 and self.text.letters[end] >= c" "
        if piece.spaced and not (one_space and self.bridges[16 * closing + piece.opening]):
            return True
        if self.judge.gold == NULL and self.text.has_conventions and not piece.spaced:
            if must_cut(self.text, piece, gap.pieces == 0):
                return True
        gap.known = self.text.entry(start, end) > 0
        gap.known_longer = self.text.entry(start, piece.end) > 0
        gap.known_ahead = self.text.entry(start, (piece + 1).end) > 0
        cdef bint within = closing <= DIGIT and piece.opening <= DIGIT and not piece.spaced
        self.gap_features.start(piece, 0, 0)
        return decide(&self.judge, self.gap_features, gap, -1 if within else 1, end - 1, ENDS_TOKEN)

    cdef bint lattice_cuts(self, const Piece* piece) except -1 nogil:
        """Before this piece. The pieces of a run must be asked about in their order."""
        if piece >= self.lattice.pieces + self.lattice.count or not self.lattice.count:
            self.lattice.read(piece - 1)
            if self.judge.gold == NULL:
                self.lattice.decode(self.judge.table)
            else:
                self.lattice.learn(&self.judge)
        return self.lattice.is_cut[piece - self.lattice.pieces]

    cdef int find_tokens(self) except -1 nogil:
        """Join the text's pieces into `tokens`, and return how many there are."""
        self.text.cut(self.pieces)
        cdef const Piece* pieces = self.pieces.data() + <int>PADDING
        cdef int count = self.pieces.size() - 2 * PADDING, first = 0, p
        cdef Gap gap = Gap(0, 0, 0, 0, 0, 0, 0)
        cdef bint has_lattice = self.lattice is not None, ends
        if has_lattice:
            self.lattice.count = 0
        self.tokens.clear()
        pad(self.tokens)
        for p in range(count):
            gap.token = combine(gap.token, pieces[p].form)
            gap.token_shape = combine(gap.token_shape, pieces[p].shape)
            gap.pieces = min(p - first, 4)
            if has_lattice and in_run(pieces + p + 1):
                ends = self.lattice_cuts(pieces + p + 1)
            else:
                ends = p + 1 == count or self.ends_token(pieces + p + 1, &gap, pieces[first].start)
            if ends:
                self.tokens.push_back(
                    pieces[p] if p == first else self.text.describe(pieces[first].start, pieces[p].end))
                first, gap.token, gap.token_shape = p + 1, 0, 0
        pad(self.tokens)
        return self.tokens.size() - 2 * PADDING

    cdef Expansion expansion(self, const Piece* token, int number) noexcept nogil:
        cdef const Script* script = &self.editor.scripts[number]
        cdef int start = token.start + script.front.size(), end = token.end - script.back.size()
        cdef Expansion found
        cdef Piece stem
        memset(&found, 0, sizeof(Expansion))
        found.script = number
        if start == end:
            return found
        stem = self.text.describe(start, end)
        found.stem = stem.pos if end - start <= LONGEST_ENTRY else 0
        found.front = hash_bytes(<const char*>script.before.data(), 4 * script.before.size())
        found.back = hash_bytes(<const char*>script.after.data(), 4 * script.after.size())
        found.stem_form, found.stem_use, found.stem_length = stem.form, stem.use, stem.length
        found.stem_prefix1, found.stem_prefix2 = stem.prefix1, stem.prefix2
        found.stem_suffix1, found.stem_suffix2 = stem.suffix1, stem.suffix2
        if start > token.start:
            found.joint = self.editor.lower[start - token.start - 1]
            found.longer_use = use_of(self.text.entry(start - 1, end))
        return found

    cdef int expand(self, int t) except -2 nogil:
        """The script that gives a token's words, or -1 for one word."""
        cdef const Piece* token = &self.tokens[t + PADDING]
        cdef int script, best = 0, count, gold, e
        cdef float error
        cdef uint32_t before = self.text.letters[max(token.end - 2, 0)]
        if not self.endings[to_lower(self.text.letters[token.end - 1]) & 31][to_lower(before) & 31]:
            return -1
        for e in range(token.start, token.end):
            if self.text.kinds[e] == SPACE:
                return -1
        self.editor.read(self.text.slice(token.start, token.end))
        self.editor.find()
        self.expansions.clear()
        for script in self.editor.found:
            self.expansions.push_back(self.expansion(token, script))
        count = self.expansions.size()
        if not count:
            return -1
        self.expansion_features.start(token, 0, 0)
        self.scores.assign(count + 1, 0)  # the first is for leaving the token whole
        self.expansion_features.score(self.judge.table, self.expansions.data(), count, &self.scores[1])
        if self.judge.gold != NULL:
            gold = self.judge.gold[token.end - 1] // SCRIPT - 1
            softmax(self.scores.data(), count + 1)
            for e in range(count):
                error = (gold == self.editor.found[e]) - self.scores[e + 1]
                correct(&self.judge, self.expansion_features, &self.expansions[e], error)
        for e in range(count + 1):
            best = e if self.scores[e] > self.scores[best] else best
        return self.editor.found[best - 1] if best else -1

    cdef int segment(self, Setting setting, vector[string]& blocks) except -1 nogil:
        cdef int count = self.find_tokens(), t, script
        cdef bint learning = self.judge.gold != NULL, first = True
        self.splitter.read(self.tokens.data() + <int>PADDING, count)
        if self.text.edition and not (learning or setting.is_line):
            self.splitter.search(self.judge.table)
        self.writer.setting = setting
        self.writer.clear()  # an error may have left half a sentence
        for t in range(count):
            script = self.expand(t)
            if not learning:
                self.writer.add(&self.tokens[t + PADDING], script)
            if t + 1 == count or not setting.is_line and self.splitter.ends_after(
                    &self.judge, t, self.writer.words >= MAX_WORDS):
                if not learning:
                    blocks.resize(blocks.size() + 1)
                    self.writer.finish(setting.starts_paragraph and first, blocks.back())
                first = False

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) except? -1 nogil:
        cdef const string* text = &self.examples.texts[number]
        cdef vector[string] unused
        self.judge = Judge(lesson.table, self.examples.marks[number].data(), &gradient, 0)
        self.gap_features.drop_out(lesson.dropout, lesson.seed)
        self.expansion_features.drop_out(lesson.dropout, lesson.seed)
        self.splitter.features.drop_out(lesson.dropout, lesson.seed)
        if self.lattice is not None:
            self.lattice.cut_features.drop_out(lesson.dropout, lesson.seed)
            self.lattice.word_features.drop_out(lesson.dropout, lesson.seed)
        with gil:
            self.text.lexicon = self.examples.lexicon(number)
        self.text.read(Field(text.data(), text.size()))
        self.segment(Setting(False, False, False, -1), unused)
        return self.judge.loss

    def tokenise(self, passages):
        """The sentences of these passages, with `# text` and their spacing but not yet `# sent_id`."""
        return [sentence for sentences in self.by_passage(passages) for sentence in sentences]

    def by_passage(self, passages, bint offsets=False):
        """The same in a list for each passage. With `offsets`, MISC has each token's TokenRange."""
        cdef list held = list(passages), sentences = []
        cdef vector[string] typed, texts
        cdef vector[vector[int]] origins = vector[vector[int]](len(held))
        cdef vector[Setting] settings
        cdef vector[vector[string]] blocks = vector[vector[string]](len(held))
        cdef size_t p
        cdef int at
        for p, passage in enumerate(held):
            settings.push_back(Setting(passage.starts_paragraph, passage.is_line, passage.ends_document,
                                       passage.offset if offsets else -1))
            try:
                typed.push_back(passage.text.encode())
            except UnicodeEncodeError:
                raise passage.error("the text holds a lone surrogate, which is no character") from None
            if self.respeller is None:
                texts.push_back(typed.back())
                for at in range(len(passage.text) + 1):
                    origins[p].push_back(at)
            else:
                texts.push_back(self.respeller.running_text(passage.text, origins[p]).encode())
        self.judge = Judge(&self.weights.table, NULL, NULL, 0)
        with nogil:
            for p in range(texts.size()):
                self.text.read(Field(texts[p].data(), texts[p].size()))
                self.text.origins.swap(origins[p])
                decode(Field(typed[p].data(), typed[p].size()), self.text.typed)
                self.segment(settings[p], blocks[p])
        for p, passage in enumerate(held):
            sentences.append([Sentence(block, passage.path, passage.line) for block in blocks[p]])
        return sentences
