"""Scores of semantic graphs, as in the SDP shared tasks of 2014 and 2015."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turboparse.formats.columns import is_filled
from turboparse.formats.kinds import tags
from turboparse.metrics import breakdown
from turboparse.metrics.counting import Edges, count_edges
from turboparse.metrics.counts import GOLD_TAGS, Counts, Match, Row, Scorer, Share
from turboparse.metrics.pairing import Pairing
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import FORM

Edge = tuple[int, int, str]
TOP = "(top)"  # the label of the virtual edge from 0 to a top
PAS_CORE = frozenset({
    "adj_ARG1", "adj_ARG2", "adj_MOD", "coord_ARG1", "coord_ARG2", "prep_ARG1", "prep_ARG2", "prep_ARG3",
    "prep_MOD", "verb_ARG1", "verb_ARG2", "verb_ARG3", "verb_ARG4", "verb_MOD",
})  # fmt: skip
CORE_RULES = {"DM": "all its edges", "PAS": "its core PAS edges", "PSD": "its -arg edges"}


def representation_of(sample: Iterable[Graph]) -> str:
    """PAS and PSD are known by their labels. Anything else is treated as DM, where every edge is core."""
    labels = {label for graph in sample for _, _, label in graph.edges}
    if labels & PAS_CORE:
        return "PAS"
    return "PSD" if labels & {"ACT-arg", "PAT-arg"} else "DM"


@dataclass(frozen=True)
class GraphScorer(Scorer[Graph]):
    representation: str = "DM"  # decides which edges a complete predication must have right

    headline = ("LF", "UF", "LM")

    def count(
        self, gold: Iterable[Graph], system: Iterable[Graph], details: bool = False
    ) -> Iterator[Counts]:
        files = Pairing(gold, system)
        for ours, theirs in files:
            files.check_words(ours.sentence.column(FORM), theirs.sentence.column(FORM))
            yield self._compare(ours, theirs, details)

    def _compare(self, gold: Graph, system: Graph, details: bool) -> Counts:
        our_tags, their_tags = tags(gold.sentence), tags(system.sentence)
        is_core = None if self.representation == "DM" else self._is_core
        counts = count_edges(Edges(gold, our_tags, is_core), Edges(system, their_tags, is_core))
        counts["sentences"], counts["length"] = 1, len(our_tags)
        counts["gold_has_frames"] = is_filled(gold.frames or ())
        counts["system_has_frames"] = is_filled(system.frames or ())
        counts["changed_frames"] = gold.frames != system.frames
        counts["changed_tags"], counts["gold_has_tags"] = our_tags != their_tags, is_filled(our_tags)
        if details:
            _count_details(counts, _with_tops(gold), _with_tops(system))
            breakdown.confuse(counts, breakdown.TAG_CONFUSION, zip(our_tags, their_tags, strict=True))
        return counts

    def _is_core(self, label: str) -> bool:
        return label in PAS_CORE if self.representation == "PAS" else label.endswith("-arg")

    def rows(self, totals: Counts) -> list[Row]:
        rows: list[Row] = []
        for suffix, tops in ("", ""), ("_notops", ", no tops"):
            for letter, kind in ("L", "labelled"), ("U", "unlabelled"):
                precision, recall, f1, exact = (f"{letter}{measure}{suffix}" for measure in "PRFM")
                rows += [
                    Match(kind + suffix, f"{kind.title()} ({letter}F){tops}", (precision, recall, f1)),
                    Share(exact, f"Exact, {kind} ({letter}M){tops}", f"{kind}{suffix}_exact", "sentences"),
                ]
        rows.append(Match("tops", "Tops", ("tops_precision", "tops_recall", "tops_F1")))
        if totals["predications_gold"]:
            rows.append(Match("predications", "Complete predications (PF)", ("PP", "PR", "PF")))
            if totals["gold_has_frames"]:
                remark = "" if totals["changed_frames"] else "the frame column is the gold one"
                remark = remark if totals["system_has_frames"] else "the system has no frames"
                rows.append(Match("frames", "Frames (FF)", ("FP", "FR", "FF"), remark=remark))
        return rows

    def settings(self, totals: Counts) -> list[str]:
        settings = ["SDP rules: punctuation counts, and so do tops unless a row says otherwise"]
        if totals["predications_gold"]:
            settings.append(
                f"a complete predication is a word tagged V… with {CORE_RULES[self.representation]} right"
            )
        if totals["gold_has_tags"] and not totals["changed_tags"]:
            settings.append(GOLD_TAGS)
        if totals["gold_has_frames"] and not totals["changed_frames"]:
            settings.append("the system has the gold frames")
        return settings


def _with_tops(graph: Graph) -> set[Edge]:
    return {*graph.edges, *((0, top, TOP) for top in graph.tops)}


def _count_details(counts: Counts, gold: set[Edge], system: set[Edge]) -> None:
    breakdown.tally_arcs(counts, gold, system, gold & system)
    missed, spurious = (
        [(edge[:2], edge[2]) for edge in sorted(wrong)] for wrong in (gold - system, system - gold)
    )
    breakdown.confuse_by_place(counts, missed, spurious)
