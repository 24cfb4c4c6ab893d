"""Between two stages: cut a pruner's proposals down to candidates, always leaving a tree."""

cimport cython
from libcpp.vector cimport vector

from turboparse.atoms.batch cimport ROLES, Batch, Candidates, Example, follow_heads
from turboparse.decode.decoder cimport INFEASIBLE, Decoder
from turboparse.decode.parts cimport ARC, Parts

import numpy as np

from turboparse.decode.spanning import Mst
from turboparse.decode.table import MAX_CHART_WORDS

cdef int CHART_WORDS = MAX_CHART_WORDS
cdef float LAST_RESORT = -14  # the log-probability of an arc that is added only to make a tree possible


cdef inline float best_chance(const Candidates* arcs, int m) noexcept nogil:
    cdef float best = arcs.chances[arcs.start[m]]
    cdef int i
    for i in range(arcs.start[m] + 1, arcs.start[m + 1]):
        best = max(best, arcs.chances[i])
    return best


cdef int narrow(const Candidates* wide, int n, float margin, const int* tree,
                Candidates* kept) except -1 nogil:
    """Keep the heads within `margin` of each word's best, and those of `tree` if there is one."""
    cdef int m, i, size = wide.start[n + 1]
    cdef float least
    kept.start.resize(n + 2)
    if <int>kept.roles.size() < size:
        kept.heads.resize(size)
        kept.chances.resize(size)
        kept.roles.resize(size)
    size = 0
    for m in range(1, n + 1):
        kept.start[m], least = size, best_chance(wide, m) - margin
        for i in range(wide.start[m], wide.start[m + 1]):
            kept.heads[size], kept.chances[size] = wide.heads[i], wide.chances[i]
            kept.roles[size] = wide.roles[i]
            size += (wide.chances[i] >= least) | (tree != NULL and wide.heads[i] == tree[m])
    kept.start[n + 1] = size


cdef int trim(Candidates* arcs) except -1 nogil:
    """Give back the spare room, which speeds parsing but would be most of a treebank's memory."""
    cdef int size = 0 if arcs.start.empty() else arcs.start.back()
    arcs.heads.resize(size)
    arcs.chances.resize(size)
    arcs.roles.resize(size)
    arcs.start.shrink_to_fit()
    arcs.heads.shrink_to_fit()
    arcs.chances.shrink_to_fit()
    arcs.roles.shrink_to_fit()


cdef int widen(const Candidates* few, int n, const Bound* bounds, Candidates* wide) except -1 nogil:
    """Let every word also attach to the root and to either neighbour, or within bounds to its spare heads."""
    cdef int[SPARES] extra
    cdef int m, i, e, extras
    wide.start.assign(n + 2, 0)
    wide.heads.clear()
    wide.chances.clear()
    wide.roles.clear()
    for m in range(1, n + 1):
        extra[0], extra[1] = 0, m - 1
        extras = 1 + (m > 1)
        extra[extras] = m + 1
        extras += m < n
        if bounds != NULL:
            extras = 0
            while extras < SPARES and bounds[m].spares[extras] >= 0:
                extra[extras] = bounds[m].spares[extras]
                extras += 1
        i, e = few.start[m], 0
        while i < few.start[m + 1] or e < extras:
            if e == extras or i < few.start[m + 1] and few.heads[i] <= extra[e]:
                e += e < extras and few.heads[i] == extra[e]
                wide.heads.push_back(few.heads[i])
                wide.chances.push_back(few.chances[i])
                wide.roles.push_back(few.roles[i])
                i += 1
            else:
                wide.heads.push_back(extra[e])
                wide.chances.push_back(LAST_RESORT)
                wide.roles.push_back(ROLES - 1)
                e += 1
        wide.start[m + 1] = wide.heads.size()


@cython.final
cdef class Cutter:
    """`decoder` is first-order; the candidates will hold its best tree, which also guides the next stage."""

    cdef Batch batch
    cdef Decoder decoder, spanning
    cdef Parts parts
    cdef Candidates widened
    cdef bint crossing  # whether the sentence's given arcs allow no tree of the decoder's class

    def __init__(self, Batch batch not None, Decoder decoder not None):
        self.batch, self.decoder, self.spanning, self.parts = batch, decoder, Mst(), Parts()

    cdef bint decode(self, int* heads) except -1 nogil:
        """Even a first-order chart can take minutes and gigabytes past its limit, so arcs may cross there."""
        if self.parts.n > CHART_WORDS or self.crossing:
            return self.spanning.decode(self.parts, heads) != INFEASIBLE
        return self.decoder.decode(self.parts, heads) != INFEASIBLE

    cdef bint best_tree(self, const Candidates* arcs, Example* example) except -1 nogil:
        cdef int i
        self.parts.reset(example.n, arcs.start.data(), arcs.heads.data(), 1 << ARC)
        for i in range(arcs.start[example.n + 1]):
            self.parts.scores[i] = arcs.chances[i]
        return self.decode(example.heads.data())

    cdef bint keep_tree(self, Example* example, float margin, const Bound* bounds) except -1 nogil:
        cdef Candidates* kept = &example.candidates
        cdef const Candidates* wide = &example.proposed
        narrow(wide, example.n, margin, NULL, kept)
        if self.best_tree(kept, example):
            return True
        if not self.best_tree(wide, example):
            widen(wide, example.n, bounds, &self.widened)
            wide = &self.widened
            if not self.best_tree(wide, example) and bounds != NULL:
                return False
        narrow(wide, example.n, margin, example.heads.data(), kept)
        return True

    cdef int cut(self, Example* example, float margin, const Bound* bounds) except -1 nogil:
        cdef const Candidates* kept = &example.candidates
        cdef int m, i
        self.crossing = False
        if not self.keep_tree(example, margin, bounds):
            self.crossing = True
            if not self.keep_tree(example, margin, bounds):
                with gil:
                    raise ValueError("the bounds allow no tree")
        for m in range(1, example.n + 1):
            for i in range(kept.start[m], kept.start[m + 1]):
                if kept.heads[i] == example.heads[m]:
                    example.words[m].role = kept.roles[i]
        follow_heads(example)

    def run(self, float margin, bounds=(), bint frugal=False):
        """Keep the heads whose log-probability is within `margin` of their word's best.

        Returns the numbers of the sentences whose bounds force arcs to cross. `frugal` frees the proposals.
        """
        cdef size_t count = len(self.batch), number
        cdef vector[vector[Bound]] given = bounds
        cdef vector[int] crossing
        check_bounds(given, self.batch.sentences)
        with nogil:
            for number in range(count):
                self.cut(&self.batch.examples[number], margin, bounds_of(given, number))
                if self.crossing:
                    crossing.push_back(number)
                if frugal:
                    self.batch.examples[number].proposed.start.clear()
                    trim(&self.batch.examples[number].proposed)
                    trim(&self.batch.examples[number].candidates)
        self.crossing = False
        return crossing

    def aim(self):
        """Set each training target: the candidates' tree with the most gold arcs, then the likeliest.

        Putting lost gold arcs back instead would teach later stages that unlikely arcs are always right.
        """
        cdef size_t count = len(self.batch), number
        cdef Example* example
        cdef const Candidates* arcs
        cdef int m, i, is_gold
        with nogil:
            for number in range(count):
                example = &self.batch.examples[number]
                arcs = &example.candidates
                self.parts.reset(example.n, arcs.start.data(), arcs.heads.data(), 1 << ARC)
                for m in range(1, example.n + 1):
                    for i in range(arcs.start[m], arcs.start[m + 1]):
                        is_gold = arcs.heads[i] == example.gold_heads[m]
                        self.parts.scores[i] = is_gold + arcs.chances[i] / 100
                example.target.resize(example.n + 1)
                self.decode(example.target.data())


cdef as_array(const vector[float]& values):
    return np.frombuffer((<char*>values.data())[:values.size() * sizeof(float)], np.float32)


def proposal_margins(Batch batch not None, numbers=None):
    """How far behind its word's best each proposed head lies: the gold heads, and all heads."""
    cdef vector[float] gold, every
    cdef const Example* example
    cdef const Candidates* proposed
    cdef int m, i
    cdef float best
    for number in range(len(batch)) if numbers is None else numbers:
        example = &batch.examples.at(number)
        proposed = &example.proposed
        for m in range(1, <int>proposed.start.size() - 1):
            best = best_chance(proposed, m)
            for i in range(proposed.start[m], proposed.start[m + 1]):
                every.push_back(best - proposed.chances[i])
                if proposed.heads[i] == example.gold_heads[m]:
                    gold.push_back(every.back())
    return as_array(gold), as_array(every)
