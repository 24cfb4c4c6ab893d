"""A compiled pattern of either language, and how items are put before it."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from turboparse.errors import InputError, TurboparseError
from turboparse.formats import Item, Reader, as_graph, as_sentence
from turboparse.formats.documents import Documents
from turboparse.formats.kinds import has_predicate_columns
from turboparse.query.constraints import MAX_INSTRUCTIONS, Constraint, Program, assemble
from turboparse.query.matcher import MAX_MATCHES, Arcs, Layer, Matcher, Phrases, Refusal
from turboparse.query.syntax import Text
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

if TYPE_CHECKING:
    from turboparse.reduce.trees.heads import HeadRules

TOO_LONG = f"the pattern has over {MAX_INSTRUCTIONS:,} conditions, the limit; split it"
HEAD_SAMPLE = 2_000  # trees from which head rules are learnt, where none fit
ALL = MAX_MATCHES + 1
Match = list[Any]
Slots = Mapping[str, int]  # by name; one that starts with a space is not the user's


class Pattern:
    """`nodes`, `edges` and `texts` give each name's place in a match. The root is the first of the nodes."""

    def __init__(
        self,
        text: Text,
        constraint: Constraint,
        slot_count: int,
        nodes: Slots,
        edges: Slots | None = None,
        extras: Slots | None = None,
        texts: Slots | None = None,
    ) -> None:
        shown: list[int] = []
        places = []
        for group in nodes, edges or {}, extras or {}, texts or {}:
            places.append({name: place for place, name in enumerate(group, len(shown))})
            shown += group.values()
        self.nodes, self.edges, self.extras, self.texts = places
        try:
            code, start = assemble(constraint)
        except OverflowError:
            raise text.error(0, TOO_LONG) from None
        identity, first_text = len(nodes) + len(self.edges), len(shown) - len(self.texts)
        self.names = (*self.nodes, *self.edges)
        self._program = Program(code, start, slot_count, shown, len(nodes), identity, first_text)
        self._local = threading.local()

    @property
    def matcher(self) -> Matcher:
        try:
            matcher: Matcher = self._local.matcher
        except AttributeError:
            matcher = self._local.matcher = Matcher(self._program)
        return matcher


class Viewer:
    """Turns items into what the matcher reads. The languages tell it what they need."""

    def __init__(self, is_grew: bool, graphs: bool = False) -> None:
        if graphs and not is_grew:
            raise TurboparseError("--graphs is for Grew, and this is Tregex")
        self.is_grew, self.graphs = is_grew, graphs
        self.layers = int(Layer.DEPS_AS_MAIN if graphs else Layer.MAIN)
        self.needs_heads = self.needs_functions = False
        self.head_rules: HeadRules | None = None
        self.documents: Documents | None = None

    def follow_documents(self) -> None:
        self.documents = self.documents or Documents()

    def document(self, item: Item) -> bytes:
        """Its fields, for an item of the batch at hand."""
        return self.documents.fields(item) if self.documents else b""

    def choose_heads(self, reader: Reader, heads: str | None) -> None:
        if heads and self.is_grew:
            raise TurboparseError("--heads is for Tregex, and this is Grew")
        if self.needs_heads and isinstance(reader.peek(), Tree):
            from turboparse.reduce.trees.head_choice import SAMPLE_TREES, choose_heads, fitting_table

            trees = (item for item in islice(reader.preview(), HEAD_SAMPLE) if isinstance(item, Tree))
            first = list(islice(trees, SAMPLE_TREES))
            if heads in (None, "auto") and len(first) < SAMPLE_TREES:  # too few to learn from
                heads = fitting_table(iter(first), []) or "collins"
            self.head_rules = choose_heads(chain(first, trees), heads)[1]

    def subject(self, item: Item) -> Sentence | Graph | Tree:
        if isinstance(item, Tree) == self.is_grew:
            raise TurboparseError(str(item.error(WRONG_KIND[self.is_grew])))
        if isinstance(item, (Tree, Graph)):
            return item
        sentence = as_sentence(item)
        if self.graphs and (has_predicate_columns(sentence) or b"TP:Sdp" in sentence.block):
            return as_graph(sentence)
        return sentence

    def source(self, item: Item) -> Sentence | Arcs | Phrases:
        if self.is_grew or not isinstance(item, Tree):
            item = self.subject(item)
        if isinstance(item, Tree):
            heads = self.head_rules.head_children(item) if self.head_rules else None
            return self.phrases(item.labels, item.words, item.parents, item.edges, heads)
        return Arcs(item) if isinstance(item, Graph) else item

    def phrases(
        self,
        labels: list[str],
        leaves: list[str],
        parents: list[int],
        edges: list[str] | None,
        heads: list[int] | None,
    ) -> Phrases:
        functions = None
        if self.needs_functions and edges:
            functions = [
                f"{label}-{edge}" if edge else label for label, edge in zip(labels, edges, strict=True)
            ]
        return Phrases(labels, leaves, parents, functions, heads)

    def sources(self, items: list[Item]) -> list[Any]:
        if self.is_grew and not self.graphs and set(map(type, items)) == {Sentence}:
            return items
        return list(map(self.source, items))

    def counts(
        self, pattern: Pattern, items: Sequence[Item], sources: list[Any], most: int = ALL
    ) -> list[int]:
        documents = map(self.documents.fields, items) if self.documents else ()
        try:
            return pattern.matcher.count(sources, self.layers, most, documents)
        except Refusal as refusal:
            raise refused(items[pattern.matcher.current], refusal) from None


WRONG_KIND = {
    True: "a Grew request is for dependencies, but these are constituent trees; write Tregex, such as "
    "'VP < NP', or use `convert --heads` first",
    False: "a Tregex pattern is for constituent trees, which this is not; write a Grew request, such as "
    "'pattern { V -[obj]-> O }'",
}


def name_of(item: Item) -> str:
    return (item if isinstance(item, Tree) else as_sentence(item)).name()


def refused(item: Item, refusal: Refusal) -> InputError:
    cause, word = refusal.args
    cause = f"{name_of(item)} {cause}"
    return item.error(cause, word) if isinstance(item, Sentence) else item.error(cause)


def named(slots: Iterable[str]) -> str:
    return ", ".join(name for name in slots if name[0] != " ") or "none"
