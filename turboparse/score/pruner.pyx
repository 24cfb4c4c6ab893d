"""One stage of the cascade: a softmax over each word's heads, which keeps the likely ones.

The first stage sees every head within the window; a later one, what the stage before has kept.
"""

cimport cython
from libcpp.algorithm cimport nth_element
from libcpp.vector cimport vector

from turboparse.score.task cimport Lesson, Task
from turboparse.score.arcs cimport WINDOW, Arc, add_guidance, describe_arcs
from turboparse.score.batch cimport NO_WORD, Batch, Candidates, Example, follow_heads
from turboparse.score.features cimport Features
from turboparse.score.weights cimport Gradient, Table, Weights

from turboparse.score.arcs import ARC_LAYOUT
from turboparse.score.batch import WORD_LAYOUT

cdef enum:
    MOST_HEADS = 16

cdef float NEGLIGIBLE = 0.02  # smaller gradients cost time and fill the table with noise


@cython.final
cdef class Pruner(Task):
    cdef Batch batch
    cdef Features features
    cdef vector[int] heads
    cdef vector[Arc] arcs
    cdef vector[float] scores, ranked

    def __init__(self, Batch batch not None, templates):
        self.batch = batch
        self.features = Features("pruner", templates, WORD_LAYOUT, ARC_LAYOUT)
        self.heads.resize(2 * WINDOW + 1)
        self.arcs.resize(2 * WINDOW + 1)
        self.scores.resize(2 * WINDOW + 1)

    cdef int list_heads(self, const Example* example, int m) noexcept nogil:
        cdef const Candidates* kept = &example.candidates
        cdef int count = 1, h
        if not kept.start.empty():
            count = kept.start[m + 1] - kept.start[m]
            for h in range(count):
                self.heads[h] = kept.heads[kept.start[m] + h]
            return count
        self.heads[0] = 0
        for h in range(max(1, m - WINDOW), min(example.n, m + WINDOW) + 1):
            if h != m:
                self.heads[count] = h
                count += 1
        return count

    cdef float weigh(self, const Example* example, int m, int count, const Table* table) noexcept nogil:
        """Leave exp(score - best score) of m's listed heads in `scores`, and return their sum."""
        cdef float* scores = self.scores.data()
        cdef float best, total = 0
        cdef int i
        if count == 1:
            scores[0] = 1
            return 1
        describe_arcs(example, m, self.heads.data(), count, self.arcs.data())
        if not example.candidates.start.empty():
            add_guidance(example, &example.candidates.chances[example.candidates.start[m]], count,
                         self.arcs.data())
        self.features.score(table, self.arcs.data(), count, scores)
        best = scores[0]
        for i in range(count):
            best = max(best, scores[i])
        for i in range(count):
            scores[i] = quick_exp(scores[i] - best)
        for i in range(count):
            total += scores[i]
        return total

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) noexcept nogil:
        cdef const Example* example = &self.batch.examples[number]
        cdef int m, i, count, gold
        cdef float total, amount, loss = 0
        self.features.start(example.words, NO_WORD, example.n)
        self.features.drop_out(lesson.dropout, lesson.seed)
        for m in range(1, example.n + 1):
            count, gold = self.list_heads(example, m), -1
            for i in range(count):
                gold = i if self.heads[i] == example.gold_heads[m] else gold
            if gold < 0:
                continue
            total = self.weigh(example, m, count, lesson.table)
            loss += 1 - self.scores[gold] / total
            for i in range(count):
                amount = (i == gold) - self.scores[i] / total
                if not -NEGLIGIBLE < amount < NEGLIGIBLE:
                    self.features.add(lesson.table, &self.arcs[i], amount, gradient)
        return loss

    cdef void propose(self, Example* example, const Table* table, float cut) noexcept nogil:
        cdef Candidates* proposed = &example.proposed
        cdef int m, i, count, room, size = 0
        cdef float total, least
        self.features.start(example.words, NO_WORD, example.n)
        proposed.start.resize(example.n + 2)
        proposed.start[0] = 0
        for m in range(1, example.n + 1):
            count = self.list_heads(example, m)
            total, least, room = self.weigh(example, m, count, table), cut, 0
            for i in range(count):
                room += self.scores[i] >= least
            if room > MOST_HEADS:
                self.ranked.assign(self.scores.data(), self.scores.data() + count)
                nth_element(self.ranked.begin(), self.ranked.end() - <int>MOST_HEADS, self.ranked.end())
                least = self.ranked[count - MOST_HEADS]
            proposed.start[m] = size
            proposed.heads.resize(size + room + 1)
            proposed.chances.resize(size + room + 1)
            for i in range(count):
                proposed.heads[size], proposed.chances[size] = self.heads[i], self.scores[i] / total
                # Among ties at the limit only the best stay, so equal scores cannot flood later stages.
                size += self.scores[i] > least or self.scores[i] == least and size - proposed.start[m] < MOST_HEADS
        proposed.start[example.n + 1] = size

    def run(self, Weights weights not None, float cut, numbers=None):
        """Propose the heads that are at least `cut` times as likely as a word's best, for these sentences."""
        cdef vector[int] chosen = range(len(self.batch)) if numbers is None else numbers
        cdef int number
        if not 0 < cut <= 1:
            raise ValueError(f"a pruner cannot have the cut {cut}")
        with nogil:
            for number in chosen:
                self.propose(&self.batch.examples[number], &weights.table, cut)


cdef inline float quick_exp(float x) noexcept nogil:
    """exp(x) for x <= 0 as (1 + x/256)**256: close enough, vectorised, and equal on every machine."""
    cdef float y = max(<float>1 + x / <float>256, <float>0.8)
    cdef int _
    for _ in range(8):
        y *= y
    return y


def accept(Batch batch not None, float cut=0):
    """Make the proposed heads the candidates, under a tighter cut if given, and follow the best ones."""
    cdef size_t count = len(batch), number
    with nogil:
        for number in range(count):
            accept_proposal(&batch.examples[number], cut)


cdef void accept_proposal(Example* example, float cut) noexcept nogil:
    cdef Candidates* kept = &example.candidates
    cdef int m, i, best, first, size = 0
    cdef float least
    kept.start.swap(example.proposed.start)
    kept.heads.swap(example.proposed.heads)
    kept.chances.swap(example.proposed.chances)
    for m in range(1, example.n + 1):
        first = best = kept.start[m]
        for i in range(first, kept.start[m + 1]):
            best = i if kept.chances[i] > kept.chances[best] else best
        example.heads[m], least = kept.heads[best], cut * kept.chances[best]
        kept.start[m] = size
        for i in range(first, kept.start[m + 1]):
            kept.heads[size], kept.chances[size] = kept.heads[i], kept.chances[i]
            size += kept.chances[i] >= least
    kept.start[example.n + 1] = size
    follow_heads(example)


def proposal_odds(Batch batch not None):
    """Relative to each word's best head: the probabilities of the gold head (0 if missing) and of all."""
    cdef vector[float] gold, every
    cdef const Example* example
    cdef const Candidates* proposed
    cdef int m, i
    cdef float best
    for number in range(len(batch)):
        example, proposed = &batch.examples[number], &batch.examples[number].proposed
        for m in range(1, example.n + 1):
            best = 0
            gold.push_back(0)
            for i in range(proposed.start[m], proposed.start[m + 1]):
                best = max(best, proposed.chances[i])
            for i in range(proposed.start[m], proposed.start[m + 1]):
                every.push_back(proposed.chances[i] / best)
                if proposed.heads[i] == example.gold_heads[m]:
                    gold[gold.size() - 1] = every.back()
    return gold, every
