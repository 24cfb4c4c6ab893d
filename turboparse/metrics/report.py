"""An evaluation, as text for people and as one flat object for programs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import tee
from typing import Any

from turboparse.metrics import breakdown
from turboparse.metrics.counting import add
from turboparse.metrics.counts import Counts, History, Item, Match, Ratio, Row, Scorer, Share, add_up, amount
from turboparse.metrics.tables import table

Section = tuple[str, dict[str, Any]]  # the same content as text and by key
BREAKDOWNS = {
    breakdown.LABEL: "Label",
    breakdown.ARC_LENGTH: "Arc length",
    breakdown.SPAN_LENGTH: "Words in phrase",
}
CONFUSIONS = {breakdown.LABEL_CONFUSION: "label", breakdown.TAG_CONFUSION: "tag"}
FEW_SENTENCES = 50


@dataclass
class Report:
    sections: list[Section] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def text(self) -> str:
        return "\n\n".join(text for text, _ in self.sections) + "\n"

    def values(self) -> dict[str, Any]:
        return {key: value for _, values in self.sections for key, value in values.items()}


def evaluate(
    scorer: Scorer[Item],
    gold: Iterable[Item],
    system: Iterable[Item],
    other: Iterable[Item] | None = None,
    *,
    details: bool = False,
    samples: int = 10_000,
    seed: int = 1,
) -> Report:
    """Score `system`; with `details`, break the scores down; with `other`, test the difference."""
    by_length: dict[str, Counts] = defaultdict(Counter)
    ours, theirs = History(), History()
    if other is None:
        sentences = scorer.count(gold, system, details)
    else:
        gold, again = tee(gold)
        sentences = _in_step(scorer.count(gold, system, details), scorer.count(again, other), ours, theirs)
    for counts in sentences:
        add(by_length[breakdown.sentence_class(counts["length"])], counts)
    totals = add_up(by_length.values())
    rows = scorer.rows(totals)
    settings = _settings(f"{amount(totals['sentences'], 'sentence')}. Settings:", scorer, totals)
    report = Report(
        [(f"{_scores(rows, totals)}\n\n{settings}", scorer.summary(totals))], scorer.warnings(totals)
    )
    if details:
        report.sections += _breakdowns(totals)
        headline = [row.score for row in rows if row.score.name in scorer.headline]
        report.sections.append(_by_sentence_length(headline, by_length))
        report.sections += _confusions(totals)
    if other is not None:
        _contrast(report, scorer, ours, theirs, samples, seed)
    return report


def _in_step(
    system: Iterable[Counts], other: Iterable[Counts], ours: History, theirs: History
) -> Iterator[Counts]:
    """The system's counts. Both are read together, so that no gold sentence has to wait in memory."""
    for counts, rival in zip(system, other, strict=True):
        ours.append(counts)
        theirs.append(rival)
        yield counts


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _settings(title: str, scorer: Scorer[Any], totals: Counts) -> str:
    return "\n  ".join([title, *scorer.settings(totals), *scorer.warnings(totals)])


def _scores(rows: Sequence[Row], totals: Counts) -> str:
    text = _matches("Metric", [row for row in rows if isinstance(row, Match)], totals)
    shares = [
        [row.title, _number(row.score.of(totals)), str(totals[row.part]), str(totals[row.whole]), row.remark]
        for row in rows
        if isinstance(row, Share)
    ]
    return (
        text + "\n\n" + table(["Metric", "Score", "Count", "Of", ""], shares, left=(0, 4)) if shares else text
    )


def _matches(title: str, rows: Sequence[Match], totals: Counts) -> str:
    # Accuracy on aligned words repeats the recall unless the tokenisations differ.
    aligned = any(row.aligned and totals[f"{row.stem}_aligned"] != totals[row.keys[1]] for row in rows)
    header = [title, "Precision", "Recall", "F1", *["Aligned"] * aligned, "Correct", "Gold", "System", ""]
    body = []
    for row in rows:
        scores = [_number(ratio.of(totals)) for ratio in row.ratios]
        if aligned:
            scores.append(_number(row.aligned_accuracy.of(totals)) if row.aligned else "")
        body.append([row.title, *scores, *(str(totals[key]) for key in row.keys), row.remark])
    return table(header, body, left=(0, len(header) - 1))


def _breakdowns(totals: Counts) -> Iterable[Section]:
    for name, title in BREAKDOWNS.items():
        rows, counts = breakdown.table_rows(totals, name)
        if rows:
            keys = "precision", "recall", "F1", "correct", "gold", "system"
            values = {
                f"{name}/{row.title}/{key}": value
                for row in rows
                for key, value in zip(keys, row.values(counts).values(), strict=True)
            }
            yield _matches(title, rows, counts), values


def _by_sentence_length(ratios: Sequence[Ratio], by_length: dict[str, Counts]) -> Section:
    body, values = [], {}
    for size in filter(by_length.__contains__, breakdown.SENTENCE_SIZES):
        counts = by_length[size]
        scores = {ratio.name: ratio.of(counts) for ratio in ratios}
        body.append([size, str(counts["sentences"]), *map(_number, scores.values())])
        for name, value in {"sentences": counts["sentences"], **scores}.items():
            values[f"{breakdown.SENTENCE_LENGTH}/{size}/{name}"] = value
    return table(["Sentence length", "Sentences", *(ratio.name for ratio in ratios)], body), values


def _confusions(totals: Counts) -> Iterable[Section]:
    for name, noun in CONFUSIONS.items():
        if found := breakdown.confusions(totals, name):
            body = [[gold, system, str(count)] for gold, system, count in found]
            values = {f"{name}/{gold} -> {system}": count for gold, system, count in found}
            yield table([f"Gold {noun}", f"System {noun}", "Count"], body, left=(0, 1)), values


def _contrast(
    report: Report, scorer: Scorer[Any], system: History, other: History, samples: int, seed: int
) -> None:
    from turboparse.metrics.significance import CONFIDENCE, paired_bootstrap

    totals = other.totals
    theirs = {row.score: row for row in scorer.rows(totals)}
    rows = [row for row in scorer.rows(system.totals) if row.score in theirs]
    contrasts = paired_bootstrap(system, other, [row.score for row in rows], samples, seed)
    body, values = (
        [],
        {"samples": samples, "seed": seed, "settings_other": scorer.summary(totals)["settings"]},
    )
    for row in rows:
        if (contrast := contrasts.get(name := row.score.name)) is None:
            continue
        cells = [row.title]
        for suffix, estimate in zip(("", "_other", "_difference"), contrast[:3], strict=True):
            values |= dict(zip((name + suffix + end for end in ("", "_low", "_high")), estimate, strict=True))
            sign = "+" * (suffix == "_difference")
            cells += [f"{estimate.value:{sign}.2f}", f"[{estimate.low:{sign}.2f}, {estimate.high:{sign}.2f}]"]
        values[f"{name}_p"] = contrast.p
        remark = theirs[row.score].remark
        remarks = [row.remark] if row.remark == remark else [row.remark, remark and f"other: {remark}"]
        trivial = contrast.system.value == contrast.other.value in (0, 100)
        if name in scorer.headline or not trivial:
            p = "<0.001" if contrast.p < 0.001 else f"{contrast.p:.3f}"
            body.append([*cells, p, "; ".join(filter(None, remarks))])
    interval = f"{CONFIDENCE}% interval"
    header = ["Metric", "System", interval, "Other", interval, "Difference", interval, "p", ""]
    method = f"Paired bootstrap over sentences: {samples:,} resamples, seed {seed}; p is two-sided."
    text = f"{table(header, body, left=(0, 8))}\n\n{method}"
    if values["settings_other"] != report.values()["settings"]:
        text += "\n" + _settings("Settings for the other system:", scorer, totals)
    report.sections.append((text, values))
    report.warnings += [f"in the other file: {warning}" for warning in scorer.warnings(totals)]
    if len(system) < FEW_SENTENCES:
        report.warnings.append(f"with only {amount(len(system), 'sentence')}, intervals and p are unreliable")
