"""Grew's commands, as functions of a draft and the names of a match."""

from collections.abc import Callable
from typing import Any

from lark import Token

from turboparse.query.constraints import Reading
from turboparse.query.grew import use_enhanced
from turboparse.query.grew_syntax import (
    EDGE_KEYS,
    edge_reading,
    expression,
    names_enhanced,
    node_reading,
    plain,
)
from turboparse.query.matcher import Key
from turboparse.query.pattern import Pattern, Viewer, named
from turboparse.query.rules import Failure
from turboparse.query.sentence_draft import ENHANCED, MAIN, SentenceDraft
from turboparse.query.syntax import Syntax, Text, in_time
from turboparse.treebank.sentence import FEATS, MISC

Names = dict[str, int]
Command = Callable[[SentenceDraft, Names], Any]
PARTS = [name for name in EDGE_KEYS if name != "label"]


def label_from(parts: dict[str, str | None]) -> str:
    signs = {"2": ":", "deep": "@"}
    rest = "".join(sign + value for name, sign in signs.items() if (value := parts.get(name)))
    return "E:" * bool(parts.get("enhanced")) + (parts.get("1") or "_") + rest


class Commands:
    """Compiles one rule's commands, in order: each method is a kind."""

    def __init__(self, text: Text, pattern: Pattern, viewer: Viewer) -> None:
        self.text, self.viewer = text, viewer
        self.nodes, self.edges = list(pattern.nodes), list(pattern.edges)

    def compile(self, syntax: Syntax) -> Command:
        command: Command = getattr(self, syntax.data)(*syntax.children)
        return command

    def known(self, name: Token, among: list[str]) -> str:
        if name not in among:
            kind = "edge" if among is self.edges else "node"
            raise self.text.error(name, f"the rule has no {kind} {name}; it has {named(among)}")
        return str(name)

    def fresh(self, name: Token, among: list[str]) -> str:
        if name in self.nodes or name in self.edges:
            raise self.text.error(name, f"the name {name} is taken")
        among.append(str(name))
        return str(name)

    def reading(self, name: Token, feature: Token) -> Reading:
        if name in self.edges:
            return edge_reading(self.text, feature, feature)
        self.known(name, self.nodes)
        return node_reading(self.text, feature, feature)

    def getter(self, name: Token, feature: Token) -> Command:
        reading, own = self.reading(name, feature), str(name)

        def get(draft: SentenceDraft, names: Names) -> str:
            if (value := draft.nodes.value(names[own], *reading)) is None:
                raise Failure(f"reads {name}.{feature}, which is not defined; ask for it in the pattern")
            return value

        return get

    def constant(self, token: Token) -> Command:
        value = plain(token)
        return lambda draft, names: value

    def term(self, value: Syntax, cut: Token | None) -> Command:
        whole = self.constant(value) if isinstance(value, Token) else self.getter(*value.children)
        if cut is None:
            return whole
        part = slice(*(int(bound) if bound.strip() else None for bound in cut[1:-1].split(":")))
        return lambda draft, names: whole(draft, names)[part]

    def setter(self, name: Token, feature: Token, value: Command) -> Command:
        reading, own = self.reading(name, feature), str(name)
        if reading[0] == Key.RELATION:
            raise self.text.error(feature, f"name the edge, as in e: H -> {name}, and set e.label")
        if name not in self.edges:
            return lambda draft, names: draft.set_value(names[own], reading, value(draft, names))
        if feature == "label":
            return lambda draft, names: draft.relabel(names[own], value(draft, names))
        if feature == "enhanced":
            use_enhanced(self.text, feature, self.viewer)

        def set_part(draft: SentenceDraft, names: Names) -> None:
            parts = {part: draft.nodes.value(names[own], EDGE_KEYS[part]) for part in PARTS}
            parts[feature] = new = value(draft, names)
            if feature == "1" and not new:
                raise Failure(f"leaves {name}.1 empty, but an edge needs a label")
            if new and feature in ("1", "2") and ("@" in new or (":" in new and feature == "1")):
                raise Failure(f"writes {new[:40]!r} to one part of a label; set {name}.label instead")
            draft.relabel(names[own], label_from(parts))

        return set_part

    def assign(self, target: Syntax, sign: Token, *terms: Syntax) -> Command:
        if sign != "=":
            raise self.text.error(sign, f"a command sets a value with =, not {sign}")
        pieces, first = [self.term(*term.children) for term in terms], terms[0].children[0]
        if target.children[0] in self.edges and isinstance(first, Token) and plain(first).startswith("E:"):
            use_enhanced(self.text, first, self.viewer)

        def joined(draft: SentenceDraft, names: Names) -> str:
            return "".join([piece(draft, names) for piece in pieces])

        return self.setter(*target.children, pieces[0] if len(pieces) == 1 else joined)  # type: ignore[call-arg]

    def del_feat(self, target: Syntax) -> Command:
        name, feature = target.children
        if name in self.edges and feature in ("1", "label"):
            raise self.text.error(
                feature, f"an edge needs a label; set {name}.{feature}, or use del_edge {name}"
            )
        return self.setter(name, feature, lambda draft, names: None)

    def label(self, arrow: Syntax, at: Token) -> Command:
        """One label, written whole or by its features."""
        written: list[Syntax] = arrow.children[0].children if arrow.children else [None]
        negated, *parts = written
        values = {}
        for absent, left, sign, right in (part.children for part in parts):
            name, (value, *others) = left.children[0], (right or left).children
            if negated or absent or others or sign not in (None, "=") or value.type == "REGEX":
                break
            if name == "enhanced" or plain(name).startswith("E:"):
                use_enhanced(self.text, name, self.viewer)
            if sign is None:
                return self.constant(value)
            edge_reading(self.text, name, name)
            owner, *feature = (Token.new_borrow_pos("NAME", piece, value) for piece in value.split(".", 1))
            copied = feature and owner in self.edges + self.nodes
            values[str(name)] = self.getter(owner, feature[0]) if copied else self.constant(value)
        else:
            if values:
                return values.get("label") or (
                    lambda draft, names: label_from({part: get(draft, names) for part, get in values.items()})
                )
        raise self.text.error(at, "this edge needs one label, as in -[obj]-> or -[1=obl, 2=e.2]->")

    def add_edge(self, syntax: Syntax) -> Command:
        name, source, arrow, target = syntax.children
        label = self.label(arrow, source) if arrow.children or not name else lambda draft, names: "_"
        head, dependent = self.known(source, self.nodes), self.known(target, self.nodes)
        own = self.fresh(name, self.edges) if name else ""

        def add(draft: SentenceDraft, names: Names) -> None:
            names[own] = draft.add_edge(names[head], names[dependent], label(draft, names))

        return add

    def del_edge(self, name: Token, arrow: Syntax | None, target: Token) -> Command:
        if arrow is None:
            own = self.known(name, self.edges)
            return lambda draft, names: draft.remove_edge(names[own])
        head, label, dependent = (
            self.known(name, self.nodes),
            self.label(arrow, name),
            self.known(target, self.nodes),
        )

        def delete(draft: SentenceDraft, names: Names) -> None:
            if (
                edge := draft.nodes.find_edge(names[head], names[dependent], label(draft, names))
            ) is not None:
                draft.remove_edge(edge)

        return delete

    def add_node(self, name: Token, side: Token | None, beside: Token) -> Command:
        own = self.fresh(name, self.nodes)
        place = side and self.insert(name, side, beside)

        def add(draft: SentenceDraft, names: Names) -> None:
            names[own] = draft.add_node()
            draft.matched.append(names[own])
            if place:
                place(draft, names)

        return add

    def insert(self, name: Token, side: Token, beside: Token) -> Command:
        own, other = self.known(name, self.nodes), self.known(beside, self.nodes)
        return lambda draft, names: draft.place(names[own], names[other], side == ":>")

    def del_node(self, name: Token) -> Command:
        own = self.known(name, self.nodes)
        return lambda draft, names: draft.delete(names[own])

    def unorder(self, name: Token) -> Command:
        own = self.known(name, self.nodes)
        return lambda draft, names: draft.take_out(names[own])

    def chooser(self, syntax: Syntax) -> tuple[Callable[[str], bool], bool]:
        """Which labels or features =[…]=> lets through, and whether it names enhanced edges."""
        if not syntax.children:
            return lambda label: True, False
        negated, part, *others = syntax.children[0].children
        absent, words, sign, _ = part.children
        if others or absent or sign:
            raise self.text.unsupported(words.children[0], "edge features within =[…]=> are", "list labels")
        literals = {plain(word) for word in words.children if word.type != "REGEX"}
        expressions = [expression(self.text, word) for word in words.children if word.type == "REGEX"]

        def lets_through(label: str) -> bool:
            return (label in literals or any(in_time(one.fullmatch, label) for one in expressions)) != bool(
                negated
            )

        return lets_through, names_enhanced(words.children)

    def shift(self, kind: Token, old: Token, labels: Syntax, new: Token) -> Command:
        source, target = self.known(old, self.nodes), self.known(new, self.nodes)
        wanted, enhanced = self.chooser(labels)
        layers = MAIN | (use_enhanced(self.text, old, self.viewer) if enhanced else 0)
        layers |= ENHANCED * (not labels.children)
        ways = [outgoing for outgoing in (True, False) if kind != ("shift_in" if outgoing else "shift_out")]

        def shift(draft: SentenceDraft, names: Names) -> None:
            for outgoing in ways if names[source] != names[target] else ():
                for edge in draft.nodes.edges(names[source], outgoing):
                    head, dependent, label, layer = draft.nodes.edge(edge)
                    if (
                        (dependent if outgoing else head) not in draft.matched
                        and layer & layers
                        and wanted(label)
                    ):
                        draft.remove_edge(edge)
                        ends = (names[target], dependent) if outgoing else (head, names[target])
                        draft.add_edge(*ends, label)

        return shift

    def copy_feats(
        self, kind: Token, glue: Token | None, old: Token, features: Syntax, new: Token
    ) -> Command:
        source, target = self.known(old, self.nodes), self.known(new, self.nodes)
        wanted, separator, step = (
            self.chooser(features)[0],
            plain(glue) if glue else "",
            1 if kind[0] == "a" else -1,
        )

        def copy(draft: SentenceDraft, names: Names) -> None:
            for column in FEATS, MISC:
                for name, _, value in (item.partition("=") for item in draft.items(names[source], column)):
                    if value and wanted(name):
                        own = draft.nodes.value(names[target], *(reading := (Key.FEATURE, name.encode())))
                        joined = separator.join([own, value][::step]) if own else value
                        draft.set_value(names[target], reading, joined, column)

        return copy
