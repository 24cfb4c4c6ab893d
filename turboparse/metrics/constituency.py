"""The default scores of constituent trees: every sentence counts, and gold decides what is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from turboparse.metrics import punctuation
from turboparse.metrics.brackets import bracket_rows, compare, failures, has_gold_tags
from turboparse.metrics.counting import Bracketing
from turboparse.metrics.counts import GOLD_TAGS, Counts, Row, Scorer, amount
from turboparse.metrics.pairing import Pairing
from turboparse.treebank.normalise import category, strip_traces, traces
from turboparse.treebank.tree import WRAPPERS, Tree

INDICES = re.compile(r"(?<=.)([-=]\d+)+$")


@lru_cache(maxsize=1 << 12)
def _without_functions(label: str) -> str | None:
    return None if label == "NOPARSE" else "ADVP" if category(label) == "PRT" else category(label)


@lru_cache(maxsize=1 << 12)
def _with_functions(label: str, edge: str) -> str | None:
    return None if label == "NOPARSE" else INDICES.sub("", label) + (f"-{edge}" if edge else "")


@dataclass(frozen=True)
class ConstituentScorer(Scorer[Tree]):
    punct: punctuation.Rule = "tag"
    keep_functions: bool = False
    cutoff: int = 40

    headline = ("F1", "exact")

    def count(self, gold: Iterable[Tree], system: Iterable[Tree], details: bool = False) -> Iterator[Counts]:
        for ours, theirs in tree_pairs(gold, system):
            yield self._compare(ours, theirs, details) if ours.words else Counter(wordless=1)

    def _compare(self, gold: Tree, system: Tree, details: bool) -> Counts:
        tags = gold.labels[: (size := len(gold.words))]
        if self.punct == "form":
            keep = [not punctuation.is_punctuation_form(word) for word in gold.words]
        else:
            marks = () if self.punct == "none" else punctuation.TAGS
            keep = [tag not in marks for tag in tags]
        failed = len(system.words) < size
        ours, theirs = self.bracketing(gold, keep), self.bracketing(system, keep)
        counts = compare(ours, theirs, failed, self.cutoff, size, details)
        counts["punctuation"] = size - len(ours.words)
        counts["changed_tags"] = not failed and tags != system.labels[:size]
        return counts

    def bracketing(self, tree: Tree, keep: list[bool]) -> Bracketing:
        size, end = len(tree.words), len(tree.labels) - tree.has_wrapper()
        if size < end < len(tree.labels) and tree.labels[end - 1] in WRAPPERS:
            children = Counter(tree.parents)  # One wrapper may hold another: ( (ROOT …) ).
            while end > size and tree.labels[end - 1] in WRAPPERS and children[end] <= 1:
                end -= 1
        labels = tree.labels[size:end]
        if self.keep_functions:
            edges = tree.edges[size:] if tree.edges else repeat("")
            return Bracketing(tree, keep, list(map(_with_functions, labels, edges)))
        return Bracketing(tree, keep, list(map(_without_functions, labels)))

    def rows(self, totals: Counts) -> list[Row]:
        return bracket_rows(totals, self.cutoff)

    def settings(self, totals: Counts) -> list[str]:
        if self.punct == "none":
            left_out = "punctuation is scored"
        elif totals["punctuation"]:
            left_out = (
                f"punctuation is left out by its gold {self.punct} ({amount(totals['punctuation'], 'word')})"
            )
        else:
            left_out = f"every word is scored, as no gold {self.punct} is known as punctuation"
        return [
            "every sentence counts, but not traces or a ROOT, TOP or unlabelled bracket around a tree",
            left_out,
            "function tags and edge labels count"
            if self.keep_functions
            else "function tags are ignored, and PRT equals ADVP",
            *[f"skipped: {amount(totals['wordless'], 'gold tree')} without words"] * bool(totals["wordless"]),
            *[GOLD_TAGS] * has_gold_tags(totals),
        ]

    def warnings(self, totals: Counts) -> list[str]:
        warnings = [] if totals["brackets_gold"] else ["gold has no phrases"]
        return warnings + failures(totals)


def tree_pairs(gold: Iterable[Tree], system: Iterable[Tree]) -> Iterator[tuple[Tree, Tree]]:
    """Each gold tree and its parse, without traces."""
    files = Pairing(gold, system)
    while (raw_gold := files.gold.advance()) is not None:
        ours = strip_traces(raw_gold)
        if not ours.words:  # A parser cannot have been given it, so the system's file may lack it.
            files.system.skip_if(lambda tree: not strip_traces(tree).words)
            yield ours, ours
            continue
        if (theirs := files.system.advance()) is None:
            raise files.system_ended()
        if theirs.words and theirs.words != ours.words:
            theirs = _without_traces(theirs, raw_gold)
            files.check_words(_unspaced(ours), _unspaced(theirs))
        yield ours, theirs
    files.finish()


def _without_traces(system: Tree, raw_gold: Tree) -> Tree:
    """A parser that was given gold's traces as words may have tagged them as anything."""
    if system.words == raw_gold.words:
        return system.rearranged(
            system.parents, [word for word, empty in enumerate(traces(raw_gold)) if not empty]
        )
    return strip_traces(system)


def _unspaced(tree: Tree) -> list[str]:
    """Other programs can only write a word's spaces as underscores."""
    return ["_".join(word.split()) for word in tree.words]
