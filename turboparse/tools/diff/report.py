"""Differences as text, as JSON, and as a treebank for `draw`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from json import dumps
from typing import Any

from turboparse.formats.base import Item
from turboparse.formats.cursor import identifier, sentence_name
from turboparse.formats.kinds import as_sentence
from turboparse.metrics.tables import table
from turboparse.tools.diff import STATUSES, Difference
from turboparse.tools.diff.alignment import Placed
from turboparse.tools.diff.changes import Change
from turboparse.treebank.sentence import FORM, Sentence
from turboparse.treebank.tree import Tree

# A control character in a word would steer the terminal.
VISIBLE = {code: f"\\x{code:02x}" for code in [*range(0x20), *range(0x7F, 0xA0)]}


class Tally:
    """Counts the sentences and the changes that pass through it."""

    def __init__(self) -> None:
        self.sentences: Counter[str] = Counter()
        self.changes: Counter[str] = Counter()

    def differing(self, compared: Iterable[Difference]) -> Iterator[Difference]:
        for found in compared:
            self.sentences[found.status] += 1
            if found.status != "same":
                self.changes.update(change.kind for change in found.changes)
                yield found

    @property
    def differs(self) -> bool:
        return self.sentences.total() > self.sentences["same"]

    def values(self) -> dict[str, dict[str, int]]:
        return {
            "sentences": {status: self.sentences[status] for status in STATUSES},
            "changes": dict(self.changes.most_common()),
        }

    def text(self) -> str:
        tables = (
            table([title, ""], [[name, f"{count:,}"] for name, count in counts.items() if count])
            for title, counts in zip(("Sentences", "Changes"), self.values().values(), strict=True)
            if any(counts.values())
        )
        return "\n\n".join(tables) + "\n"


def _sentence_values(placed: Placed) -> dict[str, Any]:
    number, item = placed
    place, words = item.error(""), item.words if isinstance(item, Tree) else as_sentence(item).column(FORM)
    return {
        "number": number,
        "id": identifier(item),
        "file": place.path,
        "line": place.line,
        "text": " ".join(words),
    }


def values_of(found: Difference) -> dict[str, Any]:
    return {
        "status": found.status,
        "old": list(map(_sentence_values, found.old)),
        "new": list(map(_sentence_values, found.new)),
        "changes": [change._asdict() for change in found.changes],
    }


def as_json(compared: Iterable[Difference], tally: Tally, summary: bool = False) -> Iterator[str]:
    """One object, in pieces, with a line for each difference."""
    yield "{" if summary else '{"differences": ['
    for number, found in enumerate(tally.differing(compared)):
        if not summary:
            yield f"{',' * bool(number)}\n{dumps(values_of(found), ensure_ascii=False)}"
    yield "], " * (not summary) + dumps(tally.values(), ensure_ascii=False)[1:] + "\n"


def as_text(compared: Iterable[Difference], tally: Tally, summary: bool = False) -> Iterator[str]:
    """Like diff(1), it says nothing of versions that are the same."""
    for found in tally.differing(compared):
        if not summary:
            lines = [line if line.isprintable() else line.translate(VISIBLE) for line in _lines(found)]
            yield "\n".join([*lines, "\n"])
    if tally.differs or (summary and tally.sentences):
        yield tally.text()


def _lines(found: Difference) -> Iterator[str]:
    old, new = (list(map(_sentence_values, side)) for side in (found.old, found.new))
    first = (new or old)[0]
    places = " → ".join(f"{side[0]['file']}:{side[0]['line']}" for side in (old, new) if side)
    name = sentence_name(first["number"], None if first["id"] == str(first["number"]) else first["id"])
    yield f"{places}: {name} {found.status}"
    if len(old) == len(new) == 1 and old[0]["text"] == new[0]["text"]:
        yield f"  {first['text']}"
    else:
        yield from (f"{sign} {one['text']}" for sign, side in (("-", old), ("+", new)) for one in side)
    yield from map(_change_line, found.changes)


def _change_line(change: Change) -> str:
    kind, old, new, at, form = change
    what = f"+ {new}" if old is None else f"- {old}" if new is None else f"{old} → {new}"
    return "    " + "  ".join(filter(None, [f"{at} {form}".strip(), kind, what]))


def as_pairs(compared: Iterable[Difference], tally: Tally) -> Iterator[Item]:
    """Each sentence that differs, old and then new. Where their words differ too, the ids say which."""
    for found in tally.differing(compared):
        texts = [_sentence_values(one)["text"] for one in (*found.old, *found.new)]
        is_pair = len(found.old) == len(found.new) == 1 and texts[0] == texts[1]
        for version, side in ("old", found.old), ("new", found.new):
            for number, item in side:
                if isinstance(item, Sentence):
                    name = identifier(item) or str(number)
                    item = item.with_comment("sent_id", name if is_pair else f"{name}/{version}")
                yield item
