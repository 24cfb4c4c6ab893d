"""Where words and the ends of arcs stand, so that each label has a place that no line crosses."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from turboparse.tools.draw.figures import Arc

MARGIN, WORD_GAP, PORT_GAP, LABEL_GAP = 10, 14, 7, 10
NEARBY = 8  # A label looks this many crossing lines to each side of its arc's middle.


class Port(NamedTuple):
    """Where an arc meets a word."""

    word: int
    offset: float  # from the word's centre


NOWHERE = Port(0, 0)


class Route(NamedTuple):
    level: int
    start: Port  # of an arc from the root, the same as its end
    end: Port
    room: tuple[Port, Port]  # The label stands between these.


def routes(levels: dict[Arc, int], widths: list[float], room: Callable[[Arc], float]) -> dict[Arc, Route]:
    """For the arcs on one side of the words. `widths` grow to hold their ports."""
    if not levels:
        return {}
    ports = _ports(levels, widths, room)
    centres = [0.0]
    for before, after in pairwise([0.0, *widths]):
        centres.append(centres[-1] + (before + after) / 2 + WORD_GAP)
    # From the top down, since only the upright lines of higher arcs pass through a label's row.
    passed: list[int] = []
    extremes: dict[int, tuple[Port, Port]] = {}  # by word in `passed`: its leftmost and rightmost such line
    found = {}
    for arc in sorted(levels, key=lambda arc: -levels[arc]):
        start, end = ports[arc]
        left, right = gap = min(start, end), max(start, end)
        low, high = bisect_left(passed, left.word + 1), bisect_left(passed, right.word)
        if low < high:
            middle = bisect_left(passed, (left.word + right.word) / 2)
            first, last = max(low, middle - NEARBY), min(high, middle + NEARBY)
            sides = [left if first == low else extremes[passed[first - 1]][1]]
            sides += [port for word in passed[first:last] for port in extremes[word]]
            sides.append(right if last == high else extremes[passed[last]][0])
            gap = max(
                zip(sides[::2], sides[1::2], strict=True),
                key=lambda pair: place(pair[1], centres) - place(pair[0], centres),
            )
        found[arc] = Route(levels[arc], start, end, gap)
        for port in start, end:
            if lines := extremes.get(port.word):
                extremes[port.word] = min(lines[0], port), max(lines[1], port)
            else:
                insort(passed, port.word)
                extremes[port.word] = port, port
    return found


def place(port: Port, centres: list[float]) -> float:
    """`centres` has an entry for word 0."""
    return centres[port.word] + port.offset


def _ports(
    levels: dict[Arc, int], widths: list[float], room: Callable[[Arc], float]
) -> dict[Arc, list[Port]]:
    """The higher an arc, the nearer to a word's centre, so that none cross there. Loops come last."""
    meeting = defaultdict(list)
    for arc, level in levels.items():
        for end, (word, other) in enumerate([(arc.head, arc.dependent), (arc.dependent, arc.head)]):
            if word:
                side = 0 if not other else -1 if other < word else 1 if other > word else 2
                meeting[word].append((side, -side * level, arc, end))
    ports = {arc: [NOWHERE, NOWHERE] for arc in levels}
    for word, ends in meeting.items():
        ends.sort()
        offsets = [0.0]
        for (_, _, before, _), (_, _, arc, _) in pairwise(ends):
            holds_label = arc == before or not (arc.head or before.head)
            offsets.append(offsets[-1] + (max(room(arc), room(before)) if holds_label else PORT_GAP))
        for (_, _, arc, end), offset in zip(ends, offsets, strict=True):
            port = ports[arc][end] = Port(word, offset - offsets[-1] / 2)
            if not arc.head:
                ports[arc][0] = port
            overhang = 0 if arc.head else room(arc) - LABEL_GAP
            widths[word - 1] = max(widths[word - 1], 2 * abs(port.offset) + overhang)
    return ports


def spread(widths: list[float], rooms: list[tuple[tuple[Port, Port], float]]) -> list[float]:
    """The centres, by word from 0, that leave this much room between each pair of ports."""
    ending_at = defaultdict(list)
    for (left, right), size in rooms:
        if left.word < right.word:
            ending_at[right.word].append((left, size - right.offset))
    centres, end = [0.0], float(MARGIN - WORD_GAP)
    for word, width in enumerate(widths, 1):
        needed = [place(left, centres) + distance for left, distance in ending_at[word]]
        centres.append(max([end + WORD_GAP + width / 2, *needed]))
        end = centres[-1] + width / 2
    return centres
