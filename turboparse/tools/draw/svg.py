"""Pictures as SVG, and as an HTML page that needs no other file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from html import escape
from itertools import chain, islice
from math import ceil

from turboparse.tools.draw.figures import Figure, Mark, direction
from turboparse.tools.draw.scene import FONT_SIZES, Line, Scene, Style, Text, lay_out

COLOURS = {"wrong": "#c62828", "missed": "#1565c0", "match": "#2e7d32"}
INKS = {"word": "#111", "tag": "#666", "label": "#333", "phrase": "#111", "title": "#777"}
INKS |= {"number": "#777", "lemma": "#333", "feature": "#666"}
CORNER = 5
SPOOL_BYTES = 1 << 20
PAGE_START = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width"/>
<title>turboparse</title>
<style>
body { margin: 1em; background: #fff; font-family: sans-serif }
figure { margin: 0 0 1em; border-bottom: 1px solid #ddd }
figcaption { color: #555; overflow-wrap: anywhere }
</style>
</head>
<body>
"""
LEGEND = (
    f'<p><b style="color: {COLOURS["wrong"]}">Red: only in the system\'s analysis.</b> '
    f'<b style="color: {COLOURS["missed"]}">Blue, dashed: only in gold.</b></p>\n'
)


def without_lone_number(figures: Iterable[Figure]) -> Iterator[Figure]:
    start = list(islice(figures := iter(figures), 2))
    if [figure.title for figure in start] == ["1"]:
        start = [replace(start[0], title="")]
    return chain(start, figures)


def render(figures: Iterable[Figure]) -> Iterator[str]:
    """One image, with the figures below each other. Its size comes first, so a long one waits on disk."""
    from tempfile import SpooledTemporaryFile

    width, height = 1.0, 0
    with SpooledTemporaryFile(SPOOL_BYTES, "w+", encoding="utf-8", newline="") as body:
        for scene in map(lay_out, without_lone_number(figures)):
            body.write(_group(scene, height))
            width, height = max(width, scene.width), height + _height(scene)
        yield _opening(width, height)
        body.seek(0)
        yield from iter(lambda: body.read(SPOOL_BYTES), "")
    yield "</svg>\n"


def scrolling(figure: Figure) -> str:
    """HTML that keeps the picture's size in a narrow window, and shows the sentence's start first."""
    scene = lay_out(figure)
    image = _opening(scene.width, _height(scene), ' style="max-width: none"') + _group(scene, 0)
    return f'<div{_dir(scene.leftwards)} tabindex="0" style="overflow-x: auto">\n{image}</svg>\n</div>\n'


def _dir(leftwards: bool) -> str:
    return f' dir="{"rtl" if leftwards else "ltr"}"'


def render_page(figures: Iterable[Figure]) -> Iterator[str]:
    yield PAGE_START
    explained = False
    for figure in figures:
        if not explained and figure.differs():
            explained = True
            yield LEGEND
        sentence = escape(" ".join(word.form for word in figure.words))
        caption = f"<figcaption{_dir(figure.runs_leftwards())}>{sentence}</figcaption>"
        yield f"<figure>\n{caption}\n{scrolling(figure)}</figure>\n"
    yield "</body>\n</html>\n"


def _height(scene: Scene) -> int:
    return ceil(scene.bottom - scene.top)


def _opening(width: float, height: int, look: str = "") -> str:
    width, height = ceil(width), max(height, 1)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle" '
        f'direction="ltr"{look}>\n<rect width="100%" height="100%" fill="#fff"/>\n'
    )


def _group(scene: Scene, top: int) -> str:
    texts = [_text(text, scene.leftwards) for text in scene.texts if text.text]
    return "\n".join(
        [f'<g transform="translate(0 {top - scene.top:.1f})">', *map(_line, scene.lines), *texts, "</g>\n"]
    )


@lru_cache(maxsize=1 << 14)
def _after_place(text: str, style: Style, mark: Mark, leftwards: bool) -> str:
    """A text's element without its position. Tags, labels and common words recur."""
    look = f'font-size="{FONT_SIZES[style]}" fill="{COLOURS.get(mark, INKS[style])}"'
    look += ' font-weight="bold"' * bool(mark) + ' font-style="italic"' * (style == "lemma")
    if style == "title":
        look += f' text-anchor="{"end" if leftwards else "start"}"'
    elif style in ("word", "lemma") and (direction(text) or "rtl" * leftwards) == "rtl":
        look += ' direction="rtl"'  # This puts a word's final mark on its left, and mirrors brackets.
    return f"{look}>{escape(text)}</text>"


@lru_cache(maxsize=1 << 12)
def _row(y: float) -> str:
    """Heights recur, and writing a number takes longer than finding it."""
    return f"{y:.1f}"


def _text(text: Text, leftwards: bool) -> str:
    x, y, content, style, mark, hint = text
    drawn = f'<text x="{x:.1f}" y="{_row(y)}" {_after_place(content, style, mark, leftwards)}'
    return f"<g><title>{escape(hint)}</title>{drawn}</g>" if hint else drawn


def _line(line: Line) -> str:
    """Strokes are horizontal or vertical, and the corners between them are rounded."""
    points, mark, arrow, dot = line
    x, y = points[0]
    column, row = first = f"{x:.1f}", _row(y)
    path, last = f"M{column} {row}", len(points) - 1
    for at in range(1, last + 1):
        u, v = points[at]
        share = min(CORNER / (abs(u - x) + abs(v - y) or 1), 0.5)
        if at > 1:
            path += f"{column} {_row(y + share * (v - y))}" if u == x else f"{x + share * (u - x):.1f} {row}"
        column, row = column if u == x else f"{u:.1f}", _row(v)
        if at < last:
            turn = f"{column} {_row(v + share * (y - v))}" if u == x else f"{u + share * (x - u):.1f} {row}"
            path += f"L{turn}Q{column} {row} "
        x, y = u, v
    ink = COLOURS.get(mark, "#555")
    look = ' stroke-dasharray="4 2"' * (mark == "missed") + ' stroke-width="1.6"' if mark else ""
    drawn = f'<path d="{path}L{column} {row}" fill="none" stroke="{ink}"{look}/>'
    if arrow:
        drawn += f'<path d="M{column} {row}l-3 {-7 if points[-2][1] < y else 7}h6z" fill="{ink}"/>'
    if dot:
        drawn += f'<circle cx="{first[0]}" cy="{first[1]}" r="3" fill="{ink}"/>'
    return drawn
