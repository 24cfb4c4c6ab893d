"""The shape of a tree: crossing arcs, gaps and ill-nestedness."""

from collections.abc import Sequence


def top_down(heads: Sequence[int]) -> list[int]:
    """The root, 0, and the words that reach it, in preorder. heads[i] is the head of word i + 1."""
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        dependents[head].append(word)
    order, stack = [], [0]
    while stack:
        order.append(stack.pop())
        stack += dependents[order[-1]]
    return order


def crossing_arcs(heads: Sequence[int], order: Sequence[int]) -> list[int]:
    """The words whose arcs are non-projective: they pass over a word that their head does not dominate.

    `order` is top_down(heads).
    """
    count = len(heads)
    rank, size = [-1] * (count + 2), [1] * (count + 1)
    for position, word in enumerate(order):
        rank[word] = position
    # left[w]…right[w] is the unbroken stretch around w that w dominates. Descendants come first, so that
    # their stretches can be jumped.
    left, right = list(range(count + 1)), list(range(count + 1))
    for word in reversed(order[1:]):
        first, end = rank[word], rank[word] + size[word]
        while first < rank[left[word] - 1] < end:
            left[word] = left[left[word] - 1]
        while first < rank[right[word] + 1] < end:
            right[word] = right[right[word] + 1]
        size[heads[word - 1]] += size[word]
    return [
        word
        for word, head in enumerate(heads, 1)
        if head and rank[word] > 0 and not left[head] <= word <= right[head]
    ]
