"""Labels that spell one constituent tree together.

A network labels each arc alone. But a head's modifiers must agree: those at one level of its spine name
one category, and no level below them is empty. A label changes while that lowers

    FAULT * faults - the sum of the labels' scores
"""

cdef enum:
    MOST_MODIFIERS = 64  # a head with more is left to the repairs of decoding

cdef float FAULT = 6


@cython.final
cdef class Spines:
    cdef Scorer scorer
    cdef vector[int] categories, numbers  # by label; the category is -1 where any level will do
    cdef bint relative  # whether a number counts from the previous modifier on that side
    cdef vector[pair[int, int]] arcs  # heads and modifiers, in order
    cdef const Bound* bounds  # by word, or NULL
    cdef vector[int] levels  # of one spine: each level's category, or -1

    def __init__(self, Scorer scorer not None, names, str scheme):
        from turboparse.reduce.trees.skeleton import WRAPPER, label_parts

        found = list(map(label_parts, names))
        known = {(WRAPPER, False): -1}
        self.categories = [known.setdefault(one[:2], len(known)) if one else -1 for one in found]
        self.numbers = [one[2] if one else 0 for one in found]
        self.scorer, self.relative = scorer, scheme == "delta"

    cdef int mend(self, const int* tree, int* labels, const Bound* bounds) except -1 nogil:
        """Given labels stay, and the others agree with them."""
        cdef int first = 0, end, m
        self.arcs.clear()
        self.bounds = bounds
        for m in range(1, self.scorer.n + 1):
            self.arcs.push_back(pair[int, int](tree[m], m))
            if self.is_given(m):
                labels[m] = bounds[m].label
        sort(self.arcs.begin(), self.arcs.end())
        for end in range(1, self.scorer.n + 1):
            if end == self.scorer.n or self.arcs[end].first != self.arcs[first].first:
                for m in range(end - first if end - first <= MOST_MODIFIERS else 0):
                    if not self.improve(first, end, labels):
                        break
                first = end

    cdef inline bint is_given(self, int m) noexcept nogil:
        return self.bounds != NULL and 0 <= self.bounds[m].label < self.scorer.labels

    cdef bint improve(self, int first, int end, int* labels) except -1 nogil:
        """Make the best change of one label among these arcs, if any pays."""
        cdef const float* scores = self.scorer.label_scores.data()
        cdef int faults = self.faults(first, end, labels), word = 0, chosen = 0, arc, m, old, label
        cdef float best = 0, gain
        for arc in range(first, end if faults else first):
            m = self.arcs[arc].second
            if self.is_given(m):
                continue
            old = labels[m]
            self.scorer.best_label(self.arcs[arc].first, m)
            for label in range(self.scorer.labels):
                gain = FAULT * faults + scores[label] - scores[old]
                if gain > best:
                    labels[m] = label
                    gain -= FAULT * self.faults(first, end, labels)
                    if gain > best + 1e-3:
                        best, word, chosen = gain, m, label
            labels[m] = old
        if word:
            labels[word] = chosen
        return word != 0

    cdef int faults(self, int first, int end, const int* labels) except -1 nogil:
        cdef int head = self.arcs[first].first, middle = first, count = 0, side, step, level, label
        while middle < end and self.arcs[middle].second < head:
            middle += 1
        self.levels.clear()
        for side in range(2):
            level = 1
            for step in range(end - middle if side else middle - first):
                label = labels[self.arcs[middle + step if side else middle - 1 - step].second]
                level = min(max(self.numbers[label] + self.relative * level, 1), <int>MOST_MODIFIERS)
                if self.categories[label] < 0:
                    continue
                if <int>self.levels.size() < level:
                    self.levels.resize(level, -1)
                if self.levels[level - 1] < 0:
                    self.levels[level - 1] = self.categories[label]
                count += self.levels[level - 1] != self.categories[label]
        for level in range(<int>self.levels.size()):
            count += self.levels[level] < 0
        return count
