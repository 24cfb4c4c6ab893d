"""Tables, sequences and head automata as lattices.

A layout lists, for each node after the start (node 0), the edges into it as (source node, position of the
variable that the edge turns on or -1, score). Paths end at the last node.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Layout = list[list[tuple[int, int, float]]]


def table_layout(scores: Scores) -> Layout:
    """A node for each prefix of a joint state. The variables are the states of each axis in turn."""
    layout: Layout = []
    prefixes, offset = [0], 0
    for states in scores.shape[:-1]:
        first = len(layout) + 1
        layout += [[(prefix, offset + state, 0.0)] for prefix in prefixes for state in range(states)]
        prefixes, offset = list(range(first, len(layout) + 1)), offset + states
    rows = zip(prefixes, scores.reshape(len(prefixes), -1).tolist(), strict=True)
    layout.append(
        [(prefix, offset + state, score) for prefix, row in rows for state, score in enumerate(row)]
    )
    return layout


def sequence_layout(sizes: Sequence[int], transitions: Sequence[Scores]) -> Layout:
    """The usual trellis: the variable at position p has node p + 1."""
    offsets = [0, *accumulate(sizes)]
    layout: Layout = [[(0, state, 0.0)] for state in range(sizes[0])]
    for step, scores in enumerate(transitions):
        for position, column in enumerate(scores.T.tolist(), offsets[step + 1]):
            layout.append([(node, position, score) for node, score in enumerate(column, offsets[step] + 1)])
    layout.append([(position + 1, -1, 0.0) for position in range(offsets[-2], offsets[-1])])
    return layout


def automaton_layout(steps: Scores, triples: Scores | None, has_heads: bool) -> Layout:
    """`steps[g, s, m]` scores m after s under grandparent g. The modifiers come first, then any heads."""
    end = steps.shape[1] - 1
    layout: Layout = []
    last = []
    for grandparent, scores in enumerate(steps.tolist()):
        # The nodes at each position, by the position before it; one node for all if that does not matter.
        nodes: list[dict[int, int]] = [{0: 0}]
        for m in range(1, end + 1):
            nodes.append({})
            for s in range(m):
                key = s if triples is not None and m < end else 0
                if key not in nodes[m]:
                    layout.append([])
                    nodes[m][key] = len(layout)
                for t, source in nodes[s].items():
                    triple = float(triples[t, s, m]) if triples is not None and s else 0.0
                    layout[-1].append((source, m - 1 if m < end else -1, scores[s][m] + triple))
        last.append((len(layout), end - 1 + grandparent if has_heads else -1, 0.0))
    return [*layout, last]
