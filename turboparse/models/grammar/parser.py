"""Sentences in, trees out, for every kind of grammar."""

from collections.abc import Sequence
from math import inf

from turboparse.models.grammar import pieces
from turboparse.models.grammar.binarise import Binariser, clean
from turboparse.models.grammar.forest import Forest
from turboparse.models.grammar.lexicon import LEAF, Lexicon, Reading
from turboparse.models.grammar.rules import Rules
from turboparse.models.grammar.searches import Search
from turboparse.models.grammar.tokens import analyses_of, given_analyses, preterminal, tokens_of
from turboparse.treebank.sentence import FORM, Sentence
from turboparse.treebank.tree import Tree

SECOND_TRY = 1e-3  # times the usual threshold, if that leaves no derivation
MOST_DERIVATIONS = 8  # for each tree asked for: one tree may have several, by different heads


class GrammarParser:
    """For one thread. XPOS and FEATS are evidence to a grammar that was trained with predictions, and unread
    by others; `keep_tags` makes them binding on either.
    """

    def __init__(
        self, search: Search, rules: Rules, lexicon: Lexicon, binarise: Binariser, top: str, functions: bool
    ) -> None:
        self._search, self._rules, self._lexicon = search, rules, lexicon
        self._binarise, self._top, self._functions = binarise, top, functions
        self._coarse = Forest()
        self.underivable = 0  # how many sentences it has joined from pieces

    def parse(self, sentence: Sentence, keep_tags: bool = False) -> Tree:
        words, readings = sentence.column(FORM), self._read(sentence, keep_tags)
        best = self._best(words, readings, 1)
        return best[0][0] if best else self._fallback(words, readings)

    def nbest(self, sentence: Sentence, k: int, keep_tags: bool = False) -> list[tuple[Tree, float]]:
        """Up to k different trees, `parse`'s first. A score is a log probability, or for latent grammars the
        sum of the rules' log posteriors. A fallback tree comes alone, with its log probability.
        A product's scores are the mean over its grammars.
        """
        words, readings = sentence.column(FORM), self._read(sentence, keep_tags)
        if found := self._best(words, readings, k):
            shift = 0 if self._search.uses_posteriors else self._lexicon.log_unigram(words)
        else:
            tree = self._fallback(words, readings)
            scores = self.score(tree, sentence)
            found, shift = [(tree, sum(scores) / len(scores))], 0
        return [(tree, score + shift) for tree, score in found[:k]]

    def score(self, tree: Tree, sentence: Sentence | None = None) -> list[float]:
        """log P(tree, words) under each grammar; finite, since what they lack only costs much.

        `sentence` has the tagger's predictions. Without it, the tree's own tags stand in for them.
        """
        tree, lexicon = clean(tree, self._functions), self._lexicon
        analyses = analyses_of(tree)
        predicted = analyses if sentence is None else given_analyses(sentence)
        tokens = tokens_of(tree.words, predicted if lexicon.uses_predictions else None)
        leaves = b"".join(r.leaves[: LEAF.size] for r in map(lexicon.read, tokens, analyses))
        steps = self._binarise(tree, [preterminal(analysis, lexicon.is_full) for analysis in analyses])
        words = lexicon.log_unigram(tree.words)
        return [score + words for score in self._search.score(steps, leaves)]

    def log_probability(self, sentence: Sentence, keep_tags: bool = False) -> float:
        """log P(words): over all trees for a plain grammar, and over those that survive pruning for others.

        A product's grammars count equally. It is -inf for a sentence without a derivation.
        """
        if len(sentence) > (most := self._search.most_summed_words):
            raise sentence.error(
                f"this grammar's probabilities are limited to {most} words; split the sentence"
            )
        self._start(self._read(sentence, keep_tags))
        total = self._search.log_total(self._coarse, self._search.least)
        if total == -inf:
            total = self._search.log_total(self._coarse, self._search.least * SECOND_TRY)
        return total + self._lexicon.log_unigram(sentence.column(FORM))

    def _read(self, sentence: Sentence, keep_tags: bool) -> list[Reading]:
        lexicon, given = self._lexicon, given_analyses(sentence)
        tokens = tokens_of(sentence.column(FORM), given if lexicon.uses_predictions else None)
        return list(map(lexicon.read, tokens, given if keep_tags else [None] * len(tokens)))

    def _start(self, readings: Sequence[Reading]) -> None:
        self._coarse.start(b"".join([reading.leaves for reading in readings]))

    def _forest(self, readings: Sequence[Reading]) -> Forest | None:
        search = self._search
        self._start(readings)
        for least in search.least, search.least * SECOND_TRY:
            if search.prune(self._coarse, least) and (forest := search.weigh(self._coarse, least)):
                return forest
        return None

    def _best(self, words: list[str], readings: Sequence[Reading], k: int) -> list[tuple[Tree, float]]:
        forest = self._forest(readings) if 0 < len(words) <= pieces.MAX_WORDS else None
        if forest is None:
            return []
        analyses = [analysis for reading in readings for analysis in reading.analyses]
        trees: dict[object, tuple[Tree, float]] = {}
        done, wanted = 0, max(k, 1)
        while True:
            derivations = forest.derivations(wanted)
            for derivation, score in derivations[done:]:
                tree, leaves = self._rules.build(derivation, words)
                tree.labels[: len(words)] = [analyses[leaf][0] for leaf in leaves]
                morphology = [analyses[leaf][1] for leaf in leaves]
                tree.morphology = morphology if any(morphology) else None
                trees.setdefault((*tree.labels, *tree.parents, *morphology), (tree, score))
            if len(trees) >= k or len(derivations) < wanted or wanted >= MOST_DERIVATIONS * k:
                return list(trees.values())
            done, wanted = wanted, 2 * wanted

    def _fallback(self, words: list[str], readings: list[Reading]) -> Tree:
        """Stretches that a chart can hold; within one that fails, the best cover by shorter sentences."""
        found = []
        self.underivable += 1
        for first, last in pieces.short_spans(words) if len(words) > pieces.MAX_WORDS else [(0, len(words))]:
            if best := self._best(words[first:last], readings[first:last], 1):
                found.append(best[0][0])
                continue
            for start, end in pieces.best_cover(self._search.chart.sentences()):
                span = slice(first + start, first + end)
                if best := self._best(words[span], readings[span], 1):
                    found.append(best[0][0])
                else:
                    found += map(_bare_word, words[span], readings[span])
        return pieces.join(found, self._top)


def _bare_word(word: str, reading: Reading) -> Tree:
    tag, morphology = reading.analyses[reading.likeliest]
    return Tree([word], [tag], [-1], morphology=[morphology])
