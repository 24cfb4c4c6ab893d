import json
from random import Random

import pytest

from tests.reduce.samples import arcs, graph_of, random_tree, read_trees
from turboparse import formats
from turboparse.errors import InputError, TurboparseError
from turboparse.reduce.schemes import choose, common_encoding, from_comment


def random_trees(seed, gaps=False):
    random = Random(seed)
    return [random_tree(random, gaps) for _ in range(30)]


def encoded(items, format="brackets", **options):
    return list(choose(items, format, **options).encode_all(items))


def test_learned_rules_travel_to_the_model_and_encode_dev_alike():
    train, dev = random_trees(1), random_trees(2)
    chosen = choose(train, "brackets", heads="learn")
    stored = json.dumps(common_encoding(list(chosen.encode_all(train))[::-1]).to_json())
    assert list(from_comment(**json.loads(stored)).encode_all(dev)) == list(chosen.encode_all(dev))


def test_learned_cues_travel_to_the_model():
    graph = graph_of("bird/NNS try/VBP sing/VB", [(2, 1, "ARG1"), (2, 3, "ARG2"), (3, 1, "ARG1")], [2])
    stored = from_comment(**common_encoding(encoded([graph] * 5, "sdp", trim="conservative")).to_json())
    assert stored.decode(stored.encode(graph)).edges == graph.edges


def test_rules_that_were_cut_off_are_missed():
    trees = random_trees(1)
    with pytest.raises(TurboparseError, match="head rules are missing"):
        common_encoding(encoded(trees, heads="learn")[1:]).encode(trees[0])


@pytest.mark.parametrize(
    "options",
    [
        {"scheme": "direct", "heads": "collins"},
        {"heads": "learn"},
        {"heads": "collins", "functions": True},
        None,
    ],
)
def test_mixtures_are_refused(options):
    other = encoded(random_trees(2), **options) if options else [arcs([0], ["root"])]
    with pytest.raises(InputError, match="same rules"):
        common_encoding(encoded(random_trees(1), heads="collins") + other)


def test_plain_dependencies_have_no_encoding():
    assert common_encoding([arcs([0], ["root"]).with_comment("encoding", "utf-8")]) is None


@pytest.mark.parametrize("gaps", [False, True])
def test_a_model_allows_gaps_only_if_it_saw_one(gaps):
    assert common_encoding(encoded(random_trees(1, gaps), "export", heads="edge")).gaps == gaps


def test_a_model_gets_the_usual_wrapper(cases):
    assert common_encoding(encoded(list(formats.read(cases / "02-empty-top.mrg")))).top == ""


def test_an_unknown_setting_is_refused():
    with pytest.raises(InputError, match="names no encoding"):
        common_encoding([arcs([0], ["root"]).with_comment("encoding", "delta colour=red")])


def test_default_heads(cases, tmp_path):
    foreign = read_trees("(IP (NP (no a) (lo b)) (VP (so c) (NP (no d))))", tmp_path)
    assert choose(foreign, "brackets").rules
    assert choose(formats.read(cases / "04-function-tags.mrg"), "brackets").heads == "collins"
    assert choose(formats.read(cases / "25-discontinuous.export"), "export").heads == "negra"
