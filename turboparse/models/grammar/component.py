"""A grammar in the parser's place. Its trees leave as CoNLL-U, so the same pipes serve both."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from turboparse.formats import as_tree
from turboparse.formats.lists import LOG_PROBABILITY, with_rank
from turboparse.formats.table import LIST_FORMATS
from turboparse.models.grammar.model import Grammar
from turboparse.models.grammar.parser import GrammarParser
from turboparse.models.pipeline.columns import with_columns
from turboparse.models.pipeline.component import Analyser
from turboparse.models.pipeline.words import without_arcs
from turboparse.models.pipeline.work import ParseOptions, Work
from turboparse.reduce.encoding import COMMENT
from turboparse.reduce.misc import item_values, with_items
from turboparse.reduce.trees.skeleton import CHAINS
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, XPOS, Sentence
from turboparse.treebank.tree import Tree


@dataclass
class GrammarAnalyser(Analyser[GrammarParser]):
    """Given tags bind it, and predicted ones are only evidence."""

    grammar: Grammar

    can = frozenset({"tree", "untagged", "nbest", "rescore", "probabilities"})

    def make_worker(self) -> GrammarParser:
        return self.grammar.parser()

    def parse(self, work: Work) -> list[Sentence]:
        parsed = []
        with self._parser(work) as parser:
            for place, sentence in enumerate(work.sentences):
                keep_tags = place not in work.untagged
                if work.options.probabilities:  # the natural log of the sum over its trees
                    total = parser.log_probability(sentence, keep_tags)
                    sentence = sentence.with_comment(LOG_PROBABILITY, f"{total:.4f}")
                parsed.append(_with_tree(sentence, parser.parse(sentence, keep_tags), keep_tags, work))
        return parsed

    def nbest(self, work: Work, k: int) -> list[list[Sentence]]:
        lists: list[list[Sentence]] = [[] for _ in work.sentences]
        with self._parser(work) as parser:
            for place, sentence in enumerate(work.sentences):
                keep_tags = place not in work.untagged
                for rank, (tree, score) in enumerate(parser.nbest(sentence, k, keep_tags), 1):
                    lists[place].append(with_rank(_with_tree(sentence, tree, keep_tags, work), rank, score))
        return lists

    @contextmanager
    def _parser(self, work: Work) -> Iterator[GrammarParser]:
        parser = self.worker()
        parser.underivable = 0
        yield parser
        work.tally["underivable"] += parser.underivable

    def score(self, work: Work, lists: list[list[Sentence]]) -> list[list[float]]:
        """Each encoded tree's log probability; for a product, the mean over its grammars."""

        def score(parse: Sentence, sentence: Sentence) -> float:
            assert work.encoding
            tree = replace(as_tree(work.encoding.decode(parse)), words=sentence.column(FORM))
            return fmean(self.worker().score(tree, sentence))

        return [[score(parse, one) for parse in own] for one, own in zip(work.sentences, lists, strict=True)]

    def room(self, options: ParseOptions) -> tuple[Sequence[str], str] | None:
        return (LIST_FORMATS, "probabilities") if options.probabilities else super().room(options)

    def describe(self) -> dict[str, Any]:
        options, product = self.grammar.options, self.grammar.product
        facts = {
            "grammar": options.kind,
            "preterminals": options.preterminals,
            "rules": len(self.grammar.rules.steps),
        }
        return facts | ({"cycles": options.cycles, "grammars": len(product)} if product else {})


def _with_tree(sentence: Sentence, tree: Tree, keep_tags: bool, work: Work) -> Sentence:
    assert work.encoding
    columns = [HEAD, DEPREL]
    if not keep_tags:
        columns += [XPOS, FEATS] if tree.morphology and not sentence.has(FEATS) else [XPOS]
    # Not the sentence's name: in a tree with one, the words `0` and `*` can pass for traces.
    lemmas = sentence.column(LEMMA) if sentence.has(LEMMA) else None
    encoded = work.encoding.encode(replace(tree, lemmas=lemmas, path=sentence.path, line=sentence.line))
    if encoded is None or len(encoded) != len(sentence):
        raise sentence.error(f"{sentence.name()} has words that are tagged as traces; remove them")
    sentence = with_columns(without_arcs(sentence), columns, encoded)
    sentence = with_items(sentence, {CHAINS: item_values(encoded, CHAINS)})
    return sentence.with_comment(COMMENT, encoded.comment(COMMENT))
