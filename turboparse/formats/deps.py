"""Graphs from and to the DEPS column of CoNLL-U. What DEPS cannot say rides in MISC."""

from collections import deque

from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import ANALYSIS_PREFIX, DEPREL, DEPS, HEAD, ID, MISC, Sentence

FRAME = f"{ANALYSIS_PREFIX}SdpFrame="
IDLE_PREDICATE = f"{ANALYSIS_PREFIX}SdpPred=idle"
# Tells a graph without edges from a sentence that only has a tree.
NO_EDGES = f"{ANALYSIS_PREFIX}SdpEdges=none"
# Separates the labels of a path through empty nodes, as in the IWPT shared tasks: conj>nsubj.
PATH_SEPARATOR = ">"
# Stands for the | that would end an item.
BAR = "-U007C-"


def graph_from_deps(sentence: Sentence) -> Graph:
    """The graph in DEPS, or where that is empty the tree. Edges from 0 are tops."""
    graph, marked_empty = Graph(sentence), False
    if b"TP:Sdp" in sentence.block:
        graph, marked_empty = _from_misc(sentence)
    if sentence.has(DEPS):
        edges = _collapsed_edges(sentence)
    elif sentence.has(HEAD) and not marked_empty:
        edges = list(zip(sentence.heads(), range(1, len(graph) + 1), sentence.column(DEPREL), strict=True))
    else:
        edges = []
    graph.edges = sorted({edge for edge in edges if edge[0]})
    graph.tops = sorted({target for source, target, _ in edges if not source})
    return graph


def _from_misc(sentence: Sentence) -> tuple[Graph, bool]:
    items = [value.split("|") for value in sentence.column(MISC)]
    frames = [next((item[len(FRAME) :] for item in word if item.startswith(FRAME)), "") for word in items]
    others = [
        [item for item in word if not item.startswith((FRAME, IDLE_PREDICATE, NO_EDGES))] for word in items
    ]
    graph = Graph(sentence.replace({MISC: ["|".join(word) or "_" for word in others]}))
    graph.frames = [frame.replace(BAR, "|") or "_" for frame in frames] if any(frames) else None
    graph.idle_predicates = [number for number, word in enumerate(items, 1) if IDLE_PREDICATE in word]
    return graph, NO_EDGES in items[0]


def _collapsed_edges(sentence: Sentence) -> list[tuple[int, int, str]]:
    """An empty node gives way to the shortest paths through it."""
    rows = [row for row in sentence.rows() if "-" not in row[ID]]
    incoming: dict[str, list[tuple[str, str]]] = {"0": []} | {row[ID]: [] for row in rows}
    for row in rows:
        for item in row[DEPS].split("|") if row[DEPS] != "_" else ():
            source, _, label = item.partition(":")
            if source not in incoming or not label:
                cause = f"DEPS has {item[:40]!r}, expected HEAD:LABEL with a head in {sentence.name()}"
                raise sentence.error(cause, int(row[ID]) if row[ID].isdigit() else 0)
            incoming[row[ID]].append((source, label.replace(BAR, "|")))
    edges, budget = [], 64 * len(sentence.block)
    for word in range(1, len(sentence) + 1):
        queue = deque(incoming[str(word)])
        direct, seen = len(queue), set()
        while queue:
            source, label = queue.popleft()
            if "." not in source:
                edges.append((int(source), word, label))
            elif direct > 0 or source not in seen:
                seen.add(source)
                queue += [(above, f"{first}{PATH_SEPARATOR}{label}") for above, first in incoming[source]]
                if (budget := budget - (len(label) + 8) * len(incoming[source])) < 0:
                    raise sentence.error(f"{sentence.name()} has too many paths through empty nodes")
            direct -= 1
    return edges


def graph_to_deps(graph: Graph) -> Sentence:
    """The graph's sentence with the graph in DEPS, a top as `0:root`, and without empty nodes."""
    incoming: list[list[str]] = [[] for _ in range(len(graph))]
    for source, target, label in sorted([*graph.edges, *((0, top, "root") for top in graph.tops)]):
        incoming[target - 1].append(f"{source}:{label.replace('|', BAR)}")
    items = [[] if value == "_" else [value] for value in graph.sentence.column(MISC)]
    for word, frame in enumerate(graph.frames or ()):
        if frame != "_" or word == 0:  # One at least, to show that there is a frame column.
            items[word].append(FRAME + frame.replace("|", BAR))
    for predicate in graph.idle_predicates:
        items[predicate - 1].append(IDLE_PREDICATE)
    if not any(incoming) and graph.sentence.has(HEAD):
        items[0].append(NO_EDGES)
    columns = {
        column: ["|".join(word) or "_" for word in values]
        for column, values in [(DEPS, incoming), (MISC, items)]
    }
    return graph.sentence.replace(columns, keep_empty_nodes=False)
