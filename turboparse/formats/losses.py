"""Saying, once, what a conversion's target cannot hold."""

import logging
import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from turboparse.formats import marks
from turboparse.formats.base import Item
from turboparse.formats.columns import is_filled
from turboparse.formats.kinds import as_graph
from turboparse.formats.leaves import as_spelt
from turboparse.formats.named_columns import has_other_columns
from turboparse.formats.table import CONLL_FORMATS, DATA_FORMATS, MISC_FORMATS, TREE_FORMATS
from turboparse.treebank.graph import Graph
from turboparse.treebank.normalise import is_metadata, traces
from turboparse.treebank.sentence import DEPS, FEATS, HEAD, LEMMA, MISC, UPOS, XPOS, Sentence
from turboparse.treebank.shape import count_other_rows
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")


class Content(NamedTuple):
    name: str
    kind: type
    is_in: Callable[[Any], object]
    formats: str  # those that hold it


def _comment(pattern: str) -> Callable[[Sentence], object]:
    match = re.compile(pattern, re.ASCII).match
    return lambda sentence: any(map(match, sentence.comments()))


def _is_remark(comment: str) -> bool:
    """The marks of `grep` are not the user's, so they are no loss."""
    return not is_metadata(comment) and not marks.COMMENT.fullmatch(comment)


def _own_columns(format: str, *columns: int) -> Callable[[Sentence], object]:
    def is_in(sentence: Sentence) -> bool:
        if not sentence.native or sentence.native[0] != format:
            return False
        return any(is_filled(column) for at in columns for column in sentence.native[2][at : at + 1])

    return is_in


def _differ(format: str, *pairs: tuple[int, int]) -> Callable[[Sentence], object]:
    def is_in(sentence: Sentence) -> bool:
        own = sentence.native[2] if sentence.native and sentence.native[0] == format else None
        return bool(
            own and any(own[a] != own[b] and is_filled(own[a]) and is_filled(own[b]) for a, b in pairs)
        )

    return is_in


PHRASE_FORMATS = (*TREE_FORMATS, *DATA_FORMATS)
CONLL, WITH_PHRASES = " ".join(CONLL_FORMATS), " ".join(PHRASE_FORMATS)
WITH_TAGS = f"{CONLL} {WITH_PHRASES} sdp tagged"
WITH_LEMMAS = f"{CONLL} psd export tiger sdp"
WITH_MORPHOLOGY = "conllu conllx conll09 export tiger"
WITH_IDS = "conllu psd export tiger sdp"
WITH_COMMENTS = "conllu discbracket export"
NO_ROWS = ("multiword tokens", "empty nodes")  # in tsv
CONTENTS = [
    Content("phrases", Tree, lambda tree: len(tree.labels) - tree.has_wrapper() > len(tree), WITH_PHRASES),
    Content("edge labels", Tree, lambda tree: any(tree.edges or ()), "export tiger"),
    Content("secondary edges", Tree, lambda tree: tree.secondary, "export tiger"),
    Content("tags", Tree, lambda tree: tree.words, WITH_TAGS),
    Content("lemmas", Tree, lambda tree: any(tree.lemmas or ()), WITH_LEMMAS),
    Content("morphology", Tree, lambda tree: any(tree.morphology or ()), WITH_MORPHOLOGY),
    Content("sentence ids", Tree, lambda tree: tree.id, WITH_IDS),
    Content("comments", Tree, lambda tree: any(map(_is_remark, tree.comments)), WITH_COMMENTS),
    Content("comments on nodes", Tree, lambda tree: tree.node_comments, "conllu export"),
    Content("META nodes", Tree, lambda tree: any(map(is_metadata, tree.comments)), f"{WITH_COMMENTS} psd"),
    Content("graphs", Graph, lambda graph: graph.edges, "conllu conll08 conll09 sdp"),
    Content("tops", Graph, lambda graph: graph.tops, "conllu sdp"),
    Content("frames", Graph, lambda graph: is_filled(graph.frames or ()), "conllu conll08 conll09 sdp"),
    Content(
        "parallel edges",
        Graph,
        lambda graph: len(set(map(itemgetter(0, 1), graph.edges))) < len(graph.edges),
        "conllu",
    ),
    Content("dependency trees", Sentence, lambda sentence: sentence.has(HEAD), CONLL),
    Content("DEPS", Sentence, lambda sentence: sentence.has(DEPS), "conllu sdp"),
    Content("tags", Sentence, lambda sentence: sentence.has(UPOS) or sentence.has(XPOS), WITH_TAGS),
    Content(
        "UPOS beside XPOS",
        Sentence,
        lambda sentence: sentence.has(UPOS) and sentence.has(XPOS),
        "conllu conllx",
    ),
    Content("lemmas", Sentence, lambda sentence: sentence.has(LEMMA), WITH_LEMMAS),
    Content("morphology", Sentence, lambda sentence: sentence.has(FEATS), WITH_MORPHOLOGY),
    Content("MISC", Sentence, lambda sentence: sentence.has(MISC), "conllu"),
    Content(
        "multiword tokens", Sentence, lambda sentence: count_other_rows(sentence)[0], "conllu text lines"
    ),
    Content("empty nodes", Sentence, lambda sentence: count_other_rows(sentence)[1], "conllu"),
    Content("sentence ids", Sentence, _comment(r"# *sent_id *="), WITH_IDS),
    Content("comments", Sentence, _comment(rf"#(?! *sent_id *=| {marks.COMMENT.pattern}$)"), WITH_COMMENTS),
]
NATIVE_CONTENTS = [  # only in sentences with `native` columns
    Content("the columns that CoNLL-U lacks", Sentence, has_other_columns, "conllup"),
    Content("PHEAD and PDEPREL", Sentence, _own_columns("conllx", 8, 9), "conllx"),
    Content("unsplit forms and predicted tags", Sentence, _differ("conll08", (1, 5), (3, 4)), "conll08"),
    Content(
        "predicted columns", Sentence, _differ("conll09", *((n, n + 1) for n in range(2, 12, 2))), "conll09"
    ),
    Content("predicates and arguments", Sentence, _own_columns("conll08", 10), "conll08 conll09 sdp"),
    Content("predicates and arguments", Sentence, _own_columns("conll09", 12, 13), "conll08 conll09 sdp"),
]


def _at_risk(format: str, kind: type, native: bool) -> list[Content]:
    names = {format, "conllu"} if format in MISC_FORMATS else {format}
    return [
        content
        for content in CONTENTS + NATIVE_CONTENTS * native
        if content.kind is kind
        if names.isdisjoint(content.formats.split()) or (format == "tsv" and content.name in NO_ROWS)
    ]


class Losses:
    """Watches what is written, by format."""

    def __init__(self) -> None:
        # What may yet be lost: by format, class, and whether there are native columns.
        self.at_risk: dict[tuple[str, type, bool], list[Content]] = {}
        self.lost: dict[str, set[str]] = {}
        self.wrote_traces = False  # where a parser would take them for words

    def watch(self, item: Item, format: str) -> None:
        if format == "conllu" and type(item) is Sentence and not item.native:
            return
        if isinstance(item, Tree) and not self.wrote_traces and format not in PHRASE_FORMATS:
            self.wrote_traces = any(traces(item))
        if isinstance(item, Tree) and item.packed and format in ("brackets", "psd", "discbracket"):
            item = as_spelt(item)
        if isinstance(item, Sentence) and format == "sdp" and item.has(DEPS):
            item = as_graph(item)
        for part in (item, item.sentence) if isinstance(item, Graph) else (item,):
            key = format, type(part), isinstance(part, Sentence) and part.native is not None
            if key not in self.at_risk:
                self.at_risk[key] = _at_risk(*key)
                self.lost.setdefault(format, set())
            for content in self.at_risk[key]:
                if content.is_in(part):
                    self.lost[format].add(content.name)
                    self.at_risk[key] = [other for other in self.at_risk[key] if other is not content]

    def report(self) -> None:
        if self.wrote_traces:
            log.warning("traces were written as words; --strip-traces removes them")
        for format, lost in self.lost.items():
            names = dict.fromkeys(one.name for one in CONTENTS + NATIVE_CONTENTS if one.name in lost)
            if names:
                has_remedy = "phrases" in lost and format in CONLL_FORMATS
                hint = "; `encode` or --heads turns phrases into arcs" * has_remedy
                log.warning("%s cannot hold: %s%s", format, ", ".join(names), hint)
