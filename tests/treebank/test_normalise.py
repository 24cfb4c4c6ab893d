from random import Random

import pytest

from tests.formats.helpers import dumps, loads, random_tree, tree
from tests.formats.samples import PSD
from turboparse import formats
from turboparse.errors import InputError
from turboparse.treebank import gaps
from turboparse.treebank.normalise import set_root, strip_functions, strip_traces


def test_traces_take_their_phrases_with_them(cases):
    first, second, third = formats.read(cases / "03-traces.mrg")
    assert strip_functions(strip_traces(first)) == tree(
        "( (S (NP (DT The) (NN gate)) (VP (VBD was) (VP (VBN painted) "
        "(S (VP (TO to) (VP (VB last)))))) (. .)))"
    )
    assert strip_traces(second).labels == []
    assert strip_traces(third) == third


def test_untagged_traces_are_found_only_in_historical_corpora():
    assert strip_traces(loads(PSD)[0]).words == ["fór", "0"]
    assert strip_traces(tree("( (S (NFP *) (UH *sigh*) (NN 0)))")).words == ["*", "*sigh*", "0"]


def test_functions_are_cut_from_categories_only():
    found = strip_functions(tree("(S=2 (NP-SBJ-1 (N-A co-op)) (ADVP|PRT (-LRB- a)) (-X- (N b)))"))
    assert found.labels == ["N-A", "-LRB-", "N", "NP", "ADVP|PRT", "-X-", "S"]


def test_the_root_is_renamed_or_added():
    for text in "( (S (N a)))", "(VROOT (S (N a)))", "(S (N a))":
        assert set_root(tree(text), "TOP") == tree("(TOP (S (N a)))")


def test_punctuation_goes_down_and_back():
    on_root = tree("(ROOT (S (NP (A 1=a) (N 3=b)) (V 4=c)) (P 0=«) (P 2=,) (P 5=.))")
    attached = gaps.attach_punctuation(on_root)
    assert attached == tree("(ROOT (P «) (S (NP (A a) (P ,) (N b)) (V c)) (P .))")
    assert gaps.punctuation_to_root(attached) == on_root


def test_a_phrase_keeps_the_part_with_its_head(cases):
    (found,) = map(gaps.attach_punctuation, formats.read(cases / "25-discontinuous.export"))
    assert dumps([gaps.raise_crossing(found)], "brackets") == (
        "(VROOT (S (NP (ART Den) (NN Zaun)) (VAFIN hat) (PPER sie) ($-LRB- -LRB-) "
        "(VP (ADJD neu) ($-LRB- -RRB-) (VVPP gestrichen))) ($. .))\n"
    )


def test_raising_keeps_every_word_and_phrase():
    random, with_gaps = Random(1), 0
    for _ in range(300):
        before = random_tree(random, gaps=True, annotated=True)
        after = gaps.raise_crossing(before)
        assert loads(dumps([after], "brackets"), "brackets")[0].words == before.words
        assert sorted(after.labels) == sorted(before.labels)
        assert (after == before) == before.is_continuous()
        with_gaps += after != before
    assert with_gaps > 100


def test_a_hopeless_tangle_is_refused(monkeypatch):
    monkeypatch.setattr(gaps, "MAX_MOVES", 1000)
    nested = "".join(f"(X (A {2 * n}=a) " for n in range(100)) + ")" * 99
    with pytest.raises(InputError, match="over 1,000 moves"):
        gaps.raise_crossing(tree(nested + "".join(f"(A {2 * n + 1}=b)" for n in range(100)) + ")"))
