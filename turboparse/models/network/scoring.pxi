"""The scores of heads.py, for one sentence at a time. Word 0 is the root."""

cpdef enum:
    REACH = 512  # a head lies within so many words, unless it is given or no tree is left without it

cdef float FORBIDDEN = -1e4


cdef inline float bounded(float score) noexcept nogil:
    """Whatever the weights, the decoders get numbers."""
    return score if FORBIDDEN < score < -FORBIDDEN else FORBIDDEN


cdef inline int in_blocks(int count) noexcept nogil:
    return (count + FLOAT_BLOCK - 1) // FLOAT_BLOCK * FLOAT_BLOCK


cdef Floats floats(array) except *:
    cdef const float[::1] values = np.ascontiguousarray(array, np.float32).ravel()
    cdef Floats copy
    copy.assign(&values[0], &values[0] + values.shape[0])
    return copy


@cython.final
cdef class Scorer:
    cdef int length, arc_width, label_width, factor_width, labels
    cdef int arc_modifier, arc_head, label_modifier, label_head  # where these stretches begin
    cdef int[2][3] factors  # likewise, for siblings and for grandparents
    cdef int farthest
    cdef vector[int] classes  # of an arc, by its head's offset from -farthest to farthest; then the root's
    cdef Floats root, distances, label_distances
    cdef Floats label_weights  # for the modifier's stretch, the head's, and their product

    cdef int n, stride, first, last  # heads first..last, and the root, have their scores in `arcs`
    cdef const float* vectors
    cdef Floats keys  # [dimension, head]
    cdef vector[float] arcs
    cdef vector[float] pairs, label_scores  # a row for each arc that is being labelled

    def __init__(self, heads, labels, kinds):
        widths, weights = heads.widths, heads.weights
        starts = {name: stretch.start for name, stretch in heads.stretches.items()}
        self.length, self.labels = sum(widths.values()), len(labels.names)
        self.arc_width, self.label_width = widths["arc_head"], widths["label_head"]
        self.arc_modifier, self.arc_head = starts["arc_modifier"], starts["arc_head"]
        self.label_modifier, self.label_head = starts["label_modifier"], starts["label_head"]
        self.factor_width = min([widths[name] for kind in kinds for name in FACTORS[kind]], default=0)
        for kind in kinds:
            self.factors[kind == PartKind.GRANDPARENT] = [starts[name] for name in FACTORS[kind]]
        matrices = [weights[f"label_{name}"] for name in ("modifier", "head", "product", "distance")]
        shapes = [(self.label_width, self.labels)] * 3
        shapes += [(DISTANCES, self.labels), (DISTANCES,), (self.length,)]
        if (
            [one.shape for one in (*matrices, weights["distance"], weights["root"])] != shapes
            or min(widths.values()) < 0
            or not 0 < self.arc_width == widths["arc_modifier"]
            or not 0 < self.label_width == widths["label_modifier"]
            or not 0 < self.labels == len(labels.on_root) == len(labels.on_word)
        ):
            raise ValueError("the network's weights do not fit each other")
        *matrices, biases = [
            np.pad(one, [(0, 0), (0, in_blocks(self.labels) - self.labels)]) for one in matrices
        ]
        # A label stands only where the treebank had it.
        allowed = np.zeros(biases.shape, bool)
        allowed[:, : self.labels] = [labels.on_word] * (DISTANCES - 1) + [labels.on_root]
        self.label_weights = floats(matrices)
        self.label_distances = floats(np.where(allowed, biases, -np.inf))
        self.root, self.distances = floats(weights["root"]), floats(weights["distance"])
        self.farthest = LENGTHS.max()
        self.classes = distance_classes(np.r_[1 : 2 * self.farthest + 2, 0], np.array(self.farthest + 1))
        self.pairs.resize(FLOAT_ROWS * 3 * self.label_width)
        self.label_scores.resize(FLOAT_ROWS * in_blocks(self.labels))

    cdef int load(self, int n, const float* vectors) except -1 nogil:
        cdef int word
        self.n, self.vectors, self.stride = n, vectors, in_blocks(n + 1) + FLOAT_BLOCK
        self.keys.resize(<size_t>self.stride * self.arc_width)
        self.arcs.resize(self.stride)
        for word in range(1, n + 1):
            fetch(self.vector_of(word) + self.arc_modifier, (self.length - self.arc_modifier) * sizeof(float))
        copy_block(&self.root[self.arc_head], 1, 0, self.arc_width, 1, &self.keys[0], self.stride)
        copy_block(vectors + self.arc_head, 1, self.length, self.arc_width, n, &self.keys[1], self.stride)

    cdef inline const float* vector_of(self, int word) noexcept nogil:
        """The root's also stands for the end of a chain of siblings."""
        return self.vectors + <size_t>(word - 1) * self.length if 0 < word <= self.n else self.root.data()

    cdef inline int class_of(self, int head, int m) noexcept nogil:
        if not head:
            return self.classes.back()
        return self.classes[self.farthest + max(min(head - m, self.farthest), -self.farthest)]

    cdef void score_heads(self, int m) noexcept nogil:
        self.first, self.last = max(m - REACH, 1), min(m + REACH, self.n)
        if self.first > 1:
            self.score_range(m, 0, 0)
        self.score_range(m, self.first if self.first > 1 else 0, self.last)

    cdef void score_range(self, int m, int first, int last) noexcept nogil:
        cdef int head
        for head in range(first, first + in_blocks(last + 1 - first)):
            self.arcs[head] = self.distances[self.class_of(head, m)]
        add_product(self.vector_of(m) + self.arc_modifier, 1, self.arc_width, &self.keys[first],
                    self.stride, last + 1 - first, &self.arcs[first])

    cdef inline float arc(self, int head) noexcept nogil:
        """For the word that was scored last."""
        return bounded(self.arcs[head]) if not head or self.first <= head <= self.last else FORBIDDEN

    cdef float higher(self, bint is_grandparent, const int* words) noexcept nogil:
        cdef const float* first = self.vector_of(words[0]) + self.factors[is_grandparent][0]
        cdef const float* second = self.vector_of(words[1]) + self.factors[is_grandparent][1]
        cdef const float* third = self.vector_of(words[2]) + self.factors[is_grandparent][2]
        cdef float total = 0
        cdef int i
        for i in range(self.factor_width):
            total += first[i] * second[i] * third[i]
        return bounded(total)

    cdef void label_all(self, const int* tree, int* labels) noexcept nogil:
        cdef int m = 1, row, padded = in_blocks(self.labels)
        while m <= self.n:
            self.score_labels(&tree[m], m, min(<int>FLOAT_ROWS, self.n + 1 - m))
            for row in range(min(<int>FLOAT_ROWS, self.n + 1 - m)):
                labels[m + row] = place_of_largest(&self.label_scores[row * padded], self.labels)
            m += FLOAT_ROWS

    cdef int best_label(self, int head, int m) noexcept nogil:
        """Leaves all the scores in `label_scores`."""
        self.score_labels(&head, m, 1)
        return place_of_largest(self.label_scores.data(), self.labels)

    cdef void score_labels(self, const int* heads, int first, int count) noexcept nogil:
        """For `count` words from `first` on, under these heads."""
        cdef int width = self.label_width, padded = in_blocks(self.labels), row, i
        cdef const float* own
        cdef const float* other
        cdef float* pair
        for row in range(count):
            own = self.vector_of(first + row) + self.label_modifier
            other, pair = self.vector_of(heads[row]) + self.label_head, &self.pairs[row * 3 * width]
            for i in range(width):
                pair[i], pair[width + i], pair[2 * width + i] = own[i], other[i], own[i] * other[i]
            memcpy(&self.label_scores[row * padded],
                   &self.label_distances[self.class_of(heads[row], first + row) * padded],
                   padded * sizeof(float))
        add_product(self.pairs.data(), count, 3 * width, self.label_weights.data(), padded, self.labels,
                    self.label_scores.data())
