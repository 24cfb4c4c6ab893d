"""Collapsed and propagated dependencies from a basic tree, in the Stanford manner, with UD's labels."""

from collections.abc import Collection

from turboparse.formats.deps import graph_to_deps
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS, Sentence

# Which dependents lend their word to a relation.
MARKERS = {
    "nmod": ("case",),
    "obl": ("case",),
    "obl:arg": ("case",),
    "obl:mod": ("case",),
    "acl": ("mark", "case"),
    "advcl": ("mark", "case"),
    "conj": ("cc",),
}
SUBJECTS = ("nsubj", "nsubj:pass", "nsubjpass", "csubj", "csubj:pass", "csubjpass")
OBJECTS = ("obj", "dobj")
PASSIVE_AUXILIARIES = ("aux:pass", "auxpass")
COMPLEMENTS = (*OBJECTS, *PASSIVE_AUXILIARIES, "ccomp", "xcomp")
NOT_INHERITED = ("conj", "parataxis", "punct", "cc")
RELATIVE_CLAUSES = ("acl:relcl", "rcmod")
RELATIVE_TAGS = ("WDT", "WP", "WP$", "WRB")
CLAUSES = ("acl", "advcl", "conj", "parataxis", "rcmod")
MAX_EDGES_A_WORD = 100


def collapse(sentence: Sentence) -> Sentence:
    """The sentence with a new DEPS column, and without empty nodes."""
    graph = Enhanced(sentence)
    for word in graph.top_down:
        graph.fold_marker(word)
    for word in graph.top_down:
        graph.inherit_head(word)
    for word in graph.top_down:
        if graph.relations[word] == "conj":
            graph.share_arguments(word)
        elif graph.relations[word] == "xcomp":
            graph.control(word)
    for word in graph.top_down:
        if graph.relations[word] in RELATIVE_CLAUSES and graph.heads[word]:
            graph.resolve_relative(word)
    edges = [(head, word, label) for head, own in enumerate(graph.edges) for word, label in own.items()]
    return graph_to_deps(Graph(sentence, [edge for edge in edges if edge[0]], graph.children[0]))


class Enhanced:
    """A basic tree, and the graph that grows from it. Lists are by word, with the root at 0."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.heads = [0, *sentence.tree_heads()]
        self.relations, self.forms, self.lemmas, self.upos, self.xpos, self.features = (
            ["", *sentence.column(column)] for column in (DEPREL, FORM, LEMMA, UPOS, XPOS, FEATS)
        )
        self.children: list[list[int]] = [[] for _ in self.heads]
        self.edges: list[dict[int, str]] = [{} for _ in self.heads]  # source, target: label
        self.sources: list[list[int]] = [[] for _ in self.heads]
        self.room = MAX_EDGES_A_WORD * len(sentence)
        for word, head in enumerate(self.heads[1:], 1):
            self.children[head].append(word)
            self.add(head, word, self.relations[word])
        self.top_down = list(self.children[0])
        for word in self.top_down:
            self.top_down += self.children[word]

    def add(self, source: int, target: int, label: str) -> None:
        if source == target or target in self.edges[source]:
            return
        self.edges[source][target] = label
        self.sources[target].append(source)
        self.room -= 1
        if self.room < 0:
            raise self.sentence.error(
                f"coordination gives over {MAX_EDGES_A_WORD} edges a word; split the sentence"
            )

    def remove(self, source: int, target: int) -> str:
        self.sources[target].remove(source)
        return self.edges[source].pop(target)

    def dependents(self, word: int, relations: Collection[str]) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def arguments(self, word: int, relations: Collection[str]) -> list[int]:
        """As `dependents`, but in the graph so far."""
        return [
            other for other, label in self.edges[word].items() if label.removesuffix(":xsubj") in relations
        ]

    def spelling(self, marker: int) -> str:
        """`because_of`; empty if that is no word, since a label holds only letters."""
        parts = [marker, *self.dependents(marker, ("fixed", "mwe"))]
        # A lemma undoes contractions, but would turn "including" into a verb.
        by_lemma = len(parts) == 1 and self.lemmas[marker] != "_" and self.upos[marker] != "VERB"
        words = [self.lemmas[marker]] if by_lemma else [self.forms[part] for part in parts]
        text = "_".join(words).lower().replace("&", "and")
        return text if text.replace("_", "").isalpha() else ""

    def marked(self, word: int, relation: str) -> str | None:
        """The relation with the word's own preposition or conjunction, if it has one."""
        markers = self.dependents(word, MARKERS.get(relation, ()))
        spelling = markers and self.spelling(markers[0 if relation == "conj" else -1])
        return f"{relation}:{spelling}" if spelling else None

    def fold_marker(self, word: int) -> None:
        head, relation = self.heads[word], self.relations[word]
        if head and relation != "conj" and (label := self.marked(word, relation)):
            self.edges[head][word] = label
        # In "A, B and C" the one conjunction serves both. The older schemes hang it from the first conjunct.
        label = None
        for child in reversed(self.children[word]):
            if self.relations[child] == "conj":
                label = self.marked(child, "conj") or label
                self.edges[word][child] = label or self.conjunction_of_first(word) or "conj"
        if relation in ("pobj", "pcomp") and self.heads[head] and self.heads[head] in self.sources[head]:
            self.fold_preposition(head, word)

    def conjunction_of_first(self, first: int) -> str | None:
        following = next(
            (child for child in self.children[first] if child > first and self.relations[child] == "cc"), 0
        )
        return f"conj:{spelling}" if following and (spelling := self.spelling(following)) else None

    def fold_preposition(self, preposition: int, complement: int) -> None:
        """Where prepositions head their phrases, the complement takes their place."""
        governor, spelling = self.heads[preposition], self.spelling(preposition)
        if self.relations[preposition] == "prep" and spelling:
            self.remove(governor, preposition)
            self.remove(preposition, complement)
            self.add(governor, complement, f"prep:{spelling}")
            self.add(complement, preposition, "case")

    def inherit_head(self, word: int) -> None:
        """A later conjunct stands in the same relation as the first."""
        if self.relations[word] != "conj":
            return
        first = self.heads[word]
        for source in self.sources[first]:
            label = self.edges[source][first]
            base = label.partition(":")[0]
            if source and base not in NOT_INHERITED:
                self.add(source, word, (label not in RELATIVE_CLAUSES and self.marked(word, base)) or label)

    def subject_label(self, subject: str, predicate: int) -> str:
        """The subject's relation in the predicate's own voice."""
        if self.dependents(predicate, PASSIVE_AUXILIARIES) or "Voice=Pass" in self.features[predicate]:
            return subject[:5] + ("pass" if self.dependents(predicate, ("auxpass",)) else ":pass")
        return subject[:5]

    def share_arguments(self, word: int) -> None:
        """A later conjunct without a subject has the first's, and an object that follows both is shared."""
        first = self.heads[word]
        if not self.dependents(word, (*SUBJECTS, "expl")) and "Mood=Imp" not in self.features[word]:
            for subject in self.arguments(first, SUBJECTS):
                label = self.edges[first][subject]
                self.add(
                    word, subject, label if label.endswith(":xsubj") else self.subject_label(label, word)
                )
        if not self.dependents(word, OBJECTS):
            for shared in self.arguments(first, OBJECTS):
                if shared > word:
                    self.add(word, shared, self.edges[first][shared])

    def control(self, word: int) -> None:
        """An open complement's subject is its governor's object, or else its subject."""
        governor = self.heads[word]
        if governor and not self.dependents(word, SUBJECTS):
            found = (self.arguments(governor, relations) for relations in (("iobj",), OBJECTS, SUBJECTS))
            for controller in next(filter(None, found), ()):
                self.add(word, controller, "nsubj:xsubj")

    def relative_pronoun(self, clause: int) -> int | None:
        """The first relative word that belongs to this clause and to none within it."""
        words = [clause]
        for word in words:
            words += [
                child
                for child in self.children[word]
                if self.relations[child].partition(":")[0] not in CLAUSES
            ]
        found = (
            word
            for word in words[1:]
            if "PronType=Rel" in self.features[word] or (self.xpos[word] in RELATIVE_TAGS and word < clause)
        )
        return min(found, default=None)

    def fill_gap(self, antecedent: int, clause: int) -> None:
        """Without a pronoun, the antecedent is the object of a verb that has a subject and no complement."""
        if self.dependents(clause, SUBJECTS):
            verb = next(iter(self.dependents(clause, ("xcomp",))), clause)
            if self.upos[verb] == "VERB" and not self.dependents(verb, COMPLEMENTS):
                self.add(verb, antecedent, "obj")

    def resolve_relative(self, clause: int) -> None:
        """The antecedent takes over the relative pronoun's roles, and refers to it."""
        antecedent, pronoun = self.heads[clause], self.relative_pronoun(clause)
        if pronoun is None:
            self.fill_gap(antecedent, clause)
            return
        for source in list(self.sources[pronoun]):
            label = self.remove(source, pronoun)
            self.add(source, antecedent, "obl" if label == "advmod" else label)
        self.add(antecedent, pronoun, "ref")
