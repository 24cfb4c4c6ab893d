"""Constituent trees, with or without gaps, as the ranker sees them.

A node stands for a set of words, and its label for the whole chain of phrases over just that set. Words
come first, phrases after their children, and the top last. A wrapper is no part of any chain.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from turboparse.atoms.batch cimport NO_WORD, agreement, distance_class
from turboparse.combine.ranker.pool cimport LINK, NODE, Node, Nodes, PartScorer, Pool, then
from turboparse.score.features cimport number_slots
from turboparse.score.hashing cimport combine, mix64

from dataclasses import replace

from turboparse.reduce.trees.heads import Child
from turboparse.reduce.trees.skeleton import WRAPPER
from turboparse.score.lookup import text_hash
from turboparse.score.templates import Layout
from turboparse.treebank.normalise import category
from turboparse.treebank.sentence import DEPREL
from turboparse.treebank.tree import WRAPPERS

TRAIT_NAMES = ("phrases with gaps", "right branch", "unary phrases")

cdef enum:
    GAPS, RIGHT_BRANCH, UNARIES

# A link's `likeness` to its twin, the sister two back, is 0 without one; else 1 plus these bits.
cdef enum:
    SAME_CATEGORY = 1
    SAME_RULE = 2
    SAME_DEEP_RULE = 4
    SAME_TAG = 8

# A child's `place` in its phrase.
cdef enum:
    IS_HEAD, JUST_LEFT, JUST_RIGHT, FAR_LEFT, FAR_RIGHT


# A child in its phrase.
cdef struct Link:
    uint64_t agreement
    int head_word, mod_word  # of the phrase and of the child
    int content_word, head_content_word  # of the child and of the phrase's head child
    int previous_word  # the left sister's head
    int first_word, last_word
    uint32_t category, rule, parent, grandparent, head_child
    uint32_t previous, second_previous, next  # its sisters
    uint32_t place
    uint32_t distance, size, previous_size
    uint32_t likeness, imbalance  # to its twin, and their difference in size
    uint32_t guide_arc  # the direction and label of the guide's arc between the two words


cdef struct Phrase:
    int head_word, first_word, last_word
    int governor_word  # the head of the lowest phrase above with another head
    uint32_t category, rule  # its chain, and its children's
    uint32_t keyed_rule, tag_rule, deep_rule  # with the children's frequent words, heads' tags, or own rules
    uint32_t spine  # from the head word up to here
    uint32_t parent, grandparent, left, right, place
    uint32_t size, to_end, gap
    uint32_t exits, guide_label  # its words whose heads in the guide lie outside; the first one's label


cdef struct Label:
    uint32_t whole, lowest
    int below  # the chain without its highest phrase


cdef struct Place:
    int first_child, last_child, next_sibling, previous_sibling, head_child  # -1 for none
    int first, last, size, head, content, governor  # words count from 0
    uint32_t category, lowest, rule, keyed_rule, tag_rule, deep_rule, spine


cdef Link numbered_link
cdef Phrase numbered_phrase
number_slots(&numbered_link, sizeof(Link))
number_slots(&numbered_phrase, sizeof(Phrase))
LAYOUTS = Layout.of(numbered_link, sizeof(Link)), Layout.of(numbered_phrase, sizeof(Phrase))

cdef Place NOWHERE = Place(-1, -1, -1, -1, -1, 0, 0, 0, NO_WORD - 1, NO_WORD - 1, -1, 0, 0, 0, 0, 0, 0, 0)


@cython.final
cdef class PhrasePool(Pool):
    cdef object head_rules, tag_reader
    cdef dict chain_numbers, tag_numbers
    cdef list chains, tags  # (the chain below, label, edge) and (tag, edge, morphology)
    cdef vector[Label] labels
    cdef vector[uint32_t] coarse_tags
    cdef unordered_map[uint64_t, int] head_places  # by production
    cdef vector[int] guide_heads
    cdef vector[uint32_t] guide_labels
    cdef vector[Place] places
    cdef vector[int] in_base, in_donor, in_child  # by unit: a node's number, or -1
    cdef vector[int] base_owners, donor_owners, regions
    cdef vector[char] is_region  # by unit
    cdef vector[int] parent_units  # of the nodes that `graft` has copied

    def __init__(self, lexicon, templates, int systems, head_rules):
        super().__init__(lexicon, PartScorer(templates, *LAYOUTS), systems)
        self.head_rules, self.tag_reader = head_rules, lexicon.tag_reader()
        self.chain_numbers, self.tag_numbers, self.chains, self.tags = {}, {}, [(0, WRAPPER, "")], []
        self.labels.push_back(Label(0, 0, 0))
        self.members.resize(1)

    cdef int extend(self, int below, str label, str edge) except -1:
        """The number of the chain with this phrase on top."""
        key = below, label, edge
        if (known := self.chain_numbers.get(key)) is not None:
            return known
        cdef uint32_t name = text_hash(category(label)), member = name, other
        cdef vector[uint32_t] members = self.members[below]
        for other in members:
            member += other == member  # a second NP over the same words is a bracket of its own
        members.push_back(member)
        cdef Label inner = self.labels[below]
        cdef int number = len(self.chains)
        self.members.resize(number + 1)
        self.labels.resize(number + 1)
        self.members[number].swap(members)
        self.labels[number] = Label(then(inner.whole, name), inner.lowest or name, below)
        self.chains.append(key)
        self.chain_numbers[key] = number
        return number

    cdef int tag_number(self, tuple key) except -1:
        if (number := self.tag_numbers.get(key)) is None:
            number = len(self.tags)
            self.coarse_tags.resize(number + 1)
            self.coarse_tags[number] = self.tag_reader.analyse("_", key[0] or "_", key[2] or "_")[0]
            self.tags.append(key)
            self.tag_numbers[key] = number
        return number

    cdef int read(self, object tree, Nodes& nodes) except -1:
        cdef vector[int] parents = tree.parents
        cdef int count = parents.size(), wrappers = count, node, parent
        cdef list labels = tree.labels, edges = tree.edges or [""] * count
        cdef list morphology = tree.morphology or [""] * self.n
        cdef vector[int] children = vector[int](count, 0), owners = vector[int](count, -1)
        cdef vector[uint64_t] keys = vector[uint64_t](count, 0)
        if not len(tree) == len(morphology) == self.n <= count == len(labels) == len(edges):
            raise ValueError("the trees must be of one sentence")
        if not count or parents.back() != -1:
            raise ValueError("a tree must end with its top")
        for node in range(count - 1):
            if not max(node, self.n - 1) < parents[node] < count or (node >= self.n and not children[node]):
                raise ValueError("a phrase must follow its children")
            children[parents[node]] += 1
        while wrappers > self.n and labels[wrappers - 1] in WRAPPERS and (
                wrappers == count or children[wrappers] == 1):
            wrappers -= 1
        nodes.clear()
        for node in range(count):
            if children[node] != 1:  # else it joins its child's node
                owners[node], keys[node] = nodes.size(), mix64(node + 1) if node < self.n else keys[node]
                nodes.push_back(Node(self.item(keys[node], False), -1, 0, 0))
            if node < self.n:
                nodes[node].tag = self.tag_number((labels[node], edges[node], morphology[node]))
            elif node < wrappers:
                nodes[owners[node]].label = self.extend(nodes[owners[node]].label, labels[node], edges[node])
            if (parent := parents[node]) >= 0:
                keys[parent], owners[parent] = keys[parent] + keys[node], owners[node]
        for node in range(count - 1):
            if children[parents[node]] > 1:
                nodes[owners[node]].parent = owners[parents[node]]
        return 0

    cdef int read_guide(self, object guide) except -1:
        """A dependency tree."""
        if guide is not None and len(guide) != self.n:
            raise ValueError("the guide must be of the same sentence")
        self.guide_heads = [] if guide is None else [head - 1 for head in guide.heads()]
        self.guide_labels = [] if guide is None else list(map(text_hash, guide.column(DEPREL)))
        return 0

    cdef object write(self, const Nodes& nodes, object first):
        cdef int count = nodes.size(), node, label
        labels, edges, morphology = map(list, zip(*[self.tags[nodes[node].tag] for node in range(self.n)]))
        parents, bottoms, tops = [-1] * self.n, [], []
        for node in range(count):
            chain, label = [], nodes[node].label
            while label:
                chain.append(self.chains[label][1:])
                label = self.labels[label].below
            if node == count - 1 and first.has_wrapper():
                chain.insert(0, (first.labels[len(first.labels) - 1], ""))
            elif node >= self.n and not chain:
                chain.append((WRAPPER, ""))
            top = node if node < self.n else -1
            bottoms.append(node if node < self.n else len(parents))
            for name, edge in reversed(chain):
                if top >= 0:
                    parents[top] = len(parents)
                top = len(parents)
                parents.append(-1), labels.append(name), edges.append(edge)
            tops.append(top)
        for node in range(count - 1):
            parents[tops[node]] = bottoms[nodes[node].parent]
        return replace(
            first, labels=labels, parents=parents, edges=edges if first.edges or any(edges) else None,
            morphology=morphology if first.morphology or any(morphology) else None, secondary=[],
        ).rearranged(parents)

    cdef int find_regions(self, const Nodes& nodes, vector[int]& in_other, vector[int]& owners) except -1:
        """A node's owner is the unit of its lowest ancestor that the other tree has too."""
        cdef int node, parent
        owners.assign(nodes.size(), -1)
        for node in range(<int>nodes.size() - 2, -1, -1):
            parent = nodes[node].parent
            owners[node] = nodes[parent].unit if in_other[nodes[parent].unit] >= 0 else owners[parent]
            if in_other[nodes[node].unit] < 0 and not self.is_region[owners[node]]:
                self.is_region[owners[node]] = True
                self.regions.push_back(owners[node])

    cdef int cross(self, const Nodes& base, const Nodes& donor) except -1:
        """A difference is the label of a node that both trees have, or all between it and the next such."""
        cdef int node, other, region
        self.in_base.assign(self.is_labelled.size(), -1)
        self.in_donor.assign(self.is_labelled.size(), -1)
        self.in_child.resize(self.is_labelled.size())
        self.is_region.assign(self.is_labelled.size(), False)
        for node in range(<int>base.size()):
            self.in_base[base[node].unit] = node
        for node in range(<int>donor.size()):
            self.in_donor[donor[node].unit] = node
        self.regions.clear()
        self.find_regions(base, self.in_donor, self.base_owners)
        self.find_regions(donor, self.in_base, self.donor_owners)
        for region in self.regions:
            if self.has_room():
                self.graft(base, donor, region)
        for node in range(<int>base.size()):
            other = self.in_donor[base[node].unit]
            if other >= 0 and donor[other].label != base[node].label and self.has_room():
                self.offspring.push_back(base)
                self.offspring.back()[node].label = donor[other].label
                self.offspring.back()[node].tag = donor[other].tag

    cdef int graft(self, const Nodes& base, const Nodes& donor, int region) except -1:
        """Append to `offspring` the base with the donor's phrases in one region."""
        cdef int node, other, unit
        self.offspring.resize(self.offspring.size() + 1)
        cdef Nodes* child = &self.offspring.back()
        child.reserve(base.size() + 2)
        self.parent_units.clear()
        for node in range(<int>base.size()):
            unit = base[node].unit
            if unit == region:
                for other in range(self.n, self.in_donor[unit]):
                    if self.donor_owners[other] == region and self.in_base[donor[other].unit] < 0:
                        self.copy_node(child, donor, other)
                self.copy_node(child, base, node)
                child.back().label = donor[self.in_donor[unit]].label
            elif self.base_owners[node] != region:
                self.copy_node(child, base, node)
            elif self.in_donor[unit] >= 0:
                self.copy_node(child, donor, self.in_donor[unit])
        for node in range(<int>child.size()):
            self.in_child[child[0][node].unit] = node
        for node in range(<int>child.size() - 1):
            child[0][node].parent = self.in_child[self.parent_units[node]]

    cdef inline int copy_node(self, Nodes* child, const Nodes& nodes, int number) except -1:
        cdef int parent = nodes[number].parent
        child.push_back(nodes[number])
        self.parent_units.push_back(nodes[parent].unit if parent >= 0 else -1)

    cdef int head_child(self, const Node* nodes, const Place* places, int node) except -1:
        cdef uint64_t production = mix64(nodes[node].label)
        cdef int child = places[node].first_child, label
        while child >= 0:
            production = mix64(production + (<uint64_t>nodes[child].label << 32) + nodes[child].tag * 2 + (
                child < self.n and self.words[child + 1].is_punctuation))
            child = places[child].next_sibling
        if not self.head_places.count(production):
            children, child, label = [], places[node].first_child, nodes[node].label
            while child >= 0:
                if nodes[child].label or child >= self.n:
                    children.append(Child(category(self.chains[nodes[child].label][1]), "", False))
                else:
                    tag = self.tags[nodes[child].tag][0]
                    children.append(Child(tag, "", self.words[child + 1].is_punctuation))
                child = places[child].next_sibling
            while self.labels[label].below:
                label = self.labels[label].below
            if self.head_places.size() > 1_000_000:
                self.head_places.clear()
            name = category(self.chains[label][1])
            self.head_places[production] = self.head_rules.choose(name, tuple(children))
        child = places[node].first_child
        for _ in range(self.head_places[production]):
            child = places[child].next_sibling if places[child].next_sibling >= 0 else child
        return child

    cdef Place* arrange(self, const Node* nodes, int count) except NULL:
        """Each node's place, and that of no node at -1."""
        cdef int word, node, parent, child, after
        self.places.assign(count + 1, NOWHERE)
        cdef Place* places = &self.places[1]
        cdef Place* own
        cdef Place* below
        for word in range(self.n):
            own, node = places + word, word
            own.first = own.last = own.head = own.content = word
            own.size, own.lowest = 1, self.coarse_tags[nodes[word].tag]
            own.category = self.labels[nodes[word].label].whole or own.lowest
            own.rule = own.deep_rule = own.tag_rule = own.lowest
            own.keyed_rule, own.spine = self.words[word + 1].key, then(own.lowest, own.category)
            # Climb only while this word is the first to reach the parent.
            while (parent := nodes[node].parent) >= 0:
                child, places[parent].last_child = places[parent].last_child, node
                if child >= 0:
                    places[child].next_sibling, places[node].previous_sibling = node, child
                    break
                places[parent].first_child, places[parent].first, node = node, word, parent
        for node in range(self.n, count):
            own, child = places + node, places[node].first_child
            own.category = self.labels[nodes[node].label].whole
            own.lowest = self.labels[nodes[node].label].lowest
            while child >= 0:
                below = places + child
                own.last, own.size = max(own.last, below.last), own.size + below.size
                own.rule = then(own.rule, below.category)
                own.keyed_rule = then(own.keyed_rule, below.keyed_rule if child < self.n else below.category)
                own.tag_rule = then(own.tag_rule, below.category + self.words[below.head + 1].tag)
                own.deep_rule = then(own.deep_rule, combine(below.category, below.rule))
                child = below.next_sibling
            own.head_child = child = self.head_child(nodes, places, node)
            own.head, own.spine = places[child].head, then(places[child].spine, own.category)
            # A word that heads a phrase and precedes another is taken for a function word.
            after = places[child].next_sibling
            if child < self.n and after >= 0 and nodes[after].label:
                child = after
            own.content = places[child].content
        for node in range(count - 2, -1, -1):
            own = places + nodes[node].parent
            places[node].governor = own.governor if own.head_child == node else own.head
        return places

    cdef int describe(self, const Nodes& tree) except -1:
        cdef const Node* nodes = tree.const_data()
        cdef int count = tree.size(), node = self.n - 1
        cdef const Place* places = self.arrange(nodes, count)
        while node > 0 and self.words[node + 1].is_punctuation:
            node -= 1
        while node >= 0:
            self.traits[RIGHT_BRANCH] += self.members[nodes[node].label].size()
            node = nodes[node].parent
        for node in range(count):
            if nodes[node].label or node >= self.n:
                self.describe_phrase(nodes, places, node)
                self.traits[UNARIES] += <int>self.members[nodes[node].label].size() - (node >= self.n)
            if node < count - 1:
                self.describe_link(nodes, places, node)
        return 0

    cdef int describe_phrase(self, const Node* nodes, const Place* places, int node) except -1:
        cdef const Place* own = places + node
        cdef int parent = nodes[node].parent, word
        cdef Phrase part
        memset(&part, 0, sizeof(part))
        part.head_word, part.first_word, part.last_word = own.head + 1, own.first + 1, own.last + 1
        part.governor_word = own.governor + 1
        part.category, part.rule, part.spine = own.category, own.rule, own.spine
        part.keyed_rule, part.tag_rule, part.deep_rule = own.keyed_rule, own.tag_rule, own.deep_rule
        part.parent, part.place = places[parent].lowest, place_in(places, parent, node)
        part.grandparent = places[nodes[parent].parent].lowest if parent >= 0 else 0
        part.left, part.right = places[own.previous_sibling].category, places[own.next_sibling].category
        part.size, part.to_end = distance_class(own.size), distance_class(self.n - 1 - own.last)
        part.gap = own.last - own.first >= own.size
        for word in range(own.first, 0 if self.guide_heads.empty() else own.last + 1):
            if not (own.first <= self.guide_heads[word] <= own.last or self.words[word + 1].is_punctuation):
                part.exits += part.exits < 4
                part.guide_label = part.guide_label or self.guide_labels[word]
        self.traits[GAPS] += part.gap
        self.add_part(NODE, &part)

    cdef int describe_link(self, const Node* nodes, const Place* places, int node) except -1:
        cdef int parent = nodes[node].parent
        cdef const Place* own = places + node
        cdef const Place* above = places + parent
        cdef const Place* previous = places + own.previous_sibling
        cdef const Place* twin = places + previous.previous_sibling
        cdef Link part
        memset(&part, 0, sizeof(part))
        part.head_word, part.mod_word, part.previous_word = above.head + 1, own.head + 1, previous.head + 1
        part.content_word, part.head_content_word = own.content + 1, places[above.head_child].content + 1
        part.first_word, part.last_word = own.first + 1, own.last + 1
        part.category, part.rule, part.parent = own.category, own.rule, above.lowest
        part.grandparent = places[nodes[parent].parent].lowest
        part.head_child = places[above.head_child].category
        part.previous, part.second_previous = previous.category, twin.category
        part.next, part.place = places[own.next_sibling].category, place_in(places, parent, node)
        part.distance = distance_class(min(abs(own.first - above.head), abs(own.last - above.head)))
        part.size, part.previous_size = distance_class(own.size), distance_class(previous.size)
        if own.head != above.head:
            part.agreement = agreement(self.words + above.head + 1, self.words + own.head + 1)
        if twin.size:
            part.likeness = 1 + SAME_CATEGORY * (twin.category == own.category)
            part.likeness += SAME_RULE * (twin.rule == own.rule)
            part.likeness += SAME_DEEP_RULE * (twin.deep_rule == own.deep_rule)
            part.likeness += SAME_TAG * (self.words[twin.head + 1].tag == self.words[own.head + 1].tag)
            part.imbalance = 2 * distance_class(abs(own.size - twin.size)) + (own.size > twin.size)
        if self.guide_heads.size() and self.guide_heads[own.head] == above.head:
            part.guide_arc = self.guide_labels[own.head]
        elif self.guide_heads.size() and self.guide_heads[above.head] == own.head:
            part.guide_arc = self.guide_labels[above.head] + 1
        self.add_part(LINK, &part)


cdef inline uint32_t place_in(const Place* places, int parent, int node) noexcept:
    cdef int head = places[parent].head_child
    if head < 0 or head == node:
        return IS_HEAD
    cdef bint right = places[node].first > places[head].first
    if places[node].next_sibling == head or places[node].previous_sibling == head:
        return JUST_RIGHT if right else JUST_LEFT
    return FAR_RIGHT if right else FAR_LEFT
