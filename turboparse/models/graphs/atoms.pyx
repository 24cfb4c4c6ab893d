"""The atoms of one sentence's words and pairs of words, for the graph models."""

cimport cython
from libc.string cimport memcmp, memset
from libcpp.string cimport string

from turboparse.reduce.misc cimport find_item
from turboparse.score.arcs cimport describe_arcs
from turboparse.score.batch cimport NO_WORD, PADDING
from turboparse.score.features cimport number_slots
from turboparse.score.hashing cimport combine, hash_bytes
from turboparse.treebank.sentence cimport DEPREL, Field, Words, field

from turboparse.score.batch import WORD_LAYOUT
from turboparse.score.templates import Layout
from turboparse.treebank.sentence import ANALYSIS_PREFIX

cdef enum:
    LONGEST_PATH = 5
    PARTICLE_REACH = 4
    TRUST_LEVELS = 4

cdef uint32_t ODD = 0x9e3779b1U
cdef string PROBABILITY = f"{ANALYSIS_PREFIX}Prob=".encode()
cdef const char* TRUST_STEPS = b"0.30" b"0.60" b"0.85" b"0.96"


def flat_layout(dict numbered, str inner, size, reach=0):
    """The layout of a struct that holds another, whose fields count as its own."""
    return Layout.of(numbered.pop(inner) | numbered, size, reach)


cdef Vertex numbered_vertex
cdef Pair numbered_pair
number_slots(&numbered_vertex, sizeof(Vertex))
number_slots(&numbered_pair, sizeof(Pair))
VERTEX_LAYOUT = flat_layout(numbered_vertex, "word", sizeof(Vertex), WORD_LAYOUT.reach)
PAIR_LAYOUT = flat_layout(numbered_pair, "arc", sizeof(Pair))


cdef uint32_t read_trust(const Words* words, int word) noexcept nogil:
    """How many of the steps the probability in MISC reaches. Its digits compare as text."""
    cdef Field chance = find_item(words, word, PROBABILITY.c_str())
    cdef uint32_t level = 0
    while chance.size >= 4 and level < TRUST_LEVELS and memcmp(chance.text, TRUST_STEPS + 4 * level, 4) >= 0:
        level += 1
    return level


@cython.final
cdef class Scene:
    cdef void enter(self, const Example* example, const Draft* draft) noexcept nogil:
        """Begin a sentence: `words` gets the atoms of the guide tree, if there is one, and no edges."""
        cdef int m, h
        cdef Field label
        cdef Vertex* words
        self.example, self.draft = example, draft
        self.store.resize(example.n + 2 * PADDING)
        memset(self.store.data(), 0, self.store.size() * sizeof(Vertex))
        words = self.words = &self.store[PADDING]
        for m in range(-PADDING, example.n + PADDING):
            words[m].word = example.words[m]
        for m in range(1, <int>draft.depths.size()):
            h, label = example.heads[m], field(example.source, m - 1, DEPREL)
            words[m].link = hash_bytes(label.text, label.size) + (h < m)
            words[m].trust = read_trust(example.source, m - 1)
            words[h].links_below |= 1ULL << (words[m].link & 63)
        for m in range(1, <int>draft.depths.size()):
            h = example.heads[m]
            words[m].link_above, words[m].lemma_above = words[h].link, words[h].word.lemma
            words[m].all_below = combine(words[m].links_below >> 32, words[m].links_below)

    cdef void add_edge(self, Edge edge) noexcept nogil:
        cdef Vertex* head = self.words + edge.head
        cdef Vertex* mod = self.words + edge.mod
        cdef uint32_t label = combine(edge.label, edge.head < edge.mod)
        if not edge.head:
            mod.is_top = True
            return
        head.outgoing |= 1ULL << (edge.label & 63)
        mod.incoming |= 1ULL << (edge.label & 63)
        head.all_outgoing += label
        mod.all_incoming += label
        head.target, mod.source = label + mod.word.key, label + head.word.key

    cdef void find_particles(self) noexcept nogil:
        cdef int m, loose = 0
        for m in range(self.example.n, 0, -1):
            if 0 < loose - m <= PARTICLE_REACH:
                self.words[m].particle = self.words[loose].word.form
            if not self.words[m].outgoing | self.words[m].incoming:
                loose = m

    cdef void trace(self, Pair* pair) noexcept nogil:
        """Climb the guide tree from the deeper end, until the two ends meet or the path is too long."""
        cdef const int* heads = self.example.heads.data()
        cdef const int* depths = self.draft.depths.data()
        cdef int h = pair.arc.head_word, m = pair.arc.mod_word, below_m = NO_WORD, ups = 0, downs = 0
        cdef uint32_t rising = 0, falling = 0, rising_tags = 0, falling_tags = 0, trust = TRUST_LEVELS
        while h != m and ups + downs < LONGEST_PATH:
            if depths[h] > depths[m]:
                rising = rising * ODD + self.words[h].link
                rising_tags = rising_tags * ODD + (self.words[h].word.pos if ups else 0)
                trust = min(trust, self.words[h].trust)
                h, ups = heads[h], ups + 1
            else:
                falling = falling * ODD + self.words[m].link
                falling_tags = falling_tags * ODD + (self.words[m].word.pos if downs else 0)
                trust = min(trust, self.words[m].trust)
                below_m, m, downs = m, heads[m], downs + 1
        pair.via_word, pair.steps, pair.path, pair.tag_path = NO_WORD, 0, 0, 0
        pair.trust = trust
        if h == m:
            if ups + downs > 1:
                pair.via_word = heads[pair.arc.head_word] if ups else below_m
            pair.steps, pair.path = 8 * ups + downs, combine(rising, falling)
            pair.tag_path = combine(rising_tags + (self.words[h].word.pos if ups and downs else 0),
                                    falling_tags + pair.steps)

    cdef void describe(self, const vector[Edge]& edges) noexcept nogil:
        """Fill `pairs`, one for each edge."""
        cdef size_t first = 0, i
        cdef Pair* pair
        self.pairs.resize(edges.size())
        self.arcs.resize(edges.size())
        self.heads.resize(edges.size())
        for i in range(edges.size()):
            self.heads[i] = edges[i].head
            if i + 1 == edges.size() or edges[i + 1].mod != edges[i].mod:
                describe_arcs(self.example, edges[i].mod, &self.heads[first], i + 1 - first, &self.arcs[first])
                first = i + 1
        for i in range(edges.size()):
            pair = &self.pairs[i]
            pair.arc = self.arcs[i]
            pair.label = pair.best_label = edges[i].label
            pair.odds = pair.best_odds = odds_class(edges[i].odds)
            self.trace(pair)
