"""A trained grammar of any kind, as a model file stores it."""

from dataclasses import dataclass, field

from turboparse.models.grammar.binarise import Binariser
from turboparse.models.grammar.latent import LatentSearch, Refinement
from turboparse.models.grammar.lexical import Events, LexicalSearch
from turboparse.models.grammar.lexicon import Lexicon
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.parser import GrammarParser
from turboparse.models.grammar.pcfg import PcfgSearch
from turboparse.models.grammar.rules import Rules, require
from turboparse.models.grammar.searches import Search
from turboparse.reduce.trees.heads import HeadRules


def binariser(options: GrammarOptions, heads: str | None) -> Binariser:
    markov = (options.ancestors, options.siblings) if options.kind == "pcfg" else None
    return Binariser(HeadRules(heads) if heads else None, markov)


@dataclass
class Grammar:
    options: GrammarOptions
    heads: str | None  # the text of the head rules
    top: str  # the commonest label at the top of a tree
    rules: Rules
    lexicon: Lexicon
    events: Events | None = None  # of a lexicalised grammar
    pruners: list[Refinement] = field(default_factory=list)  # a latent grammar's earlier cycles
    product: list[Refinement] = field(default_factory=list)  # one latent grammar or more

    def check(self) -> None:
        """Raises ValueError if the pieces do not fit together."""
        self.rules.check()
        self.lexicon.check([symbol[1] for symbol in self.rules.symbols[: self.rules.tags]])
        require((self.options.kind == "latent") == bool(self.product), "the latent states are missing")
        require((self.options.kind == "lexical") == bool(self.events), "the events are missing")
        if self.events:
            self.events.check(self.rules, self.lexicon)
        for refinement in self.pruners + self.product:
            refinement.check(self.rules, self.lexicon)

    def parser(self, least: float | None = None) -> GrammarParser:
        """A parser for one thread. `least` replaces the posterior below which it prunes; 0 is exhaustive."""
        self.check()
        search: Search
        if self.product:
            search = LatentSearch(self.rules, self.lexicon, self.pruners, self.product)
        elif self.events:
            search = LexicalSearch(self.rules, self.lexicon, self.events)
        else:
            search = PcfgSearch(self.rules)
        if least is not None:
            search.least = least
        binarise = binariser(self.options, self.heads)
        return GrammarParser(search, self.rules, self.lexicon, binarise, self.top, self.options.functions)
