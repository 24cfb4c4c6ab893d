"""The edges, tops and predications of two graphs."""

from libcpp.algorithm cimport unique

cdef dict EXACT_KEYS = {
    stem: f"{stem}_exact"
    for stem in "labelled unlabelled labelled_notops unlabelled_notops tops predications frames".split()
}


@cython.final
cdef class Edges:
    """What is scored of a graph, as sorted sets. A predication is a verb with its core edges."""

    cdef vector[Labelled] labelled, unlabelled, tops, core
    cdef vector[int] core_sizes  # by word; -1 unless it is a predication
    cdef list edges, frames

    def __cinit__(self, graph, list tags not None, is_core):
        cdef int count = len(tags), source, target
        cdef Labelled edge
        self.edges, self.frames = list(map(tuple, graph.edges)), list(graph.frames or ["_"] * count)
        if len(self.frames) < count:
            raise ValueError("a graph needs one frame a word")
        self.core_sizes.assign(count + 1, -1)
        self.labelled.reserve(len(self.edges))
        self.unlabelled.reserve(len(self.edges))
        for source, target, label in self.edges:
            self.labelled.push_back(Labelled(Place(source, target), view(encoded(label))))
            self.unlabelled.push_back(Labelled(Place(source, target), string_view()))
        for target in graph.tops:
            self.tops.push_back(Labelled(Place(0, target), string_view()))
        as_set(self.labelled)
        as_set(self.unlabelled)
        as_set(self.tops)
        for source in graph.idle_predicates:
            self.add_predicate(source, tags)
        for edge in self.labelled:
            if self.add_predicate(edge.first.first, tags) and (
                is_core is None or is_core(decoded(Field(edge.second.data(), edge.second.size())))
            ):
                self.core.push_back(edge)
                self.core_sizes[edge.first.first] += 1

    cdef bint add_predicate(self, uint64_t word, list tags) except -1:
        """Whether it is a verb."""
        if not 0 < word < self.core_sizes.size():
            raise IndexError(f"the graph has no word {word}")
        if encoded(tags[word - 1]).text[0] != c"V":
            return False
        self.core_sizes[word] = max(self.core_sizes[word], 0)
        return True


cdef int as_set(vector[Labelled]& items) except -1:
    sort(items.begin(), items.end())
    items.erase(unique(items.begin(), items.end()), items.end())


cdef int record_exact(counts, str stem, long correct, long gold, long system) except -1:
    record(counts, stem, correct, gold, system)
    put(counts, EXACT_KEYS[stem], correct == gold == system)


def count_edges(Edges gold not None, Edges system not None):
    if gold.core_sizes.size() != system.core_sizes.size():
        raise ValueError("both graphs need the same words")
    cdef int tops = shared(gold.tops, system.tops, False), our_tops = gold.tops.size()
    cdef int their_tops = system.tops.size(), correct, ours, theirs, frames = 0, word, at
    cdef int our_start = 0, their_start = 0, size
    cdef bint complete
    counts = Counter.__new__(Counter)
    record_exact(counts, "tops", tops, our_tops, their_tops)
    correct = shared(gold.labelled, system.labelled, True)
    ours, theirs = gold.labelled.size(), system.labelled.size()
    record_exact(counts, "labelled_notops", correct, ours, theirs)
    record_exact(counts, "labelled", correct + tops, ours + our_tops, theirs + their_tops)
    correct = shared(gold.unlabelled, system.unlabelled, False)
    ours, theirs = gold.unlabelled.size(), system.unlabelled.size()
    record_exact(counts, "unlabelled_notops", correct, ours, theirs)
    record_exact(counts, "unlabelled", correct + tops, ours + our_tops, theirs + their_tops)
    correct = ours = theirs = 0
    for word in range(1, <int>gold.core_sizes.size()):
        size = gold.core_sizes[word]
        complete = 0 <= size == system.core_sizes[word]
        for at in range(size if complete else 0):
            complete &= gold.core[our_start + at] == system.core[their_start + at]
        correct += complete
        frames += complete and gold.frames[word - 1] == system.frames[word - 1]
        ours, our_start = ours + (size >= 0), our_start + max(size, 0)
        size = system.core_sizes[word]
        theirs, their_start = theirs + (size >= 0), their_start + max(size, 0)
    record_exact(counts, "predications", correct, ours, theirs)
    record_exact(counts, "frames", frames, ours, theirs)
    return counts
