"""Lay a figure out on a plane, as lines and texts. Units are pixels; y grows downwards."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from turboparse.metrics.tables import width
from turboparse.tools.draw.figures import Arc, Figure, Mark
from turboparse.tools.draw.spacing import LABEL_GAP, MARGIN, WORD_GAP, place, routes, spread
from turboparse.tools.draw.stacking import Skyline, arc_levels, phrase_spans

Style = Literal["word", "tag", "label", "phrase", "title", "number", "lemma", "feature"]
FONT_SIZES = {
    "word": 15,
    "tag": 11,
    "label": 11,
    "phrase": 13,
    "title": 11,
    "number": 9,
    "lemma": 12,
    "feature": 10,
}
ARC_STEP, PHRASE_STEP = 22, 34
BROAD = frozenset("mwMW%@")
UNNUMBERED = 10  # Longer sentences have their words numbered.


class Text(NamedTuple):
    x: float  # of its centre; of a title, its start
    y: float  # of its baseline
    text: str
    style: Style
    mark: Mark = ""
    hint: str = ""  # shown when the pointer rests on it


Cell = tuple[float, str, Style, Mark]  # a Text's baseline and content, before it has a column


class Line(NamedTuple):
    points: list[tuple[float, float]]  # joined by horizontal and vertical strokes
    mark: Mark = ""
    arrow: bool = False  # at its end
    dot: bool = False  # at its start


@dataclass
class Scene:
    """The words' baseline is at y = 0."""

    texts: list[Text] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    width: float = 0
    top: float = -16
    bottom: float = 0
    centres: list[float] = field(default_factory=list)  # of the words, as if they ran from left to right
    leftwards: bool = False


@lru_cache(maxsize=1 << 14)
def text_width(text: str, style: Style) -> float:
    """A generous guess, since the reader's program picks the font."""
    broad = sum(map(str.isupper, text)) + 2 * sum(map(BROAD.__contains__, text))
    return FONT_SIZES[style] * (0.58 * width(text) + 0.14 * broad)


def lay_out(figure: Figure) -> Scene:
    scene = _tree(figure) if figure.phrases else _arcs(figure)
    scene.texts.append(Text(MARGIN, scene.top - 8, figure.title, "title"))
    scene.top -= 18 * bool(figure.title) + MARGIN
    scene.bottom += MARGIN
    scene.width = max(scene.width, text_width(figure.title, "title") + 2 * MARGIN)
    if figure.runs_leftwards():
        scene.leftwards = True
        scene.texts = [text._replace(x=scene.width - text.x) for text in scene.texts]
        scene.lines = [
            line._replace(points=[(scene.width - x, y) for x, y in line.points]) for line in scene.lines
        ]
    return scene


def _columns(figure: Figure, tag_y: float) -> list[list[Cell]]:
    """By word, its form and what is written above and beneath it."""
    words = figure.words
    columns: list[list[Cell]] = [
        [(0, form, "word", mark), (tag_y, tag, "tag", "wrong" if gold_tag else "")]
        for form, tag, gold_tag, mark in words
    ]
    numbers = [str(number) for number in range(1, len(words) + 1) if len(words) > UNNUMBERED]
    blocks: list[tuple[list[list[str]], Style, Mark]] = [
        (
            [[word.gold_tag] for word in words] if any(word.gold_tag for word in words) else [],
            "tag",
            "missed",
        ),
        ([[number] for number in numbers], "number", ""),
        ([[lemma] for lemma in figure.lemmas], "lemma", ""),
        ([features.split("|") for features in figure.features], "feature", ""),
    ]
    y = max(tag_y, 3) if any(word.tag for word in words) else 3
    for cells, style, mark in blocks:
        step = FONT_SIZES[style] + 4
        for column, cell in zip(columns, cells, strict=False):
            for row, text in enumerate(cell, 1):
                column.append((y + step * row, text, style, mark))
        y += step * max(map(len, filter(any, cells)), default=0)
    return columns


def _widths(columns: list[list[Cell]]) -> list[float]:
    return [max([text_width(text, style) for _, text, style, _ in column]) for column in columns]


def _add_words(scene: Scene, columns: list[list[Cell]], centres: list[float]) -> None:
    scene.texts += [
        Text(x, *cell) for column, x in zip(columns, centres, strict=True) for cell in column if cell[1]
    ]
    scene.bottom = max([text.y for text in scene.texts], default=0)
    scene.centres = list(centres)


def _label_room(arc: Arc) -> float:
    return text_width(arc.label, "label") + LABEL_GAP


def _arcs(figure: Figure) -> Scene:
    """The analysis stands above the words, and the gold arcs that it missed hang below."""
    scene, columns = Scene(), _columns(figure, tag_y=17)
    widths = _widths(columns)
    sides = [[arc for arc in figure.arcs if (arc.mark == "missed") == below] for below in (False, True)]
    upper, lower = (routes(arc_levels(arcs, len(widths)), widths, _label_room) for arcs in sides)
    centres = spread(widths, [(route.room, _label_room(arc)) for arc, route in (upper | lower).items()])
    scene.width = centres[-1] + sum(widths[-1:]) / 2 + MARGIN
    _add_words(scene, columns, centres[1:])
    names = ["", *(f"{number} {word.form}" for number, word in enumerate(figure.words, 1))]
    for side, base, direction in (upper, scene.top, -1), (lower, scene.bottom + 6, 1):
        for arc, route in side.items():
            y = base + direction * route.level * ARC_STEP
            start, end = place(route.start, centres), place(route.end, centres)
            left, right = place(route.room[0], centres), place(route.room[1], centres)
            points = [(start, base), (start, y)] * bool(arc.head) + [(end, y), (end, base)]
            scene.lines.append(Line(points, arc.mark, arrow=True))
            half = min(_label_room(arc), right - left) / 2
            x = min(
                max((start + end) / 2, left + half), right - half
            )  # as near the arc's middle as it can be
            hint = (
                f"{names[arc.head]} → " * bool(arc.head) + names[arc.dependent]
                if len(widths) > UNNUMBERED
                else ""
            )
            scene.texts.append(
                Text(x, y - 4 if direction < 0 else y + 12, arc.label, "label", arc.mark, hint)
            )
            scene.top, scene.bottom = min(scene.top, y - 14), max(scene.bottom, y + 14 * direction)
    return scene


def _tree(figure: Figure) -> Scene:
    """Branches run at right angles, as in the TIGER tools, so that they may cross."""
    scene, count, spans = Scene(), len(figure.words), phrase_spans(figure)
    # A label is centred over the phrase's children. If there is only one, or a gap that may hold another
    # phrase's branch, it stands above its middle child instead: in the end, above its anchor.
    columns = _columns(figure, tag_y=-18)
    widths, anchors = _widths(columns), list(range(count))
    for node, phrase in enumerate(figure.phrases, count):
        centred = len(phrase.children) > 1 and not spans[node][2]
        anchors.append(node if centred else anchors[phrase.children[len(phrase.children) // 2]])
        start, end, _ = spans[anchors[node]]
        room = text_width(phrase.label, "phrase") * (1 if end - start == 1 else 2 / 3)
        widths[start], widths[end - 1] = max(widths[start], room), max(widths[end - 1], room)
    ends = list(accumulate((room + WORD_GAP for room in widths), initial=float(MARGIN)))
    xs = [start + room / 2 for start, room in zip(ends, widths, strict=False)]
    scene.width = ends[-1] - WORD_GAP + MARGIN
    _add_words(scene, columns, xs)
    ys, skyline = [-18.0] * count, Skyline(count)  # by node, the baseline of its label
    for node, phrase in enumerate(figure.phrases, count):
        start, end, has_gap = spans[node]
        feet = sorted((xs[child], ys[child] - 13) for child in phrase.children)
        x = (feet[0][0] + feet[-1][0]) / 2 if anchors[node] == node else xs[anchors[node]]
        y = -18 - skyline.place(start, end) * PHRASE_STEP
        xs.append(x)
        ys.append(y)
        bar = y + 12
        scene.texts.append(Text(x, y, phrase.label, "phrase", phrase.mark))
        if len(feet) == 1:
            strokes = [[(x, y + 4), feet[0]]]
        else:
            strokes = [[(x, y + 4), (x, bar)], [feet[0], (feet[0][0], bar), (feet[-1][0], bar), feet[-1]]]
        scene.lines += [Line(points, phrase.mark) for points in strokes]
        # Dots tell a phrase's own branches from those that pass through its gaps.
        scene.lines += [Line([(foot[0], bar), foot], phrase.mark, dot=has_gap) for foot in feet[1:-1]]
    scene.top = min(ys) - 13
    return scene
