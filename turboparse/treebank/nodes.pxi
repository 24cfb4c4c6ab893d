"""The loops behind `Tree`. Its first `count` nodes are words."""

cimport cython
from libcpp.algorithm cimport is_sorted


cdef struct Extent:
    int first, last, size


cdef int link_children(const vector[int]& parents, const vector[int]& words, Children& children) except -1:
    cdef int node, parent, first
    cdef size_t at
    children.first.assign(parents.size(), -1)
    children.last.assign(parents.size(), -1)
    children.next.assign(parents.size(), -2)
    for at in range(words.size()):
        node = first = words[at]
        # Climb only while this word is the first to reach the parent.
        while first == node and parents[node] >= 0:
            parent = parents[node]
            if children.next[node] != -2:
                raise ValueError(f"the tree has node {node} twice")
            children.next[node] = -1
            if children.first[parent] < 0:
                children.first[parent], first = node, parent
            else:
                children.next[children.last[parent]], first = node, -1
            children.last[parent], node = node, parent


def children_of(parents, int count):
    """Each node's children, ordered by their first words."""
    cdef vector[int] above, words
    cdef Children children
    cdef int child
    read_numbers(parents, -1, len(parents), above)
    read_numbers(range(count), 0, len(parents), words)
    link_children(above, words, children)
    found = []
    for child in children.first:
        found.append(own := [])
        while child >= 0:
            own.append(child)
            child = children.next[child]
    return found


cdef int append_phrases(const vector[int]& above, int count, vector[int]& nodes) except -1:
    """After these words, the phrases above them: each after its children, and from left to right."""
    cdef Children children
    cdef int node, child, top
    link_children(above, nodes, children)
    top = nodes[0] if nodes.size() else -1
    for _ in range(<int>above.size() if top >= 0 else 0):
        if above[top] < 0:
            break
        top = above[top]
    node = top if top >= count and above[top] < 0 else -1
    while node >= 0:
        child = children.first[node]
        if child < 0:
            nodes.push_back(node)
            node = above[node]
        else:
            children.first[node] = children.next[child]
            node = child if child >= count else node


def is_ordered(parents, int count):
    """Whether `reordered` would change nothing."""
    cdef vector[int] above, nodes
    cdef int node
    read_numbers(parents, -1, len(parents), above)
    nodes.reserve(above.size())
    for node in range(min(count, <int>above.size())):
        nodes.push_back(node)
    append_phrases(above, count, nodes)
    return nodes.size() == above.size() and is_sorted(nodes.begin(), nodes.end())


def reordered(parents, kept, int count):
    """The `kept` words and then their phrases; each old node's new number, or -1; and the new parents."""
    cdef vector[int] above, nodes, new = vector[int](len(parents), -1)
    cdef int node, at
    read_numbers(parents, -1, len(parents), above)
    read_numbers(kept, 0, min(count, len(parents)), nodes)
    append_phrases(above, count, nodes)
    for at in range(<int>nodes.size()):
        new[nodes[at]] = at
    for node in nodes:
        if above[node] >= 0 and new[above[node]] < 0:
            raise ValueError("a tree's phrases must lead to one top")
    return nodes, new, [new[above[node]] if above[node] >= 0 else -1 for node in nodes]


@cython.boundscheck(True)
def picked(values, list indices not None):
    if values is None:
        return None
    cdef list listed = values if type(values) is list else list(values)
    return [listed[<Py_ssize_t>index] for index in indices]


def has_gaps(parents, int count):
    cdef int size = len(parents), node
    cdef vector[int] above
    cdef vector[Extent] below = vector[Extent](size, Extent(size, 0, 0))
    cdef Extent own
    cdef Extent* whole
    read_numbers(parents, -1, size, above)
    for node in range(size - 1):
        own = Extent(node, node, 1) if node < count else below[node]
        if own.last - own.first >= own.size:
            return True
        if above[node] >= 0:
            whole = &below[above[node]]
            whole[0] = Extent(min(whole.first, own.first), max(whole.last, own.last), whole.size + own.size)
    return False


def stray_phrase(parents, int count):
    """A phrase that lies within itself and True, or one without words and False, or None."""
    cdef vector[int] above, reached_from = vector[int](len(parents), -1)
    cdef int word, node
    read_numbers(parents, -1, len(parents), above)
    for word in range(min(count, <int>above.size())):
        node = above[word]
        while node >= 0 and reached_from[node] < 0:
            reached_from[node], node = word, above[node]
        if node >= 0 and reached_from[node] == word:
            return node, True
    for node in range(max(count, 0), <int>above.size()):
        if reached_from[node] < 0:
            return node, False
    return None
