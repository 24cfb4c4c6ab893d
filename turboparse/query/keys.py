"""The keys of `--by`: what to read from a match."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from turboparse.formats import as_sentence
from turboparse.query.grew_syntax import SUB_REQUEST, edge_reading, node_reading, parse
from turboparse.query.matcher import Key, Layer, Nodes
from turboparse.query.pattern import Match, Pattern, Viewer, named
from turboparse.query.syntax import Syntax, Text
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree

UNDEFINED, NONE, SEVERAL = "__undefined__", "__none__", "__multi__"  # as in Grew
NAME = r"\w(?:\w|-(?![>\[]))*\$?"
TREE_FEATURES = ("label", "category", "function", "words", "head", "length", "gaps")


class Found(NamedTuple):
    item: Sentence | Graph | Tree
    nodes: Nodes
    match: Match
    document: bytes  # its fields


Getter = Callable[[Found], object]  # None where it is undefined


def sub_request(key: Text) -> Syntax | None:
    """The clauses of a key in braces, which asks whether they can be met."""
    if not key.content.lstrip().startswith("{"):
        return None
    return parse(key, SUB_REQUEST)


def compile_key(key: Text, pattern: Pattern, viewer: Viewer, number: int) -> Getter:
    """`number` is its place among the keys."""
    text = key.content.strip()

    def node(name: str) -> int:
        if name not in pattern.nodes:
            known = named([*pattern.nodes, *pattern.edges])
            raise key.error(key.content.find(name), f"the pattern has no node {name}; it names {known}")
        return pattern.nodes[name]

    if (flag := pattern.extras.get(f" whether {number}")) is not None:
        return lambda found: "No" if found.match[flag] < 0 else "Yes"
    if text[:1] == "%" and (place := pattern.texts.get(text[1:])) is not None:
        return lambda found: found.match[place]
    if (parts := re.fullmatch(r"(meta|global)\.(.+)", text)) and parts[1] not in pattern.nodes:
        viewer.follow_documents()
        return partial(
            _metadata, parts[2], re.compile(rb"(?m)^# %b *=(.*)" % re.escape(os.fsencode(parts[2])))
        )
    if re.fullmatch(rf"{NAME}(#{NAME})+", text):
        places = {name: node(name) for name in text.split("#")}
        return lambda found: _order(found, places)
    if not viewer.is_grew:
        name, _, feature = text.partition(".")
        if text in TREE_FEATURES and text not in pattern.nodes:
            name, feature = " root", text
        if (feature := feature or "label") not in TREE_FEATURES:
            raise key.error(len(name) + 1, f"a node has no {feature}; it has {', '.join(TREE_FEATURES)}")
        viewer.needs_heads |= feature == "head"
        own = node(name)
        return lambda found: _of_phrase(found, found.match[own], feature)
    return _grew_key(key, pattern, node)


def _grew_key(key: Text, pattern: Pattern, node: Callable[[str], int]) -> Getter:
    text = key.content.strip()
    if parts := re.fullmatch(rf"(length|delta)\(\s*({NAME})\s*,\s*({NAME})\s*\)", text):
        kind, one, other = parts[1], node(parts[2]), node(parts[3])
        return lambda found: _distance(found.nodes, kind, found.match[one], found.match[other])
    if parts := re.fullmatch(rf"({NAME})\s*(<?->)\s*({NAME})", text):
        one, both_ways, other = node(parts[1]), parts[2] == "<->", node(parts[3])
        return lambda found: _relation(found.nodes, found.match[one], found.match[other], both_ways)
    if "[gap" in text.replace(" ", ""):
        raise key.unsupported(key.content.find("["), "intervals are")
    if not (parts := re.fullmatch(rf"({NAME})\.({NAME}(?:/{NAME})*)", text)):
        raise key.error(
            0, "a key is written as X.lemma, e.label, X#Y, X -> Y, delta(X,Y), meta.KEY or { CLAUSES }"
        )
    name, features = parts[1], parts[2]
    if name in pattern.edges and features in ("length", "delta"):
        edge = pattern.edges[name]
        return lambda found: _distance(found.nodes, features, *found.nodes.edge(found.match[edge])[:2])
    place, read = (pattern.edges[name], edge_reading) if name in pattern.edges else (node(name), node_reading)
    readings = [read(key, len(name) + 1, feature) for feature in features.split("/")]

    def first_defined(found: Found) -> str | None:
        for reading in readings:
            if (value := found.nodes.value(found.match[place], *reading)) is not None:
                return value
        return None

    return first_defined


def _metadata(name: str, field: re.Pattern[bytes], found: Found) -> str | None:
    """The sentence's own comment, or else its document's field."""
    if (own := as_sentence(found.item).comment(name) if len(found.item) else None) is not None:
        return own
    return line[1].decode().strip() if (line := field.search(found.document)) else None


def _order(found: Found, places: dict[str, int]) -> str:
    bound = [name for name, place in places.items() if found.match[place] >= 0]
    return " << ".join(sorted(bound, key=lambda name: found.nodes.position(found.match[places[name]])))


def _distance(nodes: Nodes, kind: str, one: int, other: int) -> int:
    delta = nodes.position(other) - nodes.position(one)
    return abs(delta) if kind == "length" else delta


def _relation(nodes: Nodes, one: int, other: int, both_ways: bool) -> str:
    labels = [
        sign + label
        for sign, head, dependent in [("", one, other), ("-", other, one)][: 1 + both_ways]
        for source, _, label, layer in map(nodes.edge, nodes.edges(dependent, False))
        if source == head and layer == Layer.MAIN
    ]
    return SEVERAL if len(labels) > 1 else labels[0] if labels else NONE


def _of_phrase(found: Found, node: int, feature: str) -> object:
    tree, nodes = found.item, found.nodes
    assert isinstance(tree, Tree)
    if node < 0:
        return None
    label, category = nodes.value(node, Key.LABEL) or "", nodes.value(node, Key.CATEGORY) or ""
    if feature in ("label", "category"):
        return label if feature == "label" else category
    if feature == "function":
        edge = tree.edges[node] if tree.edges and node < len(tree.edges) else ""
        return edge or re.sub(r"[-=]\d+", "", label[len(category) :])[1:] or None
    if feature == "head":
        return tree.words[nodes.head_word(node)]
    words = nodes.words_below(node)
    if feature == "words":
        return " ".join(tree.words[word] for word in words)
    return len(words) if feature == "length" else len({word - rank for rank, word in enumerate(words)}) - 1
