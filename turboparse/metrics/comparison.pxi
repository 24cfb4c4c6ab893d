"""Compare a gold and a system stretch of dependency sentences, word by word."""

from turboparse.treebank.fields cimport next_part, same
from turboparse.treebank.texts cimport contains, number
from turboparse.treebank.sentence cimport DEPREL, DEPS, FEATS, HEAD, LEMMA, UPOS, XPOS, is_blank
from turboparse.treebank.shape cimport find_crossing

from turboparse.metrics import punctuation, ud
from turboparse.treebank.sentence import COLUMN_NAMES

cdef enum:  # as heads and partners
    ROOT = -1
    NOWHERE = -2
    UNALIGNED = -3

cdef enum Kind:  # of a relation
    UNKNOWN, CONTENT, FUNCTION, OTHER

cdef enum:  # in the order of METRICS
    WORDS, SAME_UPOS, SAME_XPOS, UFEATS, ALL_TAGS, LEMMAS, UAS, LAS, LAS_SUBTYPES
    CLAS, MLAS, BLEX  # over content words
    UAS_NOPUNCT, LAS_NOPUNCT
    METRIC_COUNT

cdef tuple METRICS = (
    "Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas", "UAS", "LAS", "LAS_subtypes",
    "CLAS", "MLAS", "BLEX", "UAS_nopunct", "LAS_nopunct",
)
cdef tuple ALIGNED_KEYS = tuple([f"{name}_aligned" for name in METRICS])
cdef tuple COLUMN_KEYS = tuple([(f"gold_has_{c}", f"system_has_{c}", f"changed_{c}") for c in COLUMN_NAMES])
cdef unordered_map[string_view, Kind] KINDS
for name in ud.RELATIONS:
    KINDS[view(encoded(name))] = (
        CONTENT if name in ud.CONTENT_RELATIONS else FUNCTION if name in ud.FUNCTION_RELATIONS else OTHER
    )

cdef struct Analysis:  # of a word
    int head, partner
    Field relation
    Kind kind
    bint lexical, crossing
    int function_words, sound_function_words  # among its dependents
    int first_arc, end_arc  # in `Side.arcs`
    bint[METRIC_COUNT] right  # of a gold word

cdef struct Tally:  # of one side's words in a sentence
    int words, content, lexical, crossing, crossing_correct, arcs
    int[<int>COLUMNS] filled


@cython.final
cdef class Side:
    """What is scored of a stretch."""

    cdef Stretch stretch
    cdef vector[Analysis] words
    cdef vector[pair[int, Field]] arcs  # enhanced ones: head and label
    cdef list held  # the strings that fields point into
    cdef int unparsed, cyclic, several_roots

    def __cinit__(self, Stretch stretch not None, bint universal):
        cdef Sentence sentence
        cdef Analysis* word
        cdef int first = 0, at
        self.stretch, self.held = stretch, []
        self.words.resize(stretch.words.size())
        self.arcs.reserve(2 * stretch.words.size())
        for sentence in stretch.sentences:
            self.read_enhanced(sentence, first)
            self.read_heads(sentence, first)
            first += sentence.words.count
        for at in range(first):
            word = &self.words[at]
            word.partner, word.relation = UNALIGNED, value_of(stretch.words[at], DEPREL)
            if universal:
                word.relation = self.without_subtype(word.relation)
            found = KINDS.find(view(word.relation))
            word.kind = UNKNOWN if found == KINDS.end() else dereference(found).second
            if word.kind == FUNCTION and word.head >= 0:
                self.words[word.head].function_words += 1

    cdef Field without_subtype(self, Field label) except *:
        if not contains(label, c">"):
            return next_part(&label, c":")
        self.held.append(relation := ud.without_subtype(decoded(label)))
        return encoded(relation)

    cdef int read_enhanced(self, Sentence sentence, int first) except -1:
        """As in the official scorer, arcs from empty nodes are left out."""
        cdef Field rest, arc, label, name
        cdef int word, head
        for word in range(sentence.words.count):
            self.words[first + word].first_arc = self.arcs.size()
            rest = field(&sentence.words, word, DEPS)
            rest.size = -1 if is_blank(rest) else rest.size
            while rest.size >= 0:
                label = arc = next_part(&rest, c"|")
                name = next_part(&label, c":")
                head = number(name)
                if 0 <= head <= sentence.words.count and label.size > 0:
                    self.arcs.push_back(pair[int, Field](first + head - 1 if head else ROOT, label))
                elif not contains(name, c"."):
                    expected = "expected a word's number, a colon and a label"
                    raise sentence.error(f"DEPS has {decoded(arc)[:40]!r}; {expected}", word + 1)
            self.words[first + word].end_arc = self.arcs.size()

    cdef int read_heads(self, Sentence sentence, int first) except -1:
        cdef vector[int] heads, crossing
        cdef int word, roots = 0
        if not sentence.has(HEAD):
            self.unparsed += 1
            for word in range(sentence.words.count):
                self.words[first + word].head = NOWHERE
            return 0
        heads = sentence.heads()
        self.cyclic += find_crossing(heads, crossing) > 0
        for word in crossing:
            self.words[first + word - 1].crossing = True
        for word in range(sentence.words.count):
            self.words[first + word].head = first + heads[word] - 1 if heads[word] else ROOT
            roots += not heads[word]
        self.several_roots += roots > 1

    cdef bint is_lexical(self, int at, bint by_form) except -1:
        if not by_form:
            return punctuation.TAGS.isdisjoint((self.text(at, UPOS), self.text(at, XPOS)))
        cdef char letter = value_of(self.stretch.words[at], FORM).text[0] | 32
        return c"a" <= letter <= c"z" or not punctuation.is_punctuation_form(self.text(at, FORM))

    cdef inline str text(self, int at, int column):
        return decoded(value_of(self.stretch.words[at], column))

    cdef void count(self, int at, bint attached, Tally* tally) noexcept:
        cdef const Analysis* word = &self.words[at]
        cdef int column
        tally.words += 1
        tally.content += word.kind == CONTENT
        tally.lexical += word.lexical
        tally.crossing += word.crossing
        tally.crossing_correct += word.crossing and attached
        tally.arcs += word.end_arc - word.first_arc
        for column in range(LEMMA, DEPS + 1):
            tally.filled[column] += not is_blank(value_of(self.stretch.words[at], column))

    cdef list list_arcs(self, words):
        cdef int at
        return [
            (self.words[at].head + 1, at + 1, decoded(self.words[at].relation))
            for at in words
            if self.words[at].head != NOWHERE
        ]


cdef Place run_before(const vector[Place]& spans, Place previous, uint64_t end) except *:
    """The spans after the previous run that start before `end`."""
    cdef size_t stop = previous.second
    while stop < spans.size() and spans[stop].first < end:
        stop += 1
    return Place(previous.second, stop)


cdef int record_spans(counts, str stem, const vector[Place]& gold, Place ours, const vector[Place]& system,
                      Place theirs) except -1:
    cdef size_t s = theirs.first
    cdef int g, correct = 0
    for g in range(<int>ours.first, <int>ours.second):
        while s < theirs.second and system[s] < gold[g]:
            s += 1
        if g == <int>ours.first or gold[g] != gold[g - 1]:  # Tokens of spaces alone may share a span.
            correct += s < theirs.second and system[s] == gold[g]
    record(counts, stem, correct, ours.second - ours.first, theirs.second - theirs.first)


@cython.final
cdef class Comparison:
    """For each aligned pair of words, whether the system has each thing right. None aligns them all."""

    cdef Side gold, system
    cdef vector[Labelled] expected, found  # the enhanced arcs of one word

    def __cinit__(self, Stretch gold not None, Stretch system not None, pairs, bint universal, str punct):
        cdef int g, s, ours = gold.words.size(), theirs = system.words.size()
        cdef bint by_form = punct == "form"
        cdef Analysis* word
        self.gold, self.system = Side(gold, universal), Side(system, universal)
        for g in range(min(ours, theirs) if pairs is None else 0):
            self.gold.words[g].partner = self.system.words[g].partner = g
        for g, s in pairs or ():
            if not (0 <= g < ours and 0 <= s < theirs):
                raise IndexError("only words can be aligned")
            self.gold.words[g].partner, self.system.words[s].partner = s, g
        for g in range(ours):
            self.gold.words[g].lexical = self.gold.is_lexical(g, by_form)
            if self.gold.words[g].partner >= 0:
                self.judge(g, self.gold.words[g].partner)
        for s in range(theirs):
            g = self.system.words[s].partner
            if g < 0:
                self.system.words[s].lexical = self.system.is_lexical(s, by_form)
                continue
            word = &self.gold.words[g]
            self.system.words[s].lexical = word.lexical  # gold decides what is punctuation
            word.right[<int>MLAS] &= (
                word.function_words == word.sound_function_words == self.system.words[s].function_words
            )

    cdef inline int in_gold(self, int head) noexcept:
        return self.system.words[head].partner if head >= 0 else ROOT if head == ROOT else UNALIGNED

    cdef inline bint agree(self, int g, int s, int column) noexcept:
        cdef Field expected = value_of(self.gold.stretch.words[g], column)
        return same(expected, value_of(self.system.stretch.words[s], column))

    cdef int judge(self, int g, int s) except -1:
        cdef Analysis* word = &self.gold.words[g]
        cdef bint upos = self.agree(g, s, UPOS), xpos = self.agree(g, s, XPOS)
        cdef bint lemma = self.agree(g, s, LEMMA) or is_blank(value_of(self.gold.stretch.words[g], LEMMA))
        cdef bint features = self.agree(g, s, FEATS) or (
            ud.universal_features(self.gold.text(g, FEATS))
            == ud.universal_features(self.system.text(s, FEATS))
        )
        cdef bint head = word.head == self.in_gold(self.system.words[s].head)
        cdef bint arc = head and same(word.relation, self.system.words[s].relation)
        cdef bint whole_arc = head and self.agree(g, s, DEPREL), content = arc and word.kind == CONTENT
        word.right = [
            True, upos, xpos, features, upos and xpos and features, lemma, head, arc, whole_arc,
            content, content and upos and features, content and lemma,
            head and word.lexical, whole_arc and word.lexical,
        ]
        if arc and upos and features and word.kind == FUNCTION and word.head >= 0:
            self.gold.words[word.head].sound_function_words += 1

    def sentences(self, break_down=None):
        """The counts by gold sentence. What the system has belongs to the sentence in which it starts.

        `break_down` gets the counts; the gold, system and correct arcs; and the confused labels and tags.
        """
        cdef Stretch gold = self.gold.stretch, system = self.system.stretch
        cdef Place ours, theirs, tokens, their_tokens, their_sentences
        cdef uint64_t end
        cdef size_t at
        results = []
        for at in range(gold.sentence_spans.size()):
            end = gold.sentence_spans[at].second
            end += end == gold.size  # The last sentence takes all that is left.
            ours = Place(ours.second, ours.second + len(gold.sentences[at]))
            theirs.first = theirs.second
            while theirs.second < system.words.size() and system.words[theirs.second].start < end:
                theirs.second += 1
            tokens = run_before(gold.tokens, tokens, end)
            their_tokens = run_before(system.tokens, their_tokens, end)
            their_sentences = run_before(system.sentence_spans, their_sentences, end)
            results.append(counts := Counter.__new__(Counter))
            put(counts, "sentences", 1)
            put(counts, "length", ours.second - ours.first)
            record_spans(counts, "Tokens", gold.tokens, tokens, system.tokens, their_tokens)
            record_spans(counts, "Sentences", gold.sentence_spans, Place(at, at + 1), system.sentence_spans,
                         their_sentences)
            self.count_words(counts, ours, theirs)
            if break_down is not None:
                self.break_down(break_down, counts, ours, theirs)
            if not at:
                self.count_faults(counts)
        return results

    cdef int count_faults(self, counts) except -1:
        put(counts, "gold_without_ranges", self.gold.stretch.without_ranges)
        put(counts, "gold_cyclic", self.gold.cyclic)
        put(counts, "gold_several_roots", self.gold.several_roots)
        put(counts, "system_cyclic", self.system.cyclic)
        put(counts, "system_several_roots", self.system.several_roots)
        put(counts, "system_unparsed", self.system.unparsed)

    cdef int count_words(self, counts, Place ours, Place theirs) except -1:
        cdef vector[Tally] tallies = vector[Tally](3)
        cdef Tally* gold = &tallies[0]
        cdef Tally* system = &tallies[1]
        cdef Tally* aligned = &tallies[2]
        cdef vector[int] right = vector[int](METRIC_COUNT, 0), unchanged = vector[int](COLUMNS, 0)
        cdef int g, s, at, unknown = 0, enhanced = 0, without_subtypes = 0, matched
        cdef const Analysis* word
        for s in range(<int>theirs.first, <int>theirs.second):
            g = self.system.words[s].partner
            self.system.count(s, g >= 0 and self.gold.words[g].right[<int>UAS], system)
        for g in range(<int>ours.first, <int>ours.second):
            word = &self.gold.words[g]
            self.gold.count(g, word.right[<int>UAS], gold)
            unknown += word.kind == UNKNOWN
            if word.partner < 0:
                continue
            aligned.words += 1
            aligned.content += word.kind == CONTENT
            aligned.lexical += word.lexical
            for at in range(METRIC_COUNT):
                right[at] += word.right[at]
            for at in range(LEMMA, DEPS + 1):
                unchanged[at] += self.agree(g, word.partner, at)
            matched = self.shared_arcs(g, word.partner, True)
            enhanced += matched
            if matched < <int>min(self.expected.size(), self.found.size()):
                matched = self.shared_arcs(g, word.partner, False)
            without_subtypes += matched
        for at in range(METRIC_COUNT):
            record(counts, METRICS[at], right[at], scored_by(at, gold), scored_by(at, system))
            put(counts, ALIGNED_KEYS[at], scored_by(at, aligned))
        for at in range(LEMMA, DEPS + 1):
            in_gold, in_system, changed = <tuple>COLUMN_KEYS[at]
            put(counts, in_gold, gold.filled[at])
            put(counts, in_system, system.filled[at])
            put(counts, changed, gold.words - unchanged[at])
        record(counts, "ELAS", enhanced, gold.arcs, system.arcs)
        record(counts, "EULAS", without_subtypes, gold.arcs, system.arcs)
        put(counts, "crossing_gold", gold.crossing)
        put(counts, "crossing_gold_correct", gold.crossing_correct)
        put(counts, "crossing_system", system.crossing)
        put(counts, "crossing_system_correct", system.crossing_correct)
        put(counts, "not_universal", unknown)

    cdef int shared_arcs(self, int g, int s, bint subtypes) except -1:
        self.list_enhanced(self.gold, g, subtypes, self.expected)
        self.list_enhanced(self.system, s, subtypes, self.found)
        return shared(self.expected, self.found, True)

    cdef int list_enhanced(self, Side side, int word, bint subtypes, vector[Labelled]& arcs) except -1:
        cdef int at, head
        cdef Field label
        arcs.clear()
        for at in range(side.words[word].first_arc, side.words[word].end_arc):
            head = side.arcs[at].first if side is self.gold else self.in_gold(side.arcs[at].first)
            label = side.arcs[at].second if subtypes else side.without_subtype(side.arcs[at].second)
            arcs.push_back(Labelled(Place(head, 0), view(label)))
        sort(arcs.begin(), arcs.end())

    cdef int break_down(self, function, counts, Place ours, Place theirs) except -1:
        cdef Side gold = self.gold, system = self.system
        cdef int g, s, tag = UPOS if counts["gold_has_UPOS"] else XPOS
        labels, tags, correct = [], [], []
        for g in range(<int>ours.first, <int>ours.second):
            s = gold.words[g].partner
            if gold.words[g].right[<int>LAS]:
                correct.append(g)
            elif gold.words[g].right[<int>UAS]:
                labels.append((decoded(gold.words[g].relation), decoded(system.words[s].relation)))
            if s >= 0 and not self.agree(g, s, tag):
                tags.append((gold.text(g, tag), system.text(s, tag)))
        expected = gold.list_arcs(range(ours.first, ours.second))
        found = system.list_arcs(range(theirs.first, theirs.second))
        function(counts, expected, found, gold.list_arcs(correct), labels, tags)


cdef inline int scored_by(int metric, const Tally* tally) noexcept:
    return tally.words if metric < CLAS else tally.content if metric < UAS_NOPUNCT else tally.lexical
