"""Alpino XML, for reading. Categories go to upper case, and co-indexed empty nodes become secondary edges."""

import logging
from collections.abc import Iterator

from turboparse.formats import base
from turboparse.formats.limits import check_tree
from turboparse.formats.nodes import NO_VALUE, VIRTUAL_ROOT, without_placeholders
from turboparse.formats.pipes.source import STDIN_NAME, Source
from turboparse.formats.table import split_name
from turboparse.formats.xml_reader import Element, XmlReader, check_values
from turboparse.treebank.tree import Tree


class _Reader(XmlReader):
    sentence_element = "alpino_ds"
    outer_elements = ("alpino_ds", "alpino", "treebank")

    def tree(self, elements: list[Element], tree: Tree) -> Tree:
        nodes = {at: element.attributes for at, element in enumerate(elements) if element.name == "node"}
        words = _words_in_order(nodes, tree)
        holders = {elements[at].parent for at in nodes}
        phrases = [at for at in nodes if at in holders]
        check_tree(len(words), len(phrases), 0, tree.path, tree.line)
        number = {at: node for node, at in enumerate(words + phrases)}
        tree.parents = [number.get(elements[at].parent, -1) for at in number]
        if tree.parents.count(-1) != 1 or len(number) < len(words) + len(phrases):
            raise tree.error("the sentence needs one top <node>, with its words in nodes that hold no others")
        tree.words = [nodes[at]["word"] for at in words]
        tree.labels = [nodes[at].get("pt") or nodes[at].get("pos") or NO_VALUE for at in words]
        tree.labels += [nodes[at].get("cat", NO_VALUE).upper() for at in phrases]
        tree.edges = without_placeholders([nodes[at].get("rel", "") for at in number])
        tree.lemmas = [nodes[at].get("lemma") or nodes[at].get("root", "") for at in words]
        tree.morphology = [nodes[at].get("postag", "") for at in words]
        if tree.labels[top := tree.parents.index(-1)] == "TOP":
            tree.labels[top], tree.edges[top] = VIRTUAL_ROOT, ""
        indexed = {nodes[at]["index"]: node for at, node in number.items() if "index" in nodes[at]}
        for at, node in nodes.items():
            if at not in number:
                if node.get("index") not in indexed or elements[at].parent not in number:
                    raise tree.error(
                        f"node {node.get('id', '')[:40]} has no word, no children and no antecedent"
                    )
                tree.secondary.append(
                    (indexed[node["index"]], number[elements[at].parent], node.get("rel", ""))
                )
        tree.id = self.identifier(elements)
        tree.comments = [" ".join(element.text.split()) for element in elements if element.text.strip()]
        check_values(tree)
        whole = tree.rearranged(tree.parents)
        if len(whole.labels) < len(tree.labels):
            cause = "phrases of co-indexed nodes alone have no words, and are left out with their edges"
            logging.getLogger("turboparse").warning("%s", tree.error(cause))
        return whole

    def identifier(self, elements: list[Element]) -> str | None:
        """Usually a file holds one sentence, and its name is the only id."""
        given = [element.attributes.get("sentid") for element in elements if element.name == "sentence"]
        alone = not self.open and not self.sentences and self.source.path != STDIN_NAME
        name = split_name(self.source.path)[0] if alone and self.source.path.isprintable() else None
        return next(filter(None, [*given, elements[0].attributes.get("id"), name]), None)


def _words_in_order(nodes: dict[int, dict[str, str]], tree: Tree) -> list[int]:
    begins = {at: node.get("begin", "") for at, node in nodes.items() if "word" in node}
    if not begins:
        raise tree.error("the sentence has no words")
    if not all(begin.isdecimal() and len(begin) < 10 for begin in begins.values()):
        raise tree.error("each word needs its position in `begin`")
    if len(set(map(int, begins.values()))) < len(begins):
        raise tree.error("two words have the same `begin`")
    return sorted(begins, key=lambda at: int(begins[at]))


def read(source: Source) -> Iterator[base.Batch]:
    return _Reader(source).read()
