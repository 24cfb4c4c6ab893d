"""Parsing with AD3.

In place of a factor for the whole tree, which every change would wake, the graph gains a constraint
whenever a cycle shows: some arc must enter its words. All such constraints together describe the
same polytope.
"""

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from turboparse.ad3.amounts cimport add_amounts
from turboparse.ad3.logic cimport AT_LEAST_ONE
from turboparse.ad3.relaxation cimport Relaxation
from turboparse.decode.decoder cimport Decoder
from turboparse.decode.parts cimport Parts


cdef class Ad3(Relaxation):
    """Any part kinds; arcs may cross."""

    cdef public double penalty, tolerance
    cdef bint fractional
    cdef vector[int] likeliest, visitor  # by word: its head, and where the walk began that first met it
    cdef vector[uint64_t] cuts  # a hash of each constrained set of words
    cdef vector[float] dense

    def __cinit__(self):
        self.iterations, self.penalty, self.tolerance = 200, 1, 1e-3

    def stats(self):
        return (self.graph.solver.iterations, self.graph.solver.variables.size(), self.graph.solver.sites.size(), self.graph.lattices.edges.size(), self.cuts.size(), self.fractional)

    def relaxed(self, Parts parts not None):
        """Decode, and return the answer before rounding as {index of a part: amount}."""
        cdef vector[int] heads = self.best(parts)[1], found
        cdef vector[float] amounts
        if not heads.empty():
            self.solution(parts, heads.data(), found, amounts)
        return dict(zip(<list>found, <list>amounts))

    cdef int decode(self, Parts parts, int* heads) noexcept nogil:
        self.fractional = False
        return Relaxation.decode(self, parts, heads)

    cdef bint relax(self, Parts parts) except -1 nogil:
        cdef int iteration
        cdef bint converged
        self.cuts.clear()
        self.graph.solver.start(self.penalty * self.graph.solver.typical_share())
        for iteration in range(1, self.affordable_iterations() + 1):
            self.graph.solver.iterate()
            if self.graph.solver.contradicted:
                return False
            converged = self.graph.solver.residual < self.tolerance
            if (converged or iteration % 4 == 0) and not self.flowing and self._cut_cycles(parts):
                continue
            if converged:
                if self.graph.solver.certifies():
                    return True
                if not self.graph.solver.is_integral(0.05):
                    break
        self.fractional = True
        return False

    cdef bint _cut_cycles(self, Parts parts) except -1 nogil:
        """Constrain the new cycles among the likeliest arcs; return whether there were any."""
        cdef size_t before = self.cuts.size()
        cdef int first, word, arc, best
        self.likeliest.resize(parts.n + 1)
        self.visitor.assign(parts.n + 1, 0)
        for word in range(1, parts.n + 1):
            best = self.tree[word]
            if self.graph.value(best) < 0.5:
                for arc in range(parts.start[word], parts.start[word + 1]):
                    if self.graph.value(arc) > self.graph.value(best):
                        best = arc
            self.likeliest[word] = parts.heads[best]
        for first in range(1, parts.n + 1):
            word = first
            while word and not self.visitor[word]:
                self.visitor[word] = first
                word = self.likeliest[word]
            if self.visitor[word] == first:
                self._cut(parts, word)
        return self.cuts.size() > before

    cdef int _cut(self, Parts parts, int first) except -1 nogil:
        """Require an arc into the cycle through a word."""
        cdef uint64_t mixed, key = 0
        cdef int arc, word = first
        while self.visitor[word] != -first:
            self.visitor[word] = -first
            mixed = <uint64_t>word * 0x9E3779B97F4A7C15ULL
            key += (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL
            word = self.likeliest[word]
        for mixed in self.cuts:
            if mixed == key:
                return 0
        self.cuts.push_back(key)
        self.graph.solver.add_factor(self.graph.count, AT_LEAST_ONE)
        while True:
            for arc in range(parts.start[word], parts.start[word + 1]):
                if self.graph.variable[arc] >= 0 and self.visitor[parts.heads[arc]] != -first:
                    self.graph.solver.link(self.graph.variable[arc])
            word = self.likeliest[word]
            if word == first:
                return 0

    cdef void solution(
        self, Parts parts, const int* heads, vector[int]& found, vector[float]& amounts
    ) noexcept nogil:
        cdef size_t part
        if not self.fractional:
            Decoder.solution(self, parts, heads, found, amounts)
            return
        self.dense.assign(parts.scores.size(), 0)
        add_amounts(self.graph, parts, self.dense.data())
        if self.flowing:
            self.flow.add_amounts(parts, self.dense.data())
        found.clear()
        amounts.clear()
        for part in range(self.dense.size()):
            if self.dense[part] > 1e-4:
                found.push_back(part)
                amounts.push_back(self.dense[part])
