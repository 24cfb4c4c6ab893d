"""EVALB's report, character for character, for the scripts that read it."""

from collections.abc import Iterable, Sequence

from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.counts import Counts, add_up
from turboparse.metrics.evalb import ParameterScorer
from turboparse.metrics.report import Report
from turboparse.treebank.tree import Tree

HEADER = (
    "  Sent.                        Matched  Bracket   Cross        Correct Tag\n"
    " ID  Len.  Stat. Recal  Prec.  Bracket gold test Bracket Words  Tags Accracy"
)
RULE = "=" * 76
BRACKETS = ("brackets_correct", "brackets_gold", "brackets_system", "crossing_brackets")


def evalb_report(
    scorer: ConstituentScorer | ParameterScorer, gold: Iterable[Tree], system: Iterable[Tree]
) -> Report:
    sentences = list(scorer.count(gold, system))
    totals = add_up(sentences)
    return Report([(_layout(sentences, scorer.cutoff), scorer.summary(totals))], scorer.warnings(totals))


def _layout(sentences: Sequence[Counts], cutoff: int) -> str:
    lines = [HEADER, RULE]
    for number, counts in enumerate(sentences, 1):
        status = counts["error_sentences"] + 2 * (not counts["scored"] and not counts["error_sentences"])
        correct, gold, system, crossing = (counts[key] for key in BRACKETS)
        words, tags = counts["words"], counts["tags_correct"]
        lines.append(
            f"{number:4}  {counts['length']:3}    {status}  {_percent(correct, gold):6.2f} "
            f"{_percent(correct, system):6.2f}   {correct:3}    {gold:3}  {system:3}    {crossing:3}   "
            f"{words:4}  {tags:4}   {_percent(tags, words):6.2f}"
        )
    totals = add_up(sentences)
    correct, gold, system, crossing = (totals[key] for key in BRACKETS)
    words, tags = totals["words"], totals["tags_correct"]
    brackets = (
        f"{_percent(correct, gold):22.2f} {_percent(correct, system):6.2f} {correct:6} {gold:5} {system:5}  "
        f"{crossing:5}"
    )
    lines += [RULE, f"{brackets * bool(gold and system)}  {words:5} {tags:5}   {_percent(tags, words):6.2f}"]
    lines += ["=== Summary ===", "", "-- All --", *_summary(sentences), "", f"-- len<={cutoff} --"]
    lines += _summary([counts for counts in sentences if counts["length"] <= cutoff])
    return "\n".join(lines)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _summary(sentences: Sequence[Counts]) -> list[str]:
    totals = add_up(sentences)
    correct, gold, system, crossing = (totals[key] for key in BRACKETS)
    recall, precision, valid = _percent(correct, gold), _percent(correct, system), totals["scored"]
    figures: dict[str, float | str] = {
        "Number of sentence": len(sentences),
        "Number of Error sentence": totals["error_sentences"],
        "Number of Skip  sentence": len(sentences) - valid - totals["error_sentences"],
        "Number of Valid sentence": valid,
        "Bracketing Recall": recall,
        "Bracketing Precision": precision,
        "Bracketing FMeasure": 2 * precision * recall / (precision + recall) if correct else "-nan",
        "Complete match": _percent(totals["exact_sentences"], valid),
        "Average crossing": crossing / max(totals["parsed"], 1),
        "No crossing": _percent(totals["uncrossed"], valid),
        "2 or less crossing": _percent(totals["crossed_up_to_twice"], valid),
        "Tagging accuracy": _percent(totals["tags_correct"], totals["words"]),
    }
    return [
        f"{name:25} = {value:{'6.2f' if isinstance(value, float) else '>6'}}"
        for name, value in figures.items()
    ]
