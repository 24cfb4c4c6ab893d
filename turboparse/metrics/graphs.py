"""Scores of semantic graphs, as in the SDP shared tasks of 2014 and 2015."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from turboparse.formats.kinds import tags
from turboparse.metrics import breakdown
from turboparse.metrics.counts import GOLD_TAGS, Counts, Match, Row, Scorer, Share, record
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
        counts: Counts = Counter(sentences=1, length=len(gold))
        edges = [set(graph.edges) for graph in (gold, system)]
        tops = [{(0, top, TOP) for top in graph.tops} for graph in (gold, system)]
        both = [edges[0] | tops[0], edges[1] | tops[1]]
        predications = [self._predications(graph) for graph in (gold, system)]
        compared: dict[str, Sequence[set[Any]]] = {
            "labelled": both,
            "unlabelled": [{edge[:2] for edge in side} for side in both],
            "labelled_notops": edges,
            "unlabelled_notops": [{edge[:2] for edge in side} for side in edges],
            "tops": tops,
            "predications": [{predication[:2] for predication in side} for side in predications],
            "frames": predications,
        }
        for stem, (ours, theirs) in compared.items():
            record(counts, stem, len(ours & theirs), len(ours), len(theirs))
            counts[f"{stem}_exact"] = int(ours == theirs)
        for side, graph in ("gold", gold), ("system", system):
            counts[f"{side}_has_frames"] = any(frame != "_" for frame in graph.frames or ())
        counts["changed_frames"] = gold.frames != system.frames
        counts["changed_tags"] = tags(gold.sentence) != tags(system.sentence)
        counts["gold_has_tags"] = set(tags(gold.sentence)) != {"_"}
        if details:
            _count_details(counts, *both)
            pairs = zip(tags(gold.sentence), tags(system.sentence), strict=True)
            breakdown.confuse(counts, breakdown.TAG_CONFUSION, pairs)
        return counts

    def _predications(self, graph: Graph) -> set[tuple[int, frozenset[Edge], str]]:
        """Each verbal predicate with its core edges and its frame."""
        core: dict[int, set[Edge]] = defaultdict(set, {word: set() for word in graph.idle_predicates})
        for edge in graph.edges:
            core[edge[0]].update([edge] * self._is_core(edge[2]))
        verbs = [tag.startswith("V") for tag in tags(graph.sentence)]
        return {
            (word, frozenset(edges), graph.frames[word - 1] if graph.frames else "_")
            for word, edges in core.items()
            if verbs[word - 1]
        }

    def _is_core(self, label: str) -> bool:
        if self.representation == "PAS":
            return label in PAS_CORE
        return self.representation == "DM" or label.endswith("-arg")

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


def _count_details(counts: Counts, gold: set[Edge], system: set[Edge]) -> None:
    for column, edges in ("gold", gold), ("system", system), ("correct", gold & system):
        breakdown.tally(counts, breakdown.LABEL, column, (label for _, _, label in edges))
        breakdown.tally(
            counts, breakdown.ARC_LENGTH, column, (breakdown.arc_class(*edge[:2]) for edge in edges)
        )
    missed, spurious = (
        [(edge[:2], edge[2]) for edge in sorted(wrong)] for wrong in (gold - system, system - gold)
    )
    breakdown.confuse_by_place(counts, missed, spurious)
