"""What the tokeniser knows of each form, as the bit fields that pieces.pxi reads."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.spelling import form_hash
from turboparse.models.tokeniser.search import (
    CLOSES_SHIFT,
    GROUP_SHIFT,
    LONGEST_WORD,
    OPENS_SHIFT,
    TAG_SHIFT,
    USE_SHIFT,
    Kind,
    kind_of,
)
from turboparse.models.tokeniser.spacing import Tokens

MOST_TAGS = (1 << USE_SHIFT - TAG_SHIFT) - 1  # any further ones share numbers
KNOWN_FROM_TEXT = 5  # occurrences of a form that only raw text has
CAPITAL_STEPS = [0.02, 0.1, 0.3, 0.7]
ODDS_STEPS = [0.1, 0.3, 0.7, 1.5, 3, 6]  # times what the average word does
PLACE_STEPS = [0.2, 0.4, 0.6]
# A form is counted anywhere; as the first word of a sentence; the last; with a capital further on; as a
# token of one word; a token of several; and as one of those words.
FIELDS = SEEN, OPENS, CLOSES, CAPITAL, ALONE, FUSED, INNER = range(7)

Counts = dict[int, Counter[str]]
Numbers = NDArray[np.int64]


def count_places(sentences: Iterable[Sequence[str]]) -> Counts:
    """What any text shows, given each sentence's forms. Punctuation neither opens nor closes one."""
    seen: Counter[str] = Counter()
    opens: Counter[str] = Counter()
    closes: Counter[str] = Counter()
    is_word = cache(lambda form: any(map(str.isalnum, form)))
    for forms in sentences:
        seen.update(forms)
        if first := next(filter(is_word, forms), None):
            opens[first] += 1
            closes[next(filter(is_word, reversed(forms)))] += 1
    capital = Counter({form: count - opens[form] for form, count in seen.items() if form[0].isupper()})
    return {SEEN: seen, OPENS: opens, CLOSES: closes, CAPITAL: capital}


def _count(sentences: Tokens, tagged: Counter[tuple[str, str]]) -> Counts:
    """The words and their tags are added to `tagged`."""
    counts = count_places([token.form for token in tokens] for tokens in sentences)
    fused = [token for tokens in sentences for token in tokens if token.words]
    tagged.update([(token.form, token.tag) for tokens in sentences for token in tokens if not token.words])
    tagged.update(pair for token in fused for pair in zip(token.words, token.tags, strict=True))
    counts[FUSED] = Counter(token.form for token in fused)
    counts[INNER] = Counter(word for token in fused for word in token.words)
    return counts | {ALONE: counts[SEEN] - counts[FUSED]}


def _entries(counts: Numbers, tags: Numbers) -> Numbers:
    use = np.digitize(counts[ALONE], [1, 2, 5]) + 4 * np.digitize(counts[INNER], [1, 3])
    use += 12 * (counts[FUSED] > counts[ALONE])
    places = 1 + np.digitize((counts[CAPITAL] + 0.2) / (counts[SEEN] - counts[OPENS] + 1), CAPITAL_STEPS)
    for field, shift in (OPENS, OPENS_SHIFT), (CLOSES, CLOSES_SHIFT):
        expected = counts[SEEN] * (counts[field].sum() / max(counts[SEEN].sum(), 1))
        places |= 1 + np.digitize((counts[field] + 0.3) / (expected + 0.3), ODDS_STEPS) << shift
    is_word = counts[ALONE] + counts[INNER] > 0
    entries: Numbers = places * (counts[SEEN] > 0) | tags * is_word << TAG_SHIFT | use << USE_SHIFT
    return entries


def _commonest(rows: Numbers, values: Numbers, size: int, weights: Sequence[int] | None = None) -> Numbers:
    """For each of `size` rows, its most frequent value, or 0."""
    width = int(values.max(initial=0)) + 1
    found: Numbers = np.bincount(rows * width + values, weights, size * width).reshape(size, width).argmax(1)
    return found


def _groups(letters: Numbers, tags: Numbers, ends: Numbers, size: int) -> Numbers:
    """Letters are alike if they begin and end as many of their words, and those have the same tag.

    The arrays have an item for each letter of each known word. `ends` is 1 for its first, 2 for its last.
    """
    words = np.bincount(letters, minlength=size)
    first, last = (
        np.digitize((np.bincount(letters, ends == end, size) + 0.4) / (words + 1), PLACE_STEPS)
        for end in (1, 2)
    )
    groups: Numbers = _commonest(letters, tags, size) << 5 | first << 3 | last << 1 | (words > 4)
    return groups * (words > 0)


class Lexicon:
    """A treebank's forms, counted by fold."""

    def __init__(self, folds: Sequence[Tokens], unspaced: Collection[str]) -> None:
        self.tagged: Counter[tuple[str, str]] = Counter()
        self.folds = [_count(fold, self.tagged) for fold in folds]
        self.forms = set().union(*(counts[field] for counts in self.folds for field in (SEEN, INNER)))
        is_free = cache(lambda letter: kind_of(letter, unspaced) == Kind.FREE_LETTER)
        self.free = [form for form in self.forms if unspaced and len(form) > 1 and is_free(form[0])]
        # The lattice stops looking when it meets something that begins no word.
        self.forms.update(form[:end] for form in self.free for end in range(2, len(form[:LONGEST_WORD]) + 1))
        self.forms.update("".join(self.free))

    def tables(self, text: Counts) -> tuple[NDArray[np.uint32], list[NDArray[np.uint32]]]:
        """Hashes, and their entries without each fold in turn, and last with all. Raw text is in no fold."""
        hashes = {form: form_hash(form) for form in self.forms.union(text[SEEN])}
        keys, places = np.unique(np.fromiter(hashes.values(), np.uint32), return_inverse=True)
        row_of, size = dict(zip(hashes, places.tolist(), strict=True)), len(keys)

        def rows(forms: Iterable[str]) -> Numbers:
            return np.fromiter(map(row_of.__getitem__, forms), np.int64)

        def table(counts: Counts) -> Numbers:
            found = np.zeros((len(FIELDS), size), np.int64)
            for field, counter in counts.items():
                np.add.at(found[field], rows(counter), np.fromiter(counter.values(), np.int64))
            return found

        total = table(text)
        for fold in self.folds:
            total += table(fold)
        numbers: dict[str, int] = {}
        seen_tags = [numbers.setdefault(tag, len(numbers) % MOST_TAGS + 1) for _, tag in self.tagged]
        tagged = rows(form for form, _ in self.tagged)
        tags = _commonest(tagged, np.array(seen_tags, np.int64), size, list(self.tagged.values()))
        letters = rows("".join(self.free))
        owners = np.repeat(rows(self.free), np.fromiter(map(len, self.free), np.int64))
        ends = np.array([end for form in self.free for end in (1, *[0] * (len(form) - 2), 2)], np.int64)
        kept = total[SEEN] >= KNOWN_FROM_TEXT
        kept[rows(self.forms)] = True

        def without(fold: Counts) -> NDArray[np.uint32]:
            entries = _entries(counts := total - table(fold), tags)
            if (known := counts[ALONE:].sum(0)[owners] > 0).any():
                entries |= _groups(letters[known], tags[owners[known]], ends[known], size) << GROUP_SHIFT
            return np.asarray(entries[kept], np.uint32)

        return keys[kept], list(map(without, [*self.folds, {}]))
