"""A sentence or graph while Grew's commands change it, and its way back to lines."""

import re
from functools import lru_cache
from typing import Any

from turboparse.formats import Item, as_sentence
from turboparse.formats.kinds import has_predicate_columns
from turboparse.query.constraints import Reading
from turboparse.query.matcher import Key, Layer, Nodes
from turboparse.query.pattern import Match, Viewer
from turboparse.query.renumbering import renumbered
from turboparse.query.rules import Failure, Rule, checked
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import COLUMNS, DEPS, FEATS, FORM, HEAD, ID, MISC, UPOS, XPOS, Sentence
from turboparse.treebank.shape import count_other_rows

MAIN, ENHANCED = int(Layer.MAIN), int(Layer.ENHANCED)
ONLY_WORDS = "ask for a feature such as upos, so that only words match"
# A feature that a word lacks so far goes to FEATS, unless UD keeps it in MISC.
MISC_FEATURES = frozenset(
    b"SpaceAfter SpacesAfter SpacesBefore Translit LTranslit Gloss MGloss MSeg Lang OrigLang CorrectForm "
    b"CorrectSpaceAfter Entity Bridge SplitAnte NER TokenRange LId Note Cxn CxnElt".split()
)
SPACE, NO_TYPE = re.compile(r"\s"), re.compile(r"(E:)?_?[:@].|E:_$")


@lru_cache(maxsize=1024)
def _lacks_type(label: str) -> bool:
    """Refuses a label that no later command could complete."""
    if SPACE.search(checked(label)):
        raise Failure(f"writes {label[:40]!r}, which cannot be a label")
    return NO_TYPE.match(label) is not None


class SentenceDraft:
    def __init__(self, item: Item, viewer: Viewer) -> None:
        is_plain = type(item) is Sentence and not viewer.graphs
        self.item, self.layers = item if is_plain else viewer.subject(item), viewer.layers
        self.sentence = sentence = self.item if isinstance(self.item, Sentence) else as_sentence(self.item)
        self.is_graph = sentence is not self.item
        source = viewer.source(self.item) if self.is_graph else sentence
        self.nodes = Nodes(source, self.layers, viewer.document(item))
        self.in_deps = viewer.graphs and not self.is_graph
        self.changed = self.may_lack_type = False
        self.relabelled: set[tuple[int, int]] = set()  # targets and layers; `rehung` are among them
        self.rehung: set[int] = set()
        self.order: list[int] | None = None  # once it has changed
        self.loose: set[int] = set()  # nodes without a place
        self.deleted: set[int] = set()
        self.matched: Match = []

    def apply(self, rule: Rule, match: Match) -> bool:
        pattern = rule.pattern
        names: dict[str, Any] = dict(zip(pattern.names, match))  # noqa: B905  A keyword doubles its time.
        self.changed, self.matched = False, match[: len(pattern.nodes)]
        for command in rule.commands:
            command(self, names)
        if self.loose:
            raise Failure("leaves a node without a place; give it one with `add_node N :> M` or `insert`")
        return self.changed

    def word(self, node: int) -> int:
        if not node or node in self.deleted:
            raise Failure("uses a node that it has deleted" if node else f"changes the anchor; {ONLY_WORDS}")
        return node

    def items(self, node: int, column: int) -> list[str]:
        return [] if (text := self.nodes.column(node, column)) == "_" else text.split("|")

    def set_value(self, node: int, reading: Reading, value: str | None, column: int | None = None) -> None:
        """None removes it. `column` is for a new feature."""
        key, name = reading
        if self.nodes.value(self.word(node), key, name) == (value and checked(value)):
            return
        if value and key in (UPOS, XPOS, Key.FRAME) and SPACE.search(value):
            raise Failure(f"writes {value[:40]!r}, but a tag or frame has no space")
        if value and value != value.strip():
            raise Failure(f"writes {value[:40]!r}, but a value cannot start or end with a space")
        if key < COLUMNS:
            value = "_" if value is None else checked(value)
            self.changed |= self.nodes.column(node, key) != value
            self.nodes.set_column(node, key, value)
            return
        self.changed = True
        if key == Key.FRAME and self.is_graph:
            self.nodes.set_frame(node, value)
            return
        if value is not None and "|" in checked(value):
            raise Failure(f"writes {value[:40]!r}, but a bar separates features")
        feature = name.decode()
        for own in FEATS, MISC:
            items = self.items(node, own)
            if places := [at for at, item in enumerate(items) if item.partition("=")[0] == feature]:
                at = places[0]
                del items[at]
                break
        else:
            own = column or (MISC if name in MISC_FEATURES or not feature[0].isupper() else FEATS)
            items = self.items(node, own)
            later = (at for at, item in enumerate(items) if item.partition("=")[0].lower() > feature.lower())
            at = next(later, len(items))
        if value and own == FEATS and ("=" in value or SPACE.search(value)):
            remedy = "a new feature that starts with a small letter goes to MISC, which can"
            raise Failure(f"writes {value[:40]!r} to {feature}, but FEATS can hold no space or =; {remedy}")
        items[at:at] = [] if value is None else [f"{feature}={value}"]
        self.nodes.set_column(node, own, "|".join(items) or "_")

    def layer_of(self, label: str) -> int:
        layer = ENHANCED if self.layers & ENHANCED and label.startswith("E:") else MAIN
        self.may_lack_type |= _lacks_type(label)
        if (layer == ENHANCED or self.in_deps) and ("|" in label or label == "E:"):
            raise Failure(f"writes {label[:40]!r}, which cannot be a label")
        return layer

    def touch(self, target: int, layer: int, rehung: bool) -> None:
        self.changed = True
        self.relabelled.add((target, layer))
        if rehung and layer == MAIN:
            self.rehung.add(target)

    def add_edge(self, source: int, target: int, label: str) -> int:
        source, target = source and self.word(source), self.word(target)
        if (edge := self.nodes.find_edge(source, target, label)) is not None:
            return edge
        self.touch(target, layer := self.layer_of(label), True)
        return self.nodes.add_edge(source, target, label, layer)

    def remove_edge(self, edge: int) -> None:
        _, target, label, layer = self.nodes.edge(edge)
        if layer:
            self.touch(target, layer, True)
            self.nodes.set_edge(edge, label, 0)

    def relabel(self, edge: int, label: str) -> None:
        source, target, old, old_layer = self.nodes.edge(edge)
        if not old_layer:
            raise Failure("changes an edge that it has deleted")
        if label == old:
            return
        if self.nodes.find_edge(source, target, label) is not None:
            self.remove_edge(edge)
            return
        layer = self.layer_of(label)
        self.touch(target, layer, layer != old_layer)
        if layer != old_layer:
            self.touch(target, old_layer, True)
        self.nodes.set_edge(edge, label, layer)

    def take_out(self, node: int) -> None:
        self.loose.add(self.word(node))
        self.set_order([other for other in self.nodes.order() if other != node])

    def place(self, node: int, beside: int, after: bool) -> None:
        if node not in self.loose or beside in self.loose:
            raise Failure("can insert only a node without a place, and only beside one that has a place")
        order = self.nodes.order()
        order.insert(order.index(beside and self.word(beside)) + (after or not beside), node)
        self.loose.remove(node)
        self.set_order(order)

    def set_order(self, order: list[int]) -> None:
        self.order, self.changed = order, True
        self.nodes.set_order(order)

    def add_node(self) -> int:
        self.loose.add(node := self.nodes.add_node())
        self.touch(node, MAIN, self.sentence.has(HEAD))
        return node

    def delete(self, node: int) -> None:
        self.take_out(node)
        for edge in self.nodes.edges(node, True) + self.nodes.edges(node, False):
            self.remove_edge(edge)
        self.loose.remove(node)
        self.deleted.add(node)

    def incoming(self, node: int, layer: int = MAIN) -> list[tuple[int, str]]:
        edges = map(self.nodes.edge, self.nodes.edges(node, False))
        return [(source, label) for source, _, label, own in edges if own == layer]

    def is_empty_node(self, node: int) -> bool:
        return "." in self.nodes.column(node, ID)

    def fault(self) -> str | None:
        for node, layer in sorted(self.relabelled) if self.may_lack_type else ():
            for _, label in self.incoming(node, layer):
                if NO_TYPE.match(label):
                    return f"the label {label[:40]!r} lacks its first part"
        if self.order is not None:
            if all(map(self.is_empty_node, self.order[1:])):
                return "it has no words"
            if has_predicate_columns(self.sentence) and not self.is_graph:
                return "its predicates' columns would not fit its words; convert it to CoNLL-U first"
        if self.deleted and not self.is_graph and (lost := self._unseen_orphan()):
            return lost
        if self.is_graph or self.in_deps or not self.rehung:
            return None
        sound = {0}
        for node in sorted(self.rehung - self.deleted):
            path: set[int] = set()
            while node not in sound:
                heads, name = self.incoming(node), f"the word {self.nodes.value(node, FORM)!r}"
                if self.is_empty_node(node):
                    if heads or path:
                        return "an empty node can only have enhanced edges"
                    break
                if len(heads) != 1 or node in path:
                    return f"{name} " + ("is in a cycle" if node in path else f"has {len(heads)} heads")
                path.add(node)
                node = heads[0][0]
            sound |= path
        roots = sum(self.nodes.edge(edge)[3] == MAIN for edge in self.nodes.edges(0, True))
        return (
            f"it has {roots} roots" if roots > 1 and roots > self.sentence.column(HEAD).count("0") else None
        )

    def _unseen_orphan(self) -> str | None:
        """A deleted word's edges of the kind that the rules do not see, where nothing can stand in."""
        if not (self.in_deps or count_other_rows(self.sentence)[1]):
            return None
        gone = {str(node) for node in self.deleted if node <= len(self.sentence)}
        for row in self.sentence.rows():
            if self.in_deps and row[HEAD] in gone and row[ID] not in gone:
                return f"the word {row[FORM]!r} has lost its basic head; leave out --graphs"
            heads = {edge.partition(":")[0] for edge in row[DEPS].split("|")}
            if self.layers == MAIN and not self.in_deps and "." in row[ID] and heads <= gone:
                return f"the empty node {row[ID]} has lost its head; move the edges that start with E: too"
        return None

    def result(self) -> Item:
        if self.order is None and self.layers == MAIN and not self.is_graph:  # the usual case, quickly
            return self.nodes.sentence(tuple([node for node, _ in self.relabelled]))
        sentence, names = renumbered(self)
        return self._graph(self.item, sentence, names) if isinstance(self.item, Graph) else sentence

    def _graph(self, old: Graph, sentence: Sentence, names: dict[int, str]) -> Graph:
        words = {node: int(name) for node, name in names.items() if name.isdigit()}
        edges = sorted((words[a], words[b], label) for b in words for a, label in self.incoming(b))
        frames = [self.nodes.value(node, Key.FRAME) or "_" for node in words if node]
        heads = {source for source, _, _ in edges}
        return Graph(
            sentence,
            [edge for edge in edges if edge[0]],
            sorted({target for source, target, _ in edges if not source}),
            None if old.frames is None and set(frames) == {"_"} else frames,
            sorted({words[node] for node in old.idle_predicates if node in words} - heads),
        )
