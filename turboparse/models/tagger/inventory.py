"""The tags of a treebank, the pieces that they share, and which words had them."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.spelling import form_hash
from turboparse.errors import TurboparseError
from turboparse.models.tagger.component import TagLexicon, Tagset
from turboparse.models.tagger.search import AS_LEMMA, WITH_CAPITALS, has_capitals
from turboparse.treebank.sentence import FORM, LEMMA, Sentence

MAX_TAGS = 60_000
CLASSES = 128  # pieces with weights of their own; scoring takes time in proportion
SMALL_INVENTORY = 100  # a column with more values than this packs several facts into each
# The values that say most about a word's place in the sentence.
SYNTACTIC = ("Case=", "VerbForm=")


def split_value(value: str) -> list[str]:
    """`Case=Nom|Number=Sing`, `no_et_nf`, `NNG+JKS` and `N(soort,ev)` all come apart."""
    items = [[item] if "=" in item else re.findall(r"[^\W_]+", item) for item in value.split("|")]
    return [piece for item in items for piece in item]


def _column_pieces(values: set[str]) -> dict[str, list[str]]:
    pieces = {value: split_value(value) for value in values}
    several = sum(len(found) > 1 for found in pieces.values())
    if 4 * several > len(values) or any("=" in value for value in values):
        # In a chain of morphemes the last one governs the word's syntax.
        return {
            value: found + ([f"+{found[-1]}"] if "+" in value and found else [])
            for value, found in pieces.items()
        }
    if len(values) > SMALL_INVENTORY:  # positional tags
        return {value: [f"{place}:{mark}" for place, mark in enumerate(value[:16])] for value in values}
    return {value: [] for value in values}


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers) + 1) for key in keys]


def _commonest(groups: Sequence[Sequence[Hashable]], counts: Sequence[int], room: int) -> list[Hashable]:
    totals: Counter[Hashable] = Counter()
    for group, count in zip(groups, counts, strict=True):
        totals.update(dict.fromkeys(group, count))
    return [member for member, _ in totals.most_common(max(room, 0))]


def learn_tagset(labels: Counter[str], starts_coarse: bool) -> Tagset:
    """`starts_coarse` says that each label's first value is a coarse tag already."""
    if len(labels) > MAX_TAGS:
        raise TurboparseError(f"there are {len(labels):,} different tags and the limit is {MAX_TAGS:,}")
    names, counts = map(list, zip(*labels.most_common(), strict=True))
    tags = [name.split("\t") for name in names]
    columns = [_column_pieces(set(values)) for values in zip(*tags, strict=True)]
    # A positional tag only repeats what another column spells out.
    spelled = any("=" in name for name in names)
    coarse, fine, pieces, simple, packed = [], [], [], [], []
    for tag in tags:
        split = [column[value] for column, value in zip(columns, tag, strict=True)]
        own = [(place, piece) for place, found in enumerate(split) for piece in found]
        own = [(place, piece) for place, piece in own if not (spelled and re.match(r"\d+:", piece))]
        pos = tag[0] if starts_coarse else split[0][0] if split[0] else tag[0][:2]
        plain = [(place, value) for place, value in enumerate(tag) if not split[place] and value != "_"]
        telling = [piece for _, piece in own if piece.startswith((*SYNTACTIC, "+"))]
        coarse.append(pos)
        fine.append((pos, *plain, *(telling if len(plain) < 2 else ())) if plain or telling else tuple(tag))
        pieces.append([piece for piece in dict.fromkeys(own) if piece != (0, pos)])
        simple.append([(0, pos), *plain])
        packed.append([(-1, "\t".join(tag))])
    # Coarse and plain tags come first, however rare they are.
    chosen = _commonest(simple, counts, CLASSES)
    chosen += [piece for piece in _commonest(pieces, counts, CLASSES) if piece not in chosen][
        : CLASSES - len(chosen)
    ]
    chosen += _commonest(packed, counts, -len(chosen) % 16)  # whole tags fill up the last vector
    numbers = {piece: number for number, piece in enumerate(chosen)}
    classes = [
        sorted({numbers[piece] for piece in [*parts, *own, *whole] if piece in numbers})
        for parts, own, whole in zip(simple, pieces, packed, strict=True)
    ]
    bits = {piece: 1 << bit for bit, piece in enumerate(_commonest(pieces, counts, 64))}
    blanks = [
        sum(labels["\t".join(tag)] for tag in tags if tag[place] == "_") for place in range(len(columns))
    ]
    return Tagset(
        names,
        [100 * count > labels.total() for count in blanks],
        np.array([_numbered(coarse), _numbered(fine), counts, list(map(len, classes))], np.uint32).T,
        np.array([sum(bits.get(piece, 0) for piece in own) for own in pieces], np.uint64),
        np.array([number for own in classes for number in own], np.uint16),
    )


class Sightings:
    """Every training word under the lexicon's keys, from which any part of the sentences gives a lexicon."""

    def __init__(self, sentences: Sequence[Sentence], tags: Sequence[Sequence[int]]) -> None:
        def of_words(column: int, find: Callable[[str], int], dtype: type) -> NDArray[Any]:
            words = chain.from_iterable(sentence.column(column) for sentence in sentences)
            return np.fromiter(map(cache(find), words), dtype)

        self.owners = np.repeat(np.arange(len(sentences), dtype=np.int32), list(map(len, sentences)))
        self.tags = np.fromiter(chain.from_iterable(tags), np.int32)
        self.forms, self.lemmas = (of_words(column, form_hash, np.uint32) for column in (FORM, LEMMA))
        self.capital = of_words(FORM, has_capitals, np.bool_)

    def _count(self, keys: NDArray[np.uint32], chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        pairs, counts = np.unique(keys[chosen].astype(np.int64) << 16 | self.tags[chosen], return_counts=True)
        rows: NDArray[np.int64] = np.stack([pairs >> 16, pairs & 0xFFFF, counts])
        return rows[:, np.lexsort((-counts, rows[0]))]

    def lexicon(self, numbers: Sequence[int]) -> TagLexicon:
        chosen = np.isin(self.owners, numbers) & (self.tags >= 0)
        stems = self._count(self.lemmas + np.uint32(AS_LEMMA), chosen)
        parts = [
            self._count(self.forms, chosen),
            self._count(self.forms + np.uint32(WITH_CAPITALS), chosen & self.capital),
            stems[:, np.unique(stems[0], return_index=True)[1]],
        ]
        rows = np.concatenate(parts, axis=1)
        keys, tags, counts = rows[:, np.argsort(rows[0], kind="stable")]
        return TagLexicon(
            keys.astype(np.uint32), tags.astype(np.uint16), counts.clip(0, 0xFFFF).astype(np.uint16)
        )
