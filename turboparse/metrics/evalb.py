"""Score constituents as EVALB, its SPMRL version or disco-dop would with a given parameter file."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter

from turboparse.formats.leaves import as_spelt
from turboparse.metrics.brackets import (
    Bracket,
    bracket_rows,
    compare,
    failures,
    has_gap,
    has_gold_tags,
)
from turboparse.metrics.counting import SHORT, Bracketing
from turboparse.metrics.counts import GOLD_TAGS, Counts, Row, Scorer, amount
from turboparse.metrics.pairing import Pairing
from turboparse.metrics.parameters import PAIRS, PROGRAMS, Parameters
from turboparse.treebank.tree import Tree

# What each program cuts from a phrase's label.
SUFFIXES = {
    "evalb": re.compile("[-=].*"),
    "spmrl": re.compile("[-=#].*"),
    "discodop": re.compile("(?<=.)[-=].*"),
}
QUOTES = ("'", '"', "/")
# Why a sentence leaves the totals.
OMISSIONS = {"error_sentences": "whose words differ after deletion", "skipped_sentences": "without a parse"}


@dataclass(frozen=True)
class ParameterScorer(Scorer[Tree]):
    parameters: Parameters

    headline = ("F1", "exact")

    @property
    def cutoff(self) -> int:
        return self.parameters.numbers["CUTOFF_LEN"]

    def count(self, gold: Iterable[Tree], system: Iterable[Tree], details: bool = False) -> Iterator[Counts]:
        if self.parameters.dialect == "discodop":
            files = Pairing(gold, system)
            yield from (self._as_discodop(files, *pair, details) for pair in files)
            return
        gold = list(gold)
        files, errors = Pairing(gold, _by_line(gold, list(system))), 0
        for pair in files:
            counts = self._as_evalb(*pair, details)
            errors += counts["error_sentences"]
            if errors > self.parameters.numbers["MAX_ERROR"] + 1:
                raise files.differs(
                    f"that makes {errors} sentences whose words differ after deletion, and EVALB gives up; "
                    "raise MAX_ERROR, or score without --prm so that gold decides what is punctuation"
                )
            yield counts

    def _as_evalb(self, gold: Tree, system: Tree, details: bool) -> Counts:
        """Each tree loses the words that its own tags delete; in the SPMRL version, none."""
        gold, system = as_spelt(gold), as_spelt(system)
        deleted = () if self.parameters.dialect == "spmrl" else self.parameters.lists["DELETE_LABEL"]
        keep = [[tag not in deleted for tag in tree.labels[: len(tree)]] for tree in (gold, system)]
        if sum(keep[0]) != sum(keep[1]):
            self._restore_quotes(gold, system, *keep)
        ours, theirs = self._bracketing(gold, keep[0]), self._bracketing(system, keep[1])
        for tree, side in (gold, ours), (system, theirs):
            if side.has_gaps():
                raise tree.error("the tree has gaps, which EVALB cannot score; add --prm-dialect discodop")
        if self._has_chains:
            self._rename_equals(ours, theirs)
        if not theirs.words or ours.words != theirs.words:
            return self._left_out(gold, "error_sentences" if theirs.words else "skipped_sentences")
        return self._compare(gold, ours, theirs, False, details)

    def _as_discodop(self, files: Pairing[Tree], gold: Tree, system: Tree, details: bool) -> Counts:
        """Both trees lose the words that gold's tags and forms delete."""
        tags, words = self.parameters.lists["DELETE_LABEL"], self.parameters.lists["DELETE_WORD"]
        keep = [
            tag not in tags and word not in words for tag, word in zip(gold.labels, gold.words, strict=False)
        ]
        ours = self._bracketing(gold, keep)
        if len(system) != len(gold):  # The parser may have been given no traces, or no punctuation either.
            spoken = [kept for kept, tag in zip(keep, gold.labels, strict=False) if kept or tag != "-NONE-"]
            keep = spoken if len(system) == len(spoken) else [True] * len(system)
        theirs = self._bracketing(system, keep)
        if system.words:
            files.check_words(ours.words, theirs.words)
        if self.parameters.numbers["DISC_ONLY"]:
            for side in ours, theirs:
                side.relabel({node: one for node, one in side.by_node().items() if has_gap(one[1])})
            if not ours.has_gaps() and not theirs.has_gaps():
                counts = self._left_out(gold, "continuous_sentences")  # disco-dop still scores its tags.
                counts.update(words=len(ours.tags), tags_correct=sum(map(str.__eq__, ours.tags, theirs.tags)))
                return counts
        return self._compare(gold, ours, theirs, not system.words, details)

    @cached_property
    def _classes(self) -> dict[str, dict[str, str]]:
        return {key: self.parameters.classes(key) for key in PAIRS}

    @cached_property
    def _has_chains(self) -> bool:
        """Whether some equal values form no class."""
        return any(len(self._classes[key]) < len(self.parameters.equals[key]) for key in PAIRS)

    @cached_property
    def _deleted_phrases(self) -> set[str]:
        """EVALB also deletes the equals of a deleted label, though not as tags."""
        rules = self.parameters
        deleted = rules.lists["DELETE_LABEL"]
        equals = {} if rules.dialect == "discodop" else rules.equals["EQ_LABEL"]
        return deleted.union(*(equals.get(label, ()) for label in deleted))

    def _rename_equals(self, ours: Bracketing, theirs: Bracketing) -> None:
        """Rename what equals its gold partner. From the top, each gold bracket takes the first free one."""
        rules, by_node = self.parameters, theirs.by_node()
        free: defaultdict[Bracket, list[int]] = defaultdict(list)
        for node, bracket in by_node.items():
            free[bracket].append(node)
        for label, span in reversed(ours.by_node().values()):
            equals = [free[other, span] for other in (label, *rules.equals["EQ_LABEL"].get(label, ()))]
            if any(equals):
                by_node[max(filter(None, equals), key=itemgetter(-1)).pop()] = label, span

        def renamed(key: str, gold: list[str], system: list[str]) -> list[str]:
            pairs = zip(gold, system, strict=False)
            matched = [one if rules.are_equal(key, one, other) else other for one, other in pairs]
            return matched + system[len(gold) :]

        theirs.relabel(by_node)
        theirs.words = renamed("EQ_WORD", ours.words, theirs.words)
        theirs.tags = renamed("EQ_LABEL", ours.tags, theirs.tags)

    def _restore_quotes(self, gold: Tree, system: Tree, ours: list[bool], theirs: list[bool]) -> None:
        """Keep in both trees a quote that only one of them deletes, if both tags are QUOTE_LABELs."""
        labels = self.parameters.lists["QUOTE_LABEL"]
        quotes = [[i for i, word in enumerate(tree.words) if word in QUOTES] for tree in (gold, system)]
        for g, s in zip(*quotes, strict=False):
            if ours[g] != theirs[s] and {gold.labels[g], system.labels[s]} <= labels:
                ours[g] = theirs[s] = True

    @cached_property
    def _names(self) -> tuple[Callable[[str], str | None], Callable[[str], str]]:
        """What a phrase's label, and a tag, are compared as."""
        rules, classes = self.parameters, self._classes["EQ_LABEL"]

        def of_phrase(label: str) -> str | None:
            label = SUFFIXES[rules.dialect].sub("", label)
            if label in self._deleted_phrases or not (label or rules.dialect == "evalb"):
                return None
            return classes.get(label, label) if rules.numbers["LABELED"] else ""

        def of_tag(tag: str) -> str:
            tag = SUFFIXES["spmrl"].sub("", tag) if rules.dialect == "spmrl" else tag
            return classes.get(tag, tag)

        return lru_cache(1 << 12)(of_phrase), lru_cache(1 << 12)(of_tag)

    def _bracketing(self, tree: Tree, keep: list[bool]) -> Bracketing:
        of_phrase, of_tag = self._names
        found = Bracketing(tree, keep, list(map(of_phrase, tree.labels[len(tree) :])))
        found.tags = list(map(of_tag, found.tags))
        if words := self._classes["EQ_WORD"]:
            found.words = [words.get(word, word) for word in found.words]
        return found

    def _length(self, gold: Tree) -> int:
        deleted = self.parameters.lists["DELETE_LABEL_FOR_LENGTH"]
        return sum(tag not in deleted for tag in gold.labels[: len(gold)])

    def _compare(
        self, gold: Tree, ours: Bracketing, theirs: Bracketing, failed: bool, details: bool
    ) -> Counts:
        counts = compare(ours, theirs, failed, self.cutoff, self._length(gold), details)
        counts["changed_tags"] = not failed and ours.tags != theirs.tags
        return counts

    def _left_out(self, gold: Tree, reason: str) -> Counts:
        length = self._length(gold)
        return Counter(
            {"sentences": 1, "length": length, reason: 1, SHORT + reason: int(length <= self.cutoff)}
        )

    def rows(self, totals: Counts) -> list[Row]:
        title = "Labelled" if self.parameters.numbers["LABELED"] else "Brackets without labels"
        return bracket_rows(
            totals, self.cutoff, title + ", discontinuous" * self.parameters.numbers["DISC_ONLY"]
        )

    def summary(self, totals: Counts) -> dict[str, object]:
        return {reason: totals[reason] for reason in OMISSIONS} | super().summary(totals)

    def settings(self, totals: Counts) -> list[str]:
        rules = self.parameters
        settings = [f"rules of {PROGRAMS[rules.dialect]} with {rules.path}"]
        if rules.numbers["DISC_ONLY"]:
            settings.append(
                f"only the {amount(totals['scored'], 'sentence')} with a gap in either tree count"
            )
        if extras := [key for key in ("LA", "TED", "DEP") if rules.numbers[key]]:
            settings.append(f"the further metrics that it asks for ({', '.join(extras)}) are not computed")
        return settings + [GOLD_TAGS] * has_gold_tags(totals)

    def warnings(self, totals: Counts) -> list[str]:
        warnings = []
        if reasons := [f"{totals[key]:,} {reason}" for key, reason in OMISSIONS.items() if totals[key]]:
            left_out = totals["sentences"] - totals["scored"]
            warnings.append(
                f"these rules LEAVE OUT {left_out:,} of {amount(totals['sentences'], 'sentence')} "
                f"({', '.join(reasons)}), which can flatter the system"
            )
        return warnings + failures(totals)


def _by_line(gold: list[Tree], system: list[Tree]) -> list[Tree]:
    """EVALB pairs lines, not trees: an empty line is a failed parse, and a line's trees are one analysis."""
    a_tree_a_line = all(tree.line == number for number, tree in enumerate(gold, 1))
    if not (a_tree_a_line and system and system[-1].line == len(gold)):
        return system
    lines = {line: _joined(list(trees)) for line, trees in groupby(system, lambda tree: tree.line)}
    return [lines.get(tree.line, Tree([], [], [], path=system[0].path, line=tree.line)) for tree in gold]


def _joined(trees: list[Tree]) -> Tree:
    """Several trees side by side, with no node above them."""
    if len(trees) == 1:
        return trees[0]
    joined = Tree(
        [word for tree in trees for word in tree.words], [], [], path=trees[0].path, line=trees[0].line
    )
    nodes = [(i, node) for i, tree in enumerate(trees) for node in range(len(tree.labels))]
    nodes.sort(key=lambda pair: pair[1] >= len(trees[pair[0]]))  # words first
    numbers = {pair: number for number, pair in enumerate(nodes)}
    joined.labels = [trees[i].labels[node] for i, node in nodes]
    joined.parents = [numbers.get((i, trees[i].parents[node]), -1) for i, node in nodes]
    return joined
