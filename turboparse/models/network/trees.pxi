"""A sentence's trees under a network's scores: a few likely heads a word, and our decoders over those.

A tree's score is the sum of its heads' log-probabilities, and of its weighted higher-order parts.
"""

cdef enum Breadth:
    NARROW  # heads within 6 of the best, at most 5
    SPARED  # and spare ones that are sure to allow a tree
    WIDE  # within 16, at most 10, and the spare ones
    GIVEN  # those of `tree`

cdef float UNSEEN_LABEL = -20  # what a label costs that the model lacks, or has never seen in that place
cdef string PREFIX = ANALYSIS_PREFIX.encode()


@cython.final
cdef class TreeFinder:
    cdef Scorer scorer
    cdef Spines spines
    cdef Parts parts
    cdef Decoder decoder, spanning
    cdef public Decoder crossing  # for given arcs that cross, where the usual decoder cannot
    cdef PyObject* active  # one of those three
    cdef unsigned kinds
    cdef int most_words
    cdef float weight, temperature
    cdef vector[string] names

    cdef const Bound* bounds
    cdef bint normalising
    cdef vector[int] start, heads, near, tree, labels
    cdef vector[pair[float, int]] ranked
    cdef vector[float] arcs, odds, chances
    cdef vector[float] normalisers  # by word: the log of the sum of its heads' odds against the best
    cdef ParseWriter writer

    def __init__(self, parser, Decoder decoder not None, Decoder spanning not None, int most_words):
        """Past `most_words` or the decoder's room, arcs alone are decoded, by `spanning`."""
        kinds = [PartKind[name.upper()] for name in parser.parts]
        self.scorer, self.parts = Scorer(parser.heads, parser.labels, kinds), Parts()
        self.spines = Spines(self.scorer, parser.labels.names, parser.scheme) if parser.scheme else None
        self.decoder, self.spanning, self.most_words = decoder, spanning, most_words
        decoder.room = CHART_ROOM
        self.kinds, self.weight = 1 | sum({1 << kind for kind in kinds}), parser.weight
        self.temperature, self.names = parser.temperature, [name.encode() for name in parser.labels.names]

    def parse(self, list sentences, const float[:, ::1] vectors not None, bounds, bint probabilities):
        """The parses, how many are certainly the best among their candidates, and where `spanning` served."""
        cdef Run run
        cdef vector[vector[Bound]] given = bounds
        self.check(run, sentences, vectors, given)
        cdef vector[string] blocks = vector[string](run.words.size())
        cdef vector[vector[int]] starts = vector[vector[int]](run.words.size())
        cdef vector[int] too_long
        cdef int certified = 0, m
        cdef size_t number
        with nogil:
            for number in range(run.words.size()):
                self.load(run, number, vectors, bounds_of(given, number), False)
                certified += self.find_tree() == OPTIMAL
                if self.is_simplified():
                    too_long.push_back(number)
                self.scorer.label_all(self.tree.data(), self.labels.data())
                self.mend_labels(self.tree.data(), self.labels.data())
                for m in range(1, self.scorer.n + 1 if probabilities else 0):
                    self.chances[m - 1] = self.chance(m)
                self.write(run.words[number], self.tree.data(), probabilities, blocks[number], starts[number])
        return [
            (<Sentence>sentences[number]).derive(blocks[number], starts[number])
            for number in range(run.words.size())
        ], certified, too_long

    def nbest(self, list sentences, const float[:, ::1] vectors not None, bounds, int k):
        """For each sentence, up to k pairs of a score and a parse."""
        cdef Run run
        cdef vector[vector[Bound]] given = bounds
        self.check(run, sentences, vectors, given)
        if k < 1:
            raise ValueError("a list needs room for a candidate")
        cdef vector[string] blocks
        cdef vector[vector[int]] starts
        cdef vector[double] totals
        cdef size_t number, rank
        lists = []
        for number in range(run.words.size()):
            with nogil:
                self.load(run, number, vectors, bounds_of(given, number), True)
                self.list_trees(run.words[number], k, totals, blocks, starts)
            lists.append([
                (totals[rank], (<Sentence>sentences[number]).derive(blocks[rank], starts[rank]))
                for rank in range(totals.size())
            ])
        return lists

    def scores(self, list sentences, const float[:, ::1] vectors not None, lists):
        """Of each sentence's pairs of heads and label numbers."""
        cdef Run run
        self.check(run, sentences, vectors, vector[vector[Bound]]())
        cdef size_t number
        cdef double total
        found = [[] for _ in sentences]
        for number in range(run.words.size()):
            self.load(run, number, vectors, NULL, True)
            for heads, labels in lists[number]:
                n, is_loop = self.scorer.n, any([head == m for m, head in enumerate(heads, 1)])
                fits = len(heads) == len(labels) == n and max(labels) < self.scorer.labels
                if is_loop or not (fits and 0 <= min(heads) <= max(heads) <= n):
                    raise ValueError("the parse does not fit its sentence")
                self.tree, self.labels = [-1, *heads], [-1, *labels]
                with nogil:
                    self.make_forest(GIVEN)
                    total = self.total(self.tree.data()) + self.label_cost()
                found[number].append(total)
        return found

    cdef int check(
        self, Run& run, list sentences, const float[:, ::1] vectors, const vector[vector[Bound]]& bounds
    ) except -1:
        line_up(run, sentences, vectors.shape[0])
        check_bounds(bounds, sentences)
        if vectors.shape[1] != self.scorer.length:
            raise ValueError("the vectors do not fit the network's weights")

    cdef int load(
        self, const Run& run, size_t number, const float[:, ::1] vectors, const Bound* bounds,
        bint normalising
    ) except -1 nogil:
        cdef int n = run.words[number].count
        self.scorer.load(n, &vectors[run.first_rows[number], 0])
        self.bounds, self.normalising = bounds, normalising
        self.active = <PyObject*>self.spanning if n > self.most_words else <PyObject*>self.decoder
        self.tree.resize(n + 1)
        self.labels.resize(n + 1)
        self.chances.resize(n)
        self.normalisers.resize(n + 1)

    cdef int find_tree(self) except -1 nogil:
        """Into `tree`. Returns the decoder's status."""
        self.make_forest(NARROW)
        cdef int status = (<Decoder>self.active).decode(self.parts, self.tree.data())
        if status == INFEASIBLE:
            self.make_forest(SPARED)
            status = (<Decoder>self.active).decode(self.parts, self.tree.data())
        while status == INFEASIBLE:
            self.give_way(SPARED)
            status = (<Decoder>self.active).decode(self.parts, self.tree.data())
        return status

    cdef int give_way(self, Breadth breadth) except -1 nogil:
        """The spare heads allow a tree, so the given arcs cross or the decoder has run out of room."""
        if self.is_simplified():
            with gil:
                raise ValueError("the candidate heads allow no tree")
        if self.bounds != NULL and self.crossing is not None and self.active == <PyObject*>self.decoder:
            self.active = <PyObject*>self.crossing
        else:
            self.active = <PyObject*>self.spanning
        self.make_forest(breadth)

    cdef inline bint is_simplified(self) noexcept nogil:
        return self.active == <PyObject*>self.spanning

    cdef int list_trees(
        self, const Words* words, int k, vector[double]& totals, vector[string]& blocks,
        vector[vector[int]]& starts
    ) except -1 nogil:
        cdef vector[int] trees, known  # by arc, its label once it is needed
        cdef int n = words.count, count, rank, m, arc
        cdef const int* tree
        self.make_forest(WIDE)
        count = (<Decoder>self.active).best_trees(self.parts, k, trees, totals)
        if not count:
            self.make_forest(SPARED)
            count = (<Decoder>self.active).best_trees(self.parts, k, trees, totals)
        while not count:
            self.give_way(WIDE)
            count = (<Decoder>self.active).best_trees(self.parts, k, trees, totals)
        known.assign(self.heads.size(), -1)
        blocks.resize(count)
        starts.resize(count)
        for rank in range(count):
            tree = &trees[<size_t>rank * (n + 1)]
            for m in range(1, n + 1):
                arc = self.start[m]
                while self.heads[arc] != tree[m]:
                    arc += 1
                if known[arc] < 0:
                    known[arc] = self.scorer.best_label(tree[m], m)
                self.labels[m] = known[arc]
            self.mend_labels(tree, self.labels.data())
            totals[rank] = self.total(tree)
            self.write(words, tree, False, blocks[rank], starts[rank])

    cdef float weigh_heads(self, int m) except? -1 nogil:
        """List in `near` the heads that m may take, and their scores in `odds`. Returns the best score."""
        cdef int head, count = 1
        cdef float best = FORBIDDEN
        self.scorer.score_heads(m)
        self.near.assign(self.scorer.last - self.scorer.first + 2, 0)
        for head in range(self.scorer.first, self.scorer.last + 1):
            self.near[count] = head
            count += head != m
        if self.bounds != NULL:
            count = within_bounds(self.bounds, m, self.near.data(), count)
        self.odds.resize(count)
        for head in range(count):
            self.odds[head] = self.scorer.arc(self.near[head])
            best = max(best, self.odds[head])
        return best

    cdef float chance(self, int m) except -1 nogil:
        """Of the word's head in `tree`, softened by the temperature."""
        cdef size_t i
        self.weigh_heads(m)
        for i in range(self.odds.size()):
            self.odds[i] /= self.temperature
        normalise(self.odds.data(), self.odds.size(), 30, 0)
        for i in range(self.odds.size()):
            if self.near[i] == self.tree[m]:
                return self.odds[i]
        return 0

    cdef int add_candidates(self, int m, float best, Breadth breadth) except -1 nogil:
        cdef size_t first = self.heads.size(), i
        cdef float margin = 16 if breadth == WIDE else 6
        self.ranked.clear()
        for i in range(self.odds.size()):
            if self.odds[i] >= best - margin:
                self.ranked.push_back(pair[float, int](-self.odds[i], self.near[i]))
        sort(self.ranked.begin(), self.ranked.end())
        for i in range(min(self.ranked.size(), <size_t>(10 if breadth == WIDE else 5))):
            self.heads.push_back(self.ranked[i].second)
        if breadth != NARROW and self.bounds != NULL:
            for i in range(<size_t>SPARES):
                self.heads.push_back(self.bounds[m].spares[i if self.bounds[m].spares[i] >= 0 else 0])
        elif breadth != NARROW:
            self.heads.push_back(0)
            self.heads.push_back(m - 1)
            self.heads.push_back(m + 1 if m < self.scorer.n else 0)
        sort(self.heads.begin() + first, self.heads.end())
        self.heads.erase(unique(self.heads.begin() + first, self.heads.end()), self.heads.end())

    cdef int make_forest(self, Breadth breadth) except -1 nogil:
        """An arc scores what it lies behind its word's best."""
        cdef int n = self.scorer.n, m, part
        cdef float best
        self.start.assign(2, 0)
        self.heads.clear()
        self.arcs.clear()
        for m in range(1, n + 1):
            best = self.weigh_heads(m)
            if breadth == GIVEN:
                self.heads.push_back(self.tree[m])
            else:
                self.add_candidates(m, best, breadth)
            self.start.push_back(self.heads.size())
            for part in range(self.start[m], self.start[m + 1]):
                self.arcs.push_back(self.scorer.arc(self.heads[part]) - best)
            if self.normalising:
                self.normalisers[m] = normalise(self.odds.data(), self.odds.size(), 30, 0) - best
        self.parts.reset(n, self.start.data(), self.heads.data(), 1 if self.is_simplified() else self.kinds)
        memcpy(self.parts.scores.data(), self.arcs.data(), self.arcs.size() * sizeof(float))
        for part in range(self.parts.first[<int>SIBLING], self.parts.first[<int>GRANDPARENT + 1]):
            self.parts.scores[part] = self.weight * self.scorer.higher(
                part >= self.parts.first[<int>GRANDPARENT], self.parts.words[part].word)

    cdef double total(self, const int* tree) except? -1 nogil:
        cdef double total = (<Decoder>self.active).tree_score(self.parts, tree)
        cdef int m
        for m in range(1, self.scorer.n + 1):
            total -= self.normalisers[m]
        return total

    cdef int mend_labels(self, const int* tree, int* labels) except -1 nogil:
        if self.spines is not None:
            self.spines.mend(tree, labels, self.bounds)

    cdef double label_cost(self) except? 1 nogil:
        """A label costs how far its score lies from that of the label which its arc would get."""
        cdef const float* scores = self.scorer.label_scores.data()
        cdef vector[int] own = self.labels
        cdef double total = 0
        cdef int m, label
        self.scorer.label_all(self.tree.data(), own.data())
        self.mend_labels(self.tree.data(), own.data())
        for m in range(1, self.scorer.n + 1):
            label = self.labels[m]
            if label < 0:
                total += UNSEEN_LABEL
            elif label != own[m]:
                self.scorer.best_label(self.tree[m], m)
                total += max(bounded(-fabs(scores[label] - scores[own[m]])), UNSEEN_LABEL)
        return total

    cdef int write(
        self, const Words* words, const int* tree, bint probabilities, string& block, vector[int]& starts
    ) except -1 nogil:
        cdef const float* chances = self.chances.data() if probabilities else NULL
        cdef const Field* misc = fresh_misc(self.writer, words, PREFIX, chances)
        name_labels(self.writer, words.count, self.labels.data(), self.names)
        write_parse(self.writer, words, tree, misc, block, starts)
