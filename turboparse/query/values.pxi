# What a key reads from a node, an edge or the sentence, and the view as Python sees it.

cdef inline Field feature(Field rest, const string& name) noexcept nogil:
    cdef Field item
    cdef int size = name.size()
    while rest.size >= size:
        item = next_part(&rest, c"|")
        if starts_with(item, name.data(), size):
            if item.size == size:
                return Field(item.text, 0)
            if item.text[size] == c"=":
                return Field(item.text + size + 1, item.size - size - 1)
    return UNDEFINED


cdef inline Field stripped(Field text) noexcept nogil:
    while text.size > 0 and text.text[0] == c" ":
        text = Field(text.text + 1, text.size - 1)
    while text.size > 0 and text.text[text.size - 1] == c" ":
        text.size -= 1
    return text


cdef Field metadata(Field rest, const string& name) noexcept nogil:
    cdef Field line
    while rest.size > 0 and rest.text[0] == c"#":
        line = next_part(&rest, c"\n")
        line = Field(line.text + 1, line.size - 1)
        if same(stripped(next_part(&line, c"=")), Field(name.data(), name.size())):
            return stripped(Field(line.text, max(line.size, 0)))
    return UNDEFINED


cdef Field category(Field label) noexcept nogil:
    """NP for NP-SBJ=2, and -NONE- for -NONE-."""
    cdef int size = 1
    if label.size > 1 and label.text[0] == c"-" and memchr(label.text + 1, c"-", label.size - 1):
        size = <const char*>memchr(label.text + 1, c"-", label.size - 1) - label.text + 1
    while size < label.size and label.text[size] not in b"-=|#^~_[":
        size += 1
    return Field(label.text, min(size, label.size))


cdef Field edge_part(const Edge* edge, int key) noexcept nogil:
    """A label is [E:]TYPE[:SUBTYPE][@DEEP]."""
    cdef Field deep = edge.label, subtype, kind
    if key == EDGE_ENHANCED:
        return Field(b"yes", 3) if edge.layer == ENHANCED else UNDEFINED
    if edge.layer == ENHANCED:
        next_part(&deep, c":")
    subtype = next_part(&deep, c"@")
    kind = next_part(&subtype, c":")
    return kind if key == EDGE_TYPE else subtype if key == EDGE_SUBTYPE else deep


cdef inline Field value_of(View* view, int index, int key, const string& name) noexcept nogil:
    """Its size is -1 where it is undefined."""
    cdef Field found
    cdef int edge
    if key == EDGE_LABEL:
        return view.edges[index].label
    if key > EDGE_LABEL:
        return edge_part(&view.edges[index], key)
    cdef const Node* node = &view.nodes[index]
    if key == LABEL or (key == FRAME and node.label.size >= 0):
        return node.label
    if key == CATEGORY:
        return category(node.label)
    if key == WITH_FUNCTION:
        return view.functions[index] if index < <int>view.functions.size() else UNDEFINED
    if view.words == NULL:
        return UNDEFINED
    if key < COLUMNS:
        found = column_of(node, key)
        if is_blank(found) and key != FORM and not (key == LEMMA and is_blank(column_of(node, FORM))):
            return UNDEFINED
        return found
    if key == METADATA:
        found = metadata(Field(view.words.text, view.words.starts[0]), name)
        return found if found.size >= 0 else metadata(view.document, name)
    if key == RELATION:
        edge = node.incoming
        while edge >= 0 and view.edges[edge].layer != MAIN:
            edge = view.edges[edge].next_incoming
        return view.edges[edge].label if edge >= 0 else UNDEFINED
    found = feature(column_of(node, FEATS), name)
    return found if found.size >= 0 else feature(column_of(node, MISC), name)


cdef inline bint is_among(Field value, const vector[string]& values) noexcept nogil:
    cdef size_t at
    cdef Field other
    for at in range(values.size()):
        # Few values pass the first test, so that the processor guesses it right.
        other = as_field(&values[at])
        if (value.size == other.size) & (not value.size or value.text[0] == other.text[0]):
            if same(value, other):
                return True
    return False


cdef bint has_any(const Words* words, int column, const vector[string]& values) noexcept nogil:
    cdef int word
    for word in range(words.count):
        if is_among(field(words, word, column), values):
            return True
    return False


cdef bint has_good_heads(const Words* words) noexcept nogil:
    cdef int word
    for word in range(words.count):
        if not 0 <= whole_number(field(words, word, HEAD)) <= words.count:
            return False
    return True


cdef inline str decoded(Field value):
    return None if value.size < 0 else PyUnicode_DecodeUTF8(value.text, value.size, NULL)


@cython.final
cdef class Nodes:
    """One sentence, graph or tree. The first two can change, and nodes and edges keep their numbers."""

    cdef View view
    cdef object source, document
    cdef unsigned set_columns  # a bit for each
    cdef public long long steps  # of all its searches

    def __cinit__(self, source, int layers=MAIN, bytes document not None=b""):
        check_source(source)
        self.source, self.document = source, document
        self.view.document = Field(document, len(document))
        load(&self.view, <PyObject*>source, layers)

    def __len__(self):
        return self.view.nodes.size()

    cdef Node* node(self, size_t index) except NULL:
        return &self.view.nodes.at(index)

    cdef Node* word(self, size_t index) except NULL:
        if self.view.words == NULL:
            raise TypeError("a tree has no columns")
        return self.node(index)

    cdef Field kept(self, str text) except *:
        return as_field(keep(&self.view, text.encode()))

    def value(self, size_t index, int key, bytes name not None=b""):
        if key < 0 or index >= (self.view.edges.size() if key >= EDGE_LABEL else self.view.nodes.size()):
            raise IndexError(f"there is no node or edge {index}")
        return decoded(value_of(&self.view, index, key, name))

    def position(self, size_t node):
        return self.node(node).position

    def order(self):
        return self.view.order

    def words_below(self, size_t node):
        """In a tree, the numbers of the node's words, from 0."""
        cdef int position, below
        return sorted([
            self.view.nodes[below].first
            for position in range(self.node(node).position, self.view.links.at(node).end + 1)
            for below in [self.view.order[position]] if self.view.links[below].first_child < 0
        ])

    def head_word(self, size_t node):
        while self.view.links.at(node).head >= 0:
            node = self.view.links[node].head
        return self.view.nodes[node].first

    def edge(self, size_t index):
        """Its source, target, label and layer."""
        cdef Edge* edge = &self.view.edges.at(index)
        return edge.source, edge.target, decoded(edge.label), edge.layer

    def edges(self, size_t node, bint outgoing):
        cdef int index = self.node(node).outgoing if outgoing else self.node(node).incoming
        cdef Edge* edge
        found = []
        while index >= 0:
            edge = &self.view.edges[index]
            if edge.layer:
                found.append(index)
            index = edge.next_outgoing if outgoing else edge.next_incoming
        return found

    def find_edge(self, int source, size_t target, str label not None):
        cdef int index = self.node(target).incoming
        cdef Edge* edge
        while index >= 0:
            edge = &self.view.edges[index]
            if edge.layer and edge.source == source and same(edge.label, field_of(label)):
                return index
            index = edge.next_incoming
        return None

    def add_edge(self, size_t source, size_t target, str label not None, int layer):
        self.word(max(source, target))
        self.view.edges.push_back(Edge(source, target, layer, -1, -1, self.kept(label)))
        link(&self.view, self.view.edges.size() - 1)
        return self.view.edges.size() - 1

    def set_edge(self, size_t index, str label not None, int layer):
        self.view.edges.at(index).layer = layer
        self.view.edges[index].label = self.kept(label)

    def column(self, size_t node, unsigned column):
        return decoded(column_of(self.word(node), min(column, <unsigned>MISC)))

    def set_column(self, size_t index, unsigned column, str value not None):
        cdef Node* node = self.word(index)
        cdef Field text = field_of(value)
        cdef string row
        if column >= COLUMNS or not value or "\t" in value or "\n" in value:
            raise ValueError("a column needs a value with no tab or line break")
        self.set_columns |= 1 << column
        cdef int after = node.starts[column + 1] - 1
        row.append(node.text + node.starts[0], node.starts[column] - node.starts[0])
        row.append(text.text, text.size).append(node.text + after, node.starts[<int>COLUMNS] - after)
        set_row(&self.view, index, keep(&self.view, row).data())

    def set_frame(self, size_t node, str frame):
        self.word(node).label = UNDEFINED if frame is None else self.kept(frame)

    def add_node(self):
        """It has no place until `set_order` gives it one."""
        cdef Node node = self.word(0)[0]
        self.view.nodes.push_back(Node(node.text, node.starts, UNDEFINED, -1, -1, -1, -1, -1))
        self.set_column(len(self) - 1, FORM, "_")
        return len(self) - 1

    def set_order(self, vector[int] order):
        cdef int node
        for node in order:
            self.word(node)
        self.view.order = order
        number_nodes(&self.view)

    def sentence(self, tuple changed=()):
        """As it is now. The `changed` words take HEAD and DEPREL from their edges."""
        self.word(0)
        cdef Sentence old = <Sentence?>self.source
        cdef vector[Field] fields
        cdef const Field* columns[COLUMNS]
        cdef vector[int] starts
        cdef string block
        cdef int column, count = old.words.count
        cdef size_t word
        cdef Edge* edge
        for word in changed:
            edge = self.last_edge_into(word)
            if whole_number(column_of(self.word(word), HEAD)) != edge.source:
                self.set_column(word, HEAD, str(edge.source))
            self.set_columns |= 1 << DEPREL
        fields.reserve(count * COLUMNS)  # so that none moves
        for column in range(COLUMNS):
            columns[column] = NULL
            if column != ID and self.set_columns >> column & 1:
                columns[column] = fields.data() + fields.size()
                for word in range(<size_t>count):
                    fields.push_back(column_of(&self.view.nodes[word + 1], column))
        for word in changed:
            edge = self.last_edge_into(word)
            fields[columns[<int>DEPREL] - fields.data() + word - 1] = edge.label
        rewrite(&old.words, columns, True, block, starts)
        return old.derive(block, starts)

    cdef Edge* last_edge_into(self, size_t word) except NULL:
        cdef Edge* last = NULL
        cdef int index = self.word(word).incoming
        while index >= 0:
            last = &self.view.edges[index] if self.view.edges[index].layer else last
            index = self.view.edges[index].next_incoming
        if last == NULL or not 0 < word <= <size_t>self.view.words.count:
            raise IndexError(f"node {word} is no word with a head")
        return last
