"""The shape of a tree: the order of its nodes, crossing arcs, gaps, ill-nestedness, and what makes it none.

heads[i] is the head of word i + 1, and parents[i] is the parent of node i, or -1 at the top.
"""

from libcpp.algorithm cimport sort
from libcpp.utility cimport pair

from turboparse.treebank.sentence cimport Words
from turboparse.treebank.texts cimport next_line

include "nodes.pxi"
include "faults.pxi"

ctypedef pair[pair[int, int], int] Run  # adjacent words from a start to an end, and the child that has them


cdef int read_numbers(object numbers, int least, int end, vector[int]& found) except -1:
    cdef int value
    found.reserve(len(numbers) + 1)
    for value in <list>(numbers if type(numbers) is list else list(numbers)):
        if not least <= value < end:
            raise ValueError(f"the tree has no node {value}")
        found.push_back(value)


cdef int preorder(const vector[int]& heads, vector[int]& order) except -1:
    cdef int count = heads.size(), word, child
    cdef vector[int] next_child = vector[int](count + 1, 0), sibling = next_child
    for word in range(1, count + 1):
        sibling[word] = next_child[heads[word - 1]]
        next_child[heads[word - 1]] = word
    order.reserve(count + 1)
    order.push_back(0)
    word = 0
    while word or next_child[0]:
        child = next_child[word]
        if child:
            next_child[word], word = sibling[child], child
            order.push_back(child)
        else:
            word = heads[word - 1]


def top_down(heads):
    """The root, 0, and the words that reach it, in preorder from the right."""
    cdef vector[int] above, order
    read_numbers(heads, 0, len(heads) + 1, above)
    preorder(above, order)
    return order


cdef int find_crossing(const vector[int]& heads, vector[int]& crossing) except -1:
    """Returns how many words never reach the root."""
    cdef int count = heads.size(), word, head, position, first, end
    cdef vector[int] order, rank = vector[int](count + 2, -1), size = vector[int](count + 1, 1)
    # left[w]…right[w] is the unbroken stretch around w that w dominates. Descendants come first, so that
    # their stretches can be jumped.
    cdef vector[int] left = size, right = size
    preorder(heads, order)
    for position in range(<int>order.size()):
        word = order[position]
        rank[word], left[word], right[word] = position, word, word
    for first in range(<int>order.size() - 1, 0, -1):
        word = order[first]
        end = first + size[word]
        while first < rank[left[word] - 1] < end:
            left[word] = left[left[word] - 1]
        while first < rank[right[word] + 1] < end:
            right[word] = right[right[word] + 1]
        size[heads[word - 1]] += size[word]
    for word in range(1, count + 1):
        head = heads[word - 1]
        if head and rank[word] > 0 and not left[head] <= word <= right[head]:
            crossing.push_back(word)
    return count + 1 - order.size()


def crossing_arcs(heads):
    """The words whose arcs are non-projective: they pass over a word that their head does not dominate."""
    cdef vector[int] above, crossing
    read_numbers(heads, 0, len(heads) + 1, above)
    find_crossing(above, crossing)
    return crossing


def count_other_rows(Sentence sentence not None):
    """Its ranges, and its empty nodes."""
    cdef const Words* words = &sentence.words
    cdef Field between, line
    cdef int word, start = 0, end, ranges = 0, others = 0
    for word in range(words.count + 1):
        end = words.starts[word * (COLUMNS + 1)] if word < words.count else words.size
        between = Field(words.text + start, end - start)
        while between.size:
            line = next_line(&between)
            if line.text[0] != c"#":
                ranges, others = ranges + contains(next_part(&line, c"\t"), c"-"), others + 1
        start = words.starts[word * (COLUMNS + 1) + COLUMNS] if word < words.count else end
    return ranges, others - ranges


def gap_structure(parents, bottom_up, words):
    """The number of gaps beneath each node, and whether two siblings interleave.

    The nodes in `words` stand at the positions that are their numbers.
    """
    cdef int count = len(parents), node
    cdef vector[int] above, order, leaves, gaps = vector[int](count, 0)
    cdef vector[char] states = vector[char](count, UNSEEN)
    cdef vector[vector[Run]] runs = vector[vector[Run]](count)
    cdef vector[Run] parts, merged
    cdef Run run
    cdef bint ill_nested = False
    read_numbers(parents, -1, count, above)
    read_numbers(list(bottom_up), 0, count, order)
    read_numbers(words, 0, count, leaves)
    for node in leaves:
        runs[node].push_back(Run(pair[int, int](node, node + 1), node))
    for node in order:
        parts.clear()
        parts.swap(runs[node])
        runs[node].shrink_to_fit()
        sort(parts.begin(), parts.end())
        ill_nested = ill_nested or interleave(parts, states)
        merged.clear()
        for run in parts:
            states[run.second] = UNSEEN
            if merged.size() and merged.back().first.second == run.first.first:
                merged.back().first.second = run.first.second
            else:
                merged.push_back(Run(run.first, node))
        gaps[node] = <int>merged.size() - 1
        if above[node] >= 0:
            runs[above[node]].insert(runs[above[node]].end(), merged.begin(), merged.end())
    return gaps, ill_nested


cdef enum:
    UNSEEN, OPEN, CLOSED


cdef bint interleave(const vector[Run]& parts, vector[char]& states) except -1:
    """Whether the children come as a … b … a … b."""
    cdef vector[int] opened
    cdef size_t at
    cdef int child
    for at in range(parts.size()):
        child = parts[at].second
        if states[child] == CLOSED:
            return True
        if states[child] == UNSEEN:
            states[child] = OPEN
            opened.push_back(child)
        while opened.back() != child:
            states[opened.back()] = CLOSED
            opened.pop_back()
    return False
