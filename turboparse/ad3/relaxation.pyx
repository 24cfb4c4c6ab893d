"""What the decoders on a sentence's factor graph share: a first tree, the graph, and rounding."""

from libc.math cimport INFINITY

from turboparse.ad3.flow cimport Flow
from turboparse.ad3.parse_graph cimport DROPPED, ParseGraph
from turboparse.decode.decoder cimport APPROXIMATE, INFEASIBLE, OPTIMAL, Decoder
from turboparse.decode.parts cimport CROSSING, PATH, Parts
from turboparse.decode.spanning cimport SpanningTree


cdef unsigned FLOW_KINDS = 1 << <int>PATH | 1 << <int>CROSSING


cdef class Relaxation(Decoder):
    def __cinit__(self):
        self.margin = INFINITY
        self.climbs = 2
        self.graph, self.spanning = ParseGraph(), SpanningTree()
        self.flow = Flow(self.graph)

    cdef bint relax(self, Parts parts) except -1 nogil:
        return False

    cdef int affordable_iterations(self) noexcept nogil:
        return self.graph.solver.affordable(self.iterations, self.graph.lattices.edges.size())

    cdef int decode(self, Parts parts, int* heads) noexcept nogil:
        return self._decode(parts, heads)

    cdef int _decode(self, Parts parts, int* heads) except -1 nogil:
        cdef unsigned kinds = self.kinds & parts.kinds
        cdef bint optimal, whole = self.flow.fits(parts) or not kinds & FLOW_KINDS
        self.graph.solver.clear()
        if not self.spanning.solve_floats(
            parts.n, parts.start.data(), parts.heads.data(), parts.scores.data(), self.single_root, heads
        ):
            return INFEASIBLE
        if kinds <= 1 or parts.arcs.size() == <size_t>parts.n:
            return OPTIMAL
        self.graph.kinds = kinds if whole else kinds & ~FLOW_KINDS
        self.graph.single_root = self.single_root
        self.flowing = self.flow.fits(parts) and (self.needs_flow or kinds & FLOW_KINDS != 0)
        self._climb(parts, heads)
        # The gains leave out paths and crossings, so they cannot tell which arcs to drop for those.
        self.graph.build(parts, self.tree.data(), INFINITY if self.graph.kinds & FLOW_KINDS else self.margin)
        optimal = self.graph.solver.variables.empty()
        if not optimal:
            if self.flowing:
                self.flow.add(parts)
            optimal = self._round(parts, heads, self.relax(parts))
        return OPTIMAL if optimal and whole and self.graph.complete else APPROXIMATE

    cdef int _climb(self, Parts parts, int* heads) except -1 nogil:
        """Replace the tree by the best one under its own gains, and leave the gains of the last."""
        cdef int climb, word
        cdef bint changed
        self.tree.assign(self.spanning.arcs.begin(), self.spanning.arcs.end())
        for climb in range(self.climbs + 1):
            self.graph.gains.measure(parts, self.graph.kinds, self.single_root, self.tree.data())
            self.rounded.resize(parts.n + 1)
            if climb == self.climbs or not self.spanning.solve(
                parts.n, parts.start.data(), parts.heads.data(), self.graph.gains.totals.data(),
                self.single_root, self.rounded.data(),
            ):
                break
            changed = False
            for word in range(1, parts.n + 1):
                changed |= heads[word] != self.rounded[word]
                heads[word], self.tree[word] = self.rounded[word], self.spanning.arcs[word]
            if not changed:
                break
        return 0

    cdef int _round(self, Parts parts, int* heads, bint optimal) except -1 nogil:
        """Take the best tree under the arcs' values, unless the first tree is better."""
        cdef int arc, word
        self.values.resize(parts.arcs.size())
        for arc in range(<int>parts.arcs.size()):
            self.values[arc] = -INFINITY if self.graph.variable[arc] == DROPPED else self.graph.value(arc)
        if not self.spanning.solve(
            parts.n, parts.start.data(), parts.heads.data(), self.values.data(), self.single_root,
            self.rounded.data(),
        ):
            return False
        if optimal or self.tree_score(parts, self.rounded.data()) > self.tree_score(parts, heads):
            for word in range(1, parts.n + 1):
                heads[word] = self.rounded[word]
        return optimal
