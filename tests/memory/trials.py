"""Run with failing_new.cpp preloaded: fail allocations one at a time, and check the calls that follow."""

import ctypes
import random
import sys
from functools import partial
from pathlib import Path

import turboparse
from tests.combine.ranker.random_trees import RANDOM, words
from tests.combine.ranker.test_pool import pool_of
from tests.models.parser.language import train, treebank
from turboparse import formats
from turboparse.ad3 import FactorGraph
from turboparse.combine.blend import Blender
from turboparse.formats import as_sentence
from turboparse.models.pipeline.work import ParseOptions, Work
from turboparse.reduce import schemes

RELEASED = min((Path(__file__).parents[1] / "data" / "released").glob("*/runs.txt")).parent
fail_after = ctypes.CDLL(None).fail_after
fail_after.argtypes, fail_after.restype = [ctypes.c_long], ctypes.c_long


def survives(make_call, trials):
    """make_call() gives a function with a workspace of its own, which must outlive any failure."""
    call, many = make_call(), 10**9
    fail_after(many)
    expected = call()
    allocations, failures = many - fail_after(-1), 0
    for count in random.Random(0).sample(range(allocations), min(trials, allocations)):
        call = make_call()
        fail_after(count)
        try:
            assert call() == expected, f"allocation {count} failed unnoticed"
        except MemoryError:
            failures += 1
        fail_after(-1)
        assert call() == expected, f"allocation {count} spoilt the next call"
    assert failures


def parsing(name, suffix, **options):
    model = turboparse.load(RELEASED / f"{name}.model.xz")
    items = list(formats.read(RELEASED / f"test.{suffix}"))[:2]

    def make_call():
        pipeline = model.steps(ParseOptions(**options))
        for component in model.components.values():
            vars(component).pop("_local", None)
            component.worker()
            if vars(component).pop("lists", None):
                component.lists.worker()
        return partial(pipeline, items)

    return make_call


def tokenising():
    tokeniser = turboparse.load(RELEASED / "pipeline.model.xz").components["tokeniser"]
    passages = list(formats.read(RELEASED / "test.txt", "text"))[:2]

    def call():
        tokeniser.run(work := Work(passages, ParseOptions(), None, set()))
        return work.sentences

    def make_call():
        vars(tokeniser).pop("_local", None)
        tokeniser.worker()
        return call

    return make_call


def training():
    sentences = treebank(8, 1)
    return lambda: lambda: train(sentences, threads=2, epochs=1, preset="basic").trees.weights.array.tobytes()


def blending():
    sentences = [one for one in treebank(30, 1) if len(one) == 6]
    return lambda: partial(Blender([1.0] * len(sentences)).blend, [[one] for one in sentences], 3)


def ranking(kind):
    rng = random.Random(1)
    sentence = words(7)
    trees = [RANDOM[kind](rng, sentence) for _ in range(4)]

    def rank(pool):
        pool.fill(tagged, [[(tree, place) for place, tree in enumerate(trees)]])
        return pool.lesson(trees[0], 5)[0].tolist()

    tagged = as_sentence(trees[0])
    return lambda: partial(rank, pool_of(kind, 1))


def solving():
    def make_call():
        graph = FactorGraph()
        corners = [graph.add_multi_variable([0, score]) for score in (1.0, 1.1, 1.2)]
        for one, other in (0, 1), (1, 2), (0, 2):
            graph.add_table([corners[one], corners[other]], [[0, 0], [0, -9]])
        return lambda: round(graph.solve(exact=True).score, 6)

    return make_call


def treebanks(suffix):
    """Scoring, encoding and writing, which keep no workspace."""
    path = RELEASED / f"test.{suffix}"
    items, format = list(formats.read(path))[:2], formats.read(path).format
    encoding = schemes.choose(items, format)

    def call():
        written = list(map(formats.FORMATS["export" if suffix == "mrg" else "sdp"].writer().render, items))
        return turboparse.evaluate(items, items), list(map(encoding.encode, items)), written

    return lambda: call


TRIALS = {
    "pipeline": partial(parsing, "pipeline", "conllu", retag=True, probabilities=True),
    "lists": partial(parsing, "model2", "conllu", nbest=3),
    "ad3": partial(parsing, "ad3", "conllu", nbest=2),
    "easy-first": partial(parsing, "easy-first", "conllu", nbest=2),
    "trees": partial(parsing, "trees", "mrg"),
    "pcfg": partial(parsing, "pcfg", "mrg"),
    "lexical": partial(parsing, "lexical", "mrg", nbest=2),
    "latent": partial(parsing, "latent", "mrg"),
    "approximation": partial(parsing, "approximation", "sdp"),
    "direct": partial(parsing, "direct", "sdp"),
    "tokenising": tokenising,
    "training": training,
    "blending": blending,
    "ranking arcs": partial(ranking, "sentence"),
    "ranking phrases": partial(ranking, "tree"),
    **{f"treebanks in {suffix}": partial(treebanks, suffix) for suffix in ("conllu", "mrg", "sdp")},
    "solving": solving,
}

if __name__ == "__main__":
    for name in sys.argv[2:] or TRIALS:
        print(name, flush=True)
        survives(TRIALS[name](), trials=int(sys.argv[1]))
