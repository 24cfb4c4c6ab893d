"""One stage of the cascade: a log-linear model over each word's candidate tags, which keeps the likeliest.

A tag's score is the sum of its classes' scores, which it shares with other tags, and of features of the
whole tag. The first stage, which guesses, draws its candidates from all tags. A stage with templates for
pairs and triples is a second-order conditional random field.
"""

cimport cython
from libc.math cimport logf
from libc.stdint cimport uint32_t, uint64_t
from libcpp.vector cimport vector

from turboparse.learn.softmax cimport softmax
from turboparse.learn.task cimport Lesson, Task
from turboparse.models.tagger.example cimport PADDING, Candidate, Example, Word, words_of
from turboparse.score.features cimport Features, number_slots, row_width
from turboparse.score.hashing cimport mix64
from turboparse.score.weights cimport Gradient, Table, Weights

from turboparse.score.templates import Layout


# One tag for the word `w`.
cdef struct Choice:
    uint64_t values
    int w_word
    uint32_t tag, pos, fine
    uint32_t rank, odds  # by the stage before
    uint32_t seen, seen_alike, seen_pos, seen_tail


# Tags for `w` and the two words before it: pos, pos1, pos2.
cdef struct Run:
    uint64_t values, values1, shared, differing
    int w_word
    uint32_t tag, pos, fine, tag1, pos1, fine1, pos2, fine2


cdef struct Place:
    int w_word


cdef extern from * nogil:
    int __builtin_popcountll(uint64_t)

cdef enum:
    MOST = 32  # candidates that a word may keep
    OFTEN = 30  # a guessing stage learns from about this many tokens of a type in an epoch

cdef float NEGLIGIBLE = 0.02  # smaller errors in a probability are not worth an update
cdef float LIKELY = -2.3  # odds from which a candidate shows in its word's atoms

cdef Word numbered_word
cdef Place numbered_place
cdef Choice numbered_choice
cdef Run numbered_run
number_slots(&numbered_word, sizeof(Word))
number_slots(&numbered_place, sizeof(Place))
number_slots(&numbered_choice, sizeof(Choice))
number_slots(&numbered_run, sizeof(Run))
WORD_LAYOUT = Layout.of(numbered_word, sizeof(Word), PADDING - 1)
PART_LAYOUTS = {
    "word": Layout.of(numbered_place, sizeof(Place)),
    "choice": Layout.of(numbered_choice, sizeof(Choice)),
    "pair": Layout.of(numbered_run, sizeof(Run)),
    "triple": Layout.of(numbered_run, sizeof(Run)),
}


cdef inline int insert(vector[Candidate]& best, size_t first, size_t room, Candidate new) except -1 nogil:
    """Keep the `room` with the highest odds in best[first:], in descending order."""
    if best.size() - first < room:
        best.push_back(new)
    elif new.odds <= best.back().odds:
        return 0
    cdef size_t at = best.size() - 1
    while at > first and best[at - 1].odds < new.odds:
        best[at] = best[at - 1]
        at -= 1
    best[at] = new


cdef inline void repeat_onto(float* sums, int count, const float* terms, int period) noexcept nogil:
    """sums[i] += terms[i % period]"""
    cdef int i, t = 0
    for i in range(count):
        sums[i] += terms[t]
        t = 0 if t + 1 == period else t + 1


@cython.final
cdef class Stage(Task):
    cdef TagTable table
    cdef Corpus corpus
    cdef Features word_features, choice_features, pair_features, triple_features
    cdef bint guesses, chained
    cdef float margin, trust
    cdef int most, classes
    cdef const char* allowed  # by tag, for a stage that guesses; NULL allows all
    cdef vector[Candidate] options, shortlist
    cdef vector[int] starts, targets, changed
    cdef vector[float] scores, class_scores, run_scores, amounts
    cdef vector[Choice] choices
    cdef vector[Run] runs
    cdef Chain chain

    def __init__(self, TagTable table not None, plan, bint guesses, Corpus corpus=None):
        self.table, self.corpus, self.guesses = table, corpus, guesses
        self.chained = "pair" in plan.templates
        if not (1 <= plan.most <= MOST and 0 <= plan.margin < 100 and 0 <= plan.trust <= 1) or (
            guesses and self.chained
        ):
            raise ValueError("a stage of the tagger has impossible settings")
        self.margin, self.most, self.trust = plan.margin, plan.most, plan.trust
        self.classes = table.class_count
        features = {
            kind: Features(kind, templates, WORD_LAYOUT, PART_LAYOUTS[kind])
            for kind, templates in plan.templates.items()
        }
        self.word_features, self.choice_features = features["word"], features["choice"]
        if self.chained:
            self.pair_features, self.triple_features = features["pair"], features["triple"]
        self.class_scores.resize(row_width(table.class_count))
        self.chain = Chain()

    cdef float class_sum(self, int tag) noexcept nogil:
        cdef float total = 0
        cdef int c
        for c in range(self.table.tags[tag].first, self.table.tags[tag].last):
            total += self.class_scores[self.table.classes[c]]
        return total

    cdef int widen(self, const Word* word, int gold) except -1 nogil:
        """Add the tags whose classes score best to the last word's options."""
        cdef size_t first = self.starts.back(), listed = self.options.size(), o, other
        cdef Candidate new = Candidate(0, 0, 0, 0, 0, 0)
        cdef int tag
        self.shortlist.clear()
        for tag in range(self.table.size):
            if self.allowed == NULL or self.allowed[tag]:
                new.tag = tag
                new.odds = 1e30 if tag == gold else self.class_sum(tag) + self.table.tags[tag].prior
                insert(self.shortlist, 0, self.most, new)
        for new in self.shortlist:
            o = first
            while o < listed and self.options[o].tag != new.tag:
                o += 1
            if o == listed:
                self.options.push_back(new)
        for o in range(first, self.options.size()):
            self.options[o].odds = self.table.tags[self.options[o].tag].prior
            for other in range(first, listed):
                if self.table.tags[self.options[other].tag].pos == self.table.tags[self.options[o].tag].pos:
                    self.options[o].seen_pos = max(self.options[o].seen_pos, self.options[other].seen)

    cdef int list_choices(self, int i) except -1 nogil:
        cdef const Candidate* option
        cdef const Tag* tag
        cdef int c
        self.choices.resize(self.width(i))
        for c in range(self.width(i)):
            option = &self.options[self.starts[i] + c]
            tag = &self.table.tags[option.tag]
            self.choices[c] = Choice(
                tag.values, i, option.tag, tag.pos, tag.fine, min(c, 4), <int>(-1.5 * option.odds),
                option.seen, option.seen_alike, option.seen_pos, option.seen_tail)

    cdef int score_word(self, Example* example, int i, int gold, const Table* table) except -1 nogil:
        """List the next word's options, and their scores on their own."""
        cdef const Word* word = words_of(example) + i
        cdef Place place = Place(i)
        cdef int first = self.options.size(), c
        for c in range(word.first, word.first + word.choices):
            if self.allowed == NULL or self.allowed[example.candidates[c].tag]:
                self.options.push_back(example.candidates[c])
        if self.guesses or word.choices > 1:
            self.word_features.score_classes(table, &place, 1, self.classes, self.class_scores.data())
        if self.guesses:
            self.widen(word, gold)
        self.starts.push_back(self.options.size())
        self.scores.resize(self.options.size())
        if self.width(i) > 1:
            self.list_choices(i)
            self.choice_features.score(table, self.choices.data(), self.width(i), &self.scores[first])
            for c in range(first, self.starts[i + 1]):
                self.scores[c] += self.class_sum(self.options[c].tag) + self.trust * self.options[c].odds

    cdef int start(self, Example* example) except -1 nogil:
        self.options.clear()
        self.scores.clear()
        self.starts.assign(1, 0)
        self.word_features.start(words_of(example), 0, example.size - 1)
        self.choice_features.start(words_of(example), 0, example.size - 1)
        if self.chained:
            self.pair_features.start(words_of(example), 0, example.size)
            self.triple_features.start(words_of(example), 0, example.size)

    cdef int width(self, int i) noexcept nogil:
        return self.starts[i + 1] - self.starts[i] if 0 <= i < <int>self.starts.size() - 1 else 1

    cdef int tag_at(self, int i, int choice) noexcept nogil:
        cdef bint inside = 0 <= i < <int>self.starts.size() - 1
        return self.options[self.starts[i] + choice].tag if inside else self.table.size

    cdef int list_runs(self, int i) except -1 nogil:
        """The runs that end at word i, in the order of the chain's edges."""
        cdef const Tag* tags = self.table.tags.data()
        cdef int z, a, b, t, t1, t2
        self.runs.clear()
        for z in range(self.width(i - 2)):
            t2 = self.tag_at(i - 2, z)
            for a in range(self.width(i - 1)):
                t1 = self.tag_at(i - 1, a)
                for b in range(self.width(i)):
                    t = self.tag_at(i, b)
                    self.runs.push_back(Run(
                        tags[t].values, tags[t1].values, tags[t].values & tags[t1].values,
                        tags[t].values ^ tags[t1].values, i, t, tags[t].pos, tags[t].fine,
                        t1, tags[t1].pos, tags[t1].fine, tags[t2].pos, tags[t2].fine))

    cdef int infer(self, int size, const Table* table) except -1 nogil:
        """Replace the options' scores by their probabilities."""
        cdef int i, e, pairs, count, width
        cdef float* edges
        if not self.chained:
            for i in range(size):
                if self.width(i):
                    softmax(&self.scores[self.starts[i]], self.width(i))
            return 0
        self.chain.clear()
        for i in range(size + 1):
            edges, pairs = self.chain.extend(self.width(i)), self.width(i - 1) * self.width(i)
            count, width = self.width(i - 2) * pairs, self.width(i)
            if count > 1:
                self.list_runs(i)
                self.triple_features.score(table, self.runs.data(), count, edges)
            if pairs > 1:
                self.run_scores.resize(pairs)
                self.pair_features.score(table, self.runs.data(), pairs, self.run_scores.data())
                if width > 1:
                    repeat_onto(self.run_scores.data(), pairs, &self.scores[self.starts[i]], width)
                repeat_onto(edges, count, self.run_scores.data(), pairs)
        self.chain.normalise()
        self.scores.assign(self.options.size(), 0)
        for i in range(size):
            edges, width = &self.chain.edges[self.chain.edge_starts[i]], self.width(i)
            for e in range(self.width(i - 2) * self.width(i - 1)):
                repeat_onto(&self.scores[self.starts[i]], width, edges + e * width, width)

    cdef int nearest(self, int i, int gold) noexcept nogil:
        """The option to learn: the gold tag, or if that was pruned the one most like it."""
        cdef const Tag* wanted = &self.table.tags[max(gold, 0)]
        cdef const Tag* tag
        cdef int best = 0, most = -100, likeness, c
        for c in range(self.width(i) if gold >= 0 else 0):
            tag = &self.table.tags[self.tag_at(i, c)]
            likeness = 8 * (tag.pos == wanted.pos) + 2 * (tag.fine == wanted.fine) + (tag == wanted)
            likeness -= __builtin_popcountll(tag.values ^ wanted.values)
            if likeness > most:
                best, most = c, likeness
        return best

    cdef int teach_word(self, int i, const Table* table, Gradient& gradient) except -1 nogil:
        cdef Place place = Place(i)
        cdef const Tag* tag
        cdef float error
        cdef int c, k
        if not self.width(i) or self.scores[self.starts[i] + self.targets[i + 2]] > 1 - NEGLIGIBLE:
            return 0
        self.list_choices(i)
        self.class_scores.assign(self.class_scores.size(), 0)
        for c in range(self.width(i)):
            error = (c == self.targets[i + 2]) - self.scores[self.starts[i] + c]
            tag = &self.table.tags[self.tag_at(i, c)]
            if abs(error) > NEGLIGIBLE / 4:
                self.choice_features.add(table, &self.choices[c], error, gradient)
            for k in range(tag.first, tag.last):
                self.class_scores[self.table.classes[k]] += error
        self.changed.clear()
        self.amounts.clear()
        for k in range(self.classes):
            if abs(self.class_scores[k]) > NEGLIGIBLE:
                self.changed.push_back(k)
                self.amounts.push_back(self.class_scores[k])
        self.word_features.add_classes(table, &place, self.classes, self.changed.data(),
                                       self.amounts.data(), self.changed.size(), gradient)

    cdef int teach_runs(self, int i, const Table* table, Gradient& gradient) except -1 nogil:
        cdef const float* edges = &self.chain.edges[self.chain.edge_starts[i]]
        cdef const int* targets = &self.targets[i]  # of words i - 2, i - 1 and i
        cdef int pairs = self.width(i - 1) * self.width(i), e
        cdef int wanted = targets[0] * pairs + targets[1] * self.width(i) + targets[2]
        cdef float error
        if edges[wanted] > 1 - NEGLIGIBLE:
            return 0
        self.list_runs(i)
        self.run_scores.assign(pairs, 0)
        for e in range(<int>self.runs.size()):
            error = (e == wanted) - edges[e]
            self.run_scores[e % pairs] += error
            if abs(error) > NEGLIGIBLE / 2:
                self.triple_features.add(table, &self.runs[e], error, gradient)
        for e in range(pairs):
            if abs(self.run_scores[e]) > NEGLIGIBLE / 2:
                self.pair_features.add(table, &self.runs[e], self.run_scores[e], gradient)

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) except? -1 nogil:
        cdef Example* example = &self.corpus.examples[number]
        cdef float loss = 0
        cdef int i
        self.start(example)
        self.word_features.drop_out(lesson.dropout, lesson.seed)
        self.choice_features.drop_out(lesson.dropout, lesson.seed)
        if self.chained:
            self.pair_features.drop_out(lesson.dropout, lesson.seed)
            self.triple_features.drop_out(lesson.dropout, lesson.seed)
        self.targets.assign(example.size + 3, 0)
        for i in range(example.size):
            if self.guesses and mix64(lesson.seed + i) % (words_of(example)[i].count + 1) >= OFTEN:
                self.starts.push_back(self.starts.back())
                continue
            self.score_word(example, i, example.gold[i], lesson.table)
            self.targets[i + 2] = self.nearest(i, example.gold[i])
            if self.chained:  # the answer should win by a margin; earlier stages need true probabilities
                self.scores[self.starts[i] + self.targets[i + 2]] -= lesson.cost
        self.infer(example.size, lesson.table)
        for i in range(example.size):
            loss += 1 - self.scores[self.starts[i] + self.targets[i + 2]] if self.width(i) else 0
            self.teach_word(i, lesson.table, gradient)
        for i in range(example.size + 1 if self.chained else 0):
            self.teach_runs(i, lesson.table, gradient)
        return loss

    cdef int keep_best(self, Example* example, int i) except -1 nogil:
        """Make the likeliest options the word's candidates, and show them in its atoms."""
        cdef Word* word = words_of(example) + i
        cdef const Tag* tags = self.table.tags.data()
        cdef const float* scores = &self.scores[self.starts[i]]
        cdef Candidate* options = &self.options[self.starts[i]]
        # The commoner a word, the less likely that it has a tag which it never had in training.
        cdef float doubt = 0.45 * (word.frequency >> 3) * self.guesses, best = 0
        cdef int c, other
        word.first = example.candidates.size()
        for c in range(self.width(i)):
            best = max(best, scores[c])
        for c in range(self.width(i)):
            options[c].odds = logf(max(scores[c] / best, <float>1e-20)) if scores[c] < best else 0
            if self.most == 1:  # the answer's coarse tag counts as much as the whole of it
                for other in range(self.width(i)):
                    if tags[options[other].tag].pos == tags[options[c].tag].pos:
                        options[c].odds += scores[other] / best
            if options[c].odds >= (0 if options[c].seen else doubt) - self.margin or scores[c] == best:
                insert(example.candidates, word.first, self.most, options[c])
        word.choices, options = example.candidates.size() - word.first, &example.candidates[word.first]
        options[0].odds = 0
        word.tag = options[0].tag + 1
        word.pos, word.fine = tags[options[0].tag].pos, tags[options[0].tag].fine
        word.rival = tags[options[1].tag].fine if word.choices > 1 and options[1].odds > LIKELY else 0
        if self.guesses:
            word.guess = 0
            for c in range(min(word.choices, 4)):
                word.guess += mix64(tags[options[c].tag].fine) if options[c].odds > LIKELY else 0

    cdef int apply(self, Example* example, const Table* table) except -1 nogil:
        cdef int i
        self.start(example)
        for i in range(example.size):
            self.score_word(example, i, -1, table)
        self.infer(example.size, table)
        example.candidates.clear()
        for i in range(example.size):
            self.keep_best(example, i)

    def run(self, Weights weights not None, vector[size_t] numbers):
        """Narrow down the candidates of these sentences of the corpus."""
        cdef size_t number
        for number in numbers:
            if number >= self.corpus.examples.size():
                raise IndexError(f"there is no sentence {number}")
        with nogil:
            for number in numbers:
                self.apply(&self.corpus.examples[number], &weights.table)
                self.corpus.examples[number].candidates.shrink_to_fit()
