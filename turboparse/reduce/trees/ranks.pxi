"""The head rules of one category, as a rank for each kind of child."""

cdef int NO_RULE = 1 << 30


@cython.final
cdef class Ranks:
    """A rank is twice the place of the first rule that names the child, plus 1 if that takes the last."""

    cdef list rules
    cdef object stem
    cdef frozenset conjunctions
    cdef dict known

    def __cinit__(self, rules, stem):
        self.rules, self.stem, self.known = [rule for rule in rules if rule.search != "conjunction"], stem, {}
        lists = [rule.labels for rule in rules if rule.search == "conjunction"]
        self.conjunctions = frozenset().union(*lists)

    cdef int rank(self, label, edge) except -1:
        key = (label, edge) if edge else label
        found = self.known.get(key)
        if found is None:
            found, names = NO_RULE, (label, self.stem(label), "@" + edge)
            for place, rule in enumerate(self.rules):
                if not rule.labels.isdisjoint(names):
                    found = 2 * place + (rule.search != "left")
                    break
            if len(self.known) >= 1 << 12:
                self.known.clear()
            self.known[key] = found
        return found

    cdef inline bint improves(self, label, edge, int* best) except -1:
        """Whether this child is a better head than those before it. `best` starts as NO_RULE."""
        cdef int rank = self.rank(label, edge)
        if rank < best[0] or (rank == best[0] and rank & 1):
            best[0] = rank
            return True
        return False

    def match(self, children):
        cdef int best = NO_RULE
        head = None
        for position, (label, edge, _) in enumerate(children):
            if self.improves(label, edge, &best):
                head = position
        return head

    cpdef bint is_conjunction(self, label) except -1:
        return label in self.conjunctions or self.stem(label) in self.conjunctions
