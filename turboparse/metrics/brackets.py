"""Compare the brackets of two constituent trees, once a set of rules has said what counts."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from turboparse.metrics import breakdown
from turboparse.metrics.counts import Counts, Match, Row, Share, amount, overlap, record
from turboparse.treebank.tree import Tree

# A label, and the words beneath it as the bits of a number, so that phrases may have gaps.
Bracket = tuple[str, int]
SHORT = "short_"  # prefixes the counts of sentences up to the cut-off length


class Bracketing(NamedTuple):
    """What is scored of a tree. A failed parse has nothing."""

    words: list[str]
    tags: list[str]
    brackets: Counter[Bracket]
    by_node: dict[int, Bracket]


def bracketing(tree: Tree, keep: Sequence[bool], label_of: Callable[[int], str | None]) -> Bracketing:
    """Renumber the kept words, and list the phrases that still have a word and are given a label."""
    kept = [word for word in range(len(tree)) if keep[word]]
    spans = [0] * (len(tree.parents) + 1)  # The spare one takes the top's parent, -1.
    for position, word in enumerate(kept):
        spans[tree.parents[word]] |= 1 << position
    brackets = {}
    for node in range(len(tree), len(tree.parents)):
        if span := spans[node]:
            spans[tree.parents[node]] |= span
            if (label := label_of(node)) is not None:
                brackets[node] = label, span
    return Bracketing(
        [tree.words[word] for word in kept],
        [tree.labels[word] for word in kept],
        Counter(brackets.values()),
        brackets,
    )


def has_gap(span: int) -> bool:
    # Adding the lowest bit carries through the first run of words; any other run stays.
    return bool((span + (span & -span)) & span)


def gapped(brackets: Counter[Bracket]) -> Counter[Bracket]:
    return Counter({bracket: count for bracket, count in brackets.items() if has_gap(bracket[1])})


def compare(
    gold: Bracketing, system: Bracketing, failed: bool, cutoff: int, length: int, details: bool
) -> Counts:
    """The counts of a sentence that is scored."""
    counts: Counts = Counter(scored=1, parsed=int(not failed), words=len(gold.tags))
    ours, theirs = (Counter(span for _, span in side.brackets.elements()) for side in (gold, system))
    record(counts, "brackets", overlap(gold.brackets, system.brackets), ours.total(), theirs.total())
    record(counts, "unlabelled", overlap(ours, theirs), ours.total(), theirs.total())
    gaps = gapped(gold.brackets), gapped(system.brackets)
    record(counts, "discontinuous", overlap(*gaps), gaps[0].total(), gaps[1].total())
    if not failed:
        # A span that both trees have crosses nothing in either.
        missed = [span for span in ours if span not in theirs]
        crossing = sum(
            count
            for span, count in theirs.items()
            if span not in ours and any(span & other not in (0, span, other) for other in missed)
        )
        counts["crossing_brackets"] = crossing
        counts["uncrossed"], counts["crossed_up_to_twice"] = int(crossing == 0), int(crossing <= 2)
        counts["exact_sentences"] = int(gold.brackets.items() == system.brackets.items())
        counts["tags_correct"] = sum(map(str.__eq__, gold.tags, system.tags))
    if length <= cutoff:
        counts.update({SHORT + key: count for key, count in counts.items()})
    if details:
        _count_details(counts, gold, system)
    counts["sentences"], counts["length"] = 1, length
    return counts


def _count_details(counts: Counts, gold: Bracketing, system: Bracketing) -> None:
    ours, theirs = gold.brackets, system.brackets
    for column, brackets in ("gold", ours), ("system", theirs), ("correct", ours & theirs):
        breakdown.tally(counts, breakdown.LABEL, column, (label for label, _ in brackets.elements()))
        sizes = (breakdown.size_class(span.bit_count()) for _, span in brackets.elements())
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
