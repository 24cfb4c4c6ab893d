"""What a picture shows, whatever the medium: words, with arcs or phrases above them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple
from unicodedata import bidirectional

from turboparse.formats import Item, as_sentence
from turboparse.formats.cursor import identifier
from turboparse.metrics.constituency import ConstituentScorer, tree_pairs
from turboparse.metrics.counting import Bracketing
from turboparse.metrics.pairing import Pairing
from turboparse.tools.draw.marks import mark_matches
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS, Sentence
from turboparse.treebank.tree import Tree

MAX_WORDS, MAX_PARTS = 2_000, 5_000  # in one picture; the parts are arcs or phrases
# Control characters would steer a terminal, and XML cannot hold them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
Mark = Literal["", "wrong", "missed", "match"]  # only in the system's analysis; only in gold; found by grep


class Word(NamedTuple):
    form: str
    tag: str
    gold_tag: str = ""  # only if it differs
    mark: Mark = ""


class Arc(NamedTuple):
    head: int  # 0 for the root or a top; words count from 1
    dependent: int
    label: str
    mark: Mark = ""


class Phrase(NamedTuple):
    label: str
    children: list[int]  # Words count from 0; phrases follow them, each after its children.
    mark: Mark = ""


@dataclass
class Figure:
    title: str
    words: list[Word]
    arcs: list[Arc] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    # By word, "" for none. The lists are empty unless they are to be shown.
    lemmas: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    source: Sentence | Tree | Graph | None = field(default=None, compare=False, repr=False)

    def runs_leftwards(self) -> bool:
        """Whether most of its words with letters are in a script that runs from right to left."""
        directions = [direction(word.form) for word in self.words]
        return directions.count("rtl") > directions.count("ltr")

    def differs(self) -> bool:
        marks = [arc.mark for arc in self.arcs] + [phrase.mark for phrase in self.phrases]
        return not {"wrong", "missed"}.isdisjoint(marks) or any(word.gold_tag for word in self.words)


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


@lru_cache(maxsize=1 << 14)
def direction(text: str) -> str:
    """That of its first letter: ltr, rtl, or "" if it has none."""
    strong = (kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL"))
    return {"": "", "L": "ltr"}.get(next(strong, ""), "rtl")


def annotated(figures: Iterable[Figure], lemmas: bool, features: bool) -> Iterator[Figure]:
    """The figures with their words' lemmas or features."""

    def column(drawn: Figure, wanted: bool, index: int) -> list[str]:
        if not (wanted and drawn.source and (sentence := as_sentence(drawn.source)).has(index)):
            return []
        return [printable(value) * (value != "_") for value in sentence.column(index)]

    for drawn in figures:
        yield replace(drawn, lemmas=column(drawn, lemmas, LEMMA), features=column(drawn, features, FEATS))


def figure(item: Item, number: int = 1) -> Figure:
    """The picture of any sentence, tree or graph, the `number`th of its file."""
    item = item if isinstance(item, Tree | Graph) else as_sentence(item)
    title = printable(identifier(item) or str(number))
    if isinstance(item, Tree):
        drawn = _tree_figure(item, title if item.words else f"{title}: no parse")
    else:
        arcs = [Arc(head, dependent, printable(label)) for head, dependent, label in _arcs(item)]
        drawn = Figure(title, _words(as_sentence(item)), arcs)
    drawn.source = item
    if len(drawn.words) > MAX_WORDS or len(drawn.arcs) + len(drawn.phrases) > MAX_PARTS:
        limits = f"{MAX_WORDS:,} words and {MAX_PARTS:,} arcs or phrases"
        raise item.error(f"sentence {title} is too large to draw; the limits are {limits}")
    mark_matches(drawn, item)
    return drawn


def _arcs(item: Sentence | Graph) -> list[tuple[int, int, str]]:
    if isinstance(item, Graph):
        return [*((0, top, "top") for top in item.tops), *item.edges]
    labels = ["" if label == "_" else label for label in item.column(DEPREL)]
    return list(zip(item.heads(), range(1, len(item) + 1), labels, strict=True)) if item.has(HEAD) else []


def _words(sentence: Sentence, gold: Sentence | None = None) -> list[Word]:
    """With UPOS if there is any. Gold's tags are taken from the same column."""
    column = UPOS if sentence.has(UPOS) else XPOS
    found = sentence.column(column)
    expected = (
        gold.column(column) if gold is not None and gold.has(column) and sentence.has(column) else found
    )
    return [
        Word(printable(form), printable(tag) * (tag != "_"), printable(gold_tag) * (gold_tag != tag))
        for form, tag, gold_tag in zip(sentence.column(FORM), found, expected, strict=True)
    ]


def _tree_figure(tree: Tree, title: str) -> Figure:
    labels = list(map(printable, tree.full_labels()))
    words = [Word(printable(form), tag) for form, tag in zip(tree.words, labels, strict=False)]
    return Figure(title, words, phrases=list(map(Phrase, labels[len(tree) :], tree.children()[len(tree) :])))


def compared_arcs(
    gold: Iterable[Sentence | Graph], system: Iterable[Sentence | Graph]
) -> Iterator[list[Figure]]:
    """For each sentence one figure, with the system's arcs and those that it missed."""
    files = Pairing(gold, system)
    for number, (ours, theirs) in enumerate(files, 1):
        files.check_words(as_sentence(ours).column(FORM), as_sentence(theirs).column(FORM))
        expected, drawn = figure(ours, number), figure(theirs, number)
        right = {arc[:3] for arc in expected.arcs} & {arc[:3] for arc in drawn.arcs}
        arcs = [arc if arc[:3] in right else arc._replace(mark="wrong") for arc in drawn.arcs]
        arcs += [arc._replace(mark="missed") for arc in expected.arcs if arc[:3] not in right]
        yield [Figure(expected.title, _words(as_sentence(theirs), as_sentence(ours)), arcs, source=theirs)]


def compared_trees(gold: Iterable[Tree], system: Iterable[Tree]) -> Iterator[list[Figure]]:
    """For each sentence the system's tree and, if their phrases differ, the gold one."""
    scorer = ConstituentScorer()
    for number, trees in enumerate(tree_pairs(gold, system), 1):
        ours, theirs = (scorer.bracketing(tree, [True] * len(tree)) for tree in trees)
        expected, drawn = (figure(tree, number) for tree in trees)
        _mark(expected, ours, theirs, "missed")
        _mark(drawn, theirs, ours, "wrong")
        for word, (tag, gold_tag) in enumerate(zip(theirs.tags, ours.tags, strict=False)):
            drawn.words[word] = drawn.words[word]._replace(gold_tag=printable(gold_tag) * (gold_tag != tag))
        drawn.title = expected.title
        if ours.brackets() == theirs.brackets() and len(drawn.words) == len(expected.words):
            yield [drawn]
        else:
            drawn.title += ", system" if drawn.words else ", system: no parse"
            expected.title += ", gold"
            yield [drawn, expected]


def _mark(drawn: Figure, own: Bracketing, other: Bracketing, mark: Mark) -> None:
    unmatched = other.brackets()
    for node, bracket in own.by_node().items():
        unmatched[bracket] -= 1
        if unmatched[bracket] < 0:
            index = node - len(drawn.words)
            drawn.phrases[index] = drawn.phrases[index]._replace(mark=mark)
