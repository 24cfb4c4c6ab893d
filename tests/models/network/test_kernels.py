"""The networks' kernels, on random weights, so that no PyTorch is needed."""

import random
from dataclasses import replace

import numpy as np
import pytest

import turboparse
from tests.formats.helpers import dumps, loads
from tests.models.constraints import check_command, partials
from tests.models.test_file import spoilt
from tests.models.toy import run
from turboparse.decode import eisner, mst
from turboparse.decode.parts import PartKind
from turboparse.formats.lists import lists_by_rank, score_of
from turboparse.models.network.heads import DISTANCES, FACTORS, Heads, distance_classes
from turboparse.models.network.kernels import REACH, Recurrence, instruction_sets, word_keys
from turboparse.models.network.matrices import Linear, Matrix
from turboparse.models.network.parser import NetworkParser
from turboparse.models.network.small import CHOICE, Lstm, SmallNetwork
from turboparse.models.network.tags import JointTags
from turboparse.models.parser.labels import Labels
from turboparse.reduce.trees.skeleton import Skeleton
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, HEAD, MISC, UPOS, XPOS, Sentence

WORDS = ["the", "walk", "Went", ".", "bakodunes", "字", "1999", "x" * 300]
TAGS = JointTags(
    [UPOS, XPOS, FEATS],
    ["NOUN\tNN\t_", "NOUN\tNNS\tNumber=Plur", "VERB\tVB\t_", "DET\tDT\t_"],
    [[0, 1], [0, 2], [3], [4]],
    5,
)
LABELS = Labels(["root", "det", "obj"], [True, False, False], [False, True, True], [-1] * 3)
WIDTHS = {"tag": 5, "arc_modifier": 32, "arc_head": 32, "label_modifier": 16, "label_head": 16}
WIDTHS |= {name: 16 for names in FACTORS.values() for name in names}


def sentences(sizes, seed=0):
    chance = random.Random(seed)
    return [Sentence.from_columns({FORM: chance.choices(WORDS, k=size)}) for size in sizes]


def random_components(draw):
    def array(*shape):
        return draw(shape).astype(np.float32)

    def linear(outputs, inputs):
        return Linear.rounded(array(outputs, inputs) / np.float32(inputs**0.5), array(outputs) / 4)

    keys, length = np.unique(word_keys(sentences([99]))), sum(WIDTHS.values())
    lstms = [Lstm(linear(128, inputs), linear(128, 32)) for inputs in (32, 32, 64, 64)]
    table = Matrix.rounded(array(len(keys), 32), 127)
    weights = {f"label_{name}": array(16, 3) for name in ("modifier", "head", "product")}
    weights |= {"root": array(length), "distance": array(DISTANCES), "label_distance": array(DISTANCES, 3)}
    return (
        SmallNetwork(keys, table, lstms, linear(length, 64), linear(32, 32), WIDTHS, TAGS),
        NetworkParser(Heads(WIDTHS, weights), LABELS, "eisner", []),
    )


@pytest.fixture(scope="module")
def components():
    return random_components(np.random.default_rng(0).standard_normal)


@pytest.fixture
def saved(model, components, tmp_path):
    def saved(**changes):
        own = {"small_network": components[0], "network": replace(components[1], **changes)}
        replace(turboparse.load(model("predicted")), components=own).save(path := tmp_path / "small.model")
        return path

    return saved


def parse(path, given, *options):
    (source := path.with_name("in")).write_text(dumps(given, "conllu"))
    return loads(run("parse", "-m", path, source, *options).stdout)


@pytest.mark.parametrize("kind", ["standard_normal", "standard_cauchy", "random"])
def test_every_instruction_set_gives_the_same_bits(kind):
    """Weights of one sign, and a few huge ones, would overflow AVX2's sums unless they were scaled for it."""
    network, given = random_components(getattr(np.random.default_rng(1), kind))[0], sentences(range(1, 30))
    first, *others = (Recurrence(network, name).vectors(given) for name in instruction_sets())
    assert np.isfinite(first).all() and first.std() > 0.1
    assert all(np.array_equal(first, other) for other in others)


def test_no_sentence_affects_another(components, saved):
    network, given = components[0], sentences([*range(1, 40), 3000, 2, 2, 700])
    assert np.array_equal(network.vectors(given), np.vstack([network.vectors([one]) for one in given]))
    many, path = given[:30] * 40, saved()
    assert parse(path, many, "-j", 3, "--probabilities") == parse(path, many[::-1], "--probabilities")[::-1]


@pytest.mark.parametrize("decoder", [eisner, mst])
def test_the_kernel_scores_as_the_formulas_do(components, saved, decoder):
    (network, parser), given = components, sentences([1, 2, 3, 4, 5, 6, 7, 8, 9, 70])
    path, heads = saved(decoder=decoder.__name__, temperature=2), parser.heads
    lists = lists_by_rank(parse(path, given, "--nbest", 2))
    for one, (best, *_), weighed in zip(given, lists, parse(path, given, "--probabilities"), strict=True):
        own, places, tree = network.vectors([one]), np.arange(len(one) + 1), np.array(best.heads())
        rooted = np.vstack([heads.weights["root"], own])
        arcs = heads.arc_scores(own, rooted, distance_classes(places, places[1:, None]))
        arcs[places[:-1], places[1:]] = -np.inf
        exact, soft = (scores - np.logaddexp.reduce(scores, 1)[:, None] for scores in (arcs, arcs / 2))
        assert score_of(best) == pytest.approx(exact[places[:-1], tree].sum(), abs=1e-2)
        if len(one) < 10:  # so all the heads are candidates
            assert tree.tolist() == decoder(np.vstack([np.zeros(len(places)), exact]).T)[1:].tolist()
        chances = [float(misc.removeprefix("TP:Prob=")) for misc in weighed.column(MISC)]
        assert chances == pytest.approx(np.exp(soft[places[:-1], weighed.heads()]), abs=2e-3)
        labels = heads.label_scores(own, rooted[tree], distance_classes(tree, places[1:]))[:, 1:].argmax(1)
        assert best.column(DEPREL) == [LABELS.names[n] for n in np.where(tree, labels + 1, 0)]
        assert TAGS.of(best) == [TAGS.names[n] for n in heads.tag_scores(own, TAGS.incidence).argmax(1)]


def test_grandparents_score_as_their_formula_does(components, saved):
    (network, parser), (one,) = components, sentences([3])
    given = [one.replace({HEAD: ["2", "0", "1"], DEPREL: ["det", "root", "obj"]})]
    without, weighted = (
        score_of(*parse(saved(decoder="ad3", parts=["grandparent"], weight=weight), given, "--rescore"))
        for weight in (0, 2)
    )
    rooted = np.vstack([parser.heads.weights["root"], network.vectors([one])])
    parts = parser.heads.higher_scores(rooted, PartKind.GRANDPARENT, np.array([[0, 2, 1], [2, 1, 3]]))
    assert weighted - without == pytest.approx(2 * parts.sum(), abs=1e-3) != 0


@pytest.mark.parametrize("scheme", ["delta", "direct"])
def test_the_labels_of_a_head_are_made_to_agree(components, scheme):
    (network, parser), given = components, sentences(range(2, 40))
    first = scheme == "direct"
    names = ["root", f"NP#{first:d}", f"VP#{first:d}"]
    weights = {
        name: value / (1 + 9 * name.startswith("label")) for name, value in parser.heads.weights.items()
    }
    alone = replace(parser, heads=Heads(WIDTHS, weights), labels=replace(LABELS, names=names))
    together, vectors = replace(alone, scheme=scheme), network.vectors(given)
    before, after = (one.worker().parse(given, vectors, [], False)[0] for one in (alone, together))
    repairs = [
        [Skeleton(one, scheme, False).repairs.get("categories", 0) for one in own] for own in (before, after)
    ]
    assert sum(repairs[1]) == 0 < sum(repairs[0])
    for old, new, faults in zip(before, after, repairs[0], strict=True):
        assert old.heads() == new.heads() and (old == new) == (not faults)
    blanks = (["0" if head == 0 else "_" for head in one.heads()] for one in after)
    roots = [one.replace({HEAD: heads}) for one, heads in zip(given, blanks, strict=True)]
    bounds = [kept.bounds(together.numbers) for kept in together.kept(roots)]
    completed = together.worker().parse(given, vectors, bounds, False)[0]
    assert not any(Skeleton(one, scheme, False).repairs for one in completed)
    lists = together.worker().nbest(given, vectors, [], 3)
    assert not any(Skeleton(one, scheme, False).repairs for own in lists for _, one in own)
    trees = [[(one.heads(), [*map(names.index, one.column(DEPREL))]) for _, one in own] for own in lists]
    for own, scores in zip(lists, together.worker().scores(given, vectors, trees), strict=True):
        assert scores == pytest.approx([score for score, _ in own], abs=1e-3)


def test_given_tags_stay_and_the_others_agree(saved):
    given = sentences([4])[0].replace({UPOS: ["DET", "VERB", "_", "new"]})
    (parsed,) = parse(saved(), [given])
    assert TAGS.of(parsed)[:2] == TAGS.names[:1:-1] and TAGS.of(parsed)[2] in TAGS.names
    assert parsed.column(UPOS)[3] == "new"


@pytest.mark.parametrize(
    ("size", "options"),
    [(1, ["--nbest", 2]), (1200, ["--nbest", 2]), (300, []), (10_000, ["--probabilities"])],
)
def test_any_length_gets_a_tree(saved, size, options):
    parsed = parse(saved(), given := sentences([size]), *options)[0]
    assert parsed.column(FORM) == given[0].column(FORM) and parsed.tree_heads().count(0) == 1


def test_a_full_chart_gives_way_to_the_spanning_tree(saved, monkeypatch, caplog):
    given = sentences([30])
    spanning = parse(saved(decoder="mst"), given, "--nbest", 2)
    monkeypatch.setattr("turboparse.models.network.kernels.CHART_ROOM", 20)
    assert parse(saved(), given, "--nbest", 2) == spanning
    assert parse(saved(), given)[0].tree_heads().count(0) == 1 and "too many for eisner" in caplog.text


@pytest.mark.parametrize(
    ("decoder", "parts"), [("eisner", []), ("mst", []), ("model1", ["sibling", "grandparent"])]
)
def test_any_given_arcs_survive(saved, toy, tmp_path, decoder, parts):
    given = partials(toy, ["det", "obj", "unheard:of"])
    check_command(saved(decoder=decoder, parts=parts), given, tmp_path / "in")


def test_given_arcs_beyond_the_reach_survive(saved, toy, tmp_path):
    check_command(saved(decoder="mst"), partials(toy, ["det"], [3 * REACH] * 2), tmp_path / "in")


def test_a_missing_instruction_set_is_refused(saved, toy, monkeypatch):
    monkeypatch.setenv(CHOICE, "abacus")
    assert "may be" in run("parse", "-m", saved(), toy / "dev.conllu", status=1).stderr


def test_no_damaged_network_crashes_a_command(saved, toy, tmp_path):
    path, statuses = saved(decoder="model1", parts=["sibling", "grandparent"]), set()
    for seed in range(200):
        (broken := tmp_path / "spoilt").write_bytes(spoilt(path, seed, ["small_network", "network"]))
        rng = random.Random(-seed)
        options = rng.choice([["--retag"], ["--nbest", 3], ["--probabilities"], ["--rescore"], ["--keep"]])
        statuses.add(run("parse", "-m", broken, toy / "dev.conllu", *options, status=None).exit_code)
    assert statuses == {0, 1}
