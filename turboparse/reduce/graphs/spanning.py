"""Three ways to keep a tree's worth of a graph's edges, and the dummy arcs that complete the tree."""

from collections import Counter, defaultdict
from collections.abc import Callable

Edge = tuple[int, int, str]  # source, target, label; words count from 1
# A head, and an edge: None for the root's arc and for a dummy, and flipped if the head is its target.
Arc = tuple[int, Edge | None]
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
            word = forest[word][0]
        if word in path:
            del forest[max(path[path.index(word) :], key=lambda member: abs(forest[member][0] - member))]
    return forest


def official(edges: list[Edge], tops: list[int]) -> Forest:
    """Each word keeps its shortest incoming edge."""
    return without_cycles({word: (into[0][0], into[0]) for word, into in incoming_edges(edges).items()})


def local(edges: list[Edge], tops: list[int]) -> Forest:
    """A word's surplus incoming edges are flipped where their source has no head and is no top."""
    incoming = incoming_edges(edges)
    arguments = Counter(source for source, _, _ in edges)
    headed = {*incoming, *tops}
    forest: Forest = {}
    for word, into in incoming.items():
        # Keep an edge that cannot be flipped; failing that, one from the predicate with most arguments.
        kept = min(into, key=lambda edge: (0, 0) if edge[0] in headed else (1, -arguments[edge[0]]))
        forest[word] = kept[0], kept
        for edge in into:
            if edge[0] != kept[0] and edge[0] not in headed:
                forest[edge[0]] = word, edge
                headed.add(edge[0])
    return without_cycles(forest)


def depth_first(edges: list[Edge], tops: list[int]) -> Forest:
    """Walk the undirected graph from the top: outgoing edges before incoming ones, short before long."""
    by_length = sorted([(abs(edge[0] - edge[1]), edge) for edge in edges], reverse=True)
    steps: dict[int, list[tuple[int, Arc]]] = defaultdict(list)  # the last is taken first
    for _, edge in by_length:
        steps[edge[1]].append((edge[0], (edge[1], edge)))
    targets = set(steps)
    for _, edge in by_length:
        steps[edge[0]].append((edge[1], (edge[0], edge)))
    forest: Forest = {}

    def walk(starts: list[int]) -> None:
        stack: list[tuple[int, Arc]] = [(word, (0, None)) for word in reversed(starts)]
        while stack:
            word, arc = stack.pop()
            if word in steps:  # It has not been seen.
                stack += steps.pop(word)
                if arc[0]:
                    forest[word] = arc

    walk(tops)
    walk(sorted(steps, key=lambda word: (word in targets, -len(steps[word]), word)))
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
    leftmost = {word: word for word in (*forest, *tops)}  # of each connected word and its dependents
    for word, (head, _) in forest.items():
        if word < leftmost.setdefault(head, head):
            leftmost[head] = word
    leftmost = leftmost or {count: count}
    root = tops[0] if tops else min(leftmost.keys() - forest.keys())
    while root in forest:
        root = forest[root][0]
    arcs: list[Arc] = [(root, None)] * count
    host = root
    for word in range(count, 0, -1):
        if word in forest:
            host, arcs[word - 1] = word, forest[word]
        elif word in leftmost:
            host = word
        else:
            while host in forest and forest[host][0] > host and leftmost[host] > word:
                host = forest[host][0]
            arcs[word - 1] = host, None
    arcs[root - 1] = 0, None
    return arcs
