"""Blending: several parses of a sentence vote, and the best tree with one root wins."""

import math
from collections.abc import Iterator, Sequence

from turboparse.combine.cargo import with_cargo
from turboparse.combine.votes import Ballot
from turboparse.decode.table import DECODERS, MAX_WORDS
from turboparse.errors import TurboparseError
from turboparse.formats import Item, Reader
from turboparse.formats.limits import check_words
from turboparse.formats.lists import name_of, parses, shortfalls, side_by_side, with_rank, without_rank
from turboparse.reduce.encoding import COMMENT, Encoding
from turboparse.reduce.misc import with_items
from turboparse.reduce.schemes import encoding_of
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.sentence import ANALYSIS_PREFIX, Sentence

SENIORITY = 1e-5  # what each file gives up to the one before it, so that ties go to the earlier


def _checked(item: Item) -> Sentence:
    if not isinstance(item, Sentence):
        raise item.error("blend needs dependency trees; give it what `parse` or `encode` writes")
    check_words(len(item), item.path, item.line, MAX_WORDS)
    return item


def _common_encoding(sentences: Sequence[Sentence]) -> Encoding | None:
    """Other tools may have dropped the comment that names it."""
    named = [(sentence, encoding) for sentence in sentences if (encoding := encoding_of(sentence))]
    for sentence, encoding in named[1:]:
        if encoding != named[0][1]:
            raise sentence.error(
                f"{sentence.name()} is encoded as `{encoding.comment}`, but in {named[0][0].path} as "
                f"`{named[0][1].comment}`; only arcs of one encoding can vote together"
            )
    return named[0][1] if named else None


class Blender:
    """For one thread. There is a weight for each list that it will be given."""

    def __init__(self, weights: Sequence[float]) -> None:
        if not all(0 <= weight < math.inf for weight in weights) or not any(weights):
            raise TurboparseError("weights must be numbers from 0 up, and not all 0")
        scale = len(weights) / sum(weights)
        self.weights = [weight * scale * (1 - SENIORITY * place) for place, weight in enumerate(weights)]
        self.ballot = Ballot()
        self.crossing, self.projective = DECODERS["mst"].make(), DECODERS["eisner"].make()

    def blend(self, lists: Sequence[Sequence[Item]], k: int = 1) -> list[tuple[float, Sentence]]:
        """Up to k labelled trees with their votes, best first, on the words and tags of the first list.

        A list's candidates share its weight in proportion to the exponentials of their scores.
        """
        voters = []
        for candidates, weight in zip(lists, self.weights, strict=True):
            if len(candidates) == 1:
                voters.append([(_checked(candidates[0]), weight)])
            elif candidates:
                odds = [math.exp(-shortfall) for shortfall in shortfalls(candidates)]
                share = weight / sum(odds)
                voters.append(
                    [(_checked(one), share * own) for one, own in zip(candidates, odds, strict=True)]
                )
        bests = [own[0][0] for own in voters]
        encoding = _common_encoding(bests)
        for own in voters:
            for sentence, weight in own:
                self.ballot.add(sentence, weight)
        # Crossing arcs would spell phrases with gaps.
        continuous = isinstance(encoding, TreeEncoding) and not encoding.gaps
        found = self.ballot.best(self.projective if continuous else self.crossing, k)
        if encoding:
            cargo = [voter for own in voters for voter in own[:k]]
            named = ((score, tree.with_comment(COMMENT, encoding.comment)) for score, tree in found)
            return [(score, with_cargo(tree, cargo, encoding)) for score, tree in named]
        if ANALYSIS_PREFIX.encode() in bests[0].block:
            return [(score, with_items(tree, None)) for score, tree in found]
        return found


def blend_files(
    readers: Sequence[Reader], weights: Sequence[float] | None = None, nbest: int | None = None
) -> Iterator[Sentence]:
    """Each sentence's blend, or with `nbest` a list of that many."""
    if weights is not None and len(weights) != len(readers):
        raise TurboparseError(f"there are {len(readers)} files but {len(weights)} weights")
    blender = Blender(weights or [1.0] * len(readers))
    for lists in side_by_side((name_of(reader), parses(reader)) for reader in readers):
        for rank, (score, tree) in enumerate(blender.blend(lists, nbest or 1), 1):
            yield with_rank(tree, rank, score) if nbest else without_rank(tree)
