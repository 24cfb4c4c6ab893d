"""One chain for each node of a skeleton: each phrase's children from left to right, lower phrases first."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from turboparse.atoms.batch cimport NO_WORD, Batch, Example, Word, distance_class
from turboparse.learn.task cimport Lesson, Task
from turboparse.models.restore.chooser cimport Chooser
from turboparse.reduce.trees.skeleton cimport Nodes, Scheme, build_nodes, write_chains
from turboparse.score.features cimport Features, number_slots
from turboparse.score.hashing cimport combine, hash_bytes
from turboparse.score.weights cimport Gradient, Weights
from turboparse.treebank.sentence cimport Field, Sentence

from turboparse.atoms.batch import WORD_LAYOUT
from turboparse.reduce.trees.skeleton import SCHEMES
from turboparse.score.templates import Layout


# A node in its tree. Few nodes are scored, so copying words' atoms here beats hashing them for every word.
cdef struct Site:
    uint64_t values  # its head word's
    uint32_t category, parent, grandparent, left, right  # `left` and `right` are its sisters
    uint32_t place  # whether it heads its parent, or else on which side of the head it stands
    uint32_t rule, parent_rule  # the categories of its children, and of its parent's
    uint32_t first_child, size
    uint32_t previous, below  # the chains of its left sister and of its first child
    uint32_t form, lemma, tag, morph, suffix  # of its head word
    uint32_t governor, governor_tag  # the lemma and tag of the word that its own head word depends on
    uint32_t first, before, after  # the keys of its first word and of the words around it
    uint32_t left_key, right_key  # of its sisters' head words
    uint32_t hint, level  # a network's guess at the chains on its head word's spine; its own place there


cdef struct Place:
    uint32_t category, rule, level
    int left  # its sister, or -1


cdef Site numbered
number_slots(&numbered, sizeof(Site))
SITE_LAYOUT = Layout.of(numbered, sizeof(Site))


@cython.final
cdef class ChainSearch(Task):
    cdef Batch batch
    cdef Chooser chooser
    cdef Scheme scheme
    cdef bint gaps
    cdef vector[string] names, blocks
    cdef vector[vector[int]] gold, starts
    cdef Nodes nodes
    cdef vector[Place] places  # places[0] stands for no node, so node i is at i + 1
    cdef vector[int] order, answer
    cdef vector[Field] chains

    def __init__(self, Batch batch not None, str scheme, bint gaps, templates, menus, gold=()):
        """`gold` has the chain numbers of each sentence in the batch, for `learn`."""
        if any(mark in name for name in menus.names for mark in ",|\t\n"):
            raise ValueError("a unary chain holds a separator")
        self.batch, self.scheme, self.gaps, self.gold = batch, SCHEMES.index(scheme), gaps, gold
        self.names = [name.encode() for name in menus.names]
        self.chooser = Chooser(Features("unary", templates, WORD_LAYOUT, SITE_LAYOUT), menus)

    cdef int arrange(self, const Example* example) except -1 nogil:
        cdef const Nodes* nodes = &self.nodes
        cdef int node, child, left
        cdef Place* places
        build_nodes(example.source, self.scheme, self.gaps, self.nodes)
        self.places.assign(nodes.parents.size() + 1, Place(0, 0, 0, -1))
        self.order.clear()
        places = &self.places[1]
        for node in range(example.n):
            places[node].category = example.words[node + 1].pos
        for node in range(example.n, <int>nodes.parents.size()):
            places[node].category = hash_bytes(nodes.labels[node].text, nodes.labels[node].size) + 1
            left, child = -1, nodes.first_child[node]
            while child >= 0:
                self.order.push_back(child)
                places[child].left = left
                if nodes.heads[child] == nodes.heads[node]:
                    places[node].level = places[child].level + 1
                places[node].rule = places[node].rule * 0x9e3779b1U + places[child].category
                left, child = child, nodes.next_sibling[child]
        self.order.push_back(nodes.parents.size() - 1)
        self.chooser.features.start(example.words, NO_WORD, example.n)

    cdef inline uint32_t place(self, int node) noexcept nogil:
        cdef int parent = self.nodes.parents[node], head = self.nodes.heads[node]
        return 0 if parent < 0 or self.nodes.heads[parent] == head else 1 + (head > self.nodes.heads[parent])

    cdef inline uint32_t context(self, int node) noexcept nogil:
        """The narrow key of a node's menu."""
        cdef uint32_t around = self.places[self.nodes.parents[node] + 1].category + self.place(node)
        return combine(self.places[node + 1].category, around)

    cdef Site describe(self, const Example* example, int node, const int* chains) noexcept nogil:
        cdef const Nodes* nodes = &self.nodes
        cdef const Place* places = &self.places[1]
        cdef const Word* words = example.words + 1
        cdef const Word* head = words + nodes.heads[node]
        cdef int parent = nodes.parents[node], left = places[node].left, right = nodes.next_sibling[node]
        cdef int child = nodes.first_child[node], grandparent = nodes.parents[parent] if parent >= 0 else -1
        cdef int above = parent if self.place(node) else grandparent
        cdef const Word* governor = words + (nodes.heads[above] if above >= 0 else -1)
        cdef Site site
        site.category, site.rule, site.place = places[node].category, places[node].rule, self.place(node)
        site.parent, site.parent_rule = places[parent].category, places[parent].rule
        site.grandparent, site.first_child = places[grandparent].category, places[child].category
        site.left, site.right = places[left].category, places[right].category
        site.size = distance_class(nodes.last[node] - nodes.first[node])
        site.previous = chains[left] + 2 if left >= 0 else 0
        site.below = chains[child] + 2 if child >= 0 else 0
        site.values, site.form, site.lemma = head.values, head.form, head.lemma
        site.tag, site.morph, site.suffix = head.tag, head.morph, head.suffix
        site.governor, site.governor_tag = governor.lemma, governor.tag
        site.first = words[nodes.first[node]].key
        site.before, site.after = words[nodes.first[node] - 1].key, words[nodes.last[node] + 1].key
        site.left_key = words[nodes.heads[left]].key if left >= 0 else 0
        site.right_key = words[nodes.heads[right]].key if right >= 0 else 0
        site.hint, site.level = head.supertag, places[node].level
        return site

    cdef float learn(self, int number, const Lesson* lesson, Gradient& gradient) except? -1 nogil:
        cdef const Example* example = &self.batch.examples[number]
        cdef const int* gold = self.gold[number].data()
        cdef vector[int]* menu
        cdef Site site
        cdef float loss = 0
        cdef int node
        self.arrange(example)
        self.chooser.features.drop_out(lesson.dropout, lesson.seed)
        for node in self.order:
            menu = self.chooser.menu(self.context(node), self.places[node + 1].category)
            if menu.size() > 1:
                site = self.describe(example, node, gold)
                loss += self.chooser.teach(lesson.table, &site, menu[0], gold[node], gradient)
        return loss

    cdef int predict(self, const Example* example, Weights weights) except -1 nogil:
        cdef vector[int]* menu
        cdef const string* name
        cdef Site site
        cdef int node
        self.arrange(example)
        self.answer.resize(self.order.size())
        self.chains.resize(self.order.size())
        for node in self.order:
            menu = self.chooser.menu(self.context(node), self.places[node + 1].category)
            self.answer[node] = menu.front()
            if menu.size() > 1:
                site = self.describe(example, node, self.answer.data())
                self.answer[node] = self.chooser.choose(&weights.table, &site, menu[0])
            name = &self.names[self.answer[node]]
            self.chains[node] = Field(name.data(), name.size())

    def keys(self):
        """The narrow and the broad key of every node of the batch."""
        keys = []
        for number in range(len(self.batch)):
            self.arrange(&self.batch.examples[number])
            for node in range(self.order.size()):
                keys.append((self.context(node), self.places[node + 1].category))
        return keys

    def run(self, Weights weights not None, bint keep_probabilities=False):
        """The batch's sentences with predicted chains, stamped."""
        cdef size_t count = len(self.batch), number
        cdef const Example* example
        if self.starts.size() < count:
            self.blocks.resize(count)
            self.starts.resize(count)
        with nogil:
            for number in range(count):
                example = &self.batch.examples[number]
                self.predict(example, weights)
                write_chains(example.source, self.nodes, self.chains.data(), keep_probabilities,
                             self.blocks[number], self.starts[number])
        return [
            (<Sentence>self.batch.sentences[number]).derive(self.blocks[number], self.starts[number])
            for number in range(count)
        ]
