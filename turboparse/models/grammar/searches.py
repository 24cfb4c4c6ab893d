"""What the parser asks of each kind of grammar. A search belongs to one thread."""

from abc import ABC, abstractmethod
from math import log

from turboparse.models.grammar.binarise import Step
from turboparse.models.grammar.chart import Chart
from turboparse.models.grammar.forest import Forest
from turboparse.models.grammar.lexicon import LEAF
from turboparse.models.grammar.pieces import MAX_WORDS


class Search(ABC):
    """All scores leave out the words' own probabilities, as the leaves do."""

    chart: Chart  # of the unannotated grammar
    least: float  # the posterior under it that an edge needs by default
    uses_posteriors = False  # whether a derivation's score is no probability
    most_summed_words = MAX_WORDS  # for `log_total`

    @abstractmethod
    def weigh(self, coarse: Forest, least: float) -> Forest | None:
        """The forest whose best derivations are the parses, from the edges of at least this posterior."""

    @abstractmethod
    def score(self, steps: list[Step], leaves: bytes) -> list[float]:
        """The derivation's log probability under each grammar. It is finite even if a rule is unseen."""

    @abstractmethod
    def log_total(self, coarse: Forest, least: float) -> float:
        """The log of the sum over the trees of the forest's leaves."""

    def prune(self, coarse: Forest, least: float) -> bool:
        return self.chart.inside(coarse) > 0 and self.chart.prune(coarse, least)


def leaves_score(leaves: bytes) -> float:
    return sum(log(leaf[0]) for leaf in LEAF.iter_unpack(leaves))
