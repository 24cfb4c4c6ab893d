"""DEPREL for graphs: `root`, `dummy`, an edge's label, `~` before it if flipped, and `+MARK` after it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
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


def write_labels(arcs: list[Arc], marks: dict[int, list[Mark]]) -> list[str]:
    labels = [
        _edge_label(edge[2], edge[1] == head) if edge else DUMMY if head else ROOT for head, edge in arcs
    ]
    for word, own in marks.items():
        labels[word - 1] += f"+{write_marks(own)}"
    return labels


@lru_cache(maxsize=1 << 12)
def _edge_label(label: str, flipped: bool) -> str:
    return "~" * flipped + escape(label, ROOT, DUMMY)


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
    spelled = heads, edges, marks, roots = Spelled({}, [], {}, [])
    labels = map(read_label, sentence.column(DEPREL))
    for word, head, read in zip(count(1), sentence.heads(), labels):
        if head == 0:
            roots.append(word)
        elif read and head != word and heads.get(head) != word:
            label, flipped, own = read
            heads[word] = head
            edges.append((word, head, label) if flipped else (head, word, label))
            if own:
                marks[word] = list(own)
    return spelled
