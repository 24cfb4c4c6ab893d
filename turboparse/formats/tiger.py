"""TIGER-XML."""

import logging
import re
from collections import Counter
from collections.abc import Iterator

from turboparse.formats import base
from turboparse.formats.kinds import as_tree, require_words
from turboparse.formats.nodes import NO_VALUE, VIRTUAL_ROOT, checked, without_placeholders
from turboparse.formats.pipes.source import Source
from turboparse.formats.xml_reader import Element, XmlReader, check_values
from turboparse.treebank.normalise import set_root
from turboparse.treebank.tree import WRAPPERS, Tree

FIRST_PHRASE = 500
HEADER = '<?xml version="1.0" encoding="UTF-8"?>\n<corpus id="corpus">\n<body>\n'
FOOTER = "</body>\n</corpus>\n"
SPECIAL = re.compile(r'[&<>"\x00-\x1f\ufffe\uffff]')
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


class _Reader(XmlReader):
    sentence_element = "s"
    outer_elements = ("corpus", "subcorpus", "body")

    def tree(self, elements: list[Element], tree: Tree) -> Tree:
        words = [element.attributes for element in elements if element.name == "t"]
        phrases = [element.attributes for element in elements if element.name == "nt"]
        # An XML id cannot start with a digit, so sentence 12 is s12.
        tree.id = re.sub(r"^s(?=[0-9]+$)", "", elements[0].attributes.get("id", "")) or None
        tree.words = [word.get("word", "") for word in words]
        tree.labels = [word.get("pos") or NO_VALUE for word in words] + [
            phrase.get("cat", "") for phrase in phrases
        ]
        tree.lemmas, tree.morphology = _column(words, "lemma"), _column(words, "morph")
        names = [node.get("id", "") for node in words + phrases]
        _link(tree, elements, names)
        check_values(tree)
        return checked(tree, [*names[len(words) :], VIRTUAL_ROOT])


def _column(words: list[dict[str, str]], name: str) -> list[str] | None:
    if not any(name in word for word in words):
        return None
    return without_placeholders([word.get(name, "") for word in words])


def _link(tree: Tree, elements: list[Element], names: list[str]) -> None:
    """Set the parents and edges. Whatever hangs from nothing goes under the wrapper, or under a new one."""
    node_of = {name: node for node, name in enumerate(names)}
    if len(node_of) < len(names):
        twice = next(name for node, name in enumerate(names) if node_of[name] != node)
        raise tree.error(f"two nodes have the id {twice[:40]!r}")
    parents, edges = [-1] * len(names), [""] * len(names)
    further: list[tuple[int, int, str]] = []
    for element in elements:
        if element.name not in ("edge", "secedge"):
            continue
        ends = elements[element.parent].attributes.get("id", ""), element.attributes.get("idref", "")
        if missing := [name for name in ends if name not in node_of]:
            raise tree.error(f"an edge names {missing[0][:40]!r}, but the sentence has no such node")
        holder, named = node_of[ends[0]], node_of[ends[1]]
        label = without_placeholders([element.attributes.get("label", "")])[0]
        if element.name == "secedge":
            # It belongs in the child, but some tools put it in the parent, as they do edges.
            tree.secondary.append((named, holder, label) if named < len(tree) else (holder, named, label))
        elif holder < len(tree):
            raise tree.error(f"the parent of {ends[1][:40]!r} is a word, but must be a phrase")
        elif parents[named] >= 0:
            further.append((named, holder, label))
        else:
            parents[named], edges[named] = holder, label
    if further:
        _make_secondary(tree, further, parents, edges, names)
    loose = [node for node, parent in enumerate(parents) if parent < 0]
    top = next((node for node in loose if node >= len(tree) and tree.labels[node] in WRAPPERS), len(names))
    if top == len(names):
        parents, edges, tree.labels = [*parents, -1], [*edges, ""], [*tree.labels, VIRTUAL_ROOT]
    tree.parents = [top if parent < 0 and node != top else parent for node, parent in enumerate(parents)]
    tree.edges = edges


def _make_secondary(
    tree: Tree, further: list[tuple[int, int, str]], parents: list[int], edges: list[str], names: list[str]
) -> None:
    """A node stays with its first parent, unless only another has no child without it."""
    children = Counter(parents)
    for child, parent, label in further:
        if not children[parent] and children[parents[child]] > 1:
            children.update({parent: 1, parents[child]: -1})
            parents[child], edges[child], parent, label = parent, label, parents[child], edges[child]
        tree.secondary.append((child, parent, label))
        cause = (
            f"{names[child][:40]!r} has two parents; its edge from {names[parent][:40]!r} becomes secondary"
        )
        logging.getLogger("turboparse").warning("%s", tree.error(cause))


def read(source: Source) -> Iterator[base.Batch]:
    return _Reader(source).read()


def _quoted(tree: Tree, values: list[str]) -> list[str]:
    def entity(found: re.Match[str]) -> str:
        if found[0] not in ENTITIES:
            raise tree.error(f"{tree.name()} has the character U+{ord(found[0]):04X}, which XML forbids")
        return ENTITIES[found[0]]

    if SPECIAL.search("".join(values)):
        values = [SPECIAL.sub(entity, value) for value in values]
    return [value or NO_VALUE for value in values]


class Writer(base.Writer):
    def __init__(self) -> None:
        self.count = 0

    def render(self, item: base.Item) -> bytes:
        tree = require_words(as_tree(item))
        if tree.labels[-1] == "" or not tree.has_wrapper():
            tree = set_root(tree, VIRTUAL_ROOT)
        count, name = len(tree), tree.id or str(self.count + 1)
        name = _quoted(tree, ["s" + name if re.fullmatch("[0-9]+", name) else name])[0]
        numbers = [*range(1, count + 1)]
        numbers += range(first := max(FIRST_PHRASE, count + 1), first + len(tree.parents) - count)
        ids = [f"{name}_{number}" for number in numbers]
        ids[-1] = f"{name}_{VIRTUAL_ROOT}"  # as in the TIGER treebank; disco-dop depends on it
        labels, inner = _quoted(tree, tree.labels), _inner_lines(tree, ids)
        words = [
            f'<t id="{id}" word="{word}"' for id, word in zip(ids, _quoted(tree, tree.words), strict=False)
        ]
        for attribute, values in ("lemma", tree.lemmas), ("pos", tree.labels), ("morph", tree.morphology):
            if values is not None:
                quoted = labels if attribute == "pos" else _quoted(tree, values)
                words = [f'{word} {attribute}="{value}"' for word, value in zip(words, quoted, strict=False)]
        lines = [HEADER * (not self.count), f'<s id="{name}">\n<graph root="{ids[-1]}">\n  <terminals>\n']
        lines += [
            f"    {word}>\n{within}    </t>\n" if within else f"    {word}/>\n"
            for word, within in zip(words, inner, strict=False)
        ]
        lines.append("  </terminals>\n  <nonterminals>\n")
        lines += [
            f'    <nt id="{ids[n]}" cat="{labels[n]}">\n{inner[n]}    </nt>\n' for n in range(count, len(ids))
        ]
        lines.append("  </nonterminals>\n</graph>\n</s>\n")
        self.count += 1
        return "".join(lines).encode()

    def finish(self) -> bytes:
        return FOOTER.encode() if self.count else b""


def _inner_lines(tree: Tree, ids: list[str]) -> list[str]:
    """Each node's edge and secedge elements."""
    edges = _quoted(tree, tree.edges or [""] * len(ids))
    lines = [
        [f'      <edge label="{edges[c]}" idref="{ids[c]}"/>\n' for c in below] for below in tree.children()
    ]
    for child, parent, label in tree.secondary:
        lines[child].append(f'      <secedge label="{_quoted(tree, [label])[0]}" idref="{ids[parent]}"/>\n')
    return list(map("".join, lines))
