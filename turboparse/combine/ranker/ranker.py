"""A trained ranker, and what `rerank` does with it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from turboparse.atoms.lexicon import Lexicon
from turboparse.combine.ranker import arcs, phrases
from turboparse.combine.ranker.dense import feature_count
from turboparse.combine.ranker.entries import OTHER_KIND, Parse, entries
from turboparse.combine.ranker.pool import Pool
from turboparse.errors import TurboparseError
from turboparse.formats import Reader
from turboparse.formats.lists import RANK, SCORE, with_rank
from turboparse.formats.table import FORMATS, LIST_FORMATS
from turboparse.metrics.counts import amount
from turboparse.models.file import Origin, read_file
from turboparse.models.model import KINDS
from turboparse.models.spelling.component import Spelling
from turboparse.reduce.schemes import encoding_of
from turboparse.reduce.trees.heads import HeadRules
from turboparse.score.weights import Weights
from turboparse.treebank.sentence import Sentence


@dataclass
class TreeFeatures:
    """The half of a ranker that judges a tree by itself, whichever system made it."""

    kind: str  # "sentence" or "tree", as in the table of formats
    lexicon: Lexicon
    templates: dict[str, list[str]]
    guided: bool = False
    unique_labels: list[str] = field(default_factory=list)  # for dependency trees
    head_rules: str = ""  # for constituent trees
    weights: Weights | None = None
    spelling: Spelling | None = None

    def pool(self, systems: int) -> Pool:
        if self.kind == "sentence":
            return arcs.ArcPool(self.lexicon, self.templates, systems, self.unique_labels)
        if self.kind == "tree":
            return phrases.PhrasePool(self.lexicon, self.templates, systems, HeadRules(self.head_rules))
        raise ValueError(f"there are no rankers of {self.kind}")

    def check_guide(self, guide: Reader | None) -> None:
        if self.guided and not guide:
            raise TurboparseError(
                f"the ranker was trained with a --guide of {KINDS[OTHER_KIND[self.kind]]}; give one"
            )
        if guide and not self.guided:
            raise TurboparseError("the ranker was trained without a --guide; leave it out")


@dataclass
class Ranker:
    FILE_KIND = "ranker"

    features: TreeFeatures
    systems: int
    weights: NDArray[np.float32]  # of the dense features, which pool.pyx lists
    training: dict[str, int]  # for `info`
    origin: Origin = field(default=Origin(), init=False, compare=False)

    def validate(self) -> None:
        self.pool()

    def pool(self) -> Pool:
        if self.weights.shape != (feature_count(self.systems),):
            raise ValueError("its weights do not fit its systems")
        if not np.isfinite(self.weights).all():
            raise ValueError("its weights are not finite")
        pool = self.features.pool(self.systems)
        pool.weigh(self.weights.tolist(), self.features.weights)
        return pool

    def rerank(
        self,
        lists: Sequence[Reader],
        guide: Reader | None = None,
        nbest: int | None = None,
        recombine: bool = True,
    ) -> Iterator[Parse]:
        """Each sentence's best tree, or with `nbest` a list. The systems come in the order of training."""
        if len(lists) != self.systems:
            raise TurboparseError(
                f"the ranker weighs {amount(self.systems, 'system')}, but there are lists of {len(lists)}; "
                "give one file for each, in the same order, or --tune it for these"
            )
        self.features.check_guide(guide)
        pool = self.pool()
        for entry in entries(self.features.kind, lists, guide):
            pool.fill(entry.words(self.features.spelling), entry.lists, entry.guide)
            found = pool.best(entry.first, nbest or 1, recombine)
            for rank, (score, tree) in enumerate(found, 1):
                yield _ranked(tree, rank, score - found[0][0]) if nbest else tree

    def output_format(self, first: Reader, ranked: bool) -> str:
        """That of the first list, or the one that it encodes, unless that cannot hold what is written."""
        item, format = first.peek(), first.format or "conllu"
        if self.features.kind == "sentence":
            return "conllu" if ranked else format
        if isinstance(item, Sentence) and (encoding := encoding_of(item)):
            format = encoding.format
        if FORMATS[format].kind != "tree" or not FORMATS[format].writable:
            return "export"
        return "discbracket" if ranked and format not in LIST_FORMATS else format

    def describe(self) -> dict[str, Any]:
        """What `info` says."""
        features = self.features
        facts: dict[str, Any] = {"ranks": KINDS[features.kind], "systems": self.systems}
        if features.guided:
            facts["guide"] = KINDS[OTHER_KIND[features.kind]]
        facts["templates"] = sum(map(len, features.templates.values())) if features.weights else 0
        if clusters := len(features.lexicon.tables["clusters"]):
            facts["clustered words"] = clusters
        if features.unique_labels:
            facts["unique functions"] = features.unique_labels
        return facts | self.training | self.origin.describe()


def _ranked(tree: Parse, rank: int, score: float) -> Parse:
    if isinstance(tree, Sentence):
        return with_rank(tree, rank, score)
    return replace(tree, comments=[*tree.comments, f"{RANK} = {rank}", f"{SCORE} = {score:.4f}"])


def load_ranker(path: str | os.PathLike[str]) -> Ranker:
    return read_file(Ranker, path)
