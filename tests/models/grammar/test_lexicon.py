import pytest

from tests.models.grammar.samples import sentence, tree_of
from turboparse.formats import as_sentence
from turboparse.models.grammar.options import GrammarOptions
from turboparse.models.grammar.training import train_grammar

WORDS = {"V_prog": "running singing eating hiding", "N_pl": "owls gates ducks saws", "N_sg": "Ann Bob Cy Di"}
TREES = [tree_of(("ROOT", ("X", (tag, word)))) for tag, words in WORDS.items() for word in words.split()]


def tag(grammar, *columns):
    return grammar.parser().parse(sentence(*columns)).labels[0]


@pytest.mark.parametrize("preterminals, tags", [("plain", ["N", "V"]), ("full", ["N_pl", "N_sg", "V_prog"])])
def test_spelling_classes_unknown_words_and_whole_tags_come_back(preterminals, tags):
    grammar = train_grammar(TREES, options=GrammarOptions("pcfg", preterminals))
    assert grammar.lexicon.preterminals == tags
    assert [tag(grammar, word) for word in ("flying", "cats", "Eve")] == list(WORDS)


def test_morphology_is_part_of_a_full_preterminal_and_comes_back_apart():
    trees = [tree_of(("ROOT", ("N", word))) for word in ("owl", "owls")]
    trees[0].morphology, trees[1].morphology = ["Sg"], ["Pl"]
    grammar = train_grammar(trees, options=GrammarOptions("pcfg", "full"))
    assert grammar.lexicon.preterminals == ["N#Pl", "N#Sg"]
    assert grammar.parser().parse(sentence("owls")) == trees[1]


def test_predictions_speak_for_rare_words_but_yield_to_frequent_ones():
    trees = TREES + [tree_of(("ROOT", ("X", ("N_sg", "king"))))] * 20
    grammar = train_grammar(trees, options=GrammarOptions(cycles=1), predicted=list(map(as_sentence, trees)))
    assert grammar.lexicon.uses_predictions
    assert [tag(grammar, "wing", "N_sg"), tag(grammar, "wing"), tag(grammar, "king", "V_prog")] == [
        "N_sg",
        "V_prog",
        "N_sg",
    ]


def test_tagged_text_extends_the_lexicon():
    text = [sentence("thing thing odd", "N_sg N_sg NEW")]
    assert tag(train_grammar(TREES, options=GrammarOptions("pcfg")), "thing") == "V_prog"
    assert tag(train_grammar(TREES, options=GrammarOptions("pcfg"), tagged_text=text), "thing") == "N_sg"
