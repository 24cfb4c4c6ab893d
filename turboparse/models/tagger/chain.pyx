"""Marginals of a second-order chain whose positions have a few choices each.

An edge of position i is (z, a, b): the choices at i - 2, i - 1 and i. It lies at (z * A + a) * B + b,
where A and B are the numbers of choices. A state is (a, b), and

    forward[i][a, b] = sum over z of forward[i - 1][z, a] * exp(score[i][z, a, b])
"""

cimport cython
from libc.math cimport expf

cdef float FLOOR = -30  # no choice is ever impossible, so no sum is ever zero


cdef void softmax(float* scores, int count) noexcept nogil:
    cdef float best = scores[0], total = 0
    cdef int i
    for i in range(count):
        best = max(best, scores[i])
    for i in range(count):
        scores[i] = expf(max(scores[i] - best, FLOOR)) if scores[i] < best else 1
        total += scores[i]
    for i in range(count):
        scores[i] /= total


@cython.final
cdef class Chain:
    cdef void clear(self) noexcept nogil:
        """Two positions with one choice come before the first."""
        self.widths.assign(2, 1)
        self.edge_starts.assign(1, 0)
        self.state_starts.assign(1, 0)
        self.state_starts.push_back(1)
        self.edges.clear()

    cdef float* extend(self, int width) noexcept nogil:
        """Add a position. Returns its edges' scores, all zero, to be filled in before the next call."""
        cdef int start = self.edges.size(), states = self.widths.back() * width
        self.edges.resize(start + self.widths[self.widths.size() - 2] * states)
        self.edge_starts.push_back(self.edges.size())
        self.state_starts.push_back(self.state_starts.back() + states)
        self.widths.push_back(width)
        return &self.edges[start]

    cdef void normalise(self) noexcept nogil:
        """Replace each edge's score by its probability."""
        cdef int size = self.widths.size() - 2, i, e, state, width, states, count
        cdef double total, through
        cdef double* before
        cdef double* after
        cdef float* edges
        self.forward.assign(self.state_starts.back(), 0)
        self.backward.assign(self.state_starts.back(), 0)
        self.forward[0] = 1
        for i in range(size):
            edges, count = &self.edges[self.edge_starts[i]], self.edge_starts[i + 1] - self.edge_starts[i]
            before, after = &self.forward[self.state_starts[i]], &self.forward[self.state_starts[i + 1]]
            width, states, total = self.widths[i + 2], self.widths[i + 1] * self.widths[i + 2], 0
            softmax(edges, count)
            for e in range(count):
                through = before[e // width] * edges[e]
                after[e % states] += through
                total += through
            for state in range(states):
                after[state] /= total
        # Backwards, `backward` holds each state's probability, which its edges share as they made it up.
        for state in range(self.state_starts[size], self.state_starts[size + 1]):
            self.backward[state] = self.forward[state]
        for i in range(size - 1, -1, -1):
            edges, count = &self.edges[self.edge_starts[i]], self.edge_starts[i + 1] - self.edge_starts[i]
            before, after = &self.forward[self.state_starts[i]], &self.backward[self.state_starts[i + 1]]
            width, states = self.widths[i + 2], self.widths[i + 1] * self.widths[i + 2]
            for state in range(states):
                total, e = 0, state
                while e < count:
                    total += before[e // width] * edges[e]
                    e += states
                e = state
                while e < count:
                    through = after[state] * before[e // width] * edges[e] / total
                    self.backward[self.state_starts[i] + e // width] += through
                    edges[e] = through
                    e += states

    def marginals(self, widths, scores):
        """The edges' probabilities, from their scores; both are one flat list."""
        self.clear()
        for width in widths:
            self.extend(max(width, 1))
        if len(scores) != <int>self.edges.size():
            raise ValueError(f"the chain has {self.edges.size()} edges, not {len(scores)}")
        self.edges = scores
        self.normalise()
        return self.edges
