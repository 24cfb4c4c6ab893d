"""What differs between two versions of a sentence: its comments, its words and their columns, its graph."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from turboparse.formats.named_columns import conllu_columns, native_of
from turboparse.tools.diff.matching import Block, matched, pair, refined
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import COLUMN_NAMES, DEPS, FORM, HEAD, ID, Sentence

Row = dict[str, str]  # by the columns' names
ID_, FORM_, HEAD_, DEPS_ = (COLUMN_NAMES[column] for column in (ID, FORM, HEAD, DEPS))
WITH_IDS = (HEAD_, "PHEAD", DEPS_)
# These formats have columns that a sentence does not show. The last may be followed by the arguments.
OWN_COLUMNS = {
    "conllx": "ID FORM LEMMA CPOSTAG POSTAG FEATS HEAD DEPREL PHEAD PDEPREL",
    "conll08": "ID FORM LEMMA GPOS PPOS SPLIT_FORM SPLIT_LEMMA PPOSS HEAD DEPREL PRED",
    "conll09": "ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED",
}


class Change(NamedTuple):
    kind: str  # a column's name, or "comment", "tokens", "phrase", "edge"…
    old: str | None  # None for what was added
    new: str | None  # None for what was removed
    at: str = ""  # the word's id or the words' span, in the new version unless it is only in the old
    form: str = ""


def span(places: Sequence[int]) -> str:
    """Of words counted from 0, as ids."""
    return f"{places[0] + 1}-{places[-1] + 1}" if places[0] != places[-1] else str(places[0] + 1)


def paired(blocks: Iterable[Block]) -> Iterator[tuple[int | None, int | None]]:
    """Each place with its match. Unmatched ones pair up if they are equally many, or else stand alone."""
    for block in blocks:
        if len(block.old) == len(block.new):
            yield from zip(block.old, block.new, strict=True)
        else:
            yield from _alone(block)


def comment_changes(old: Sequence[str], new: Sequence[str]) -> Iterator[Change]:
    """A comment `key = value` is compared with the one that has its key."""
    keys = ([line.partition("=")[0].strip() if "=" in line else "" for line in lines] for lines in (old, new))
    for block in matched(next(keys), next(keys)) if old != new else ():
        for before, after in paired([block]) if block.matched else _alone(block):
            lines = None if before is None else old[before], None if after is None else new[after]
            if lines[0] != lines[1]:
                yield Change("comment", *lines)


def _alone(block: Block) -> list[tuple[int | None, int | None]]:
    return [*((at, None) for at in block.old), *((None, at) for at in block.new)]


class Words:
    """Two versions of a sentence's words, lined up. Heads and spans are compared through it."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self.old, self.new = old, new
        self.blocks = refined(matched(old, new), self._respelt)
        # Each word's block. A stretch that was tokenised anew is one.
        self.old_units = [unit for unit, block in enumerate(self.blocks) for _ in block.old]
        self.new_units = [unit for unit, block in enumerate(self.blocks) for _ in block.new]
        self.units: tuple[dict[str, object], ...] = tuple(
            {str(word): unit for word, unit in enumerate(units, 1)}
            for units in (self.old_units, self.new_units)
        )

    def _respelt(self, block: Block) -> Iterable[Block]:
        old, new = self._forms(block)
        return (
            map(pair, block.old, block.new) if len(old) == len(new) and "".join(old) != "".join(new) else ()
        )

    def _forms(self, block: Block) -> tuple[list[str], list[str]]:
        return self.old[block.old.start : block.old.stop], self.new[block.new.start : block.new.stop]

    def changes(self, old: list[Row], new: list[Row]) -> Iterator[Change]:
        for block in self.blocks:
            if block.matched:
                yield from self.row_changes(old[block.old[0]], new[block.new[0]])
            else:
                before, after = self._forms(block)
                kind = (
                    "tokens"
                    if "".join(before).replace(" ", "") == "".join(after).replace(" ", "")
                    else "words"
                )
                yield Change(
                    kind, " ".join(before) or None, " ".join(after) or None, span(block.new or block.old)
                )

    def row_changes(self, old: Row, new: Row) -> Iterator[Change]:
        for name in old | new:
            before, after = old.get(name, "_"), new.get(name, "_")
            if before == after and name not in WITH_IDS:
                continue
            if name != ID_ and self._meaning(name, before, 0) != self._meaning(name, after, 1):
                if before == after:  # The same number is now another word's.
                    before, after = self._named(before, self.old), self._named(after, self.new)
                yield Change(name, before, after, new[ID_], new[FORM_])

    def unit(self, id: object, side: int) -> object:
        """What an id stands for, in terms that are the same for both versions."""
        return self.units[side].get(str(id), str(id))

    def _meaning(self, name: str, value: str, side: int) -> object:
        if name in (HEAD_, "PHEAD"):
            return self.unit(value, side)
        if name == DEPS_:
            arcs = (arc.partition(":") for arc in value.split("|"))
            return [(self.unit(head, side), label) for head, _, label in arcs]
        return value

    @staticmethod
    def _named(head: str, forms: list[str]) -> str:
        word = head.partition(":")[0]
        return (
            f"{head} ({forms[int(word) - 1]})"
            if word.isdecimal() and 0 < int(word[:9]) <= len(forms)
            else head
        )


def _rows(sentence: Sentence, with_hidden: bool) -> tuple[list[Row], list[Row], list[Row]]:
    """The words, the multiword tokens and the empty nodes."""
    rows = [dict(zip(COLUMN_NAMES, row, strict=True)) for row in sentence.rows()]
    if with_hidden and (native := native_of(sentence)):
        shown = conllu_columns(native.names)
        for row in rows:
            own = zip(native.names, shown, native.rows.get(row[ID_], ()), strict=False)
            row |= {name: value for name, column, value in own if column is None}
    elif with_hidden and sentence.native and sentence.native[0] in OWN_COLUMNS:
        columns = sentence.native[2]
        names = OWN_COLUMNS[sentence.native[0]].split()
        names += [f"APRED{number}" for number in range(1, len(columns))]
        rows = [
            dict(zip(names, values, strict=False)) | {ID_: str(word)}
            for word, values in enumerate(zip(*columns, strict=False), 1)
        ]
    words = [row for row in rows if row[ID_].isdigit()]
    return words, [row for row in rows if "-" in row[ID_]], [row for row in rows if "." in row[ID_]]


def sentence_changes(old: Sentence, new: Sentence, words: Words) -> Iterator[Change]:
    yield from comment_changes(old.comments(), new.comments())
    # The columns that only one format has are compared within that format.
    with_hidden = (old.native or ("conllup",))[0] == (new.native or ("conllup",))[0]
    (old_words, old_tokens, old_empty), (new_words, new_tokens, new_empty) = (
        _rows(sentence, with_hidden) for sentence in (old, new)
    )
    keys = (
        [words.unit(row[ID_].partition(".")[0], side) for row in rows]
        for side, rows in enumerate((old_empty, new_empty))
    )
    empty = [places for block in matched(next(keys), next(keys)) for places in paired([block])]
    for before, after in empty:
        if before is not None and after is not None:
            words.units[0][old_empty[before][ID_]] = words.units[1][new_empty[after][ID_]] = ("empty", after)
    yield from words.changes(old_words, new_words)
    yield from _other_rows("empty node", empty, old_empty, new_empty, words)
    ranges = (
        [tuple(words.unit(id, side) for id in row[ID_].split("-")) for row in rows]
        for side, rows in enumerate((old_tokens, new_tokens))
    )
    blocks = matched(next(ranges), next(ranges))
    tokens = (places for block in blocks for places in (paired([block]) if block.matched else _alone(block)))
    yield from _other_rows("multiword token", tokens, old_tokens, new_tokens, words)


def _other_rows(
    kind: str, places: Iterable[tuple[int | None, int | None]], old: list[Row], new: list[Row], words: Words
) -> Iterator[Change]:
    for before, after in places:
        if before is not None and after is not None:
            yield from words.row_changes(old[before], new[after])
        elif before is not None:
            yield Change(kind, old[before][FORM_], None, old[before][ID_])
        elif after is not None:
            yield Change(kind, None, new[after][FORM_], new[after][ID_])


def graph_changes(old: Graph, new: Graph, words: Words) -> Iterator[Change]:
    yield from sentence_changes(old.sentence, new.sentence, words)
    for block in words.blocks:
        if block.matched:
            before, after = (
                (old.frames or "_" * len(old))[block.old[0]],
                (new.frames or "_" * len(new))[block.new[0]],
            )
            if before != after:
                yield Change("frame", before, after, span(block.new), words.new[block.new[0]])
    for kind, arcs in (
        ("top", [[(0, top, "top") for top in graph.tops] for graph in (old, new)]),
        ("predicate", [[(0, word, "idle") for word in graph.idle_predicates] for graph in (old, new)]),
        ("edge", [old.edges, new.edges]),
    ):
        yield from _arc_changes(kind, arcs, words)


def _arc_changes(kind: str, arcs: list[list[tuple[int, int, str]]], words: Words) -> Iterator[Change]:
    """An arc that keeps its ends has changed its label. Arcs are written as in DEPS."""
    by_ends: dict[object, tuple[list[tuple[int, int, str]], ...]] = {}
    for side, own in enumerate(arcs):
        for arc in own:
            by_ends.setdefault((words.unit(arc[0], side), words.unit(arc[1], side)), ([], []))[side].append(
                arc
            )
    for sides in by_ends.values():
        labels = [Counter(arc[2] for arc in own) for own in sides]
        old, new = (
            [arc for arc in sides[side] if labels[side][arc[2]] > labels[1 - side][arc[2]]] for side in (0, 1)
        )
        for before, after in paired([Block(range(len(old)), range(len(new)))]):
            ends = None if before is None else old[before], None if after is None else new[after]
            word = (ends[1] or ends[0] or (0, 0))[1]
            values = (arc and (f"{arc[0]}:{arc[2]}" if arc[0] else arc[2]) for arc in ends)
            form = (words.new if ends[1] else words.old)[word - 1]
            yield Change("edge label" if all(ends) else kind, next(values), next(values), str(word), form)
