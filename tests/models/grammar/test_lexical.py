from math import exp, log

import pytest

from tests.models.grammar.samples import SENTENCES, every_tree, nested, sentence, trained, tree_of
from turboparse.models.grammar import text
from turboparse.models.grammar.lexical import HEAD_CHILD, Event
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.training import train_grammar
from turboparse.reduce.trees.head_tables import TABLES
from turboparse.reduce.trees.heads import HeadRules


@pytest.mark.parametrize("words", [*SENTENCES, "she often saw her with them"])
def test_lists_and_totals_match_enumeration(words):
    grammar = trained("lexical")
    parser = grammar.parser(least=0)
    expected = {tree: parser.score(tree_of(tree))[0] for tree, _ in every_tree(grammar, words.split())}
    found = parser.nbest(sentence(words), 10)
    best = sorted(expected.values(), reverse=True)[:10]
    assert [score for _, score in found] == pytest.approx(best)
    assert [expected[nested(tree)] for tree, _ in found] == pytest.approx(best)
    assert parser.log_probability(sentence(words)) == pytest.approx(log(sum(map(exp, expected.values()))))


def test_modifiers_are_generated_outwards():
    tree = tree_of(("NP", ("DT", "a"), ("JJ", "grey"), ("NN", "owl"), ("RB", "here")))
    grammar = train_grammar(
        [tree, tree], options=GrammarOptions("lexical"), heads=HeadRules(TABLES["collins"])
    )
    assert {line for line in text.lines(grammar) if not line.startswith("tag")} == {
        "right\t2\t<goal> _ _\t_\t_\tNP NN owl\n",
        "head\t2\tNP NN owl\tNN\n",
        "right\t2\tNP NN owl\tNN\t_\tRB RB here\n",
        "right\t2\tNP NN owl\tNN\tRB\t<stop>\n",
        "left\t2\tNP NN owl\tNN\t_\tJJ JJ grey\n",
        "left\t2\tNP NN owl\tNN\tJJ\tDT DT a\n",
        "left\t2\tNP NN owl\tNN\tDT\t<stop>\n",
    }


def test_interpolation_gives_a_distribution_in_seen_and_unseen_contexts():
    grammar = trained("lexical")
    estimates = grammar.events.estimates(grammar.rules, grammar.lexicon)
    seen = next(
        event for event in map(Event._make, grammar.events.table.tolist()) if event.kind == HEAD_CHILD
    )
    for event in seen, seen._replace(head_word=999), seen._replace(phrase=999):
        children = range(len(grammar.rules.symbols))
        shares = [exp(estimates.log_probability([event._replace(child=child)])) for child in children]
        assert sum(shares) == pytest.approx(1) and min(shares) > 0


def test_the_preposition_decides_the_attachment():
    parser = trained("lexical").parser()
    trees = [parser.parse(sentence(f"she saw her {word} them")) for word in ("of", "with")]
    assert [tree.labels[tree.parents[tree.parents[3]]] for tree in trees] == ["NP", "VP"]
