"""The one matcher: it backtracks through the instructions that `constraints.assemble` makes.

Its recursion is as deep as the pattern is long, whatever the sentence.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from cython.operator cimport dereference
from libc.stdlib cimport strtod
from libc.string cimport memchr
from libcpp.list cimport list as linked_list
from libcpp.map cimport map as sorted_map
from libcpp.string cimport string
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from turboparse.treebank.fields cimport next_part, same, starts_with
from turboparse.treebank.sentence cimport (
    COLUMNS, DEPREL, DEPS, FEATS, FORM, HEAD, ID, LEMMA, MISC, Field, Sentence, Words, field, is_blank,
    rewrite,
)

include "nodes.pxi"
include "values.pxi"
include "openings.pxi"

cpdef enum:
    MAX_STEPS = 100_000_000  # in one sentence
    MAX_MATCHES = 1_000_000

cdef enum:
    CACHE_BYTES = 8 << 20  # of remembered verdicts

cpdef enum Operation:
    EMIT, SUCCEED, COLLECT, EITHER, SOME, NONE, WALK, FOLLOW, REACH, TEST, ASK, COMPARE, MEASURE, DIFFER

cpdef enum Move:
    STOP, STAY, TOP, NEXT, PREVIOUS
    # The rest are for trees.
    NEXT_BELOW, PARENT, FIRST_CHILD, LAST_CHILD, ONLY_CHILD, HEAD_CHILD, RIGHT_SISTER, LEFT_SISTER
    UP_IF_FIRST, UP_IF_LAST, UP_IF_ONLY, UP_IF_HEAD, WORD_AFTER, WORD_BEFORE, UP_IF_STARTS, UP_IF_ENDS

cpdef enum Quantity:
    ZERO, FIRST_WORD, LAST_WORD, RANK, EDGE_START, EDGE_END

cpdef enum Comparison:
    EQUAL, UNEQUAL, LESS, AT_MOST


# `constraints` says what the fields mean to each operation.
cdef cppclass Instruction:
    int operation, after, body, one, other, third, kind, other_kind, low, high
    string name, other_name
    vector[string] values
    unordered_map[string, string] verdicts  # "" for no; else "+" and the text captured
    vector[long long] seen  # by node, with the stamp of the search or the walk
    vector[int] reached
    long long stamp


cdef inline int moved(const View* view, int move, int node, int origin) noexcept nogil:
    """Where the move leads, or -1."""
    cdef int at
    if move <= STAY:
        return node if move == STAY else -1
    if move <= PREVIOUS:
        at = 0 if move == TOP else view.nodes[node].position + (1 if move == NEXT else -1)
        return view.order[at] if 0 <= at < <int>view.order.size() else -1
    return -1 if view.links.empty() else moved_in_tree(view, move, node, origin)


cdef int moved_in_tree(const View* view, int move, int node, int origin) noexcept nogil:
    cdef const Links* links = &view.links[node]
    cdef int at, parent = links.parent
    if move == NEXT_BELOW:
        at = view.nodes[node].position
        return view.order[at + 1] if at < view.links[origin].end else -1
    if move == FIRST_CHILD or (move == ONLY_CHILD and links.first_child == links.last_child):
        return links.first_child
    if move == LAST_CHILD or move == HEAD_CHILD:
        return links.last_child if move == LAST_CHILD else links.head
    if move == RIGHT_SISTER or move == LEFT_SISTER:
        return links.after if move == RIGHT_SISTER else links.before
    if move == WORD_AFTER or move == WORD_BEFORE:
        at = view.nodes[node].last + 1 if move == WORD_AFTER else view.nodes[node].first - 1
        return view.leaves[at] if 0 <= at < <int>view.leaves.size() else -1
    if parent >= 0 and (
        move == PARENT
        or (move == UP_IF_FIRST and links.before < 0)
        or (move == UP_IF_LAST and links.after < 0)
        or (move == UP_IF_ONLY and links.before < 0 and links.after < 0)
        or (move == UP_IF_HEAD and view.links[parent].head == node)
        or (move == UP_IF_STARTS and view.nodes[parent].first == view.nodes[node].first)
        or (move == UP_IF_ENDS and view.nodes[parent].last == view.nodes[node].last)
    ):
        return parent
    return -1


cdef inline int measured(const View* view, int quantity, int index) noexcept nogil:
    cdef int source, target
    if quantity == ZERO:
        return 0
    if quantity == RANK:
        return view.links[index].rank
    if quantity <= LAST_WORD:
        return view.nodes[index].first if quantity == FIRST_WORD else view.nodes[index].last
    source, target = view.nodes[view.edges[index].source].first, view.nodes[view.edges[index].target].first
    return min(source, target) if quantity == EDGE_START else max(source, target)


cdef bint compared(Field one, Field other, int comparison) except -1 nogil:
    cdef string left, right
    cdef char* left_end
    cdef char* right_end
    if one.size < 0 or other.size < 0:
        return False
    if comparison <= UNEQUAL:
        return same(one, other) == (comparison == EQUAL)
    left.assign(one.text, one.size)
    right.assign(other.text, other.size)
    cdef double difference = strtod(left.c_str(), &left_end) - strtod(right.c_str(), &right_end)
    if not (one.size and other.size) or left_end[0] or right_end[0]:
        return False
    return difference < 0 or (difference == 0 and comparison == AT_MOST)


cdef int too_much(bint matches) except -1 nogil:
    with gil:
        work = f"has over {MAX_MATCHES:,} matches" if matches else f"takes over {MAX_STEPS:,} steps to search"
        raise Refusal(f"{work}, which is the limit; tie the pattern's nodes more closely, or name fewer", 0)


@cython.final
cdef class Matcher:
    """One pattern, for one thread at a time. A slot holds a node, an edge or a captured text, or -1."""

    cdef vector[Instruction] code
    cdef list askers
    cdef int start, node_count, identity, first_text
    cdef vector[int] slots, shown, key
    cdef vector[int] demands  # the tests of a column or a label that every match passes
    cdef View* view
    cdef View own
    cdef long long steps, stamp, cached_bytes
    cdef size_t most
    cdef bint wants_rows
    cdef string probe
    cdef sorted_map[vector[int], vector[int]] found
    cdef unordered_map[string, int] captured
    cdef readonly Py_ssize_t current  # the item at which `count` stopped

    def __cinit__(self, program):
        cdef Instruction* step
        self.code.resize(len(program.code))
        self.askers = [given.ask for given in program.code]
        for at, given in enumerate(program.code):
            step = &self.code[at]
            step.operation, step.after, step.body, step.one, step.other, step.third = given[:6]
            step.kind, step.other_kind, step.low, step.high, step.name, step.other_name = given[6:12]
            step.values = given.values
        self.slots.assign(<size_t>program.slot_count, -1)
        self.start, self.shown = program.start, program.shown
        self.node_count, self.identity = program.node_count, program.identity
        self.first_text = program.first_text
        self.key.resize(self.identity)
        step = &self.code[self.start]
        while step.operation != EMIT and step.operation != EITHER:
            if step.operation == TEST and not step.low and (step.kind < COLUMNS or step.kind == EDGE_LABEL):
                self.demands.push_back(step - self.code.data())
            step = &self.code[step.after]

    def count(self, list sources not None, int layers, size_t most=MAX_MATCHES + 1, documents=()):
        """How many matches each has, up to `most`."""
        cdef vector[PyObject*] pointers
        cdef vector[int] counts
        cdef vector[Field] fields
        cdef bytes document
        held, documents = tuple(sources), tuple(documents)
        for document in documents:
            fields.push_back(Field(document, len(document)))
        fields.resize(len(held), UNDEFINED)
        for source in held:
            check_source(source)
            pointers.push_back(<PyObject*>source)
        self.most, self.wants_rows = most, False
        with nogil:
            for self.current in range(<Py_ssize_t>pointers.size()):
                if layers == MAIN and self.is_hopeless(pointers[self.current]):
                    counts.push_back(0)
                    continue
                load(&self.own, pointers[self.current], layers)
                self.own.document = fields[self.current]
                self.search(&self.own, 0)
                counts.push_back(self.found.size())
        self.found.clear()
        return counts

    def matches(self, Nodes nodes not None, size_t most=MAX_MATCHES + 1):
        """For each match what its shown slots hold, in the order of the nodes."""
        cdef size_t at
        self.most, self.wants_rows = most, True
        self.search(&nodes.view, nodes.steps)
        nodes.steps = self.steps
        rows = [entry.second for entry in self.found]
        self.found.clear()
        if self.first_text < <int>self.shown.size():
            texts = {entry_.second: entry_.first.decode() for entry_ in self.captured}
            for row in rows:
                for at in range(self.first_text, self.shown.size()):
                    row[at] = texts.get(row[at])
        return rows

    cdef bint is_hopeless(self, PyObject* source) noexcept nogil:
        """Whether a sentence lacks a value that the pattern demands, and has no bad head to report."""
        cdef int at, column
        cdef const vector[string]* values
        if <void*>source.ob_type != <void*>Sentence:
            return False
        cdef const Words* words = &(<Sentence>source).words
        for at in self.demands:
            column = DEPREL if self.code[at].kind == EDGE_LABEL else self.code[at].kind
            values = &self.code[at].values
            if not has_any(words, column, values[0]) and not has_any(ANCHOR_WORDS, column, values[0]):
                return has_good_heads(words)
        return False

    cdef int search(self, View* view, long long steps) except -1 nogil:
        self.view, self.steps = view, steps
        self.stamp += 2
        self.slots.assign(self.slots.size(), -1)
        self.found.clear()
        if not self.captured.empty():
            self.captured.clear()
        return not view.order.empty() and self.run(self.start)

    cdef int run(self, int at) except -1 nogil:
        """Whether to stop: there are enough matches, or the body of SOME or NONE has one."""
        cdef Instruction* step
        cdef int* slots = self.slots.data()
        cdef int operation, difference
        while True:
            step = &self.code[at]
            operation = step.operation
            self.steps += 1
            if self.steps > MAX_STEPS:
                too_much(False)
            if operation >= TEST and (slots[step.one] < 0 or (step.other >= 0 and slots[step.other] < 0)):
                return False  # A node of a branch that was not taken.
            if operation == TEST:
                if not self.test(step):
                    return False
            elif operation == WALK:
                return self.walk(step)
            elif operation == FOLLOW:
                return self.follow(step)
            elif operation == DIFFER:
                if slots[step.one] == slots[step.other]:
                    return False
            elif operation == SOME or operation == NONE:
                if self.holds(step) != (operation == SOME):
                    return False
            elif operation == MEASURE:
                difference = measured(self.view, step.kind, slots[step.one])
                difference -= measured(self.view, step.other_kind, slots[step.other])
                if not step.low <= difference <= step.high:
                    return False
            elif operation == EITHER:
                if self.run(step.body):
                    return True
            elif operation == COMPARE:
                if not compared(
                    value_of(self.view, slots[step.one], step.kind, step.name),
                    value_of(self.view, slots[step.other], step.other_kind, step.other_name),
                    step.low,
                ):
                    return False
            elif operation == ASK:
                return self.ask(step, at)
            elif operation == REACH:
                return self.reach(step)
            elif operation == COLLECT:
                return self.collect(&self.code[step.body], slots[step.one])
            else:
                return operation == SUCCEED or self.emit()
            at = step.after

    cdef inline int bind(self, int slot, int value, int after) except -1 nogil:
        """Go on with this value in the slot, unless that holds another."""
        cdef int stop
        if self.slots[slot] >= 0:
            self.steps += 1
            return self.slots[slot] == value and self.run(after)
        self.slots[slot] = value
        stop = self.run(after)
        self.slots[slot] = -1
        return stop

    cdef inline bint test(self, const Instruction* step) except -1 nogil:
        cdef Field value = value_of(self.view, self.slots[step.one], step.kind, step.name)
        return value.size >= 0 and is_among(value, step.values) != step.low

    cdef int ask(self, Instruction* step, int at) except -1 nogil:
        cdef Field value = value_of(self.view, self.slots[step.one], step.kind, step.name)
        cdef const string* verdict
        cdef int text
        if value.size < 0:
            return False
        self.steps += value.size >> 4
        self.probe.assign(value.text, value.size)
        cdef unordered_map[string, string].iterator known = step.verdicts.find(self.probe)
        if known == step.verdicts.end():
            with gil:
                self.remember(at, value)
            known = step.verdicts.find(self.probe)
        verdict = &dereference(known).second
        if verdict.empty():
            return False
        if step.third < 0:
            return self.run(step.after)
        self.probe = verdict.substr(1)
        if not self.captured.count(self.probe):
            text = self.captured.size()
            self.captured[self.probe] = text
        return self.bind(step.third, self.captured[self.probe], step.after)

    cdef int remember(self, int at, Field value) except -1:
        cdef size_t each
        answer = self.askers[at](decoded(value))
        self.cached_bytes += value.size + 100
        if self.cached_bytes > CACHE_BYTES:
            self.cached_bytes = 0
            for each in range(self.code.size()):
                self.code[each].verdicts.clear()
        self.code[at].verdicts[self.probe] = b"" if answer is None else f"+{answer}".encode()
        return 0

    cdef int walk(self, const Instruction* step) except -1 nogil:
        cdef int origin = self.slots[step.one] if step.one >= 0 else self.view.order[0]
        cdef int node = moved(self.view, step.kind, origin, origin) if origin >= 0 else -1
        while node >= 0:
            if self.bind(step.other, node, step.after):
                return True
            node = moved(self.view, step.other_kind, node, origin)
        return False

    cdef int follow(self, const Instruction* step) except -1 nogil:
        cdef const Node* node = &self.view.nodes[self.slots[step.one]]
        cdef const Edge* edge
        cdef bint outgoing = step.kind, stop = False
        cdef int index = node.outgoing if outgoing else node.incoming
        while index >= 0 and not stop:
            edge = &self.view.edges[index]
            self.steps += 1
            if edge.layer & step.other_kind:
                self.slots[step.third] = index
                stop = self.bind(step.other, edge.target if outgoing else edge.source, step.after)
            index = edge.next_outgoing if outgoing else edge.next_incoming
        self.slots[step.third] = -1
        return stop

    cdef inline int make_room(self, Instruction* step) except -1 nogil:
        if step.seen.size() < self.view.nodes.size():
            step.seen.resize(self.view.nodes.size(), 0)
        return 0

    cdef bint holds(self, Instruction* step) except -1 nogil:
        """A body that depends on one node alone runs once for each."""
        cdef int node = self.slots[step.one] if step.one >= 0 else -1
        cdef bint result
        if node < 0:
            return self.run(step.body)
        self.make_room(step)
        if step.seen[node] < self.stamp:
            result = self.run(step.body)
            step.seen[node] = self.stamp + result
        return step.seen[node] > self.stamp

    cdef int reach(self, Instruction* step) except -1 nogil:
        cdef size_t at = 0
        self.make_room(step)
        step.stamp += 1
        step.reached.clear()
        self.bind(step.third, self.slots[step.one], step.body)
        while at < step.reached.size():
            self.bind(step.third, step.reached[at], step.body)
            at += 1
        for at in range(step.reached.size()):
            if self.bind(step.other, step.reached[at], step.after):
                return True
        return False

    cdef int collect(self, Instruction* reach, int node) except -1 nogil:
        if reach.seen[node] != reach.stamp:
            reach.seen[node] = reach.stamp
            reach.reached.push_back(node)
        return False

    cdef int emit(self) except -1 nogil:
        cdef int at, value
        cdef size_t before = self.found.size()
        for at in range(self.identity):
            value = self.slots[self.shown[at]]
            self.key[at] = self.view.nodes[value].position if at < self.node_count and value >= 0 else value
        cdef vector[int]* row = &self.found[self.key]
        self.steps += 10  # It takes that long.
        if self.wants_rows and self.found.size() > before:
            for at in self.shown:
                row.push_back(self.slots[at])
        if self.found.size() > MAX_MATCHES:
            too_much(True)
        return self.found.size() >= self.most
