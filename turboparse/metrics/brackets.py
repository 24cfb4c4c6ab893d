"""Compare the brackets of two constituent trees, once a set of rules has said what counts."""

from turboparse.metrics import breakdown
from turboparse.metrics.counting import SHORT, Bracketing, count_brackets
from turboparse.metrics.counts import Counts, Match, Row, Share, amount

# A label, and the words beneath it as `Bracketing.by_node` numbers them.
Bracket = tuple[str, int]


def has_gap(span: int) -> bool:
    return bool(span & 1)


def size_of(span: int) -> int:
    return (span & 0xFFFFFFFF) >> 1


def compare(
    gold: Bracketing, system: Bracketing, failed: bool, cutoff: int, length: int, details: bool
) -> Counts:
    """The counts of a sentence that is scored."""
    counts = count_brackets(gold, system, failed, length <= cutoff)
    if details:
        _count_details(counts, gold, system)
    counts["sentences"], counts["length"] = 1, length
    return counts


def _count_details(counts: Counts, gold: Bracketing, system: Bracketing) -> None:
    ours, theirs = gold.brackets(), system.brackets()
    for column, brackets in ("gold", ours), ("system", theirs), ("correct", ours & theirs):
        breakdown.tally(counts, breakdown.LABEL, column, (label for label, _ in brackets.elements()))
        sizes = (breakdown.size_class(size_of(span)) for _, span in brackets.elements())
        breakdown.tally(counts, breakdown.SPAN_LENGTH, column, sizes)
    wrong = ([(span, label) for label, span in side.elements()] for side in (ours - theirs, theirs - ours))
    breakdown.confuse_by_place(counts, *wrong)
    breakdown.confuse(counts, breakdown.TAG_CONFUSION, zip(gold.tags, system.tags, strict=False))


def bracket_rows(totals: Counts, cutoff: int, title: str = "Labelled") -> list[Row]:
    def match(stem: str, title: str, prefix: str) -> Match:
        return Match(stem, title, (f"{prefix}precision", f"{prefix}recall", f"{prefix}F1"))

    rows: list[Row] = [match("brackets", title, "")]
    if totals[SHORT + "scored"]:
        rows.append(match(SHORT + "brackets", f"{title}, up to {cutoff} words", SHORT))
    rows.append(match("unlabelled", "Unlabelled", "unlabelled_"))
    if totals["discontinuous_gold"] or totals["discontinuous_system"]:
        rows.append(match("discontinuous", "Discontinuous only", "discontinuous_"))
    rows.append(Share("exact", "Exact match", "exact_sentences", "scored"))
    if totals[SHORT + "scored"]:
        title = f"Exact match, up to {cutoff} words"
        rows.append(Share(SHORT + "exact", title, SHORT + "exact_sentences", SHORT + "scored"))
    return [
        *rows,
        Share("crossing", "Crossing brackets a sentence", "crossing_brackets", "parsed", scale=1),
        Share("no_crossing", "No crossing bracket", "uncrossed", "scored"),
        Share("tags", "Tags", "tags_correct", "words", remark="same as gold" * has_gold_tags(totals)),
    ]


def has_gold_tags(totals: Counts) -> bool:
    return bool(totals["parsed"] and not totals["changed_tags"])


def failures(totals: Counts) -> list[str]:
    failed = totals["scored"] - totals["parsed"]
    return [f"{amount(failed, 'failed parse')}, counted against the system"] if failed else []
