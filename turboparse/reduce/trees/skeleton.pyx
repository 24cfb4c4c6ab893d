"""The constituent tree that labelled arcs spell, before unary chains are added. Any arcs give a tree."""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport abs
from libcpp.algorithm cimport sort

from turboparse.reduce.misc cimport write_items
from turboparse.treebank.fields cimport find_item, next_part, same
from turboparse.treebank.sentence cimport DEPREL, XPOS, field

from turboparse.treebank.sentence import ANALYSIS_PREFIX

include "arcs.pxi"
include "assembly.pxi"
include "ranks.pxi"
include "labels.pxi"

SCHEMES = ("delta", "direct", "hall-nivre")  # in the order of `Scheme`
REPAIRS = ("extra roots, cycles or missing heads", "crossing arcs", "orders", "categories")
CHAINS = "Chains"
WRAPPER = "ROOT"  # in labels, whatever the treebank calls it
NO_SPINE = "∅"

cdef string CHAINS_ITEM = f"{ANALYSIS_PREFIX}{CHAINS}=".encode()
cdef string WRAPPER_BYTES = WRAPPER.encode(), NO_SPINE_BYTES = NO_SPINE.encode()
cdef Field WRAPPER_LABEL = Field(WRAPPER_BYTES.data(), WRAPPER_BYTES.size())
cdef Field NO_SPINE_LABEL = Field(NO_SPINE_BYTES.data(), NO_SPINE_BYTES.size())
cdef Field NO_LABEL = Field(b"", 0), UNKNOWN_LABEL = Field(b"X", 1)
cdef int64_t HIGHEST = 1LL << 62

cdef struct Modifier:
    int word
    int head
    int64_t order
    Field category  # empty if the label gives none
    bint partial  # a step of a binarised phrase, which the next step absorbs

# One phrase over a head: it takes the modifiers up to `end` that lower phrases have left.
cdef struct Phrase:
    Field category
    bint partial
    int end


cdef bint read_label(Field label, Modifier* modifier) noexcept nogil:
    """Read CATEGORY#N or CATEGORY*#N; anything else leaves no category and returns False."""
    cdef Field category = next_part(&label, c"#")
    cdef bint negative = label.size > 0 and label.text[0] == c"-"
    cdef int number = 0, i
    modifier.category, modifier.order, modifier.partial = NO_LABEL, 0, False
    if not category.size or not 0 < label.size - negative < 10:
        return False
    for i in range(negative, label.size):
        if not c"0" <= label.text[i] <= c"9":
            return False
        number = 10 * number + label.text[i] - c"0"
    modifier.partial = category.text[category.size - 1] == c"*"
    modifier.category = Field(category.text, category.size - modifier.partial)
    modifier.order = -number if negative else number
    return True


def label_parts(str label):
    """The category, whether it is partial, and the number. None for a label of another shape."""
    cdef bytes text = label.encode()
    cdef Modifier found
    if read_label(Field(text, len(text)), &found):
        return found.category.text[:found.category.size].decode(), found.partial, found.order


cdef void set_orders(Modifier* modifiers, int count, Scheme scheme, bint gaps, int* repairs) noexcept nogil:
    """Turn the labels' numbers into orders, from each head outwards. Without gaps they may not fall."""
    cdef vector[int64_t] inner
    cdef Modifier* modifier
    cdef int rightwards, step
    for rightwards in range(2):
        inner.assign(count, 1)
        for step in range(count):
            modifier = &modifiers[step if rightwards else count - 1 - step]
            if modifier.head < 0 or (modifier.word > modifier.head) != rightwards:
                continue
            if modifier.order != HIGHEST and (scheme == DELTA or not modifier.category.size):
                modifier.order = min(modifier.order + inner[modifier.head], HIGHEST)
            if not gaps and modifier.order < inner[modifier.head]:
                modifier.order = inner[modifier.head]
                repairs[BAD_ORDER] += 1
            if not gaps or modifier.order != HIGHEST:
                inner[modifier.head] = modifier.order


cdef bint attaches_earlier(const Modifier& one, const Modifier& other) noexcept nogil:
    if one.head != other.head:
        return one.head < other.head
    if one.order != other.order:
        return one.order < other.order
    # Right before left, then near before far: the order of a strict encoding.
    if (one.word > one.head) != (other.word > other.head):
        return one.word > one.head
    return abs(one.word - one.head) < abs(other.word - other.head)


cdef int group_by_order(
    const Modifier* modifiers, int count, vector[Phrase]& phrases, int* repairs
) except -1 nogil:
    """One phrase for each order, and a further one wherever the category changes within an order."""
    cdef int i
    for i in range(count):
        if i == 0 or modifiers[i].order != modifiers[i - 1].order:
            phrases.push_back(Phrase(NO_LABEL, False, i))
        if modifiers[i].order == HIGHEST:
            phrases.back().category = WRAPPER_LABEL
        elif not phrases.back().category.size:
            phrases.back().category, phrases.back().partial = modifiers[i].category, modifiers[i].partial
        elif modifiers[i].category.size and not same(modifiers[i].category, phrases.back().category):
            phrases.push_back(Phrase(modifiers[i].category, modifiers[i].partial, i))
            repairs[BAD_CATEGORY] += 1
        phrases.back().end = i + 1


cdef int group_by_spine(
    Field spine, const Modifier* modifiers, int count, vector[Phrase]& phrases, int* repairs
) except -1 nogil:
    """One phrase for each category in the head's own label, and one more for modifiers that aim higher."""
    cdef int end = 0
    while spine.size > 0 and not same(spine, NO_SPINE_LABEL):
        while end < count and modifiers[end].order <= <int64_t>phrases.size() + 1:
            end += 1
        phrases.push_back(Phrase(next_part(&spine, c"."), False, end))
    while end < count and modifiers[end].order != HIGHEST:
        end += 1
        repairs[BAD_ORDER] += 1
    if end > (phrases.back().end if phrases.size() else 0):
        phrases.push_back(Phrase(NO_LABEL, False, end))
    if end < count:
        phrases.push_back(Phrase(WRAPPER_LABEL, False, count))


cdef inline int add_node(Nodes& nodes, Field label, int head) except -1 nogil:
    nodes.labels.push_back(label)
    nodes.heads.push_back(head)
    nodes.parents.push_back(-1)
    nodes.above.push_back(-1)
    return nodes.labels.size() - 1


cdef int stack_phrases(
    int head, bint is_root, const vector[Phrase]& phrases, const Modifier* modifiers, int* tops, Nodes& nodes
) except -1 nogil:
    """Wrap a head in its phrases. One without a category joins the next above it, or else the one below."""
    cdef int level, node, attached = 0
    cdef bint highest
    cdef Field category
    for level in range(<int>phrases.size()):
        category, highest = phrases[level].category, level + 1 == <int>phrases.size()
        if phrases[level].partial:
            if not highest:
                continue
            nodes.repairs[BAD_CATEGORY] += 1
        if same(category, WRAPPER_LABEL):
            nodes.wrapped = is_root and highest
            if not nodes.wrapped:
                category = NO_LABEL
                nodes.repairs[BAD_CATEGORY] += 1
        if not category.size and (not highest or attached == phrases[level].end):
            continue
        if category.size or tops[head] == head:
            node = add_node(nodes, category if category.size else UNKNOWN_LABEL, head)
            nodes.parents[tops[head]] = nodes.above[tops[head]] = node
            tops[head] = node
        while attached < phrases[level].end:
            nodes.parents[tops[modifiers[attached].word]] = tops[head]
            attached += 1


cdef int link_children(int count, Nodes& nodes) except -1 nogil:
    cdef int size = nodes.parents.size(), word, node, parent
    cdef vector[int] last_child = vector[int](size, -1)
    nodes.first_child.assign(size, -1)
    nodes.next_sibling.assign(size, -1)
    nodes.first.resize(size)
    nodes.last.assign(size, 0)
    for word in range(count):
        node = nodes.first[word] = nodes.last[word] = word
        # Climb only while this word is the first to reach the parent.
        while nodes.parents[node] >= 0:
            parent = nodes.parents[node]
            if last_child[parent] >= 0:
                nodes.next_sibling[last_child[parent]] = node
                last_child[parent] = node
                break
            nodes.first_child[parent] = last_child[parent] = node
            nodes.first[parent], node = word, parent
    for node in range(size - 1):
        nodes.last[nodes.parents[node]] = max(nodes.last[nodes.parents[node]], nodes.last[node])


cdef void read_modifiers(
    const Words* words, const RootedTree& arcs, Scheme scheme, bint gaps, Modifier* modifiers, int* repairs
) noexcept nogil:
    cdef int word
    for word in range(words.count):
        modifiers[word].word, modifiers[word].head = word, arcs.heads[word]
        if not read_label(field(words, word, DEPREL), &modifiers[word]):
            repairs[BAD_CATEGORY] += word != arcs.root and not arcs.strays[word]
        if arcs.strays[word]:
            modifiers[word].order = HIGHEST
    set_orders(modifiers, words.count, scheme, gaps, repairs)
    if not gaps or scheme == HALL_NIVRE:
        return
    # Where gaps are allowed, a child of the wrapper can go there from anywhere.
    for word in range(words.count):
        if word != arcs.root and same(modifiers[word].category, WRAPPER_LABEL):
            repairs[BAD_CATEGORY] += modifiers[word].head != arcs.root
            modifiers[word].head, modifiers[word].order = arcs.root, HIGHEST


cdef int build_nodes(const Words* words, Scheme scheme, bint gaps, Nodes& nodes) except -1 nogil:
    cdef int count = words.count, word, size
    cdef RootedTree arcs
    cdef vector[Modifier] modifiers = vector[Modifier](count)
    cdef vector[int] tops = vector[int](count), starts = vector[int](count + 1, 0)
    cdef vector[Phrase] phrases
    cdef Modifier own
    cdef const Modifier* group
    nodes.labels.clear()
    nodes.heads.clear()
    nodes.parents.clear()
    nodes.above.clear()
    nodes.wrapped = False
    nodes.repairs[BAD_ORDER] = nodes.repairs[BAD_CATEGORY] = 0
    nodes.repairs[BAD_HEAD] = read_arcs(words, arcs)
    nodes.repairs[CROSSING_ARC] = 0 if gaps else lift_crossing(arcs)
    read_modifiers(words, arcs, scheme, gaps, modifiers.data(), nodes.repairs)
    # Sorted, the root comes first, and the modifiers of word w run from starts[w] to starts[w + 1].
    sort(modifiers.begin(), modifiers.end(), &attaches_earlier)
    for word in range(count):
        tops[word] = add_node(nodes, field(words, word, XPOS), word)
        starts[modifiers[word].head + 1] += 1
    for word in range(count):
        starts[word + 1] += starts[word]
    for word in arcs.bottom_up:
        group, size = modifiers.data() + starts[word], starts[word + 1] - starts[word]
        phrases.clear()
        if scheme == HALL_NIVRE:
            read_label(field(words, word, DEPREL), &own)
            group_by_spine(own.category, group, size, phrases, nodes.repairs)
        else:
            group_by_order(group, size, phrases, nodes.repairs)
        stack_phrases(word, word == arcs.root, phrases, group, tops.data(), nodes)
    link_children(count, nodes)


cdef void read_chains(const Words* words, const Nodes& nodes, vector[Field]& chains) noexcept nogil:
    """Each node's chain in MISC, where a word lists those of the nodes that it heads, lowest first."""
    cdef Field rest
    cdef int word, node
    chains.assign(nodes.parents.size(), NO_LABEL)
    for word in range(words.count):
        node, rest = word, find_item(words, word, CHAINS_ITEM.c_str())
        while node >= 0 and rest.size >= 0:
            chains[node] = next_part(&rest, c",")
            node = nodes.above[node]


cdef int write_chains(
    const Words* words, const Nodes& nodes, const Field* chains, bint keep_probabilities, string& block,
    vector[int]& starts,
) except -1 nogil:
    """Rewrite the sentence with chains[node], stamped, in place of the old analysis in MISC."""
    cdef vector[string] items = vector[string](words.count)
    cdef int word, node, commas
    for word in range(words.count):
        node, commas = word, 0
        while node >= 0:
            if chains[node].size:
                if items[word].empty():
                    items[word].append(CHAINS_ITEM)
                items[word].append(<size_t>commas, <char>c",").append(chains[node].text, chains[node].size)
                commas = 0
            node, commas = nodes.above[node], commas + 1
        if not items[word].empty():
            items[word].push_back(c"|")
    write_items(words, items.data(), keep_probabilities, block, starts)


@cython.final
cdef class Skeleton:
    """The nodes of one sentence: preterminals, then phrases, each after its children. Words count from 0."""

    def __cinit__(self, Sentence sentence not None, str scheme, bint gaps):
        self.sentence = sentence
        build_nodes(&sentence.words, SCHEMES.index(scheme), gaps, self.nodes)

    def __len__(self):
        return self.nodes.parents.size()

    @property
    def labels(self):
        """Tags, then categories as DEPREL writes them."""
        return [label.text[:label.size].decode() for label in self.nodes.labels]

    @property
    def parents(self):
        return self.nodes.parents

    @property
    def heads(self):
        return self.nodes.heads

    @property
    def repairs(self):
        """What was mended, and how often."""
        cdef int kind
        cdef const int* counts = self.nodes.repairs
        return {REPAIRS[kind]: counts[kind] for kind in range(REPAIR_KINDS) if counts[kind]}

    def chains(self):
        """What MISC puts above each node, "" for nothing."""
        cdef vector[Field] chains
        read_chains(&self.sentence.words, self.nodes, chains)
        return [chain.text[:chain.size].decode() for chain in chains]

    def with_chains(self, chains):
        """The sentence with these chains, one a node, stamped, in place of its old analysis in MISC."""
        cdef bytes joined = ",".join(chains).encode()
        cdef Field rest = Field(joined, len(joined))
        cdef vector[Field] fields
        cdef string block
        cdef vector[int] starts
        while rest.size >= 0:
            fields.push_back(next_part(&rest, c","))
        if not <int>fields.size() == len(chains) == len(self) or any(mark in joined for mark in b"|\t\n"):
            raise ValueError("each node needs one chain, without commas, |, tabs or line breaks")
        write_chains(&self.sentence.words, self.nodes, fields.data(), False, block, starts)
        return self.sentence.derive(block, starts)
