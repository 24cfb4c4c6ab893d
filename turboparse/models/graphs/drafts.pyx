"""A batch of sentences, with what each stage of the graph parser leaves for the next."""

cimport cython
from libcpp.algorithm cimport lower_bound, stable_sort

from turboparse.reduce.trees.arcs cimport Arcs, read_arcs
from turboparse.score.batch cimport Example, follow_heads


cdef bint precedes(const Edge& one, const Edge& other) noexcept nogil:
    return one.mod < other.mod or one.mod == other.mod and one.head < other.head


cdef int given_label(const Draft* draft, int head, int mod) noexcept nogil:
    cdef Edge* first = <Edge*>draft.given.data()
    cdef Edge* end = first + draft.given.size()
    first = lower_bound(first, end, Edge(head, mod, 0, 0), precedes)
    return first.label if first != end and first.head == head and first.mod == mod else NO_EDGE


cdef void follow_guide(Example* example, Draft* draft, Arcs& arcs) noexcept nogil:
    cdef int i, m
    read_arcs(example.source, arcs)
    for i in range(example.n - 1, -1, -1):
        m = arcs.bottom_up[i] + 1
        example.heads[m] = arcs.heads[m - 1] + 1
        draft.depths[m] = draft.depths[example.heads[m]] + 1
    follow_heads(example)


@cython.final
cdef class Drafts:
    def __init__(self, lexicon):
        self.batch = Batch(lexicon)

    def __len__(self):
        return len(self.batch)

    def fill(self, sentences, bint guided):
        """If `guided`, HEAD and DEPREL hold the guide's trees, and MISC their probabilities."""
        self.batch.fill(sentences)
        cdef size_t count = len(self.batch), number
        cdef Arcs arcs
        self.drafts.clear()
        self.drafts.resize(count)
        with nogil:
            for number in range(count):
                if guided:
                    self.drafts[number].depths.assign(self.batch.examples[number].n + 1, 0)
                    follow_guide(&self.batch.examples[number], &self.drafts[number], arcs)

    def give(self, graphs, dict numbers):
        """Each sentence's edges as (head, modifier, label). A label without a number becomes -1."""
        cdef vector[Edge]* given
        cdef int number, head, mod, n
        for number, edges in zip(range(len(self)), graphs, strict=True):
            given, n = &self.drafts[number].given, self.batch.examples[number].n
            given.clear()
            for head, mod, label in edges:
                if not (0 <= head <= n and 0 < mod <= n):
                    raise ValueError(f"a graph of {n} words cannot have an edge from {head} to {mod}")
                given.push_back(Edge(head, mod, numbers.get(label, -1), 0))
            stable_sort(given.begin(), given.end(), precedes)

    def found(self, list labels):
        """Each sentence's edges and tops."""
        cdef Edge edge
        graphs = []
        for number in range(len(self)):
            edges, tops = [], []
            for edge in self.drafts[number].found:
                if edge.head:
                    edges.append((edge.head, edge.mod, labels[edge.label]))
                else:
                    tops.append(edge.mod)
            graphs.append((sorted(edges), tops))
        return graphs

    def tally(self, str stage):
        """How many edges the list "pairs", "options" or "found" has, and how many of them are given ones."""
        cdef Draft* draft
        cdef vector[Edge]* edges
        cdef Edge edge
        cdef long listed = 0, right = 0
        cdef int gold, which = ("pairs", "options", "found").index(stage)
        for number in range(len(self)):
            draft = &self.drafts[number]
            edges = &draft.pairs if which == 0 else &draft.options if which == 1 else &draft.found
            listed += edges.size()
            for edge in edges[0]:
                gold = given_label(draft, edge.head, edge.mod)
                right += gold == edge.label if which else gold != NO_EDGE
        return listed, right
