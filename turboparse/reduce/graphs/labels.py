"""DEPREL for graphs: `root`, `dummy`, an edge's label, `~` before it if flipped, and `+MARK` after it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from turboparse.reduce.escaping import escape, unescape
from turboparse.reduce.graphs.spanning import Arc, Edge
from turboparse.reduce.graphs.trimming import Mark
from turboparse.treebank.sentence import DEPREL, Sentence

ROOT, DUMMY = "root", "dummy"
STEP = re.compile(r"([<>])([^<>]+)")


def write_marks(marks: Iterable[Mark]) -> str:
    return "+".join("".join(step[0] + escape(step[1:]) for step in mark) for mark in marks)


@lru_cache(maxsize=1 << 12)
def read_marks(text: str) -> tuple[Mark, ...]:
    marks = (tuple(sign + unescape(label) for sign, label in STEP.findall(part)) for part in text.split("+"))
    return tuple(filter(None, marks))


def write_label(arc: Arc, marks: Iterable[Mark] = ()) -> str:
    if arc.edge is None:
        return DUMMY if arc.head else ROOT
    label = "~" * (arc.edge[1] == arc.head) + escape(arc.edge[2], ROOT, DUMMY)
    return f"{label}+{write_marks(marks)}" if marks else label


@lru_cache(maxsize=1 << 12)
def read_label(text: str) -> tuple[str, bool, tuple[Mark, ...]] | None:
    """The edge's label, whether it is flipped, and the marks; None if the arc is no edge."""
    label, _, marks = text.removeprefix("~").partition("+")
    if label in (ROOT, DUMMY, "_", ""):
        return None
    return unescape(label), text[0] == "~", read_marks(marks)


class Spelled(NamedTuple):
    """What a sentence's arcs say."""

    heads: dict[int, int]  # of the arcs that are edges, by dependent
    edges: list[Edge]
    marks: dict[int, list[Mark]]
    roots: list[int]


def read_arcs(sentence: Sentence) -> Spelled:
    spelled = Spelled({}, [], {}, [])
    for word, (head, text) in enumerate(zip(sentence.heads(), sentence.column(DEPREL), strict=True), 1):
        if head == 0:
            spelled.roots.append(word)
        elif head != word and spelled.heads.get(head) != word and (read := read_label(text)):
            label, flipped, marks = read
            spelled.heads[word] = head
            spelled.edges.append((word, head, label) if flipped else (head, word, label))
            if marks:
                spelled.marks[word] = list(marks)
    return spelled
