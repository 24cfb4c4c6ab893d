import copy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from math import inf, isfinite

import numpy as np
import pytest

from tests.models.grammar.samples import nested, sentence, trained, tree_of, treebank, words_of
from turboparse.errors import TurboparseError
from turboparse.formats import as_sentence, read
from turboparse.models.file import read_file, write_file
from turboparse.models.grammar import text
from turboparse.models.grammar.binarise import Binariser, clean
from turboparse.models.grammar.model import Grammar
from turboparse.models.grammar.options import KINDS, GrammarOptions
from turboparse.models.grammar.pieces import short_spans
from turboparse.models.grammar.rules import Rules
from turboparse.models.grammar.training import train_grammar
from turboparse.reduce.trees.head_tables import TABLES
from turboparse.reduce.trees.heads import HeadRules
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.sentence import FORM

every_kind = pytest.mark.parametrize("kind", KINDS)


def is_in_order(tree):
    return tree.is_continuous() and tree == tree.rearranged(tree.parents) and tree.parents.count(-1) == 1


@pytest.mark.parametrize("markov", [None, (0, 0), (2, 2)])
@pytest.mark.parametrize("heads", [None, HeadRules(TABLES["collins"])])
def test_binarising_loses_nothing(markov, heads):
    for tree in map(clean, treebank(40)):
        steps = Binariser(heads, markov)(tree, tree.labels[: len(tree)])
        rules = Rules.from_derivations([steps])
        built, _ = rules.build([rules.rule_numbers.get(step, -1) for step in steps], tree.words)
        assert (built.labels[len(tree) :], built.parents) == (tree.labels[len(tree) :], tree.parents)


@every_kind
def test_new_sentences_are_parsed_alike_after_storing_and_on_threads(kind, tmp_path):
    gold = list(map(clean, treebank(40, seed=1)))
    sentences, parser = list(map(words_of, gold)), trained(kind).parser()
    trees = list(map(parser.parse, sentences))
    assert not parser.underivable and all(map(is_in_order, trees))
    assert sum(ours == theirs for ours, theirs in zip(gold, trees, strict=True)) >= 26
    write_file(trained(kind), tmp_path / "model")
    stored = read_file(Grammar, tmp_path / "model")
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: [*map(stored.parser().parse, sentences)], range(2))) == [trees, trees]
    assert list(text.lines(stored)) == list(text.lines(trained(kind)))


@every_kind
def test_lists_begin_with_the_parse_and_repeat_no_tree(kind):
    parser, words = trained(kind).parser(), sentence("they saw the duck of her with a saw of them with owl")
    found = parser.nbest(words, 6)
    assert found[0][0] == parser.parse(words)
    assert len({nested(tree) for tree, _ in found}) == len(found) > 2
    assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)


@every_kind
def test_tags_bind_only_when_kept(kind):
    parser, words = trained(kind).parser(), sentence("she saw her", "NN VB ODD")
    assert parser.parse(words).labels[:3] == ["PRP", "VB", "PRP"]
    assert parser.parse(words, keep_tags=True).labels[:3] == ["NN", "VB", "ODD"]


@every_kind
def test_a_sentence_without_a_derivation_is_joined_from_pieces_and_counted(kind):
    parser, words = trained(kind).parser(), sentence("she saw her the", "PRP VB PRP DT")
    trees = [parser.parse(one, keep_tags=True) for one in (sentence("she saw her"), words)]
    assert parser.underivable == 1
    assert nested(trees[1]) == ("ROOT", nested(trees[0])[1], ("DT", "the"))
    assert parser.log_probability(words, keep_tags=True) == -inf
    ((tree, score),) = parser.nbest(words, 5, keep_tags=True)
    assert tree == trees[1] and isfinite(score)


@every_kind
def test_a_very_long_sentence_gets_a_tree_and_a_score(kind):
    parser, words = trained(kind).parser(), sentence("she saw the duck of them " * 100)
    tree = parser.parse(words)
    assert parser.underivable == 1 and tree.words == words.column(FORM) and is_in_order(tree)
    assert tree.labels.count("NP") > 100 and isfinite(parser.score(tree)[0])
    with pytest.raises(TurboparseError, match="limited to 200 words"):
        parser.log_probability(words)


def test_long_sentences_are_cut_at_the_strongest_mark():
    words = ["w"] * 100
    words[30], words[50], words[80] = ".", ",", ","
    assert short_spans(words) == [(0, 31), (31, 81), (81, 100)]


@every_kind
def test_a_tree_with_unseen_rules_labels_and_tags_scores_low_but_finite(kind):
    parser = trained(kind).parser()
    usual = tree_of(("ROOT", ("S", ("NP", ("PRP", "she")), ("VP", ("VB", "paints")))))
    for node, label in (0, "ODD"), (0, "DT"), (2, "ODD"), (2, "PP"), (5, "TOP"):
        odd = replace(usual, labels=[*usual.labels[:node], label, *usual.labels[node + 1 :]])
        assert -inf < parser.score(odd)[0] < parser.score(usual)[0] - 2


@every_kind
@pytest.mark.parametrize(
    "case", ["02-empty-top.mrg", "03-traces.mrg", "04-function-tags.mrg", "25-discontinuous.export"]
)
def test_raw_trees_are_cleaned_and_keep_their_top(kind, case, cases, caplog):
    trees = list(filter(None, map(strip_traces, read(cases / case))))
    parser = train_grammar(trees, options=GrammarOptions(kind, cycles=1)).parser()
    for tree in trees:
        listed = parser.nbest(as_sentence(tree), 50, keep_tags=True)
        assert nested(clean(tree)) in [nested(found) for found, _ in listed]
    assert ("have gaps" in caplog.text) == case.endswith("export")


@every_kind
@pytest.mark.parametrize("top", [("N", "owl"), ("NP", ("N", "owl")), ("", ("N", "owl"), ("N", "owl"))])
def test_the_smallest_treebanks(kind, top):
    parser = train_grammar([tree_of(top)], options=GrammarOptions(kind, cycles=1)).parser()
    assert nested(parser.parse(words_of(tree_of(top)))) == top
    assert is_in_order(parser.parse(sentence("a b c")))


@every_kind
def test_damaged_arrays_are_refused_before_any_kernel_runs(kind):
    grammar, checked = trained(kind), 0
    parts = {"rules": grammar.rules, "lexicon": grammar.lexicon, "events": grammar.events}
    for name, part in (parts | {"product": (grammar.product or [None])[0]}).items():
        for field in fields(part) if part else ():
            if isinstance(array := getattr(part, field.name), np.ndarray):
                for wrong in array[:-1], np.full_like(array, 200 if array.dtype == np.uint8 else -9):
                    broken = replace(part, **{field.name: copy.copy(wrong)})
                    with pytest.raises(ValueError):
                        replace(grammar, **{name: [broken] if name == "product" else broken}).parser()
                    checked += 1
    assert checked >= 10


@pytest.mark.parametrize(
    "wrong", [{"kind": "x"}, {"cycles": 9}, {"siblings": -1}, {"kind": "pcfg", "grammars": 2}]
)
def test_impossible_options_are_refused(wrong):
    with pytest.raises(TurboparseError):
        GrammarOptions(**wrong)


@every_kind
def test_random_damage_is_refused_or_still_gives_trees(kind):
    """A checksum catches accidents, so this is damage that a program did before the file was written."""
    grammar, rng = trained(kind), np.random.default_rng(0)
    parts = [grammar.rules, grammar.lexicon, *filter(None, [grammar.events]), *grammar.product]
    arrays = [
        (part, f.name) for part in parts for f in fields(part) if hasattr(getattr(part, f.name), "shape")
    ]
    words, outcomes = [sentence("they saw the duck with a saw"), sentence("of of")], set()
    for part, name in arrays * 12:
        array = getattr(part, name).copy()
        places = rng.integers(array.size, size=rng.choice([1, 1, 2, array.size]))
        array.flat[places] = rng.choice([0, 1, *rng.choice(array.ravel(), 3)], len(places))
        rules, lexicon, *rest = (replace(one, **{name: array} if one is part else {}) for one in parts)
        others = {"product": rest} if grammar.product else {"events": next(iter(rest), None)}
        try:
            parser = replace(grammar, rules=rules, lexicon=lexicon, **others).parser()
        except ValueError:
            outcomes.add("refused")
            continue
        for one in words:
            assert all(len(tree) == len(one) for tree, _ in parser.nbest(one, 3))
            parser.log_probability(one)
        outcomes.add("parsed")
    assert len(outcomes) == 2
