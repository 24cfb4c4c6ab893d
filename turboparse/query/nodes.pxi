# The view that the matcher sees: nodes in an order, with a tree's links or a graph's edges.
# In a sentence, node 0 is the anchor, the words follow, and then any empty or added nodes.
# In a tree, the nodes are numbered as in a Tree, and the words follow them.

cpdef enum Layer:  # which edges are loaded; an edge is MAIN, ENHANCED, or 0 once it is removed
    MAIN = 1
    ENHANCED = 2
    DEPS_AS_MAIN = 4

cpdef enum Key:  # below these, a key is a column
    FEATURE = 10
    FRAME, RELATION, METADATA, LABEL, CATEGORY, WITH_FUNCTION
    EDGE_LABEL, EDGE_TYPE, EDGE_SUBTYPE, EDGE_DEEP, EDGE_ENHANCED

cdef struct Node:
    const char* text  # with `starts`, a word's row
    const int* starts
    Field label  # a tree's label or word, or a frame
    int position, first, last  # its place in `order`, and the first and last of its words
    int outgoing, incoming  # the first edge of each list

cdef struct Links:
    int parent, first_child, last_child, before, after, head, rank
    int end  # the position of its last descendant

cdef struct Edge:
    int source, target, layer, next_outgoing, next_incoming
    Field label

cdef cppclass View:
    const Words* words
    Field document  # comment lines that count where the sentence's own do not
    vector[Node] nodes
    vector[Links] links
    vector[Edge] edges
    vector[int] order, leaves
    vector[Field] functions
    linked_list[string] texts  # what the input does not hold; a list moves nothing
    linked_list[vector[int]] offsets

cdef Field UNDEFINED = Field(NULL, -1)
cdef Sentence ANCHOR = Sentence(b"1\t__0__\t_\t_\t_\t_\t_\t_\t_\t_\n")
cdef const Words* ANCHOR_WORDS = &ANCHOR.words


class Refusal(Exception):
    """What stops the search of one sentence. The caller knows which."""


cdef inline Field field_of(str text) except *:
    cdef Py_ssize_t size
    cdef const char* start = PyUnicode_AsUTF8AndSize(text, &size)
    return Field(start, size)


cdef inline Field column_of(const Node* node, int column) noexcept nogil:
    return Field(node.text + node.starts[column], node.starts[column + 1] - node.starts[column] - 1)


cdef const string* keep(View* view, const string& text) except NULL nogil:
    view.texts.push_back(text)
    return &view.texts.back()


cdef inline Field as_field(const string* text) noexcept nogil:
    return Field(text.data(), text.size())


cdef inline int whole_number(Field digits) noexcept nogil:
    cdef int value = 0, i
    if not 0 < digits.size < 10:
        return -1
    for i in range(digits.size):
        if not c"0" <= digits.text[i] <= c"9":
            return -1
        value = 10 * value + digits.text[i] - c"0"
    return value


@cython.final
@cython.no_gc
cdef class Phrases:
    """A constituent tree, whole or half rewritten, as the matcher can read it without the GIL."""

    cdef string text
    cdef vector[Field] labels, functions
    cdef vector[int] parents, heads
    cdef int word_count

    def __cinit__(self, list labels not None, list leaves not None, list parents not None,
                  list functions=None, list heads=None):
        """Where `parents` ends before the leaves, leaf i hangs from node i, as in a Tree."""
        cdef int parent, inner = len(labels), count = inner + len(leaves)
        cdef Field text
        cdef const char* start
        cdef size_t at
        if len(parents) != count and not len(leaves) <= len(parents) == inner:
            raise ValueError("a tree needs one label and one parent a node")
        self.word_count = len(leaves)
        self.labels.reserve(count)
        self.parents.reserve(count)
        self.text.reserve(8 * count)
        for texts in labels, leaves, functions or []:
            for label in <list>texts:
                text = field_of(label)
                self.text.append(text.text, text.size)
                self.labels.push_back(text)
        start = self.text.data()
        for at in range(self.labels.size()):
            self.labels[at].text, start = start, start + self.labels[at].size
        self.functions.assign(self.labels.begin() + count, self.labels.end())
        self.labels.resize(count)
        for parent in parents:
            if not -1 <= parent < inner:
                raise ValueError("a node's parent must be a phrase or a tag")
            self.parents.push_back(parent)
        for parent in range(count - len(parents)):
            self.parents.push_back(parent)
        if heads:
            self.heads = heads


@cython.final
cdef class Arcs:
    """A Graph, likewise. Its tops hang from the anchor."""

    cdef Sentence sentence
    cdef tuple held
    cdef vector[Edge] edges
    cdef vector[Field] frames

    def __cinit__(self, graph):
        cdef int source, target
        edges, frames = [*[(0, top, "top") for top in graph.tops], *graph.edges], tuple(graph.frames or ())
        self.sentence, self.held = <Sentence?>graph.sentence, (edges, frames)
        for source, target, label in edges:
            if not (0 <= source <= len(self.sentence) and 0 < target <= len(self.sentence)):
                raise graph.error(f"the edge from {source} to {target} leaves the sentence")
            self.edges.push_back(Edge(source, target, MAIN, -1, -1, field_of(label)))
        for label in frames[:len(self.sentence)]:
            self.frames.push_back(UNDEFINED if label == "_" else field_of(label))


cdef int clear(View* view) except -1 nogil:
    view.words = NULL
    view.nodes.clear()
    view.links.clear()
    view.edges.clear()
    view.order.clear()
    view.functions.clear()
    view.texts.clear()
    view.offsets.clear()
    return 0


cdef int load_phrases(View* view, Phrases tree) except -1 nogil:
    cdef int count = tree.labels.size(), word, node, parent, top = -1
    cdef Links* links
    view.nodes.assign(count, Node(NULL, NULL, UNDEFINED, -1, -1, -1, -1, -1))
    view.links.assign(count, Links(-1, -1, -1, -1, -1, -1, 0, -1))
    view.functions, links = tree.functions, view.links.data()
    view.leaves.clear()
    for word in range(tree.word_count):  # Climb while this word is the first to reach the node.
        node = count - tree.word_count + word
        view.leaves.push_back(node)
        view.nodes[node].last = word
        while node >= 0 and view.nodes[node].first < 0:
            view.nodes[node].first, view.nodes[node].label = word, tree.labels[node]
            parent = links[node].parent = tree.parents[node]
            if parent < 0:
                top = node
            elif links[parent].first_child < 0:
                links[parent].first_child = links[parent].last_child = links[parent].head = node
            else:
                links[node].before, links[links[parent].last_child].after = links[parent].last_child, node
                links[node].rank, links[parent].last_child = links[links[node].before].rank + 1, node
            if 0 <= parent < <int>tree.heads.size() and tree.heads[parent] == node:
                links[parent].head = node
            node = parent
    node = top
    while node >= 0:
        view.nodes[node].position = view.order.size()
        view.order.push_back(node)
        if links[node].first_child >= 0:
            node = links[node].first_child
            continue
        while node >= 0:
            links[node].end, parent = view.order.size() - 1, links[node].parent
            if parent >= 0:
                view.nodes[parent].last = max(view.nodes[parent].last, view.nodes[node].last)
            if links[node].after >= 0:
                node = links[node].after
                break
            node = parent
    return 0


cdef int load_words(View* view, const Words* words) except -1 nogil:
    cdef int node
    view.words = words
    view.nodes.resize(words.count + 1)
    view.order.resize(words.count + 1)
    view.nodes[0] = Node(ANCHOR_WORDS.text, ANCHOR_WORDS.starts, UNDEFINED, 0, 0, 0, -1, -1)
    view.order[0] = 0
    for node in range(1, words.count + 1):
        view.nodes[node] = Node(
            words.text, words.starts + (node - 1) * (COLUMNS + 1), UNDEFINED, node, node, node, -1, -1
        )
        view.order[node] = node
    return 0


cdef int set_row(View* view, int node, const char* text) except -1 nogil:
    """`text` is a line of ten columns, with its line break."""
    cdef vector[int] starts = vector[int](1, 0)
    cdef int at = 0
    while starts.size() <= COLUMNS:
        at += 1
        if text[at - 1] == c"\t" or text[at - 1] == c"\n":
            starts.push_back(at)
    view.offsets.push_back(starts)
    view.nodes[node].text, view.nodes[node].starts = text, view.offsets.back().data()
    return 0


cdef void number_nodes(View* view) noexcept nogil:
    cdef Node* node
    cdef int position
    for position in range(<int>view.order.size()):
        node = &view.nodes[view.order[position]]
        node.position = node.first = node.last = position


cdef int load_empty_nodes(View* view, unordered_map[string, int]& named) except -1 nogil:
    cdef const Words* words = view.words
    cdef int word, start = 0, stop
    cdef Field rest, line, name
    view.order.resize(1)
    for word in range(words.count + 1):
        stop = words.starts[word * (COLUMNS + 1)] if word < words.count else words.size
        rest = Field(words.text + start, stop - start)
        while rest.size > 0:
            line = next_part(&rest, c"\n")
            name = next_part(&line, c"\t")
            if name.text[0] != c"#" and memchr(name.text, c".", name.size):
                named[string(name.text, name.size)] = view.nodes.size()
                view.order.push_back(view.nodes.size())
                view.nodes.push_back(Node(NULL, NULL, UNDEFINED, -1, -1, -1, -1, -1))
                set_row(view, view.order.back(), name.text)
        if word < words.count:
            view.order.push_back(word + 1)
            start = words.starts[word * (COLUMNS + 1) + COLUMNS]
    number_nodes(view)
    return 0


cdef int bad_head(str column, Field found, int word) except -1:
    text = found.text[:min(found.size, 40)].decode(errors="replace")
    raise Refusal(f"has {text!r} in {column}, which names none of its words", word)


cdef int load_deps(View* view, int layer) except -1 nogil:
    cdef unordered_map[string, int] named
    cdef Field rest, label, head
    cdef int node, source
    load_empty_nodes(view, named)
    for node in view.order:
        rest = column_of(&view.nodes[node], DEPS)
        if is_blank(rest):
            continue
        while rest.size >= 0:
            label = next_part(&rest, c"|")
            head = next_part(&label, c":")
            source = whole_number(head)
            if source > view.words.count:
                source = -1
            elif source < 0 and named.count(string(head.text, head.size)):
                source = named[string(head.text, head.size)]
            if source < 0 or label.size <= 0:
                with gil:
                    bad_head("DEPS", Field(head.text, head.size + 1 + label.size), node)
            if layer == ENHANCED:
                label = as_field(keep(view, string(b"E:").append(label.text, label.size)))
            view.edges.push_back(Edge(source, node, layer, -1, -1, label))
    return 0


cdef int load_sentence(View* view, const Words* words, int layers) except -1 nogil:
    cdef int word, source
    cdef Field head
    load_words(view, words)
    if layers == DEPS_AS_MAIN:
        load_deps(view, MAIN)
    if view.edges.empty():
        view.edges.reserve(words.count)
        for word in range(words.count):
            head = field(words, word, HEAD)
            source = whole_number(head)
            if 0 <= source <= words.count:
                view.edges.push_back(Edge(source, word + 1, MAIN, -1, -1, field(words, word, DEPREL)))
            elif not is_blank(head):
                with gil:
                    bad_head("HEAD", head, word + 1)
    if layers & ENHANCED:
        load_deps(view, ENHANCED)
    return 0


cdef inline void link(View* view, int index) noexcept nogil:
    cdef Edge* edge = &view.edges[index]
    edge.next_outgoing, view.nodes[edge.source].outgoing = view.nodes[edge.source].outgoing, index
    edge.next_incoming, view.nodes[edge.target].incoming = view.nodes[edge.target].incoming, index


cdef int check_source(source) except -1:
    if not (isinstance(source, Sentence) or isinstance(source, Arcs) or isinstance(source, Phrases)):
        raise TypeError(f"expected a Sentence, Arcs or Phrases, but found {type(source).__name__}")
    return 0


cdef int load(View* view, PyObject* source, int layers) except -1 nogil:
    cdef int index
    clear(view)
    if <void*>source.ob_type == <void*>Phrases:
        return load_phrases(view, <Phrases>source)
    if <void*>source.ob_type == <void*>Arcs:
        load_words(view, &(<Arcs>source).sentence.words)
        view.edges = (<Arcs>source).edges
        for index in range(<int>(<Arcs>source).frames.size()):
            view.nodes[index + 1].label = (<Arcs>source).frames[index]
    else:
        load_sentence(view, &(<Sentence>source).words, layers)
    for index in range(<int>view.edges.size() - 1, -1, -1):
        link(view, index)
    return 0
