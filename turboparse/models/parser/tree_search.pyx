"""The parser's last stage: score the surviving parts, find the best tree, and learn from its errors."""

cimport cython
from libcpp.vector cimport vector

from turboparse.atoms.batch cimport Batch, Candidates, Example
from turboparse.decode.decoder cimport INFEASIBLE, OPTIMAL, Decoder
from turboparse.decode.parts cimport Parts
from turboparse.learn.hinge cimport Hinge, hinge_loss
from turboparse.learn.task cimport Lesson, Task
from turboparse.score.weights cimport Gradient, Weights

from turboparse.decode.table import CHART_ROOM

include "part_scorer.pxi"
include "nbest/source.pxi"


@cython.final
cdef class TreeSearch(Task):
    cdef Batch batch
    cdef PartScorer scorer
    cdef Decoder decoder
    cdef Parts parts
    cdef int longest
    cdef vector[int] heads
    cdef Hinge hinge

    def __init__(self, Batch batch not None, dict templates, Decoder decoder not None, int longest):
        """Sentences over `longest` words, or with too many parts or items, keep the last pruner's tree."""
        self.batch, self.decoder, self.longest = batch, decoder, longest
        self.scorer, self.parts = PartScorer(templates), Parts()
        decoder.room = CHART_ROOM

    cdef bint list_parts(self, const Example* example) except -1 nogil:
        cdef const int* start = example.candidates.start.data()
        cdef const int* heads = example.candidates.heads.data()
        if example.n > self.longest:
            return False
        if example.n > 40 and self.parts.count(example.n, start, heads, self.scorer.kinds) > MOST_PARTS:
            return False
        self.parts.reset(example.n, start, heads, self.scorer.kinds)
        self.heads.resize(example.n + 1)
        return True

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) except? -1 nogil:
        """The hinge loss: the best rival, with a bonus for each wrong arc, against the target."""
        cdef const Example* example = &self.batch.examples[number]
        cdef const Candidates* kept = &example.candidates
        cdef float loss
        cdef int m, i, part
        if kept.start[example.n + 1] == example.n or not self.list_parts(example):
            return 0
        self.scorer.drop_out(lesson.dropout, lesson.seed)
        self.scorer.score(example, self.parts, lesson.table)
        cdef float* scores = self.parts.scores.data()
        for m in range(1, example.n + 1):
            if example.target[m] == example.gold_heads[m]:
                for i in range(kept.start[m], kept.start[m + 1]):
                    scores[i] += lesson.cost * (kept.heads[i] != example.target[m])
        if self.decoder.decode(self.parts, self.heads.data()) == INFEASIBLE:
            return 0
        self.decoder.solution(self.parts, self.heads.data(), self.hinge.rival, self.hinge.amounts)
        self.decoder.tree_parts(self.parts, example.target.data(), self.hinge.target)
        loss = hinge_loss(self.hinge, self.parts.scores)
        if loss >= 0:  # else an approximate decoder has missed the target, which needs no help
            for part in self.hinge.disputed:
                self.scorer.add(example, self.parts, part, lesson.table, self.hinge.balance[part], gradient)
        return loss

    def run(self, Weights weights not None, numbers=None):
        """Parse these sentences, or all. Returns how many trees are certainly best, and the too long."""
        cdef vector[int] chosen = range(len(self.batch)) if numbers is None else numbers
        cdef Example* example
        cdef vector[int] too_long
        cdef int certified = 0, status, number
        with nogil:
            for number in chosen:
                example = &self.batch.examples[number]
                if example.candidates.start[example.n + 1] == example.n:
                    certified += 1
                elif self.list_parts(example):
                    self.scorer.score(example, self.parts, &weights.table)
                    status = self.decoder.decode(self.parts, self.heads.data())
                    certified += status == OPTIMAL
                    if status != INFEASIBLE:
                        example.found = self.heads
                        continue
                    too_long.push_back(number)
                else:
                    too_long.push_back(number)
                example.found = example.heads
        return certified, too_long
