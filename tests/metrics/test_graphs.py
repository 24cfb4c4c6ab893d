import re

import pytest

from tests.metrics.samples import sentence
from turboparse.errors import TurboparseError
from turboparse.formats import read
from turboparse.metrics.graphs import TOP, GraphScorer, representation_of
from turboparse.metrics.report import evaluate
from turboparse.treebank.graph import Graph
from turboparse.treebank.sentence import XPOS

WORDS = sentence("a b c", columns={XPOS: "NN VBD NN"})


def test_reproduces_the_sdp_scorer(treebanks):
    folder = treebanks / "oracles" / "sdp"
    graphs = (read(folder / f"{side}.sdp").graphs() for side in ("gold", "system"))
    ours = evaluate(GraphScorer(), *graphs, details=True).values()
    with_tops, without = (folder / "scorer.txt").read_text().split("## Scores excluding")
    for text, suffix in (with_tops, ""), (without, "_notops"):
        found = re.findall(r"^([LUPF][PRFM]): (\S+)", text, re.MULTILINE)
        assert len(found) == 14
        for name, value in found:
            assert f"{ours[name + suffix * (name[0] in 'LU')] / 100:.6f}" == value
    labels = with_tops.split("Label type,")[1].split("\n\n")[0].splitlines()[1:]
    for label, gold, _, precision, _ in (line.replace("-VIRTUAL-", TOP).split(",") for line in labels):
        assert (ours[f"label/{label}/gold"], f"{ours[f'label/{label}/precision'] / 100:.6f}") == (
            int(gold),
            precision,
        )


def test_tops_labels_and_frames():
    gold = Graph(WORDS, [(2, 1, "ARG1"), (2, 3, "ARG2")], [2], ["_", "v", "_"])
    other_top = GraphScorer().score([gold], [Graph(WORDS, gold.edges, [1, 2], ["_", "w", "_"])])
    assert [other_top[key] for key in ("LP", "LR", "LM", "LM_notops", "PF", "FF")] == [
        75,
        100,
        0,
        100,
        100,
        0,
    ]
    other_label = GraphScorer().score([gold], [Graph(WORDS, [(2, 1, "ARG1"), (2, 3, "loc")], [2])])
    assert [other_label[key] for key in ("LF_notops", "UF", "UM", "PF")] == [50, 100, 100, 0]


@pytest.mark.parametrize(
    ("name", "core", "complete"), [("DM", "ARG1", 0), ("PAS", "verb_ARG1", 100), ("PSD", "ACT-arg", 100)]
)
def test_only_core_edges_make_a_predication(name, core, complete):
    gold = Graph(WORDS, [(2, 1, core), (2, 3, "LOC")])
    assert representation_of([gold]) == name
    scores = GraphScorer(name).score([gold], [Graph(WORDS, gold.edges[:1])])
    assert scores["PF"] == complete
    assert "FF" not in scores


def test_other_words_are_an_error():
    with pytest.raises(TurboparseError, match="word 3 is 'c' in gold but missing here"):
        GraphScorer().score([Graph(WORDS)], [Graph(sentence("a b"))])
