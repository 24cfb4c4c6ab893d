"""Moving nodes so that a tree has fewer gaps, or none, and moving punctuation back."""

import unicodedata
from itertools import pairwise

from turboparse.treebank.tree import Tree

PUNCTUATION_TAGS = frozenset({"$,", "$.", "$(", "$[", "punct", "let", "let()", "let[]"})
# Unicode calls these punctuation, but they are read aloud.
SPOKEN = frozenset("%‰&#@§")
MAX_MOVES = 1_000_000


def is_punctuation(word: str, tag: str) -> bool:
    if tag.lower() in PUNCTUATION_TAGS:
        return True
    return not word.isalnum() and all(
        letter == "`" or (unicodedata.category(letter)[0] == "P" and letter not in SPOKEN) for letter in word
    )


def attach_punctuation(tree: Tree) -> Tree:
    """Lower each mark on the top to the smallest phrase with both its neighbours, so that it leaves no gap.

    Marks that begin or end the sentence stay.
    """
    top, parents = len(tree.parents) - 1, list(tree.parents)
    anchors = [
        word
        for word, form in enumerate(tree.words)
        if parents[word] != top or not is_punctuation(form, tree.labels[word])
    ]
    for before, after in pairwise(anchors):
        if after > before + 1:
            left, right = before, after
            while left != right:  # A parent's number is above its children's.
                left, right = parents[min(left, right)], max(left, right)
            parents[before + 1 : after] = [left] * (after - before - 1)
    return tree.rearranged(parents)


def punctuation_to_root(tree: Tree) -> Tree:
    """Hang every mark from the top, as NEGRA and TIGER do, unless its phrase has nothing but marks."""
    marks = list(map(is_punctuation, tree.words, tree.labels)) + [False] * (len(tree.labels) - len(tree))
    with_others = {parent for parent, mark in zip(tree.parents, marks, strict=True) if not mark}
    top = len(tree.parents) - 1
    return tree.rearranged(
        [
            top if mark and parent in with_others else parent
            for parent, mark in zip(tree.parents, marks, strict=True)
        ]
    )


def raise_crossing(tree: Tree) -> Tree:
    """Make the tree continuous, from the bottom up.

    A phrase with gaps keeps the run of adjacent children that holds its head (edge label HD), or else its
    longest run. The others move to its parent.
    """
    parents, moves = list(tree.parents), 0
    below: list[list[tuple[int, int, int]]] = [[] for _ in parents]  # first word, last word, child
    for node, parent in enumerate(tree.parents[:-1]):
        if node < len(tree):
            below[parent].append((node, node, node))
            continue
        runs: list[list[tuple[int, int, int]]] = []
        for child in sorted(below[node]):
            if not runs or runs[-1][-1][1] + 1 < child[0]:
                runs.append([])
            runs[-1].append(child)
        if (moves := moves + len(below[node])) > MAX_MOVES:
            raise tree.error(f"{tree.name()} needs over {MAX_MOVES:,} moves to close its gaps; leave it out")
        below[node] = []
        kept = max(runs, key=lambda run: (_holds_head(tree, node, run), run[-1][1] - run[0][0]))
        below[parent].append((kept[0][0], kept[-1][1], node))
        for run in runs:
            if run is not kept:
                below[parent] += run
                for _, _, raised in run:
                    parents[raised] = parent
    return tree.rearranged(parents)


def _holds_head(tree: Tree, phrase: int, run: list[tuple[int, int, int]]) -> bool:
    edges = tree.edges
    return bool(edges and any(tree.parents[c] == phrase and edges[c].upper() == "HD" for _, _, c in run))
