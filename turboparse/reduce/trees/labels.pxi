"""From a tree with heads to the arcs, labels and unary chains that spell it."""

from libcpp.utility cimport pair

from turboparse.treebank.texts cimport append_text
from turboparse.treebank.shape cimport Children, link_children as link_nodes, read_numbers

from turboparse.reduce.escaping import escape
from turboparse.treebank.gaps import is_punctuation

cdef list NUMERALS = list(map(str, range(256)))


cdef inline str numeral(int number):
    return NUMERALS[number] if 0 <= number < 256 else str(number)


cdef class Phrases:
    """A tree as head rules see it."""

    cdef readonly object tree
    cdef readonly str top  # the wrapper's label; None for no wrapper
    cdef list words, labels, edges
    cdef vector[int] parents
    cdef Children children
    cdef int count, size  # of words, and of nodes

    def __cinit__(self, tree, *others):
        cdef vector[int] words
        cdef int node
        self.tree, self.words, self.labels = tree, list(tree.words), list(tree.labels)
        self.count, self.size = len(self.words), len(self.labels)
        self.edges = list(tree.edges) if tree.edges else [""] * self.size
        read_numbers(tree.parents, -1, self.size, self.parents)
        if not self.count <= self.size == len(self.edges) == <int>self.parents.size():
            raise ValueError("a tree needs one label and one parent a node")
        words.reserve(self.count)
        for node in range(self.count):
            words.push_back(node)
        link_nodes(self.parents, words, self.children)
        self.top = self.labels[self.size - 1] if tree.has_wrapper() else None

    cdef tuple production(self, int node):
        cdef int child = self.children.first[node]
        below = []
        while child >= 0:
            mark = child < self.count and is_punctuation(self.words[child], self.labels[child])
            below.append((self.labels[child], self.edges[child], bool(mark)))
            child = self.children.next[child]
        return WRAPPER if self.is_wrapper(node) else self.labels[node], tuple(below)

    cdef inline bint is_wrapper(self, int node) noexcept:
        return self.top is not None and node == self.size - 1

    cdef inline bint is_unary(self, int node) noexcept:
        return node >= self.count and self.children.first[node] == self.children.last[node]

    def productions(self):
        """Each phrase's category and children, as `HeadRules.choose` takes them."""
        return [self.production(node) for node in range(self.count, self.size)]


@cython.final
cdef class HeadedTree(Phrases):
    """A tree in which each word has a spine: its preterminal, then the phrases that it heads.

    A wrapper with one child is on no spine. Words count from 0.
    """

    cdef readonly int root
    cdef readonly list head_children  # by node; -1 for a preterminal
    cdef vector[int] head_words, above  # by node; `above` is the next on its spine, or -1
    cdef vector[int] highest  # by word, the last node of its spine

    def __cinit__(self, tree, rules):
        cdef int node, child
        ranks = rules.ranks
        self.head_children = [-1] * self.count
        self.above.assign(self.size, -1)
        self.head_words.resize(self.size)
        self.highest.resize(self.count)
        for node in range(self.size):
            if node < self.size - 1 and self.parents[node] <= max(node, self.count - 1):
                raise ValueError("a tree's phrases must follow their children, with the top last")
            if node < self.count:
                self.head_words[node] = self.highest[node] = node
                continue
            child = self.children.first[node] if self.is_unary(node) else self.head_child(node, rules, ranks)
            if child < 0:
                raise ValueError("each phrase needs a head")
            self.head_children.append(child)
            self.head_words[node] = self.head_words[child]
            if not (self.is_wrapper(node) and self.is_unary(node)):
                self.above[child] = self.highest[self.head_words[node]] = node
        self.root = self.head_words.back() if self.size else -1

    cdef int head_child(self, int node, rules, ranks_of) except -2:
        cdef Ranks ranks = ranks_of(WRAPPER if self.is_wrapper(node) else self.labels[node])
        cdef int child = self.children.first[node], best = NO_RULE, head = -1, previous = -1, before = -1
        while child >= 0:
            if ranks.improves(self.labels[child], self.edges[child], &best):
                head, before = child, previous
            previous, child = child, self.children.next[child]
        child = self.children.first[node]
        if head >= 0 and (before < 0 or before == child or not ranks.is_conjunction(self.labels[before])):
            return head
        for _ in range(rules.choose(*self.production(node))):  # Only now does punctuation matter.
            child = self.children.next[child] if child >= 0 else child
        return child

    cdef inline int head_of(self, int word) noexcept:
        return -1 if word == self.root else self.head_words[self.parents[self.highest[word]]]

    cdef str category(self, int node):
        return WRAPPER if self.is_wrapper(node) else escape(self.labels[node], WRAPPER)

    def maximal_nodes(self):
        return self.highest

    def heads(self):
        """The HEAD column."""
        cdef int word
        return [numeral(self.head_of(word) + 1) for word in range(self.count)]

    def ordered_labels(self, *, bint delta, bint strict):
        """CATEGORY#ORDER or CATEGORY#DELTA. Strict order stars all steps of a phrase but the last."""
        cdef vector[int] orders = vector[int](self.count, 0), steps = orders, inner
        cdef vector[pair[bint, int]] modifiers  # those to the right of the head first, then the nearest
        cdef int node, head, child, word, rank, rightwards, order
        labels = ["root"] * self.count
        for node in range(self.count, self.size):
            head, child = self.head_words[node], self.children.first[node]
            modifiers.clear()
            while child >= 0:
                word, child = self.head_words[child], self.children.next[child]
                if word != head:
                    modifiers.push_back(pair[bint, int](word < head, abs(word - head)))
            sort(modifiers.begin(), modifiers.end())
            category = self.category(node) if modifiers.size() else ""
            for rank in range(<int>modifiers.size()):
                word = head + modifiers[rank].second * (-1 if modifiers[rank].first else 1)
                steps[head] += strict or rank == 0
                orders[word] = steps[head]
                labels[word] = category + "*" if strict and rank + 1 < <int>modifiers.size() else category
        for rightwards in range(2):
            inner.assign(self.count, 1)  # by head, the order of its previous modifier on this side
            for rank in range(self.count):
                word = rank if rightwards else self.count - 1 - rank
                head = self.head_of(word)
                if head >= 0 and (word > head) == rightwards:
                    order = orders[word] - inner[head] if delta else orders[word]
                    labels[word], inner[head] = f"{labels[word]}#{numeral(order)}", orders[word]
        return labels

    def spine_labels(self):
        """Hall and Nivre's labels: the word's own spine, and the level at which it attaches."""
        cdef vector[int] levels = vector[int](self.size, 0)
        cdef int word, node
        for node in range(self.size):
            if self.above[node] >= 0:
                levels[self.above[node]] = levels[node] + 1
        labels = []
        for word in range(self.count):
            node, categories = word, []
            while self.above[node] >= 0:
                node = self.above[node]
                categories.append(self.category(node))
            level = 0 if word == self.root else levels[self.parents[node]]
            labels.append(f"{'.'.join(categories) or NO_SPINE}#{level}")
        return labels

    def chains(self, *, bint unaries):
        """By word, what stands above each node that the labels spell: `@edge+UNARY@edge+…`, with commas."""
        cdef string text
        cdef int word, node
        values = []
        for word in range(self.count):
            text.clear()
            node = word
            while node >= 0:
                if unaries and self.is_unary(node):
                    if text.size() and text.back() != c",":
                        text.push_back(c"+")
                    append_text(text, self.category(node))
                elif node != word:
                    text.push_back(c",")
                if self.edges[node]:
                    text.push_back(c"@")
                    append_text(text, escape(self.edges[node]))
                node = self.above[node]
            while text.size() and text.back() == c",":
                text.pop_back()
            values.append(text.decode("utf-8") if text.size() else "")
        return values
