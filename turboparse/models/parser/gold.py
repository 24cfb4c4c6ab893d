"""Training sentences as one-root trees with numbered labels."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from turboparse.errors import TurboparseError
from turboparse.models.parser.labels import Labels
from turboparse.models.pipeline.words import check_length
from turboparse.score.weights import CLASS_LIMIT
from turboparse.treebank.sentence import DEPREL, Sentence
from turboparse.treebank.shape import crossing_arcs, top_down

log = logging.getLogger("turboparse")


def _join_roots(heads: list[int]) -> list[int]:
    """Hang all other roots from the one with the most words below it."""
    tops = list(heads)
    for _ in range(len(heads).bit_length()):  # pointer doubling: each word ends at its root
        tops = [top if not top or not heads[top - 1] else tops[top - 1] for top in tops]
    sizes = Counter(top or word for word, top in enumerate(tops, 1))
    main = sizes.most_common(1)[0][0]
    return [head or (main if word != main else 0) for word, head in enumerate(heads, 1)]


def gold_trees(sentences: Sequence[Sentence], role: str) -> list[list[int]]:
    trees = []
    joined = 0
    for sentence in sentences:
        check_length(sentence)
        heads = sentence.tree_heads()
        if heads.count(0) > 1:
            heads = _join_roots(heads)
            joined += 1
        trees.append(heads)
    if joined:
        log.warning(
            "%s sentences with several roots: %d; the others now hang from the largest one", role, joined
        )
    return trees


def _families(names: list[str]) -> list[int]:
    stems = [re.sub(r"(?<=\w)\W.*", "", name) for name in names]
    shared = [stem for stem, size in Counter(stems).most_common(CLASS_LIMIT - len(names)) if size > 1]
    numbers = {stem: number for number, stem in enumerate(shared)}
    return [numbers.get(stem, -1) for stem in stems]


def check_labels(labels: Iterable[str]) -> None:
    if (count := len(set(labels))) > CLASS_LIMIT:
        raise TurboparseError(f"the training data has {count:,} labels and the limit is {CLASS_LIMIT:,}")


def collect_labels(sentences: Sequence[Sentence], trees: Sequence[list[int]]) -> Labels:
    """A label may stand where it was seen: under the root, under a word, or both."""
    on_root: Counter[str] = Counter()
    on_word: Counter[str] = Counter()
    for sentence, tree in zip(sentences, trees, strict=True):
        for label, given, head in zip(sentence.column(DEPREL), sentence.heads(), tree, strict=True):
            if given == head:
                (on_word if head else on_root)[label] += 1
    if not on_word:
        raise TurboparseError("no training sentence has an arc between two words")
    names = [name for name, _ in (on_word + on_root).most_common()]
    check_labels(names)
    return Labels(
        names, [name in on_root for name in names], [name in on_word for name in names], _families(names)
    )


def number_labels(
    sentences: Sequence[Sentence], trees: Sequence[list[int]], labels: Labels
) -> list[list[int]]:
    """-1 for a label that cannot stand where it does, such as a former root's."""
    on_root, on_word = (
        {name: number for number, name in enumerate(labels.names) if allowed[number]}
        for allowed in (labels.on_root, labels.on_word)
    )
    return [
        [
            (on_word if head else on_root).get(label, -1)
            for label, head in zip(sentence.column(DEPREL), tree, strict=True)
        ]
        for sentence, tree in zip(sentences, trees, strict=True)
    ]


def crossing_share(trees: Sequence[list[int]]) -> float:
    return sum(len(crossing_arcs(tree, top_down(tree))) for tree in trees) / sum(map(len, trees))
