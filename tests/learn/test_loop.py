import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.models.parser.language import treebank
from turboparse.atoms.batch import Batch
from turboparse.atoms.lexicon import learn_lexicon
from turboparse.decode.spanning import Mst
from turboparse.learn.folds import Fold, folds, with_copies
from turboparse.learn.learner import Learner
from turboparse.learn.loop import Recipe, Trainer
from turboparse.models.parser.pruner import Cutter, Pruner, proposal_margins
from turboparse.models.parser.templates import FIRST_PRUNER


def gold_batch(count):
    sentences = treebank(count, 1)
    batch = Batch(learn_lexicon(sentences))
    batch.fill(sentences)
    batch.set_gold([s.heads() for s in sentences], [[0] * len(s) for s in sentences])
    return batch


@pytest.fixture(scope="module")
def batch():
    return gold_batch(90)


@pytest.fixture
def fit(batch):
    def fit(trainer, rule="adagrad", epochs=3, evaluate=None):
        recipe = Recipe(12, epochs, rule, dropout=0.2)
        weights = trainer.fit(
            "test", lambda: Pruner(batch, FIRST_PRUNER), range(len(batch)), recipe, evaluate
        )
        return weights.array.tobytes(), weights.scale

    return fit


@pytest.mark.parametrize("rule", ["adagrad", "mira", "perceptron"])
def test_the_seed_matters_and_the_threads_do_not(fit, rule):
    assert fit(Trainer(), rule) == fit(Trainer(threads=2), rule) == fit(Trainer(threads=7), rule)
    assert fit(Trainer(), rule) != fit(Trainer(seed=2), rule)


def test_all_threads_raise_the_error_of_one(batch):
    learner = Learner(12, "adagrad", 0.1, 0, 4, 3, 1)
    with ThreadPoolExecutor(3) as pool:
        runs = [
            pool.submit(learner.run, Pruner(batch, FIRST_PRUNER), thread, examples)
            for thread, examples in enumerate([[0, 1], [0, 1], ["no number"]])
        ]
        assert [type(run.exception(timeout=60)) for run in runs] == [TypeError] * 3


def test_a_thread_that_cannot_start_stops_the_others(fit, monkeypatch):
    starts = [threading.Thread.start]

    def start_one(thread):
        if not starts:
            raise RuntimeError("can't start new thread")
        starts.pop()(thread)

    monkeypatch.setattr(threading.Thread, "start", start_one)
    with pytest.raises(RuntimeError, match="can't start"):
        fit(Trainer(threads=2))


def test_the_best_epoch_is_kept(fit):
    scores = iter([5, 1])
    assert fit(Trainer(), evaluate=lambda weights: next(scores)) == fit(Trainer(), epochs=2) != fit(Trainer())


@pytest.mark.parametrize("count", [2, 3, 10])
def test_folds_hold_out_each_example_once(count):
    parts = folds(count, 4)
    assert [number for _, held_out in parts for number in held_out] == list(range(count))
    assert all(sorted([*seen, *held_out]) == list(range(count)) for seen, held_out in parts)


def test_copies_of_an_example_fall_into_its_fold():
    assert with_copies(Fold([0, 2], [1]), [0, 0, 1, 1, 2]) == ([0, 1, 4], [2, 3])


def test_a_hurried_recipe_has_fewer_epochs_and_only_adagrad_takes_longer_steps():
    assert [Recipe(12, epochs).hurried(50_000).epochs for epochs in (1, 3, 4, 8)] == [1, 1, 2, 3]
    assert Recipe(12, 1).hurried(50_000) == Recipe(12, 1) and Recipe(12, 6).hurried(1000) == Recipe(12, 6)
    assert (
        Recipe(12, 6, rate=0.1).hurried(50_000).rate > 0.1 == Recipe(12, 6, "mira", 0.1).hurried(50_000).rate
    )


def test_a_frugal_cut_keeps_the_same_candidates():
    def margins(frugal):
        batch = gold_batch(30)
        pruner = Pruner(batch, FIRST_PRUNER)
        weights = Trainer().fit("test", lambda: pruner, range(30), Recipe(12, 1))
        pruner.run(weights, frugal=frugal)
        before = proposal_margins(batch)[1]
        Cutter(batch, Mst()).run(1.0, frugal=frugal)
        assert len(proposal_margins(batch)[1]) == (0 if frugal else len(before))
        pruner.run(weights, frugal=frugal)
        return before.tolist(), proposal_margins(batch)[1].tolist()

    before, after = margins(True)
    assert (before, after) == margins(False) and len(after) < len(before)


def test_folds_side_by_side_learn_what_they_learn_in_turn(batch):
    parts = folds(len(batch), 5)

    def learn(threads):
        found = Trainer(threads=threads).jackknife(
            "test", lambda: Pruner(batch, FIRST_PRUNER), parts, Recipe(12, 2)
        )
        return [weights.array.tobytes() for weights, _ in found]

    assert learn(1) == learn(2) == learn(11)
    assert len(set(learn(2))) == 5
