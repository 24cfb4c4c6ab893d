import random

import pytest

from tests.decode.enumeration import all_trees
from tests.formats.helpers import dumps, loads
from tests.models.toy import run
from turboparse.combine.blend import Blender
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence


def parse(heads, labels=None, forms="abcdef", comments=()):
    columns = {FORM: list(forms[: len(heads)]), HEAD: list(map(str, heads))}
    return Sentence.from_columns(columns | {DEPREL: list(labels or "x" * len(heads))}, comments)


def arcs(sentence):
    return list(zip(sentence.heads(), sentence.column(DEPREL), strict=True))


def files(folder, *contents, format="conllu"):
    paths = [folder / f"{number}.{format}" for number in range(len(contents))]
    for path, sentences in zip(paths, contents, strict=True):
        path.write_text(dumps(sentences, format))
    return paths


@pytest.mark.parametrize("seed", range(20))
def test_the_blend_is_the_best_labelled_tree(seed):
    rng, trees = random.Random(seed), [tree[1:] for tree in all_trees(4, single_root=True)]
    voters = [parse(rng.choice(trees), rng.choices("xy", k=4)) for _ in range(4)]
    weights = [rng.uniform(0.5, 2) for _ in voters]

    def votes(word, head, label):
        own = [arcs(voter)[word] for voter in voters]
        return sum(w * (h == head) * (1 + (name == label)) for w, (h, name) in zip(weights, own, strict=True))

    voted = [tree for tree in trees if all(votes(word, head, "") for word, head in enumerate(tree))]
    best = max(sum(max(votes(*arc, "x"), votes(*arc, "y")) for arc in enumerate(tree)) for tree in voted)
    found = [tree for _, tree in Blender(weights).blend([[voter] for voter in voters], 10)]
    totals = [sum(votes(word, *arc) for word, arc in enumerate(arcs(tree))) for tree in found]
    assert totals[0] == pytest.approx(best, abs=1e-3)
    assert totals == pytest.approx(sorted(totals, reverse=True), abs=1e-3)
    assert len({str(arcs(tree)) for tree in found}) == len(found)


def test_fuzz_any_heads_give_one_rooted_tree():
    rng = random.Random(0)
    for size in [1, 2, 3, 6] * 50:
        voters = [[parse(rng.choices(range(size + 1), k=size))] for _ in range(2)]
        ((_, tree),) = Blender([1, 1]).blend(voters)
        assert tree.tree_heads().count(0) == 1


def test_ties_go_to_the_first_file_and_weights_overrule(tmp_path):
    one, other = parse([2, 0]), parse([0, 1])
    paths = files(tmp_path, [one], [other])
    assert loads(run("blend", *paths).stdout)[0].heads() == [2, 0]
    assert loads(run("blend", *paths, "--weights", "1,1.1").stdout)[0].heads() == [0, 1]
    for weights in "1", "0,0", "1,nan", "-1,2":
        assert "weights" in run("blend", *paths, "--weights", weights, status=1).stderr


@pytest.mark.parametrize(
    ("second", "message"),
    [([], "ends before sentence 2 (s2)"), ([parse([0, 1], forms="cx")], "sentence 2 (s2)")],
)
def test_files_that_do_not_line_up_name_the_sentence(tmp_path, second, message):
    first = parse([0])
    paths = files(tmp_path, [first, parse([0, 1], forms="cd", comments=["# sent_id = s2"])], [first, *second])
    assert message in run("blend", *paths, "-o", tmp_path / "out", status=1).stderr
    assert not (tmp_path / "out").exists()


def test_repeated_sentences_stay_apart_without_comments(tmp_path):
    sentences = [parse([2, 0]), parse([0, 1]), parse([0, 1])]
    blended = run("blend", *files(tmp_path, sentences, sentences, format="conllx")).stdout
    assert blended == dumps(sentences, "conllx")


@pytest.mark.parametrize(("suffix", "decode"), [("mrg", "decode-ctree"), ("sdp", "decode-graph")])
def test_encoded_trees_and_graphs_keep_what_rides_beside_the_arcs(toy, tmp_path, suffix, decode):
    good = loads(run("encode", toy / f"dev.{suffix}").stdout)
    bad = [one.replace({HEAD: list(map(str, range(len(one))))}) for one in good]
    paths = files(tmp_path, bad, good, good)
    run("blend", *paths, "-o", tmp_path / "blend.conllu")
    assert run(decode, tmp_path / "blend.conllu").stdout == run(decode, paths[1]).stdout
