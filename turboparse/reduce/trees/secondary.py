"""Secondary edges in MISC. A node's address is its first word and its height among that word's nodes."""

import re
from collections import defaultdict

from turboparse.reduce.escaping import escape, unescape
from turboparse.treebank.tree import Tree

SECONDARY = "Secondary"
EDGE = re.compile(r"([0-9]{1,9})>([0-9]{1,9})\.([0-9]{1,9})@([^,]+)")


def addresses(tree: Tree) -> dict[int, tuple[int, int]]:
    found: dict[int, tuple[int, int]] = {}
    for word in range(len(tree)):
        node, height = word, 0
        while node >= 0 and node not in found:
            found[node] = word + 1, height
            node, height = tree.parents[node], height + 1
    return found


def write_secondary(tree: Tree) -> list[str]:
    """At the child's first word: `HEIGHT>WORD.HEIGHT@LABEL`, comma-separated."""
    address = addresses(tree)
    edges = defaultdict(list)
    for child, parent, label in tree.secondary:
        word, height = address[child]
        edges[word].append("{}>{}.{}@{}".format(height, *address[parent], escape(label)))
    return [",".join(edges[word]) if word in edges else "" for word in range(1, len(tree) + 1)]


def read_secondary(tree: Tree, values: list[str]) -> list[tuple[int, int, str]]:
    nodes = {address: node for node, address in addresses(tree).items()}
    edges = []
    for word, value in enumerate(values, 1):
        for height, parent_word, parent_height, label in EDGE.findall(value):
            child, parent = nodes.get((word, int(height))), nodes.get((int(parent_word), int(parent_height)))
            if child is None or parent is None:
                raise tree.error(
                    f"a secondary edge in word {word}'s MISC leads to no node; is --scheme right?"
                )
            edges.append((child, parent, unescape(label)))
    return sorted(edges)
