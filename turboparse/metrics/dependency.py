"""Scores of dependency trees and tags: the rows of CoNLL 2018, the CoNLL-X rule, and crossing arcs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from turboparse.metrics import breakdown, punctuation, ud
from turboparse.metrics.alignment import align, stretches
from turboparse.metrics.breakdown import Arcs, Confused
from turboparse.metrics.counting import Comparison
from turboparse.metrics.counts import GOLD_TAGS, Counts, Match, Row, Scorer, Share, amount
from turboparse.treebank.sentence import DEPREL, HEAD, Sentence

TAG_COLUMNS = ("UPOS", "XPOS", "FEATS", "LEMMA")
# The columns without which a row says nothing.
ROW_COLUMNS = {
    "UPOS": ("UPOS",),
    "XPOS": ("XPOS",),
    "UFeats": ("FEATS",),
    "AllTags": ("UPOS", "XPOS", "FEATS"),
    "Lemmas": ("LEMMA",),
    "UAS": ("HEAD",),
    "LAS": ("DEPREL",),
    "BLEX": ("LEMMA",),
    "ELAS": ("DEPS",),
    "EULAS": ("DEPS",),
}
TITLES = {
    "LAS_subtypes": "LAS with subtypes",
    "UAS_nopunct": "UAS, no punctuation",
    "LAS_nopunct": "LAS, no punctuation",
}
PUNCTUATION_RULES = {
    "form": "leave out words whose gold form is all punctuation (CoNLL-X)",
    "tag": "leave out words whose gold tag is a punctuation tag",
}


def has_universal_labels(sample: Sequence[Sentence]) -> bool:
    """Whether nine labels in ten are UD relations. Other schemes share a few of their names."""
    # `encode` names its scheme and format in a comment. It may extend UD relations, and every part matters.
    if any(" " in (sentence.comment("encoding") or "") for sentence in sample[:1]):
        return False
    labels = Counter(chain.from_iterable(sentence.column(DEPREL) for sentence in sample))
    del labels["_"]
    known = ud.RELATIONS | ud.VERSION_1_RELATIONS
    return (
        sum(labels[label] for label in labels if ud.without_subtype(label) in known) >= 0.9 * labels.total()
    )


@dataclass(frozen=True)
class DependencyScorer(Scorer[Sentence]):
    universal: bool = True  # whether labels are UD relations, so that what follows a colon is a subtype
    punct: punctuation.Rule = "form"  # for the rows without punctuation; "none" leaves those rows out

    headline = ("UAS", "LAS", "UPOS")

    def count(
        self, gold: Iterable[Sentence], system: Iterable[Sentence], details: bool = False
    ) -> Iterator[Counts]:
        for ours, theirs in stretches(_parsed_alike(gold), system):
            comparison = Comparison(ours, theirs, align(ours, theirs), self.universal, self.punct)
            yield from comparison.sentences(_count_details if details else None)

    def rows(self, totals: Counts) -> list[Row]:
        parsed = _both_have(totals, "HEAD")
        labelled = parsed and _both_have(totals, "DEPREL")
        names = ["Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas"]
        names += (
            ["UAS"] * parsed + ["LAS"] * labelled + ["CLAS", "MLAS", "BLEX"] * (labelled and self.universal)
        )
        rows: list[Row] = [Match("Tokens", "Tokens"), Match("Sentences", "Sentences")]
        rows += [_row(name, totals, aligned=name != "Words") for name in names]
        rows += [_row(name, totals, aligned=False) for name in ("ELAS", "EULAS")]
        names = ["LAS_subtypes"] * (labelled and self.universal)
        if self.punct != "none":
            names += ["UAS_nopunct"] * parsed + ["LAS_nopunct"] * labelled
        rows += [_row(name, totals, aligned=True) for name in names]
        if parsed:
            rows += [
                Share(
                    f"crossing_{name}",
                    f"Crossing arcs, {name}",
                    f"crossing_{side}_correct",
                    f"crossing_{side}",
                )
                for name, side in (("recall", "gold"), ("precision", "system"))
            ]
        return rows

    def settings(self, totals: Counts) -> list[str]:
        settings = ["CoNLL 2018 rules, punctuation counts"]
        if count := totals["gold_without_ranges"]:
            settings.append(
                f"multiword tokens are ignored in {amount(count, 'sentence')} where only they differ "
                "(the official scorer refuses this)"
            )
        if not _both_have(totals, "HEAD"):
            settings.append(f"{_lacking(totals, ('HEAD',))}, so no arcs are scored")
        elif not _both_have(totals, "DEPREL"):
            settings.append(f"{_lacking(totals, ('DEPREL',))}, so no labels are scored")
        elif not self.universal:
            settings.append("labels are compared whole, as they are not UD relations")
        else:
            settings.append("relation subtypes are ignored")
            if unknown := totals["not_universal"]:
                settings.append(
                    f"CLAS, MLAS and BLEX leave out {amount(unknown, 'gold label')} unknown to UD 2"
                )
        if self.punct != "none" and _both_have(totals, "HEAD"):
            settings.append(
                f"the rows without punctuation {PUNCTUATION_RULES[self.punct]} and compare whole labels"
            )
        if given := [column for column in TAG_COLUMNS if _is_gold(totals, column)]:
            names, tags = ", ".join(given), {"UPOS", "XPOS"}.intersection(given)
            settings.append(f"{GOLD_TAGS} ({names})" if tags else f"the system has the gold {names}")
        if empty := [column for column in (*TAG_COLUMNS, "DEPS") if not totals[f"gold_has_{column}"]]:
            settings.append(f"gold has no {', '.join(empty)}")
        return settings

    def warnings(self, totals: Counts) -> list[str]:
        warnings = []
        if _both_have(totals, "HEAD") and (count := totals["system_unparsed"]):
            warnings.append(f"no heads in {amount(count, 'system sentence')}, counted as wrong")
        for side in "gold", "system":
            for fault, name in ("several_roots", "several roots"), ("cyclic", "a cycle"):
                if count := totals[f"{side}_{fault}"]:
                    where = amount(count, f"{side} sentence")
                    warnings.append(
                        f"{name} in {where}, scored arc by arc (the official scorer refuses this)"
                    )
        if _is_gold(totals, "DEPS") and totals["changed_HEAD"]:
            warnings.append(
                "the system's DEPS are the gold ones though its heads are not: ELAS scores a copy"
            )
        return warnings


def _count_details(
    counts: Counts, gold: Arcs, system: Arcs, correct: Arcs, labels: Confused, tags: Confused
) -> None:
    breakdown.tally_arcs(counts, gold, system, correct)
    breakdown.confuse(counts, breakdown.LABEL_CONFUSION, labels)
    breakdown.confuse(counts, breakdown.TAG_CONFUSION, tags)


def _parsed_alike(gold: Iterable[Sentence]) -> Iterator[Sentence]:
    """Gold sentences without heads among those with heads would count against the system."""
    parsed = None
    for sentence in gold:
        if parsed is None:
            parsed = sentence.has(HEAD)
        elif parsed != sentence.has(HEAD):
            state = "no heads, but those before it do" if parsed else "heads, but those before it do not"
            raise sentence.error(f"in gold, {sentence.name()} has {state}; score only annotated sentences")
        yield sentence


def _both_have(totals: Counts, column: str) -> bool:
    return bool(totals[f"gold_has_{column}"] and totals[f"system_has_{column}"])


def _is_gold(totals: Counts, column: str) -> bool:
    return _both_have(totals, column) and not totals[f"changed_{column}"]


def _lacking(totals: Counts, columns: tuple[str, ...]) -> str:
    for side, name in ("gold", "gold"), ("system", "the system"):
        if not any(totals[f"{side}_has_{column}"] for column in columns):
            return f"{name} has no {', '.join(columns)}"
    return ""


def _row(name: str, totals: Counts, aligned: bool) -> Match:
    remark = ""
    if columns := ROW_COLUMNS.get(name):
        copied = name not in ("LAS", "BLEX") and not any(totals[f"changed_{column}"] for column in columns)
        remark = _lacking(totals, columns) or "same as gold" * copied
    return Match(name, TITLES.get(name, name), aligned=aligned, remark=remark)
