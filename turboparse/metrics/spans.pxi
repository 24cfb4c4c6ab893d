"""The brackets of two trees, in time that does not depend on their depth or their gaps."""

from turboparse.treebank.shape cimport read_numbers

SHORT = "short_"  # prefixes the counts of sentences up to the cut-off length
cdef dict SHORT_KEYS = {}


cdef struct Extent:
    int first, last, size
    uint64_t checksum


cdef inline uint64_t scrambled(uint64_t value) noexcept:
    """The finaliser of SplitMix64."""
    value = (value + 1) * 0x9E3779B97F4A7C15ULL
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ value >> 27) * 0x94D049BB133111EBULL
    return value ^ value >> 31


cdef vector[Extent] extents(const vector[int]& parents, const vector[int]& words,
                            const vector[int]& positions) except *:
    cdef vector[Extent] found = vector[Extent](parents.size(), Extent(1 << 30, -1, 0, 0))
    cdef Extent* above
    cdef size_t at
    for at in range(words.size()):
        found[words[at]] = Extent(positions[at], positions[at], 1, scrambled(positions[at]))
    for at in range(parents.size() - 1):
        above = &found[parents[at]]
        above.first, above.last = min(above.first, found[at].first), max(above.last, found[at].last)
        above.size += found[at].size
        above.checksum += found[at].checksum
    return found


cdef inline bint has_gap(const Extent& extent) noexcept:
    return extent.last - extent.first >= extent.size


cdef inline Place place_of(const Extent& extent) except *:
    """The first word or, with a gap, a checksum of 64 bits; then the size, and a bit that tells of a gap."""
    return Place(extent.checksum if has_gap(extent) else extent.first, extent.size << 1 | has_gap(extent))


@cython.final
cdef class Bracketing:
    """What is scored of a tree: the words to `keep`, and the labelled phrases that have one of them.

    `labels` starts at the first phrase, with None for one that does not count. A failed parse has nothing.
    """

    cdef public list words, tags
    cdef vector[int] parents  # with one more node, above every top
    cdef vector[int] kept, nodes
    cdef vector[Extent] below
    cdef list labels  # of `nodes`

    def __cinit__(self, tree, list keep not None, list labels not None):
        cdef list words = list(tree.words), tags = list(tree.labels)
        cdef int count = len(words), size = len(tree.parents), node
        if len(keep) < count or not count + len(labels) <= size == len(tags):
            raise ValueError("a tree needs one label and one parent a node")
        read_numbers(tree.parents, -1, size, self.parents)
        for node in range(size):
            if self.parents[node] < 0:
                self.parents[node] = size
            if self.parents[node] <= node:
                raise ValueError("a tree's phrases must follow their children")
        self.parents.push_back(-1)
        self.kept.reserve(count)
        self.nodes.reserve(len(labels))
        for node in range(count):
            if keep[node]:
                self.kept.push_back(node)
        self.words, self.tags = [words[node] for node in self.kept], [tags[node] for node in self.kept]
        self.below, self.labels = extents(self.parents, self.kept, counting_to(self.kept.size())), []
        for node in range(count, count + len(labels)):
            if self.below[node].size and labels[node - count] is not None:
                self.nodes.push_back(node)
                self.labels.append(labels[node - count])

    def by_node(self):
        """Each bracket: its label, and its `place_of` as one number, which is equal for equal words."""
        cdef Place place
        found = {}
        for node, label in zip(self.nodes, self.labels):
            place = place_of(self.below[node])
            found[node] = label, <object>place.first << 32 | <object>place.second
        return found

    def brackets(self):
        return Counter(self.by_node().values())

    def relabel(self, dict by_node not None):
        """Keep only these brackets, under these labels."""
        nodes = [node for node in <list>self.nodes if node in by_node]
        self.nodes, self.labels = nodes, [by_node[node][0] for node in nodes]

    def has_gaps(self):
        cdef int node
        return any([has_gap(self.below[node]) for node in self.nodes])

    cdef int list_brackets(self, vector[Labelled]& every, vector[Labelled]& gapped) except -1:
        cdef size_t at
        every.reserve(self.nodes.size())
        for at in range(self.nodes.size()):
            every.push_back(Labelled(place_of(self.below[self.nodes[at]]), view(encoded(self.labels[at]))))
        sort(every.begin(), every.end())
        for at in range(every.size()):
            if every[at].first.second & 1:
                gapped.push_back(every[at])


cdef vector[int] counting_to(int end) except *:
    cdef vector[int] numbers = vector[int](end)
    cdef int at
    for at in range(end):
        numbers[at] = at
    return numbers


def count_brackets(Bracketing gold not None, Bracketing system not None, bint failed, bint short):
    """The counts of a sentence that is scored. A `short` one has them twice."""
    cdef vector[Labelled] ours, theirs, our_gaps, their_gaps
    gold.list_brackets(ours, our_gaps)
    system.list_brackets(theirs, their_gaps)
    cdef int correct = shared(ours, theirs, True), unlabelled = shared(ours, theirs, False), crossing, at
    cdef int tags = 0
    counts = Counter.__new__(Counter)
    put(counts, "scored", 1)
    put(counts, "words", len(gold.tags))
    record(counts, "brackets", correct, ours.size(), theirs.size())
    record(counts, "unlabelled", unlabelled, ours.size(), theirs.size())
    record(counts, "discontinuous", shared(our_gaps, their_gaps, True), our_gaps.size(), their_gaps.size())
    if not failed:
        crossing = count_crossing(gold, system) if unlabelled < <int>theirs.size() else 0
        for at in range(min(len(gold.tags), len(system.tags))):
            tags += gold.tags[at] == system.tags[at]
        put(counts, "parsed", 1)
        put(counts, "crossing_brackets", crossing)
        put(counts, "uncrossed", crossing == 0)
        put(counts, "crossed_up_to_twice", crossing <= 2)
        put(counts, "exact_sentences", correct == <int>ours.size() == <int>theirs.size())
        put(counts, "tags_correct", tags)
    for key in list(counts) if short else ():
        if key not in SHORT_KEYS:
            SHORT_KEYS[key] = SHORT + key
        PyDict_SetItem(counts, SHORT_KEYS[key], <object>PyDict_GetItem(counts, key))
    return counts


cdef inline int unmarked(vector[int]& skip, int node) noexcept:
    while skip[node] != node:
        skip[node] = skip[skip[node]]
        node = skip[node]
    return node


cpdef int count_crossing(Bracketing gold, Bracketing system) except -1:
    """How many of the system's brackets cross one of gold's. Both have as many words.

    Link a word of each gold node to a word of its parent. The lowest gold bracket that a system node cuts is
    then the first whose links leave that node, and the node crosses something unless it lies within that one.
    """
    if gold is None or system is None or gold.kept.size() != system.kept.size():
        raise ValueError("both trees need the same words")
    cdef const int* ours = gold.parents.data()
    cdef const Extent* own = gold.below.data()
    cdef vector[int] ranks
    cdef int node, parent, one, other, top = gold.parents.size() - 1, crossing = 0
    # Words are ranked so that each gold node has a run of them, from `start` to before `end`.
    cdef vector[int] start = vector[int](top + 1, 0), end = start, bracket = vector[int](top + 1, top)
    # The nodes whose links lie within each bracket, as linked lists.
    cdef vector[int] first_member = vector[int](top + 1, -1), next_member = first_member
    for node in gold.nodes:
        bracket[node] = node
    for node in range(top - 1, -1, -1):
        parent = ours[node]
        start[node] = end[node] = end[parent]
        end[parent] += own[node].size
        if bracket[node] != node:
            bracket[node] = bracket[parent]
        if own[node].size:
            next_member[node] = first_member[bracket[parent]]
            first_member[bracket[parent]] = node
    ranks.reserve(gold.kept.size())
    for node in gold.kept:
        ranks.push_back(start[node])
    cdef vector[int] skip = counting_to(system.parents.size()), cut = vector[int](system.parents.size(), top)
    for parent in range(top):
        node = first_member[parent]
        while node >= 0:
            one = unmarked(skip, system.kept[own[node].first])
            other = unmarked(skip, system.kept[own[ours[node]].first])
            while one != other:
                one, other = min(one, other), max(one, other)
                cut[one], skip[one] = parent, system.parents[one]
                one = unmarked(skip, one)
            node = next_member[node]
    cdef vector[Extent] ranked = extents(system.parents, system.kept, ranks)
    for node in system.nodes:
        parent = cut[node]
        crossing += not start[parent] <= ranked[node].first <= ranked[node].last < end[parent]
    return crossing
