from collections import Counter
from math import exp, log

import nltk
import pytest

from tests.models.grammar.samples import SENTENCES, nested, sentence, trained, tree_of, treebank
from turboparse.models.grammar import text
from turboparse.models.grammar.binarise import clean
from turboparse.models.grammar.lexicon import LEAF
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.tokens import tokens_of
from turboparse.models.grammar.training import train_grammar


def in_nltk(grammar, words):
    """The grammar as it is written out, with these words' probabilities; the rest goes to another word."""
    symbol, rule = nltk.Nonterminal, nltk.ProbabilisticProduction
    records = [line.rstrip("\n").split("\t") for line in text.lines(grammar)]
    rules = [
        rule(symbol(record[2]), list(map(symbol, record[3].split())), prob=float(record[1]))
        for record in records
        if record[0] == "rule"
    ]
    lexicon, used = grammar.lexicon, Counter()
    for place, token in enumerate(tokens_of(words)):
        for score, _, tag, *_ in LEAF.iter_unpack(lexicon.read(token, None).leaves):
            # Divided among the places, since a word may come twice.
            probability = score * exp(lexicon.log_unigram([token.form])) / len(words)
            rules.append(rule(symbol(lexicon.preterminals[tag]), [str(place)], prob=probability))
            used[lexicon.preterminals[tag]] += probability
    rules += [rule(symbol(tag), ["other"], prob=1 - share) for tag, share in used.items()]
    return nltk.PCFG(symbol("<goal>"), rules), list(map(str, range(len(words)))), len(words) * log(len(words))


@pytest.mark.parametrize("markov", [(0, 0), (1, 1), (2, 9)])
@pytest.mark.parametrize("words", SENTENCES)
def test_best_trees_and_their_sum_are_nltks(markov, words):
    grammar = trained("pcfg", ancestors=markov[0], siblings=markov[1])
    theirs, places, shift = in_nltk(grammar, words.split())
    best = next(nltk.ViterbiParser(theirs).parse(places))
    probabilities = {(rule.lhs(), rule.rhs()): rule.prob() for rule in theirs.productions()}
    every = [
        sum(log(probabilities[rule.lhs(), rule.rhs()]) for rule in tree.productions()) + shift
        for tree in nltk.ChartParser(theirs).parse(places)
    ]
    parser = grammar.parser(least=0)
    ours = parser.nbest(sentence(words), 20)
    assert ours[0][1] == pytest.approx(log(best.prob()) + shift)
    assert [score for _, score in ours] == pytest.approx(sorted(every, reverse=True)[:20])
    assert parser.log_probability(sentence(words)) == pytest.approx(log(sum(map(exp, every))))
    assert [parser.score(tree)[0] for tree, _ in ours] == pytest.approx([score for _, score in ours])


def test_without_markovisation_a_tree_has_the_probability_of_its_flat_rules():
    def as_nltk(node):
        return nltk.Tree(node[0], [node[0]] if isinstance(node[1], str) else list(map(as_nltk, node[1:])))

    trees = [clean(tree) for tree in treebank(200)]
    flat = [as_nltk(nested(tree)).productions() for tree in trees]
    induced = nltk.induce_pcfg(nltk.Nonterminal("ROOT"), [rule for rules in flat for rule in rules])
    probabilities = {(rule.lhs(), rule.rhs()): rule.prob() for rule in induced.productions()}
    grammar = trained("pcfg", ancestors=0, siblings=9)
    parser, lexicon = grammar.parser(), grammar.lexicon
    for tree, rules in zip(trees[:30], flat, strict=False):
        readings = map(lexicon.read, tokens_of(tree.words), [(tag, "") for tag in tree.labels])
        words = sum(log(LEAF.unpack(one.leaves)[0]) for one in readings) + lexicon.log_unigram(tree.words)
        expected = sum(log(probabilities[rule.lhs(), rule.rhs()]) for rule in rules)
        assert parser.score(tree) == pytest.approx([expected + words])


def test_a_unary_cycle_gives_a_geometric_series():
    word = ("N", "owl")
    trees = [tree_of(("ROOT", ("NP", ("NP", word)))), tree_of(("ROOT", ("NP", word)))]
    parser = train_grammar(trees, options=GrammarOptions("pcfg", ancestors=0)).parser()
    found = parser.nbest(sentence("owl"), 4)
    assert [tree.labels.count("NP") for tree, _ in found] == [1, 2, 3, 4]
    assert [exp(score) for _, score in found] == pytest.approx([2 / 3, 2 / 9, 2 / 27, 2 / 81])
    assert parser.log_probability(sentence("owl")) == pytest.approx(0, abs=1e-12)


def test_the_closure_makes_chains_that_no_tree_had():
    one, two = ("N", "owl"), ("V", "sings")
    trees = [tree_of(("ROOT", ("A", ("B", one, two)))), tree_of(("ROOT", ("C", ("B", two), one)))]
    parser = train_grammar(trees, options=GrammarOptions("pcfg", ancestors=0)).parser()
    tree = parser.parse(sentence("sings", "V"), keep_tags=True)
    assert nested(tree) == ("ROOT", ("A", ("B", two))) and not parser.underivable
