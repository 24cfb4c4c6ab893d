"""Factors whose quadratic step has a closed form. With negated links they cover all the logic."""

cimport cython
from libc.math cimport INFINITY, exp
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair

from turboparse.ad3.factor cimport Factor, clip


cdef inline double clip_all(int size, const double* target, double* copy) noexcept nogil:
    """Project on the unit cube and return the sum."""
    cdef double total = 0
    cdef int i
    for i in range(size):
        copy[i] = clip(target[i], 0, 1)
        total += copy[i]
    return total


cdef void project_on_simplex(int size, double* values) noexcept nogil:
    """Replace values by max(values - level, 0), which sum to one.

    The level that would fit the values above the current level only rises (Michelot 1986).
    """
    cdef double total, level = -INFINITY
    cdef int i, above, before = size + 1
    while True:
        total, above = 0, 0
        for i in range(size):
            total += values[i] if values[i] > level else 0
            above += values[i] > level
        if above >= before or above == 0:
            break
        level, before = (total - 1) / above, above
    for i in range(size):
        values[i] = max(values[i] - level, 0.0)


cdef inline double choose_some(int size, const double* scores, double* chosen) noexcept nogil:
    """Choose the best non-empty subset and return its score."""
    cdef double total = 0
    cdef int i, best = 0
    for i in range(size):
        chosen[i] = scores[i] > 0
        total += max(scores[i], 0.0)
        if scores[i] > scores[best]:
            best = i
    chosen[best] = 1
    return total + min(scores[best], 0.0)


@cython.final
cdef class Count(Factor):
    """At least, at most or exactly one variable is on, as the item says."""

    def __cinit__(self):
        self.has_projection = True

    cdef double choose(self, int item, int size, const double* scores, double* chosen) except? -1 nogil:
        cdef int i, best = 0
        if size == 0:
            return -INFINITY if item & AT_LEAST_ONE else 0
        if item == AT_LEAST_ONE:
            choose_some(size, scores, chosen)
            return 0
        for i in range(size):
            if scores[i] > scores[best]:
                best = i
        chosen[best] = item == EXACTLY_ONE or scores[best] > 0
        return 0

    cdef double project(
        self, int item, int size, const double* target, double penalty, double* copy
    ) except? -1 nogil:
        cdef double total = clip_all(size, target, copy)
        cdef int i
        if total < 1 and item & AT_LEAST_ONE or total > 1 and item & AT_MOST_ONE:
            if size == 0:
                return -INFINITY
            for i in range(size):
                copy[i] = target[i]
            project_on_simplex(size, copy)
        return 0


@cython.final
cdef class OrWithOutput(Factor):
    """The last variable is on exactly when one of the others is. There must be others."""

    def __cinit__(self):
        self.has_projection = True

    cdef double choose(self, int item, int size, const double* scores, double* chosen) except? -1 nogil:
        cdef int i
        chosen[size - 1] = 1
        if choose_some(size - 1, scores, chosen) + scores[size - 1] <= 0:
            for i in range(size):
                chosen[i] = 0
        return 0

    cdef double project(
        self, int item, int size, const double* target, double penalty, double* copy
    ) except? -1 nogil:
        # No input may exceed the output: pool the output with the inputs above their common mean.
        cdef int i, pooled, before = size + 1, output = size - 1
        cdef double total, level = target[output]
        while True:
            total, pooled = target[output], 1
            for i in range(output):
                if target[i] > level:
                    total += target[i]
                    pooled += 1
            if pooled >= before:
                break
            level, before = total / pooled, pooled
        copy[output] = clip(level, 0, 1)
        total = 0
        for i in range(output):
            copy[i] = clip(target[i], 0, copy[output])
            total += copy[i]
        if total < copy[output]:
            # Nor may the output exceed their sum, so it equals it.
            for i in range(output):
                copy[i] = target[i]
            copy[output] = 1 - target[output]
            project_on_simplex(size, copy)
            copy[output] = 1 - copy[output]
        return 0


@cython.final
cdef class Knapsack(Factor):
    """The positive costs of the variables that are on stay within a budget of at least zero.

    The relaxation lets variables be partly on, and so does `choose`.
    """

    def __cinit__(self, costs, double budget):
        self.has_projection = True
        self.costs, self.budget = costs, budget

    cdef double choose(self, int item, int size, const double* scores, double* chosen) except? -1 nogil:
        cdef double left = self.budget
        cdef pair[double, int] entry
        cdef int i
        self.order.clear()
        for i in range(size):
            if scores[i] > 0:
                self.order.push_back(pair[double, int](-scores[i] / self.costs[i], i))
        sort(self.order.begin(), self.order.end())
        for entry in self.order:
            chosen[entry.second] = clip(left / self.costs[entry.second], 0, 1)
            left -= self.costs[entry.second]
        return 0

    cdef double project(
        self, int item, int size, const double* target, double penalty, double* copy
    ) except? -1 nogil:
        # The answer is clip(target - level * costs). Its cost falls piecewise linearly with the level.
        cdef const double* costs = self.costs.data()
        cdef double spent = 0, slope = 0, level = 0
        cdef pair[double, int] bend
        cdef int i
        self.order.clear()
        for i in range(size):
            if target[i] > 0:
                spent += costs[i] * min(target[i], 1.0)
                self.order.push_back(pair[double, int](max(target[i] - 1, 0.0) / costs[i], i))
                self.order.push_back(pair[double, int](target[i] / costs[i], size + i))
        if spent > self.budget:
            sort(self.order.begin(), self.order.end())
            for bend in self.order:
                if slope > 0 and spent - slope * (bend.first - level) <= self.budget:
                    level += (spent - self.budget) / slope
                    break
                spent -= slope * (bend.first - level)
                level = bend.first
                i = bend.second % size
                slope += costs[i] * costs[i] * (1 if bend.second < size else -1)
        for i in range(size):
            copy[i] = clip(target[i] - level * costs[i], 0, 1)
        return 0


@cython.final
cdef class Pairs(Factor):
    """Each item scores two variables being on together."""

    def __cinit__(self, scores=()):
        self.has_projection = True
        self.scores = scores

    cdef double choose(self, int item, int size, const double* scores, double* chosen) except? -1 nogil:
        if scores[0] + scores[1] + self.scores[item] > max(scores[0], scores[1], 0.0):
            chosen[0] = chosen[1] = 1
            return self.scores[item]
        cdef int best = scores[1] > scores[0]
        chosen[best] = scores[best] > 0
        return 0

    cdef double project(
        self, int item, int size, const double* target, double penalty, double* copy
    ) except? -1 nogil:
        cdef double score = self.scores[item]
        cdef double bonus = abs(score) / penalty
        # A negative score on x and y is a positive one on x and not y, less that score on x.
        cdef double first = target[0] if score > 0 else target[0] - bonus
        cdef double second = target[1] if score > 0 else 1 - target[1]
        # The bonus lifts the lower one until they meet, and then both.
        cdef double middle = (first + second + bonus) / 2
        copy[0] = clip(clip(middle, first, first + bonus), 0, 1)
        second = clip(clip(middle, second, second + bonus), 0, 1)
        copy[1] = second if score > 0 else 1 - second
        return score * both(copy[0], copy[1], score)

    cdef int marginalise(self, int item, int size, const double* scores, double* marginals) except -1 nogil:
        cdef double joint = scores[0] + scores[1] + self.scores[item]
        cdef double top = max(joint, scores[0], scores[1], 0.0)
        cdef double first = exp(scores[0] - top), second = exp(scores[1] - top), together = exp(joint - top)
        cdef double total = exp(-top) + first + second + together
        marginals[0], marginals[1] = (first + together) / total, (second + together) / total
        return 0
