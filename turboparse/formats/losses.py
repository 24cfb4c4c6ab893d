"""Saying, once, what a conversion's target cannot hold."""

import logging
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from turboparse.formats import marks
from turboparse.formats.base import Item
from turboparse.formats.columns import is_filled
from turboparse.formats.kinds import as_graph
from turboparse.formats.leaves import as_spelt
from turboparse.formats.named_columns import has_other_columns
from turboparse.formats.table import MISC_FORMATS
from turboparse.treebank.graph import Graph
from turboparse.treebank.normalise import is_metadata, traces
from turboparse.treebank.sentence import DEPS, FEATS, HEAD, LEMMA, MISC, UPOS, XPOS, Sentence
from turboparse.treebank.tree import Tree

log = logging.getLogger("turboparse")


class Content(NamedTuple):
    name: str
    kind: type
    is_in: Callable[[Any], object]
    formats: str  # those that hold it


def _line(pattern: bytes) -> Callable[[Sentence], object]:
    return lambda sentence: re.search(rb"(?m)^" + pattern, sentence.block)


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


CONLL = "conllu conllup conllx conll08 conll09"
WITH_PHRASES = "brackets psd discbracket export tiger jsonl tsv"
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
        lambda graph: len({edge[:2] for edge in graph.edges}) < len(graph.edges),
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
    Content("multiword tokens", Sentence, _line(rb"\d+-"), "conllu text lines"),
    Content("empty nodes", Sentence, _line(rb"\d+\."), "conllu"),
    Content("sentence ids", Sentence, _line(rb"# *sent_id *="), WITH_IDS),
    Content(
        "comments",
        Sentence,
        _line(rb"#(?! *sent_id *=| %b$)" % marks.COMMENT.pattern.encode()),
        WITH_COMMENTS,
    ),
    Content("the columns that CoNLL-U lacks", Sentence, has_other_columns, "conllup"),
    Content("PHEAD and PDEPREL", Sentence, _own_columns("conllx", 8, 9), "conllx"),
    Content("unsplit forms and predicted tags", Sentence, _differ("conll08", (1, 5), (3, 4)), "conll08"),
    Content(
        "predicted columns", Sentence, _differ("conll09", *((n, n + 1) for n in range(2, 12, 2))), "conll09"
    ),
    Content("predicates and arguments", Sentence, _own_columns("conll08", 10), "conll08 conll09 sdp"),
    Content("predicates and arguments", Sentence, _own_columns("conll09", 12, 13), "conll08 conll09 sdp"),
]


class Losses:
    """Watches what is written, by format."""

    def __init__(self) -> None:
        self.at_risk: dict[str, list[Content]] = {}
        self.lost: dict[str, set[str]] = {}
        self.wrote_traces = False  # where a parser would take them for words

    def watch(self, item: Item, format: str) -> None:
        if format not in self.at_risk:
            names = {format, "conllu"} if format in MISC_FORMATS else {format}
            self.at_risk[format] = [
                content
                for content in CONTENTS
                if names.isdisjoint(content.formats.split()) or (format == "tsv" and content.name in NO_ROWS)
            ]
            self.lost[format] = set()
        if format == "conllu" and type(item) is Sentence and not item.native:
            return
        if isinstance(item, Tree) and not self.wrote_traces and format not in WITH_PHRASES.split():
            self.wrote_traces = any(traces(item))
        if isinstance(item, Tree) and item.packed and format in ("brackets", "psd", "discbracket"):
            item = as_spelt(item)
        if isinstance(item, Sentence) and format == "sdp" and item.has(DEPS):
            item = as_graph(item)
        for part in (item, item.sentence) if isinstance(item, Graph) else (item,):
            for content in self.at_risk[format]:
                if (
                    type(part) is content.kind
                    and content.name not in self.lost[format]
                    and content.is_in(part)
                ):
                    self.lost[format].add(content.name)

    def report(self) -> None:
        if self.wrote_traces:
            log.warning("traces were written as words; --strip-traces removes them")
        for format, lost in self.lost.items():
            if names := dict.fromkeys(content.name for content in CONTENTS if content.name in lost):
                hint = "; `encode` or --heads turns phrases into arcs" * (
                    "phrases" in lost and format in CONLL
                )
                log.warning("%s cannot hold: %s%s", format, ", ".join(names), hint)
