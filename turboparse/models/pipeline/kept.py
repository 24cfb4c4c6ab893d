"""`parse --keep`: the heads and labels that a sentence comes with, and what they leave open."""

from collections.abc import Sequence
from dataclasses import dataclass

from turboparse.treebank.sentence import ANALYSIS_PREFIX, DEPREL, HEAD, MISC, Sentence

FREE = -1
SPARES = 4  # as in bounds.pxi
PROBABILITY = f"{ANALYSIS_PREFIX}Prob="


@dataclass
class Kept:
    """The lists are by word, from 0 for the root. The given arcs join the words into fragments."""

    heads: list[int]  # or FREE
    labels: list[str]  # or "_"
    tops: list[int]  # the highest word of each word's fragment
    may_be_root: list[bool]
    unseen: int = 0  # the first word whose label the model never saw

    def allows(self, head: int, word: int) -> bool:
        if self.heads[word] != FREE:
            return head == self.heads[word]
        return self.tops[head] != word if head else self.may_be_root[word]

    def spares(self) -> list[list[int]]:
        """A few heads for each word, among which there is a tree: a projective one, if the given arcs allow.

        A fragment may hang from the word on either side of it, or from one that may be the root.
        """
        size, anchor = len(self.heads), self.may_be_root.index(True)
        last = {top: word for word, top in enumerate(self.tops)}
        first = {self.tops[word]: word for word in reversed(range(size))}
        spares: list[list[int]] = [[]]
        for word in range(1, size):
            near = (
                {self.heads[word]}
                if self.heads[word] != FREE
                else {0, anchor, first[word] - 1, last[word] + 1}
            )
            spares.append(sorted(head for head in near if head < size and self.allows(head, word)))
        return spares

    def label_numbers(self, numbers: dict[str, int]) -> list[int]:
        return [FREE if label == "_" else numbers.get(label, FREE) for label in self.labels]

    def bounds(self, numbers: dict[str, int]) -> list[dict[str, object]]:
        """As the kernels read them."""
        rows = zip(
            self.heads, self.label_numbers(numbers), self.tops, self.may_be_root, self.spares(), strict=True
        )
        return [
            {
                "head": head,
                "label": label,
                "top": top,
                "may_be_root": may,
                "spares": (own + [-1] * SPARES)[:SPARES],
            }
            for head, label, top, may, own in rows
        ]

    def written_on(self, parsed: Sentence) -> Sentence:
        """With the given labels, known to the model or not. A given head is certain."""
        pairs = zip(self.labels[1:], parsed.column(DEPREL), strict=True)
        columns = {DEPREL: [found if given == "_" else given for given, found in pairs]}
        if PROBABILITY.encode() in parsed.block:
            columns[MISC] = [
                misc if head == FREE else f"{misc.rpartition(PROBABILITY)[0]}{PROBABILITY}1.000"
                for head, misc in zip(self.heads[1:], parsed.column(MISC), strict=True)
            ]
        return parsed.replace(columns)


class KeptReader:
    """A label tells whether its word is the root, if the treebank had it only there or never there."""

    def __init__(self, names: Sequence[str], on_root: Sequence[bool], on_word: Sequence[bool]) -> None:
        self.known = {*names, "_"}
        self.only_root = {name for name, allowed in zip(names, on_word, strict=True) if not allowed}
        self.never_root = {name for name, allowed in zip(names, on_root, strict=True) if not allowed}

    def __call__(self, sentence: Sentence) -> Kept | None:
        """None if nothing is given. Arcs that no tree can hold are an error."""
        if not sentence.has(HEAD) and not sentence.has(DEPREL):
            return None
        given, labels = sentence.column(HEAD), ["_", *sentence.column(DEPREL)]
        # With each free word under the root, the sentence's own checks find bad numbers and cycles.
        closed = sentence.replace({HEAD: ["0" if head == "_" else head for head in given]})
        heads = [0, *closed.tree_heads()]
        tops = _tops(heads)
        for word, head in enumerate(given, 1):
            if head == "_" and labels[word] not in self.only_root:
                heads[word] = FREE
            elif heads[word] and labels[word].lower() == "root" and labels[word] in self.only_root:
                cause = (
                    f"in {sentence.name()}, word {word} is labelled {labels[word]} but has the head {head}"
                )
                raise sentence.error(f"{cause}; write _ for one of them", word)
        roots = [word for word in range(1, len(heads)) if not heads[word]]
        if len(roots) > 1:
            cause = f"{sentence.name()} has words {roots[0]} and {roots[1]} as roots, but a parse has one"
            raise sentence.error(f"{cause}; write _ for the HEAD and DEPREL of one", roots[1])
        free = [word for word, head in enumerate(heads) if head == FREE]
        rootable = {*(roots or [word for word in free if labels[word] not in self.never_root] or free)}
        unseen = next((word for word, label in enumerate(labels) if label not in self.known), 0)
        return Kept(heads, labels, tops, [word in rootable for word in range(len(heads))], unseen)


def _tops(heads: list[int]) -> list[int]:
    tops = [0] * len(heads)
    for word in range(1, len(heads)):
        path = [word]
        while not tops[path[-1]] and heads[path[-1]]:
            path.append(heads[path[-1]])
        top = tops[path[-1]] or path[-1]
        for passed in path:
            tops[passed] = top
    return tops
