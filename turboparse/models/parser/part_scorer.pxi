"""Scores for every surviving part of a sentence, in one pass, kind by kind."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from turboparse.atoms.arcs cimport ArcAtoms, add_guidance, describe_arcs
from turboparse.atoms.batch cimport NO_WORD, Candidates, Example, agreement, distance_class
from turboparse.decode.parts cimport (
    ANY_SIBLING, ARC, CROSSING, GRAND_SIBLING, GRANDPARENT, HEAD_BIGRAM, KINDS, PATH, SIBLING, TRI_SIBLING,
    Part, Parts, has,
)
from turboparse.score.features cimport Features, number_slots
from turboparse.score.weights cimport Gradient, Table

from turboparse.atoms.arcs import ARC_LAYOUT
from turboparse.atoms.batch import WORD_LAYOUT
from turboparse.decode import parts as decode_parts
from turboparse.score.templates import Layout

# With more, a sentence keeps the last pruner's tree.
cdef enum:
    MOST_PARTS = 4_000_000


# Any part but an arc. At a chain's start the sibling is NO_WORD; at its end the modifier is padding.
cdef struct Group:
    uint64_t agreement  # of the modifier with its sibling or grandparent
    int head_word, mod_word, sibling_word
    int other_word  # the grandparent, the sibling before the sibling, or the previous word's head
    uint32_t side  # of the modifier
    uint32_t distance  # from the sibling, or else the head; includes the side
    uint32_t role, sibling_role, other_role  # of the arcs into modifier, sibling, and head or other
    uint32_t order  # of the other word, the head and the modifier


cdef enum:
    CHUNK = 256  # groups are described and scored while they are still in the cache
    ROLE_ROW = 256  # a power of two, with room for the window on both sides

# The bits of a group's `side`. Its `distance` has the class above them.
cdef enum:
    MOD_FOLLOWS = 1
    SIBLING_FOLLOWS = 2  # only an arbitrary sibling can be on another side than the modifier
    SIDES = 4

# The bits of its `order`, above MOD_FOLLOWS. The last two are for head bigrams.
cdef enum:
    OTHER_AFTER_HEAD = 2
    OTHER_AFTER_MOD = 4
    OTHER_IS_ROOT = 8
    OTHER_IS_HEAD = 16
    OTHER_IS_MOD = 32
    HEAD_JUST_BEFORE = 64

cdef float TRUST = 0.2  # an arc starts from this share of its log-probability under the last pruner

cdef Group numbered
number_slots(&numbered, sizeof(Group))
GROUP_LAYOUT = Layout.of(numbered, sizeof(Group))


cdef inline int role_place(int h, int m) noexcept nogil:
    """A row for each modifier, by the head's offset; the root takes offset 0."""
    return (m - NO_WORD) * ROLE_ROW + ((h - m) & (ROLE_ROW - 1) if h else 0)


cdef inline void describe(const Example* example, const unsigned char* roles, int kind, const Part* part,
                          Group* group) noexcept nogil:
    """`part` names its words as `PartKind` says: h is the head, m the modifier, and s its sibling or h."""
    cdef const int* word = &part.word[0]
    cdef int h = word[0], s = word[0], m = word[1], other = NO_WORD, partner
    if kind == SIBLING or kind == ANY_SIBLING:
        s, m = word[1], word[2]
    elif kind == GRANDPARENT:
        other, h, s, m = word[0], word[1], word[1], word[2]
    elif kind == GRAND_SIBLING:
        other, h, s, m = word[0], word[1], word[2], word[3]
    elif kind == TRI_SIBLING:
        other, s, m = word[1] if word[1] != h else NO_WORD, word[2], word[3]
    elif kind == HEAD_BIGRAM:
        other = word[2]
    group.head_word, group.mod_word, group.other_word = h, m, other
    group.sibling_word = s if s != h else NO_WORD
    group.side = MOD_FOLLOWS * (m > h) + SIBLING_FOLLOWS * (kind == ANY_SIBLING and s > h)
    group.distance = group.side + SIDES * (distance_class(max(m - s, s - m)) if 0 < m <= example.n else 0)
    group.order = (MOD_FOLLOWS * (m > h) + OTHER_AFTER_HEAD * (other > h) + OTHER_AFTER_MOD * (other > m)
                   + OTHER_IS_ROOT * (other == 0) + OTHER_IS_HEAD * (other == h))
    if kind == HEAD_BIGRAM:
        group.order += OTHER_IS_MOD * (other == m) + HEAD_JUST_BEFORE * (h == m - 1)
    group.role, group.sibling_role = roles[role_place(h, m)], roles[role_place(h, group.sibling_word)]
    if kind == GRANDPARENT or kind == GRAND_SIBLING:
        group.other_role = roles[role_place(other, h)]
    else:
        group.other_role = roles[role_place(other, m - 1) if kind == HEAD_BIGRAM else role_place(h, other)]
    if kind == PATH:
        group.role = 0
    partner = other if kind == GRANDPARENT else group.sibling_word
    group.agreement = agreement(example.words + partner, example.words + m)


@cython.final
cdef class PartScorer:
    """`templates` maps the names of part kinds, in lower case, to their templates."""

    cdef readonly unsigned kinds
    cdef list owned
    cdef void* features[<int>KINDS]
    cdef vector[ArcAtoms] arcs
    cdef vector[Group] groups
    cdef vector[unsigned char] roles  # by role_place: 1 + a candidate arc's role

    def __init__(self, dict templates):
        cdef int kind
        self.owned = []
        for name, listed in templates.items():
            kind = decode_parts.PartKind[name.upper()]
            if kind == KINDS:
                raise KeyError(name)
            layout = ARC_LAYOUT if kind in (ARC, CROSSING) else GROUP_LAYOUT
            features = Features(name, listed, WORD_LAYOUT, layout)
            self.owned.append(features)
            self.features[kind] = <void*>features
            self.kinds |= 1 << kind
        if not has(self.kinds, ARC):
            raise ValueError("a parser needs templates for arcs")
        self.groups.resize(CHUNK)

    cdef void drop_out(self, float rate, uint64_t seed) noexcept nogil:
        cdef int kind
        for kind in range(<int>KINDS):
            if self.features[kind] != NULL:
                (<Features>self.features[kind]).drop_out(rate, seed)

    cdef int score(self, const Example* example, Parts parts, const Table* table) except -1 nogil:
        """`parts` must have been listed from the example's candidates, with none but this scorer's kinds."""
        cdef const Candidates* kept = &example.candidates
        cdef int m, kind, first, count, i, arcs = kept.start[example.n + 1]
        if <int>self.arcs.size() < arcs:
            self.arcs.resize(arcs)
        for m in range(1, example.n + 1):
            first = kept.start[m]
            describe_arcs(example, m, &kept.heads[first], kept.start[m + 1] - first, &self.arcs[first])
        add_guidance(example, 0, arcs, self.arcs.data())
        if <int>self.roles.size() < role_place(0, example.n + 2):
            self.roles.resize(role_place(0, example.n + 2))
        memset(&self.roles[role_place(0, example.n + 1)], 0, ROLE_ROW)
        for i in range(arcs):
            self.roles[role_place(self.arcs[i].head_word, self.arcs[i].mod_word)] = 1 + self.arcs[i].role
        for kind in range(<int>KINDS):
            first = parts.first[kind]
            if first == parts.first[kind + 1]:
                continue
            (<Features>self.features[kind]).start(example.words, NO_WORD, example.n + 1)
            if kind == ARC:
                self.score_arcs(example, table, parts.scores.data())
                continue
            if kind == CROSSING:
                (<Features>self.features[kind]).score(table, self.arcs.data(), arcs, &parts.scores[first])
                continue
            while first < parts.first[kind + 1]:
                count = min(<int>CHUNK, parts.first[kind + 1] - first)
                for i in range(count):
                    describe(example, self.roles.data(), kind, &parts.words[first + i], &self.groups[i])
                (<Features>self.features[kind]).score(table, self.groups.data(), count, &parts.scores[first])
                first += count

    cdef void score_arcs(self, const Example* example, const Table* table, float* scores) noexcept nogil:
        """A word's only candidate is in every tree, so it may as well score 0."""
        cdef const int* start = example.candidates.start.data()
        cdef int m, arc, first = 0
        for m in range(1, example.n + 2):
            if m > example.n or start[m + 1] - start[m] == 1:
                if start[m] > first:
                    (<Features>self.features[<int>ARC]).score(
                        table, &self.arcs[first], start[m] - first, scores + first)
                first = start[m] + 1
                if m <= example.n:
                    scores[start[m]] = 0
        for arc in range(start[example.n + 1]):
            scores[arc] += TRUST * example.candidates.chances[arc]

    cdef int add(self, const Example* example, Parts parts, int part, const Table* table, float amount,
                 Gradient& gradient) except -1 nogil:
        """The gradient of one part of the sentence that was scored last."""
        cdef int kind = 0
        cdef Group group
        cdef const void* described = &group
        while part >= parts.first[kind + 1]:
            kind += 1
        if kind == ARC or kind == CROSSING:
            described = &self.arcs[part - parts.first[kind]]
        else:
            describe(example, self.roles.data(), kind, &parts.words[part], &group)
        (<Features>self.features[kind]).add(table, described, amount, gradient)
