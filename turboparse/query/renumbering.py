"""A draft's sentence when words have come, gone or moved, or DEPS has changed."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from turboparse.formats import marks
from turboparse.formats.named_columns import native_of
from turboparse.query.matcher import Layer
from turboparse.treebank.sentence import COLUMNS, DEPREL, DEPS, HEAD, ID, Sentence

if TYPE_CHECKING:
    from turboparse.query.sentence_draft import SentenceDraft

Row = list[str]


def renumbered(draft: "SentenceDraft") -> tuple[Sentence, dict[int, str]]:
    """The sentence, and each node's new ID, in order."""
    old_rows, nodes = draft.sentence.rows(), draft.nodes
    rows = _rows_in_order(draft, old_rows)
    names, renamed, word, empty = {0: "0"}, {"0": "0"}, 0, 0
    for node, row in rows:
        word, empty = (word, empty + 1) if "." in row[ID] else (word + 1, 0)
        name = row[ID] if draft.order is None else f"{word}.{empty}" if empty else str(word)
        if node is not None:
            names[node] = name
        if node is None or node <= len(draft.sentence) or empty:  # not an added word
            renamed[row[ID]] = name
        row[ID] = name
    deps_layer = Layer.MAIN if draft.in_deps else Layer.ENHANCED
    copies_tree = draft.in_deps and not draft.sentence.has(DEPS)
    for node, row in rows:
        old_head = row[HEAD]
        if (
            node is not None
            and (node, Layer.MAIN) in draft.relabelled
            and not (draft.is_graph or draft.in_deps)
        ):
            head, row[DEPREL] = (*draft.incoming(node), (-1, "_"))[0]
            row[HEAD] = names.get(head, "_")
        else:
            row[HEAD] = renamed.get(row[HEAD], "_")
        if (
            node is not None
            and not draft.is_graph
            and (copies_tree or (node, deps_layer) in draft.relabelled)
        ):
            cut = 0 if draft.in_deps else len("E:")
            edges = sorted(
                draft.incoming(node, deps_layer), key=lambda edge: (nodes.position(edge[0]), edge[1])
            )
            row[DEPS] = "|".join(f"{names[source]}:{label[cut:]}" for source, label in edges) or "_"
        elif draft.order is not None and row[DEPS] != "_":
            row[DEPS] = _renamed_deps(row, old_head, renamed)
    ranges = _ranges(old_rows, renamed)
    lines = ["\t".join(line) for _, row in rows for line in (*ranges.get(row[ID], ()), row)]
    old = draft.sentence
    block = "".join(f"{line}\n" for line in [*old.comments(), *lines]).encode()
    if draft.order is None:
        return Sentence(block, old.path, old.line, old.native), names
    return Sentence(block, old.path, old.line, _native(old, renamed)).with_comment(marks.KEY, None), names


def _native(old: Sentence, renamed: dict[str, str]) -> tuple[Any, ...] | None:
    """The extra columns of CoNLL-U Plus go by ID. Those of CoNLL-X are stale."""
    if (native := native_of(old)) is None:
        return None
    rows = {renamed[name]: row for name, row in native.rows.items() if name in renamed}
    return tuple(native._replace(rows=rows))


def _rows_in_order(draft: "SentenceDraft", old_rows: list[Row]) -> list[tuple[int | None, Row]]:
    """Empty nodes that the rules have not seen follow the last surviving word before them."""
    unseen: dict[int, list[Row]] = defaultdict(list)
    last = 0
    for row in old_rows if draft.layers == Layer.MAIN or draft.is_graph else ():
        if "." in row[ID]:
            unseen[last].append(row)
        elif row[ID].isdigit() and int(row[ID]) not in draft.deleted:
            last = int(row[ID])
    rows: list[tuple[int | None, Row]] = []
    for node in draft.nodes.order():
        rows += [(node, [draft.nodes.column(node, column) for column in range(COLUMNS)])] * (node > 0)
        rows += [(None, row) for row in unseen[node]]
    return rows


def _renamed_deps(row: Row, old_head: str, renamed: dict[str, str]) -> str:
    """The basic edge stands in for a deleted twin, and for the last of a word's edges."""
    edges = [item.partition(":") for item in row[DEPS].split("|")]
    kept = [(renamed[head], label) for head, _, label in edges if head in renamed]
    lost_twin = old_head not in renamed and any(head == old_head for head, _, _ in edges)
    if (lost_twin or not kept) and row[HEAD] not in ("_", *dict(kept)):
        kept.append((row[HEAD], row[DEPREL]))
    kept.sort(key=lambda edge: [int(part) for part in edge[0].split(".")])
    return "|".join(map(":".join, kept)) or "_"


def _ranges(old_rows: list[Row], renamed: dict[str, str]) -> dict[str, list[Row]]:
    """By first word, the multiword tokens whose words are all still side by side. They join `renamed`."""
    ranges = defaultdict(list)
    for row in old_rows:
        if "-" in row[ID]:
            first, last = map(int, row[ID].split("-"))
            words = [int(renamed.get(str(word), -1)) for word in range(first, min(last, len(old_rows)) + 1)]
            if words and words == list(range(max(words[0], 1), words[0] + len(words))):
                renamed[row[ID]] = f"{words[0]}-{words[-1]}"
                ranges[str(words[0])].append([renamed[row[ID]], *row[1:]])
    return ranges
