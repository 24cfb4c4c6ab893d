"""One stage of the cascade: a softmax over each word's heads, which keeps the likely ones.

The first stage sees every head within the window; a later one, what the stage before has kept.
"""

cimport cython
from libc.math cimport logf
from libcpp.algorithm cimport nth_element
from libcpp.vector cimport vector

from turboparse.atoms.arcs cimport WINDOW, ArcAtoms, add_guidance, describe_arcs, reach_place
from turboparse.atoms.batch cimport NO_WORD, ROLES, Batch, Candidates, Example
from turboparse.learn.softmax cimport quick_softmax, softmax_rows
from turboparse.learn.task cimport Lesson, Task
from turboparse.score.features cimport Features
from turboparse.score.weights cimport Gradient, Table, Weights

from turboparse.atoms.arcs import ARC_LAYOUT
from turboparse.atoms.batch import WORD_LAYOUT

include "reach.pxi"
include "../pipeline/bounds.pxi"
include "cut.pxi"

cdef enum:
    MOST_HEADS = 16
    ROOM = 2 * WINDOW + 16  # for one word's heads, read in whole vectors

cdef float NEGLIGIBLE = 0.02  # smaller gradients cost time and fill the table with noise
cdef float HOPELESS = -8  # a head that scores this far below the best is not even proposed


@cython.final
cdef class Pruner(Task):
    cdef Batch batch
    cdef Features features, role_features
    cdef bint has_roles
    cdef vector[int] heads
    cdef vector[ArcAtoms] arcs
    cdef vector[unsigned char] roles, reach
    cdef vector[float] scores, odds, role_odds, ranked

    def __init__(self, Batch batch not None, templates, role_templates=(), reach=None):
        """With `role_templates` the softmax is over heads and labels. `learn_reach` makes `reach`."""
        self.batch = batch
        self.features = Features("pruner", templates, WORD_LAYOUT, ARC_LAYOUT)
        if role_templates:
            self.role_features = Features("roles", role_templates, WORD_LAYOUT, ARC_LAYOUT)
            self.has_roles = True
            self.role_odds.resize(<int>ROOM * ROLES)
        self.reach = [WINDOW] * PLACES if reach is None else reach.tobytes()
        if self.reach.size() != PLACES:
            raise ValueError("the table of reach has the wrong size")
        self.heads.resize(ROOM)
        self.arcs.resize(ROOM)
        self.scores.resize(ROOM)
        self.odds.resize(ROOM)
        self.roles.resize(ROOM)

    cdef int list_heads(self, const Example* example, int m) noexcept nogil:
        cdef const Candidates* kept = &example.candidates
        cdef int count = 1, h
        if not kept.start.empty():
            count = kept.start[m + 1] - kept.start[m]
            for h in range(count):
                self.heads[h] = kept.heads[kept.start[m] + h]
            return count
        cdef const unsigned char* reach = &self.reach[reach_place(example.words[m].pos_number, False)]
        cdef int* heads = self.heads.data()
        heads[0] = 0
        for h in range(max(1, m - WINDOW), m):
            heads[count] = h
            count += m - h <= reach[example.words[h].pos_number]
        reach = &self.reach[reach_place(example.words[m].pos_number, True)]
        for h in range(m + 1, min(example.n, m + WINDOW) + 1):
            heads[count] = h
            count += h - m <= reach[example.words[h].pos_number]
        return count

    cdef float weigh(self, const Example* example, int m, int count, const Table* table) noexcept nogil:
        """Score m's listed heads relative to the best. `odds` gets the exponentials; returns their sum."""
        cdef float* scores = self.scores.data()
        cdef float* odds = self.odds.data()
        if count == 1 and not self.has_roles:
            scores[0], odds[0] = 0, 1
            return 1
        describe_arcs(example, m, self.heads.data(), count, self.arcs.data())
        if not example.candidates.start.empty():
            add_guidance(example, example.candidates.start[m], count, self.arcs.data())
        scores[0] = 0
        if count > 1:
            self.features.score(table, self.arcs.data(), count, scores)
        if self.has_roles:
            self.role_features.score_classes(table, self.arcs.data(), count, ROLES, self.role_odds.data())
            softmax_rows(self.role_odds.data(), count, scores, self.roles.data())
        return quick_softmax(scores, count, odds)

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) except? -1 nogil:
        cdef const Example* example = &self.batch.examples[number]
        cdef int m, i, count, gold, role
        cdef float total, loss = 0
        self.features.start(example.words, NO_WORD, example.n)
        if self.has_roles:
            self.role_features.start(example.words, NO_WORD, example.n)
        self.features.drop_out(lesson.dropout, lesson.seed)
        if self.has_roles:
            self.role_features.drop_out(lesson.dropout, lesson.seed)
        for m in range(1, example.n + 1):
            count, gold = self.list_heads(example, m), -1
            for i in range(count):
                gold = i if self.heads[i] == example.gold_heads[m] else gold
            if gold < 0:
                continue
            total = self.weigh(example, m, count, lesson.table)
            loss += 1 - self.odds[gold] / total
            self.learn_heads(count, gold, total, lesson.table, gradient)
            if self.has_roles:
                role = min(<unsigned>example.gold_labels[m], <unsigned>ROLES - 1)
                self.learn_roles(count, gold, role, total, lesson.table, gradient)
        return loss

    cdef int learn_heads(self, int count, int gold, float total, const Table* table,
                         Gradient& gradient) except -1 nogil:
        """The gold head gains just what its rivals lose, so that leaving out the negligible is no bias."""
        cdef float chance, gain = 0
        cdef int i
        for i in range(count):
            chance = self.odds[i] / total
            if i != gold and chance >= NEGLIGIBLE:
                self.features.add(table, &self.arcs[i], -chance, gradient)
                gain += chance
        if gain:
            self.features.add(table, &self.arcs[gold], gain, gradient)

    cdef int learn_roles(self, int count, int gold, int gold_role, float total, const Table* table,
                         Gradient& gradient) except -1 nogil:
        """The same over pairs of a head and a role."""
        cdef int[ROLES] chosen
        cdef float[ROLES] amounts
        cdef float chance, gain = 0
        cdef int turn, i, role, size
        for turn in range(1, count + 1):
            i, size = (gold + turn) % count, 0  # the gold head comes last
            for role in range(ROLES):
                chance = self.odds[i] / total * self.role_odds[i * ROLES + role]
                if chance >= NEGLIGIBLE and (i != gold or role != gold_role):
                    chosen[size], amounts[size] = role, -chance
                    size, gain = size + 1, gain + chance
            if i == gold and gain:
                chosen[size], amounts[size] = gold_role, gain
                size += 1
            if size:
                self.role_features.add_classes(table, &self.arcs[i], ROLES, chosen, amounts, size, gradient)

    cdef int propose(self, Example* example, const Table* table, const Bound* bounds) except -1 nogil:
        cdef Candidates* proposed = &example.proposed
        cdef const float* scores = self.scores.data()
        cdef int m, i, count, room, size = 0
        cdef float normaliser, least
        self.features.start(example.words, NO_WORD, example.n)
        if self.has_roles:
            self.role_features.start(example.words, NO_WORD, example.n)
        proposed.start.resize(example.n + 2)
        proposed.start[0] = 0
        for m in range(1, example.n + 1):
            count = self.list_heads(example, m)
            if bounds != NULL and example.candidates.start.empty():
                count = within_bounds(bounds, m, self.heads.data(), count)
            normaliser, least, room = logf(self.weigh(example, m, count, table)), HOPELESS, 0
            if bounds != NULL and bounds[m].label >= 0 and self.has_roles:
                for i in range(count):
                    self.roles[i] = min(bounds[m].label, <int>ROLES - 1)
            for i in range(count):
                room += scores[i] >= least
            if room > MOST_HEADS:
                self.ranked.assign(scores, scores + count)
                nth_element(self.ranked.begin(), self.ranked.end() - <int>MOST_HEADS, self.ranked.end())
                least = self.ranked[count - MOST_HEADS]
            proposed.start[m] = size
            if <int>proposed.roles.size() <= size + room:
                proposed.heads.resize(2 * (size + room))
                proposed.chances.resize(2 * (size + room))
                proposed.roles.resize(2 * (size + room))
            for i in range(count):
                proposed.heads[size], proposed.chances[size] = self.heads[i], scores[i] - normaliser
                proposed.roles[size] = self.roles[i]
                # Ties at the limit count only while there is room, so that they cannot flood later stages.
                size += (scores[i] > least) | (scores[i] == least) & (size - proposed.start[m] < MOST_HEADS)
        proposed.start[example.n + 1] = size

    def run(self, Weights weights not None, numbers=None, bounds=(), bint frugal=False):
        """Propose heads for the sentences with these numbers, or for all, within each one's bounds."""
        cdef vector[int] chosen = range(len(self.batch)) if numbers is None else numbers
        cdef vector[vector[Bound]] given = bounds
        cdef int number
        check_bounds(given, self.batch.sentences)
        with nogil:
            for number in chosen:
                self.propose(&self.batch.examples[number], &weights.table, bounds_of(given, number))
                if frugal:
                    trim(&self.batch.examples[number].proposed)
