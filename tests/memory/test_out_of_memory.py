import logging
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import turboparse
from turboparse.models.pipeline.work import ParseOptions
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, Sentence

HERE = Path(__file__).parent
only_linux = pytest.mark.skipif(
    sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="needs Linux without a sanitizer"
)


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(
        command, cwd=HERE.parents[1], env=os.environ | variables, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stdout[-1000:] + result.stderr
    return result.stdout


@only_linux
@pytest.mark.skipif(not shutil.which("c++"), reason="needs a compiler")
def test_a_failed_allocation_raises_and_spoils_nothing(tmp_path):
    library = tmp_path / "failing_new.so"
    subprocess.run(
        ["c++", "-std=c++17", "-shared", "-fPIC", HERE / "failing_new.cpp", "-o", library], check=True
    )
    assert python("-m", "tests.memory.trials", 40, LD_PRELOAD=str(library)).endswith("solving\n")


@pytest.fixture(scope="module")
def unsure(tmp_path_factory):
    """A linear model of random trees over one word, so that its pruners keep many heads."""
    chance, path = random.Random(0), tmp_path_factory.mktemp("unsure") / "model"

    def sentence(size):
        order = chance.sample(range(1, size + 1), size)
        heads = {word: chance.choice(order[:place] or [0]) for place, word in enumerate(order)}
        rows = (("1", str(head), "dep" if head else "root") for _, head in sorted(heads.items()))
        return Sentence.from_columns(
            dict(zip((FORM, HEAD, DEPREL), map(list, zip(*rows, strict=True)), strict=True))
        )

    turboparse.train([sentence(40) for _ in range(30)], decoder="model1", epochs=1).save(path)
    return str(path)


@only_linux
@pytest.mark.parametrize(("words", "nbest"), [(1000, None), (1000, 5), (10_000, 5)])
@pytest.mark.parametrize("is_linear", [True, False])
def test_a_repeated_word_needs_little_memory(unsure, is_linear, words, nbest):
    name = unsure if is_linear else "en"
    program = f"import tests.memory.test_out_of_memory as t; t.parse_ones({name!r}, {words}, {nbest})"
    status = python("-c", f"{program}; print(open('/proc/self/status').read())")
    assert int(status.partition("VmHWM:")[2].split()[0]) < 400_000


def parse_ones(name, words, nbest=None):
    pipeline = turboparse.load(name).steps(ParseOptions(nbest=nbest))
    parsed = pipeline([Sentence.from_columns({FORM: ["1"] * words})])[0]
    assert parsed.tree_heads().count(0) == 1
    return pipeline.tally


def test_a_sentence_that_overflows_the_chart_is_not_certified(unsure, monkeypatch, caplog):
    assert parse_ones(unsure, 100)["certified"] == 1
    monkeypatch.setattr("turboparse.models.parser.tree_search.CHART_ROOM", 1000)
    with caplog.at_level(logging.WARNING, "turboparse"):
        assert parse_ones(unsure, 100)["certified"] == 0
    assert "100 words are too many" in caplog.text
