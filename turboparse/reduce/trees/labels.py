"""From a tree with heads to the arcs, labels and unary chains that spell it."""

from turboparse.reduce.escaping import escape
from turboparse.reduce.trees.heads import HeadRules
from turboparse.reduce.trees.skeleton import NO_SPINE, WRAPPER
from turboparse.treebank.tree import Tree


class HeadedTree:
    """A tree in which each word has a spine: its preterminal, then the phrases that it heads.

    A wrapper with one child is on no spine. Words count from 0.
    """

    def __init__(self, tree: Tree, rules: HeadRules) -> None:
        self.tree = tree
        self.children = tree.children()
        self.head_children = rules.head_children(tree, self.children)
        self.top = tree.labels[-1] if tree.has_wrapper() else None
        self.head_words = list(range(len(tree)))
        self.spines = [[word] for word in self.head_words]
        for node in range(len(tree), len(tree.labels)):
            self.head_words.append(self.head_words[self.head_children[node]])
            self.spines[self.head_words[node]].append(node)
        self.root = self.head_words[-1]
        if self.top is not None and len(self.children[-1]) == 1:
            self.spines[self.root].pop()

    def heads(self) -> list[str]:
        """The HEAD column."""
        parents = self.tree.parents
        return [
            "0" if word == self.root else str(self.head_words[parents[spine[-1]]] + 1)
            for word, spine in enumerate(self.spines)
        ]

    def category(self, node: int) -> str:
        if self.top is not None and self.tree.parents[node] < 0:
            return WRAPPER
        return escape(self.tree.labels[node], WRAPPER)

    def modifiers(self, node: int) -> list[int]:
        """The words that attach at a phrase: those to the right of its head, then the rest, nearest first."""
        head = self.head_words[node]
        words = [self.head_words[child] for child in self.children[node] if child != self.head_children[node]]
        return sorted(words, key=lambda word: (word < head, abs(word - head)))


def ordered_labels(headed: HeadedTree, *, delta: bool, strict: bool) -> list[str]:
    """CATEGORY#ORDER or CATEGORY#DELTA. Strict order stars all steps of a phrase but the last."""
    labels = ["root"] * len(headed.spines)
    for head, spine in enumerate(headed.spines):
        attached: list[tuple[int, str, int]] = []
        order = 0
        for node in spine[1:]:
            words, category = headed.modifiers(node), headed.category(node)
            for rank, word in enumerate(words):
                order += strict or rank == 0
                attached.append((word, category + "*" * (strict and word != words[-1]), order))
        inner = [1, 1]  # the order of the previous modifier on each side
        for word, category, order in sorted(attached, key=lambda modifier: abs(modifier[0] - head)):
            labels[word] = f"{category}#{order - inner[word > head] if delta else order}"
            inner[word > head] = order
    return labels


def spine_labels(headed: HeadedTree) -> list[str]:
    """Hall and Nivre's labels: the word's own spine, and the level at which it attaches."""
    levels = {node: level for spine in headed.spines for level, node in enumerate(spine)}
    labels = []
    for spine in headed.spines:
        categories = ".".join(map(headed.category, spine[1:])) or NO_SPINE
        labels.append(f"{categories}#{levels.get(headed.tree.parents[spine[-1]], 0)}")
    return labels


def chains(headed: HeadedTree, *, unaries: bool) -> list[str]:
    """By word, what stands above each node that the labels spell: `@edge+UNARY@edge+…`, with commas."""
    edges = headed.tree.edges
    values = []
    for spine in headed.spines:
        links: list[list[str]] = []
        for node in spine:
            edge = f"@{escape(edges[node])}" if edges and edges[node] else ""
            if unaries and len(headed.children[node]) == 1:
                links[-1].append(headed.category(node) + edge)
            else:
                links.append([edge] if edge else [])
        values.append(",".join(map("+".join, links)).rstrip(","))
    return values
