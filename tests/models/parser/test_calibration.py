import random
from dataclasses import replace

import numpy as np
import pytest

from tests.models.parser.language import train, treebank
from turboparse.models.parser.calibration import logistic_regression
from turboparse.models.parser.training import SECOND
from turboparse.reduce.misc import item_values
from turboparse.treebank.sentence import FEATS


def ambiguous(count, seed):
    """Without case, nothing says which noun a stray adjective belongs to."""
    return [one.replace({FEATS: ["_"] * len(one)}) for one in treebank(count, seed, scrambled=True)]


def errors(parser, gold):
    """How far the mean probability is from the share of right heads: among the doubtful, and the others."""
    parsed, _ = parser.worker().parse(gold, probabilities=True)
    chances = np.array([float(value) for one in parsed for value in item_values(one, "Prob")])
    right = np.concatenate([np.equal(a.heads(), b.heads()) for a, b in zip(parsed, gold, strict=True)])
    doubtful = chances < 0.8
    assert 0.05 < doubtful.mean() < 0.5
    return [abs((chances - right)[chosen].mean()) for chosen in (doubtful, ~doubtful)]


@pytest.mark.parametrize("decoder", ["ad3", "easy-first"])
def test_heads_are_right_as_often_as_their_probabilities_say(monkeypatch, decoder):
    """The last pruner hardly learns, since a good one would need no calibration in so simple a language."""
    monkeypatch.setattr("turboparse.models.parser.training.SECOND", SECOND._replace(epochs=1, rate=0.003))
    parser, gold = train(ambiguous(2000, 1), decoder=decoder, epochs=2), ambiguous(3000, 2)
    doubtful, sure = errors(parser, gold)
    assert doubtful < 0.08 < errors(replace(parser, calibration=None), gold)[0]
    assert sure < 0.01


def test_the_regression_finds_planted_weights():
    rng = random.Random(0)
    cues = np.array([[1, rng.gauss(0, 2)] for _ in range(20_000)], np.float32)
    right = np.array([rng.random() < 1 / (1 + np.exp(-odds)) for odds in cues @ [0.5, -1.5]])
    assert logistic_regression(cues, right, np.zeros(2)) == pytest.approx([0.5, -1.5], abs=0.1)


def test_the_last_weight_is_for_where_the_tags_came_from():
    parser, sentences = train(treebank(20, 1)), treebank(2, 2)
    worker = replace(parser, calibration=[0] * (len(parser.calibration) - 1) + [np.log(2)]).worker()

    def chances(predicted):
        return [set(item_values(one, "Prob")) for one in worker.parse(sentences, True, predicted)[0]]

    assert chances([1]) == [{"0.666"}, {"0.500"}]
    assert chances(None) == [{"0.500"}] * 2
    with pytest.raises(ValueError, match="calibration"):
        replace(parser, calibration=[1.0]).worker()
