"""Three ways to keep a tree's worth of a graph's edges, and the dummy arcs that complete the tree."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

Edge = tuple[int, int, str]  # source, target, label; words count from 1


class Arc(NamedTuple):
    head: int
    edge: Edge | None = None  # None for the root's arc and for a dummy; flipped if `head` is its target


Forest = dict[int, Arc]  # by dependent


def length(edge: Edge) -> int:
    return abs(edge[0] - edge[1])


def incoming_edges(edges: list[Edge]) -> dict[int, list[Edge]]:
    """By target, left to right: the shortest first, and of equals the one from the left."""
    incoming = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: (edge[1], length(edge), edge)):
        incoming[edge[1]].append(edge)
    return incoming


def without_cycles(forest: Forest) -> Forest:
    """Drop the longest arc of each cycle."""
    seen: set[int] = set()
    for word in list(forest):
        path = []
        while word in forest and word not in seen:
            seen.add(word)
            path.append(word)
            word = forest[word].head
        if word in path:
            del forest[max(path[path.index(word) :], key=lambda member: abs(forest[member].head - member))]
    return forest


def official(edges: list[Edge], tops: list[int]) -> Forest:
    """Each word keeps its shortest incoming edge."""
    return without_cycles({word: Arc(into[0][0], into[0]) for word, into in incoming_edges(edges).items()})


def local(edges: list[Edge], tops: list[int]) -> Forest:
    """A word's surplus incoming edges are flipped where their source has no head and is no top."""
    incoming = incoming_edges(edges)
    arguments = Counter(source for source, _, _ in edges)
    headed = {*incoming, *tops}
    forest = {}
    for word, into in incoming.items():
        # Keep an edge that cannot be flipped; failing that, one from the predicate with most arguments.
        kept = min(into, key=lambda edge: (0, 0) if edge[0] in headed else (1, -arguments[edge[0]]))
        forest[word] = Arc(kept[0], kept)
        for edge in into:
            if edge[0] != kept[0] and edge[0] not in headed:
                forest[edge[0]] = Arc(word, edge)
                headed.add(edge[0])
    return without_cycles(forest)


def depth_first(edges: list[Edge], tops: list[int]) -> Forest:
    """Walk the undirected graph from the top: outgoing edges before incoming ones, short before long."""
    arcs_from = defaultdict(list)
    by_length = sorted(edges, key=lambda edge: (length(edge), edge))
    for edge in by_length:
        arcs_from[edge[0]].append((edge[1], edge))
    for edge in by_length:
        arcs_from[edge[1]].append((edge[0], edge))
    targets = {target for _, target, _ in edges}
    others = sorted(arcs_from, key=lambda word: (word in targets, -len(arcs_from[word]), word))
    forest, seen = {}, set()
    for start in [*tops, *others]:
        stack = [(start, Arc(0))]
        while stack:
            word, arc = stack.pop()
            if word not in seen:
                seen.add(word)
                if arc.edge:
                    forest[word] = arc
                stack += [(other, Arc(word, edge)) for other, edge in reversed(arcs_from[word])]
    return forest


APPROXIMATIONS: dict[str, Callable[[list[Edge], list[int]], Forest]] = {
    "official": official,
    "local": local,
    "dfs": depth_first,
}


def complete(forest: Forest, count: int, tops: list[int]) -> list[Arc]:
    """One arc a word, with one root: that of the first top's fragment. Other fragments hang from it.

    A singleton joins the phrase that follows it, as a preposition, auxiliary or conjunction would.
    """
    connected = {*forest, *(arc.head for arc in forest.values()), *tops} or {count}
    roots = sorted(connected - forest.keys())
    root = tops[0] if tops else roots[0]
    while root in forest:
        root = forest[root].head
    arcs = {**dict.fromkeys(roots, Arc(root)), **forest, root: Arc(0)}
    leftmost = {word: word for word in connected}
    for word, arc in forest.items():
        leftmost[arc.head] = min(leftmost[arc.head], word)
    host = root
    for word in range(count, 0, -1):
        if word in connected:
            host = word
            continue
        while host in forest and forest[host].head > host and leftmost[host] > word:
            host = forest[host].head
        arcs[word] = Arc(host)
    return [arcs[word] for word in range(1, count + 1)]
