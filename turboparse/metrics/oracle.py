"""The oracle of n-best lists: the scores if the best candidate for each sentence were always chosen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from operator import and_, eq, itemgetter
from typing import Any

from turboparse.formats.lists import side_by_side, words_of
from turboparse.metrics import ud
from turboparse.metrics.counts import Scorer, add_up
from turboparse.metrics.dependency import DependencyScorer
from turboparse.metrics.report import Section
from turboparse.metrics.tables import table
from turboparse.treebank.sentence import DEPREL, HEAD, Sentence

SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
BRACKET_AND_GRAPH_SCORES = ("F1", "LF")

Named = tuple[str, Iterable[Any]]  # a file's name and items
Fractions = dict[str, list[tuple[int, int]]]  # by score, each candidate's part and whole


def _attachments(gold: Sentence, candidates: Sequence[Sentence], universal: bool) -> Fractions:
    """The same counts as the scorer's, without its other rows."""

    def relations(sentence: Sentence) -> list[str]:
        labels = sentence.column(DEPREL)
        return list(map(ud.without_subtype, labels)) if universal else labels

    heads, labels = gold.column(HEAD), relations(gold)
    found: Fractions = {"UAS": [], "LAS": []}
    for candidate in candidates:
        attached = list(map(eq, heads, candidate.column(HEAD)))
        found["UAS"].append((sum(attached), len(gold)))
        found["LAS"].append((sum(map(and_, attached, map(eq, labels, relations(candidate)))), len(gold)))
    return found


def _fractions(scorer: Scorer[Any], gold: Any, candidates: Sequence[Any]) -> Fractions:
    if isinstance(scorer, DependencyScorer):
        return _attachments(gold, candidates, scorer.universal) if gold.has(HEAD) else {}
    counts = [add_up(scorer.count([gold], [candidate])) for candidate in candidates]
    ratios = [row.score for row in scorer.rows(counts[0]) if row.score.name in BRACKET_AND_GRAPH_SCORES]
    return {
        ratio.name: [
            (sum(own[key] for key in ratio.part), sum(own[key] for key in ratio.whole)) for own in counts
        ]
        for ratio in ratios
    }


class Oracle:
    """Stands between the files and their scorer, which gets gold and each list's first candidate."""

    def __init__(self, scorer: Scorer[Any]) -> None:
        self.scorer = scorer
        self.parts: defaultdict[tuple[str, int | None], int] = defaultdict(int)
        self.wholes: defaultdict[tuple[str, int | None], int] = defaultdict(int)
        self.lengths: list[int] = []

    def watch(self, gold: Named, system: Named) -> list[Iterable[Any]]:
        """The two streams for the scorer."""
        ours, theirs = tee(self._pairs(gold, system))
        return [map(itemgetter(0), ours), map(itemgetter(1), theirs)]

    def _pairs(self, gold: Named, system: Named) -> Iterator[tuple[Any, Any]]:
        for answers, candidates in side_by_side([(gold[0], filter(words_of, gold[1])), system]):
            if len(answers) > 1 or not candidates:
                cause = "gold has this sentence twice" if candidates else "the system has no parse of this"
                raise answers[-1].error(f"{cause}, so the lists do not line up with it")
            self.lengths.append(len(candidates))
            for name, fractions in _fractions(self.scorer, answers[0], candidates).items():
                for size in *SIZES, None:
                    part, whole = max(fractions[:size], key=lambda pair: pair[0] / pair[1] if pair[1] else 1)
                    self.parts[name, size] += part
                    self.wholes[name, size] += whole
            yield answers[0], candidates[0]

    def section(self) -> Section:
        """Call it once the streams are used up."""
        names = [name for name, size in self.wholes if size is None]
        longest, mean = max(self.lengths), sum(self.lengths) / len(self.lengths)
        values: dict[str, Any] = {"candidates": mean}
        body = []
        for size in *(size for size in SIZES if size < longest), None:
            scores = {name: 100 * self.parts[name, size] / max(self.wholes[name, size], 1) for name in names}
            body.append([str(size or longest), *(f"{score:.2f}" for score in scores.values())])
            values |= {
                f"oracle_{name}" + (f"/{size}" if size else ""): score for name, score in scores.items()
            }
        note = f"The lists hold {mean:.1f} candidates a sentence. All other scores are those of the first."
        return f"{table(['Oracle among the first', *names], body)}\n\n{note}", values
