"""Edges that close a triangle or a square, and the marks on surviving arcs that bring them back.

A mark is a few steps. `>ARG1` stands for an outgoing edge, `<ARG1` for an incoming one. All steps but the
last lead from the arc's head to some word; the last is the missing edge, between the arc's dependent and
that word. In "birds try to sing" the arc try → sing has `>ARG1>ARG1`: what is ARG1 of try is ARG1 of sing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from turboparse.reduce.graphs.spanning import Edge, length

Mark = tuple[str, ...]


def trim(edges: list[Edge]) -> list[Edge]:
    """Remove from each triangle, then from each square, the edge that the others imply best.

    That is an edge to a later conjunct, or a controlled verb's or later conjunct's edge to a shared
    argument; in a square, the longest. Whatever was connected stays so.
    """
    labels = {(source, target): label for source, target, label in edges}
    neighbours = defaultdict(set)
    for source, target in labels:
        neighbours[source].add(target)
        neighbours[target].add(source)

    def remove(one: int, other: int) -> None:
        labels.pop((one, other), None)
        labels.pop((other, one), None)
        neighbours[one].discard(other)
        neighbours[other].discard(one)

    by_length = sorted(labels, key=lambda pair: (-abs(pair[0] - pair[1]), pair))
    for middle, sink in by_length:
        for source in sorted(neighbours[middle] & neighbours[sink]):
            if (middle, sink) in labels and (source, middle) in labels and (source, sink) in labels:
                remove(source if labels[source, middle] == labels[source, sink] else middle, sink)
    for pair in by_length:
        one, other = sorted(pair, key=lambda word: len(neighbours[word]))
        if pair in labels and any(
            neighbours[step] & neighbours[other] - {one} for step in neighbours[one] - {other}
        ):
            remove(one, other)
    return [edge for edge in edges if edge[:2] in labels]


class Walker:
    """A growing graph, along whose edges marks are followed."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        self.edges: dict[tuple[int, int], str] = {}
        self.steps: defaultdict[int, dict[str, list[int]]] = defaultdict(dict)  # word, step: where it leads
        for edge in edges:
            self.add(edge)

    def add(self, edge: Edge) -> None:
        source, target, label = edge
        self.edges[source, target] = label
        self.steps[source].setdefault(">" + label, []).append(target)
        self.steps[target].setdefault("<" + label, []).append(source)

    def follow(self, head: int, dependent: int, mark: Mark) -> Edge | None:
        """The edge that a mark stands for, unless its place is taken. At a fork, the nearest word wins."""
        word = head
        for step in mark[:-1]:
            ahead = [
                other for other in self.steps[word].get(step, ()) if other != dependent and other != head
            ]
            if not ahead:
                return None
            word = min(ahead, key=lambda other: (abs(other - dependent), other))
        pair = (dependent, word) if mark[-1][0] == ">" else (word, dependent)
        return None if pair in self.edges else (*pair, mark[-1][1:])

    def between(self, one: int, other: int) -> list[str]:
        pairs = (">", (one, other)), ("<", (other, one))
        return [sign + self.edges[pair] for sign, pair in pairs if pair in self.edges]

    def describe(self, head: int, dependent: int, edge: Edge, *, square: bool) -> Mark | None:
        """A mark that `follow` turns into this edge of the dependent."""
        goal, last = (edge[1], ">" + edge[2]) if edge[0] == dependent else (edge[0], "<" + edge[2])
        marks: Iterable[Mark]
        if square:
            marks = (
                (first, second, last)
                for first, words in self.steps[head].items()
                for word in words
                for second in self.between(word, goal)
            )
        else:
            marks = [(last,)] if goal == head else [(step, last) for step in self.between(head, goal)]
        return next((mark for mark in marks if self.follow(head, dependent, mark) == edge), None)


def marking_order(heads: dict[int, int]) -> Iterator[tuple[int, bool]]:
    """The dependents of real arcs from the top down, first for triangles and again for squares.

    A mark may lean on edges that earlier ones restored, so writing and reading both keep to this order.
    """
    dependents = defaultdict(list)
    for word, head in heads.items():
        dependents[head].append(word)
    order = [word for word, head in heads.items() if head not in heads]
    for word in order:
        order += dependents[word]
    return ((word, square) for square in (False, True) for word in order)


def is_square(mark: Mark) -> bool:
    return len(mark) > 2


def find_marks(heads: dict[int, int], kept: list[Edge], lost: Iterable[Edge]) -> dict[int, list[Mark]]:
    """By dependent, marks for as many lost edges as possible. Each restores its edge and nothing else."""
    lost_at = defaultdict(list)
    for edge in sorted(lost, key=lambda edge: (length(edge), edge)):
        lost_at[edge[0]].append(edge)
        lost_at[edge[1]].append(edge)
    marks = defaultdict(list)
    walker = Walker(kept if lost_at else ())
    for word, square in marking_order(heads if lost_at else {}):
        for edge in lost_at[word]:
            # Of two siblings, the edge's source takes the mark.
            if not square and edge[0] != word and heads.get(edge[0]) == heads[word]:
                continue
            if mark := walker.describe(heads[word], word, edge, square=square):
                marks[word].append(mark)
                walker.add(edge)
    return dict(marks)


def restore(heads: dict[int, int], kept: list[Edge], marks: dict[int, list[Mark]]) -> list[Edge]:
    """The kept edges, and those that the marks stand for. A mark that leads nowhere is ignored."""
    if not marks:
        return kept
    walker = Walker(kept)
    for word, square in marking_order(heads):
        for mark in marks.get(word, ()):
            if is_square(mark) == square and (edge := walker.follow(heads[word], word, mark)):
                walker.add(edge)
    return [(*pair, label) for pair, label in walker.edges.items()]
