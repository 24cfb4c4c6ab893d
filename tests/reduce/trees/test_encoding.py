from collections import Counter
from random import Random

import pytest

from tests.reduce.samples import arcs, brackets, random_tree, read_trees
from turboparse import formats
from turboparse.errors import InputError
from turboparse.reduce.misc import with_items
from turboparse.reduce.schemes import TREE_SCHEMES, choose, encoding_of
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.sentence import DEPREL, FEATS, HEAD, LEMMA, MISC
from turboparse.treebank.tree import Tree

BOARD = (
    "(S (NP (DT The) (NN board)) (ADVP (RB often)) "
    "(VP (VP (VBZ meets) (NP (PRP us))) (PP (IN on) (NP (NNP Monday)))) (. .))"
)


def encoding(scheme="delta", heads="collins", **settings):
    return TreeEncoding(scheme=scheme, format="brackets", heads=heads, **settings)


@pytest.mark.parametrize(
    ("scheme", "strict", "labels"),
    [
        ("direct", False, "NP#1 S#3 S#3 root VP#1 VP#2 PP#1 S#3"),
        ("delta", False, "NP#0 S#0 S#2 root VP#0 VP#1 PP#0 S#1"),
        ("hall-nivre", False, "∅#1 NP#3 ADVP#3 VP.VP.S#0 NP#1 PP#2 NP#1 ∅#3"),
        ("direct", True, "NP#1 S#5 S*#4 root VP#1 VP#2 PP#1 S*#3"),
    ],
)
def test_labels(scheme, strict, labels, tmp_path):
    sentence = encoding(scheme, strict=strict).encode(read_trees(BOARD, tmp_path)[0])
    assert sentence.heads() == [2, 4, 4, 0, 4, 4, 6, 4]
    assert sentence.column(DEPREL) == labels.split()


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    ("scheme", "strict"), [*((scheme, False) for scheme in TREE_SCHEMES), ("delta", True), ("direct", True)]
)
def test_random_trees_come_back_without_repairs(scheme, strict, gaps):
    random, tally = Random(1), Counter()
    for heads in ("collins", "edge"):
        encoder = encoding(scheme, heads, strict=strict, functions=True)
        for _ in range(150):
            tree = random_tree(random, gaps)
            sentence = encoder.encode(tree)
            assert sentence.tree_heads().count(0) == 1
            assert encoding_of(sentence).decode(sentence, tally) == tree
    assert +tally == {"trees": 300}


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("scheme", TREE_SCHEMES)
def test_any_arcs_give_a_tree(scheme, gaps):
    random = Random(2)
    labels = [
        "root",
        "_",
        "#",
        "A#",
        "#1",
        "A#x",
        "A#99999999999",
        "*#1",
        "%#1",
        "%FF#1",
        "..#1",
        "∅#1",
        "A.ROOT.B#2",
    ]
    labels += [f"{name}#{order}" for name in ("A", "B", "A*", "ROOT", "ROOT*") for order in (-1, 0, 1, 2)]
    for _ in range(500):
        count = random.randint(1, 9)
        sentence = arcs(random.choices([*range(count + 2), "_"], k=count), random.choices(labels, k=count))
        tree = encoding(scheme, gaps=gaps, top=random.choice([None, "TOP"])).decode(sentence)
        assert tree.words == [f"w{word}" for word in range(1, count + 1)]
        assert tree.labels[:count] == ["T"] * count
        assert tree.parents.count(-1) == 1 and tree.parents[-1] == -1
        assert tree == tree.rearranged(tree.parents)
        assert gaps or tree.is_continuous()
        assert "ROOT" not in tree.labels[:-1]


@pytest.mark.parametrize(
    ("heads", "labels", "tree", "repair"),
    [
        ([0, 0], "root root", "(ROOT (T w1) (T w2))", "extra roots, cycles or missing heads"),
        ([2, 1], "A#1 A#1", "(ROOT (A (T w1) (T w2)))", "extra roots, cycles or missing heads"),
        ([3, 0, 2], "A#2 root B#1", "(ROOT (A (T w1) (B (T w2) (T w3))))", "crossing arcs"),
        ([0, 1, 1], "root A#2 A#1", "(ROOT (A (T w1) (T w2) (T w3)))", "orders"),
        ([0, 1, 1], "root A#1 nsubj", "(ROOT (A (T w1) (T w2) (T w3)))", "categories"),
        ([2, 0, 2], "A#1 root B#1", "(ROOT (A (T w1) (B (T w2) (T w3))))", "categories"),
        ([0, 1], "root nsubj", "(ROOT (X (T w1) (T w2)))", "categories"),
    ],
)
def test_repairs_are_counted(heads, labels, tree, repair):
    tally = Counter()
    assert brackets(encoding("direct").decode(arcs(heads, labels.split()), tally)) == tree
    assert tally[repair] == tally["repaired"] == 1


@pytest.mark.parametrize("change", [{HEAD: ["4", "4", "4", "0", "4", "4", "6", "4"]}, {DEPREL: ["S#0"] * 8}])
def test_chains_for_other_arcs_are_refused(change, tmp_path):
    sentence = encoding().encode(read_trees(BOARD, tmp_path)[0]).replace(change)
    with pytest.raises(InputError, match="-m"):
        encoding().decode(sentence)


def test_only_the_analysis_depends_on_the_tree(cases):
    (tree,) = formats.read(cases / "25-discontinuous.export")
    tree.lemmas, tree.morphology = tree.words, ["Nom.Sg"] * len(tree)
    sentence = encoding("direct", "negra").encode(tree)
    assert (sentence.column(LEMMA), sentence.column(FEATS)) == (tree.lemmas, tree.morphology)
    assert not with_items(sentence, None).has(MISC)
    assert set(sentence.column(DEPREL)) == {"root", "NP#1", "VP#1", "S#1", "ROOT#2"}


def test_predicted_chains_replace_the_gold_ones(tmp_path):
    sentence = encoding().encode(read_trees("(ROOT (S (NP (NN Rain)) (VP (VBD fell))))", tmp_path)[0])
    skeleton = encoding().skeleton(
        sentence.replace({MISC: [f"A=b|{item}" for item in sentence.column(MISC)]})
    )
    assert (skeleton.labels, skeleton.parents, skeleton.heads) == (["NN", "VBD", "S"], [2, 2, -1], [0, 1, 1])
    assert encoding().gold_chains(skeleton) == ["NP", "VP", ""]
    predicted = skeleton.with_chains(["", "", "SBAR+X"])
    assert predicted.column(MISC)[1] == "A=b|TP:Chains=,SBAR+X"
    assert brackets(encoding().decode(predicted)) == "(ROOT (X (SBAR (S (NN Rain) (VBD fell)))))"


def test_edge_labels_are_learned_only_with_functions():
    tree = Tree(["a", "b"], ["NN", "VBD", "NP", "S"], [2, 3, 3, -1], edges=["NK", "HD", "SB", ""])
    skeleton = encoding().skeleton(encoding().encode(tree))
    assert encoding().gold_chains(skeleton) == ["NP", "", ""]
    assert encoding(functions=True).gold_chains(skeleton) == ["@NK+NP@SB", "@HD", ""]


@pytest.mark.parametrize("scheme", ["delta", "direct"])
def test_deep_trees(scheme):
    count = 3000
    parents = [*range(2 * count - 2, count - 1, -1), count, *range(count + 1, 2 * count - 1), -1]
    tree = Tree(["a"] * count, ["IN"] * count + ["PP"] * (count - 1), parents)
    assert encoding(scheme, top=None).decode(encoding(scheme).encode(tree)) == tree


@pytest.mark.parametrize(
    "name", ["en_gum/dev.mrg", "is_greynir/dev.psd", "nl_alpino/dev.export", "de_pcc/dev.export"]
)
def test_treebanks_come_back(name, treebanks):
    reader = formats.read(treebanks / f"{name}.xz")
    trees = list(reader)[:200]
    sentences = choose(trees, reader.format, functions=True).encode_all(trees)
    back = [encoding_of(sentence).decode(sentence) for sentence in sentences]
    written, expected = (formats.FORMATS[reader.format].writer() for _ in range(2))
    assert list(map(written.render, back)) == list(map(expected.render, trees))
