"""A trained classifier of unary chains."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from turboparse.atoms.batch import Batch
from turboparse.atoms.lexicon import Lexicon
from turboparse.models.pipeline.component import Component
from turboparse.models.pipeline.work import Work
from turboparse.models.restore.chain_search import ChainSearch
from turboparse.models.restore.menus import Menus
from turboparse.reduce.misc import item_values
from turboparse.reduce.trees.encoding import without_edges
from turboparse.reduce.trees.skeleton import CHAINS
from turboparse.score.weights import Weights
from turboparse.treebank.sentence import Sentence


def unary_tags(sentence: Sentence) -> list[str]:
    """For each word of an encoded tree, the chains on its spine by level, as in `0=NP|2=S`."""
    return list(map(_unary_tag, item_values(sentence, CHAINS)))


@lru_cache(maxsize=4096)
def _unary_tag(chains: str) -> str:
    own = enumerate(map(without_edges, chains.split(",")))
    return "|".join(f"{level}={chain}" for level, chain in own if chain) or "_"


@dataclass
class Unaries(Component["UnariesWorker"]):
    lexicon: Lexicon
    scheme: str  # with `gaps`, how to read the arcs; decoding must read them the same way
    gaps: bool
    templates: list[str]
    menus: Menus
    weights: Weights

    can = frozenset({"tree"})

    def make_worker(self) -> "UnariesWorker":
        return UnariesWorker(self)

    def run(self, work: Work) -> None:
        hints = work.unary_tags
        if hints and work.sizes:
            hints = [own for own, size in zip(hints, work.sizes, strict=True) for _ in range(size)]
        work.sentences = self.worker().restore(work.sentences, work.options.probabilities, hints)


class UnariesWorker:
    def __init__(self, unaries: Unaries) -> None:
        self.batch, self.weights = Batch(unaries.lexicon), unaries.weights
        self.search = ChainSearch(self.batch, unaries.scheme, unaries.gaps, unaries.templates, unaries.menus)

    def restore(
        self,
        sentences: Sequence[Sentence],
        keep_probabilities: bool = False,
        hints: list[list[str]] | None = None,
    ) -> list[Sentence]:
        """Any parser's arcs and labels, with predicted chains in place of any that they had."""
        self.batch.fill(sentences, hints)
        return self.search.run(self.weights, keep_probabilities)
