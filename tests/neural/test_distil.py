"""`distil`, and the small network's two forward passes."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import torch

import turboparse
from tests.models.tagger.language import only
from tests.models.toy import run
from turboparse.models.network.modules import dropped
from turboparse.models.network.options import SIZES
from turboparse.models.network.training import distilling
from turboparse.models.network.training.beliefs import Beliefs
from turboparse.models.network.training.lessons import from_parses
from turboparse.models.network.training.losses import widths_for
from turboparse.models.network.training.recurrent import Recurrent
from turboparse.models.network.training.syllabus import learn_joint_tags
from turboparse.models.network.training.vocabulary import learn_vocabulary
from turboparse.models.parser.labels import Labels
from turboparse.models.pipeline.work import ParseOptions
from turboparse.models.restore.unaries import unary_tags
from turboparse.models.training import teaching
from turboparse.treebank.sentence import DEPREL, FEATS, FORM, Sentence

QUICK = "--size", "small", "--epochs", 2


@pytest.fixture(autouse=True)
def few_steps(monkeypatch):
    monkeypatch.setattr("turboparse.models.network.training.distilling.LEAST_STEPS", 40)


@pytest.fixture(scope="module")
def text(toy, tmp_path_factory):
    run(
        "convert",
        toy / "test.conllu",
        "--to",
        "text",
        "-o",
        path := tmp_path_factory.mktemp("text") / "news.txt",
    )
    return path


def distil(toy, suffix, output, *options, status=0):
    data = toy / f"train.{suffix}", "--dev", toy / f"dev.{suffix}"
    return run("distil", *data, *QUICK, *options, "-o", output, status=status)


@pytest.mark.parametrize(
    ("suffix", "score", "teacher"),
    [
        ("conllu", "LAS", "encoder"),
        ("conllu", "LAS", None),
        ("mrg", "F1", "trees"),
        ("mrg", "F1", None),
        ("sdp", "LF", "direct"),
    ],
)
def test_learns_every_kind_of_structure(toy, text, network, model, tmp_path, suffix, score, teacher):
    gold, parsed, student = toy / f"test.{suffix}", tmp_path / f"parsed.{suffix}", tmp_path / "student.model"
    taught = teacher and (
        "--teacher",
        network(suffix) if teacher == "encoder" else model(teacher),
        "--text",
        text,
    )
    assert "words of text" in distil(toy, suffix, student, *(taught or ("--text", gold))).stderr
    run("parse", "-m", student, text, "-o", parsed)
    assert turboparse.evaluate(gold, parsed)[score] > 90
    assert {path.name for path in tmp_path.iterdir()} == {parsed.name, student.name}


@pytest.mark.skipif(not distilling.multiplies_halves(torch.device("cpu")), reason="no bfloat16 instructions")
def test_halves_give_nearly_the_gradient_of_floats(toy, monkeypatch):
    gradients = []

    def first_step(name, module, optimisers, epochs, loss, *rest):
        loss(epochs[0][0]).backward()
        gradients.append(torch.cat([one.grad.to_dense().ravel() for one in module.parameters()]))

    monkeypatch.setattr(distilling, "fit", first_step)
    for halves in False, True:
        monkeypatch.setattr(distilling, "multiplies_halves", lambda device, halves=halves: halves)
        turboparse.distil(toy / "dev.conllu", dev=toy / "dev.conllu", size="small", epochs=1)
    exact, rounded = gradients
    assert 0 < (exact - rounded).norm() < 0.03 * exact.norm()


def test_the_network_hints_at_unary_phrases(toy):
    model = turboparse.distil(toy / "train.mrg", dev=toy / "dev.mrg", size="small", epochs=4)
    trees = list(turboparse.read(toy / "dev.mrg"))
    gold = [tag for tree in trees for tag in unary_tags(model.encoding.encode(tree))]
    for options in ParseOptions(retag=True), ParseOptions(nbest=3):
        found = chain(*model.steps(options).run(trees).unary_tags)
        hits = [ours == theirs for ours, theirs in zip(gold, found, strict=True) if ours != "_"]
        assert sum(hits) > 0.9 * len(hits) > 0
    assert any("hint" in template for template in model.components["unaries"].templates)


def test_the_two_forward_passes_agree(toy):
    gold = list(turboparse.read(toy / "train.conllu").sentences())
    given = [*gold[:9], *map(only, gold[9:30]), Sentence.from_columns({FORM: gold[0].column(FORM) * 9})]
    tags, size = learn_joint_tags(gold), SIZES["small"]
    vocabulary = learn_vocabulary(Counter(form for one in gold for form in one.column(FORM)), tags, 999, None)
    torch.manual_seed(0)
    vocabulary.meanings[:] = np.random.default_rng(0).random(vocabulary.meanings.shape) * (
        vocabulary.counts[:, None] > 0
    )
    module = Recurrent(vocabulary, size, widths_for(tags, size.arc, size.label), 0.3).eval()
    torch.nn.init.normal_(module.projection.arc.weight, std=0.1)
    exact = module(vocabulary.rows(given), list(map(len, given))).detach().numpy()
    errors = np.linalg.norm(exact - module.stored(tags).vectors(given), axis=1)
    assert 0 < (errors / np.linalg.norm(exact, axis=1)).max() < 0.06


def test_an_interrupted_run_resumes_and_asks_the_teacher_nothing_twice(
    toy, text, model, tmp_path, monkeypatch
):
    monkeypatch.setattr(teaching, "LESSON_WORDS", 200)
    asked, answers = [], teaching.Teaching._answers
    monkeypatch.setattr(teaching.Teaching, "_answers", lambda *given: asked.append(1) or answers(*given))

    def steps(name, stop=None, **more):
        seen = []

        def progress(step, done, total):
            seen.extend([step] * (step in ("network", "words of text")))
            if len(seen) == stop:
                raise KeyboardInterrupt

        options = {"teacher": model("predicted"), "text": text, "size": "small", "epochs": 2}
        turboparse.distil(toy / "train.conllu", output=tmp_path / name, progress=progress, **options, **more)
        return seen

    every, lessons = steps("whole", answers=tmp_path / "kept"), len(asked)
    assert len(list((tmp_path / "kept").iterdir())) == lessons > 4
    for stop in 3, len(every) - 3:
        with pytest.raises(KeyboardInterrupt):
            steps("resumed", stop)
    assert 0 < steps("resumed").count("network") < every.count("network") and len(asked) == 2 * lessons
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "whole").read_bytes()
    assert not list(tmp_path.glob("*.checkpoints"))


def test_dev_is_known_however_it_is_cut():
    def sentence(text):
        return Sentence.from_columns({FORM: text.split()})

    long = "The old gate did n't creak in the wind , though nobody had oiled it ."
    held_out = teaching.HeldOut([sentence(long), sentence("Thanks ."), sentence("See you at the harbour .")])
    for text in (
        long.upper(),
        long.replace(" n't", "n't"),
        f"Listen : {long} Odd .",
        "though nobody had oiled",
        "thanks !",
    ):
        assert sentence(text) in held_out
    for text in (
        "The old",
        "Thanks a lot .",
        "The new gate did n't creak in the rain , though nobody oils it .",
    ):
        assert sentence(text) not in held_out


@pytest.mark.parametrize("share", [0, 0.07, 0.35])
def test_dropout_drops_its_share_and_keeps_the_mean(share):
    torch.manual_seed(0)
    kept = dropped(torch.ones(20_001, 8), share)
    assert (kept == 0).float().mean(0).tolist() == pytest.approx([share] * 8, abs=0.015)
    assert kept.mean().item() == pytest.approx(1, abs=0.01)


def test_a_teachers_answer_comes_first_among_its_doubts():
    beliefs = Beliefs.likely([2], np.array([[3.0, -np.inf, 0.0]], np.float32))
    assert beliefs.values.tolist() == [[2, 0, -1, -1]]
    assert beliefs.shares[0] == pytest.approx(
        [0.2 + 0.8 / (1 + np.e**2), 0.8 / (1 + np.e**-2), 0, 0], abs=1e-3
    )


def test_refusals(toy, text, model, tmp_path):
    foreign = (one.replace({DEPREL: ["SBJ"] * len(one)}) for one in turboparse.read(toy / "test.conllu"))
    turboparse.write(foreign, other := tmp_path / "other.conllu")
    (markup := tmp_path / "markup").write_text("<b>The walk went.</b>\n")
    for options, message in [
        (["--teacher", model("predicted")], "needs --text"),
        (["--text", text], "name a --teacher"),
        (["--text", toy / "test.mrg"], "has constituent trees"),
        (["--text", text, "--text", tmp_path / "absent"], "absent"),
        (["--teacher", model("trees"), "--text", text], "the teacher predicts constituent trees"),
        (["--text", toy / "dev.conllu"], "no sentences"),
        (["--text", other], "such as SBJ"),
        (["--text", toy / "test.conllu", "--exclude", toy / "test.conllu"], "no sentences"),
        (["--teacher", model("predicted"), "--text", markup], "--text-from"),
    ]:
        assert message in distil(toy, "conllu", tmp_path / "m", *options, status=1).stderr
        assert not (tmp_path / "m").exists()


def test_parsing_needs_nothing_of_the_extra(toy, tmp_path):
    distil(toy, "conllu", path := tmp_path / "student.model")
    code = "import sys, turboparse; turboparse.load(sys.argv[1]).parse_text('The walk.'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert not {"torch", "transformers", "onnxruntime", "tokenizers"} & {*modules}
    assert json.loads(run("info", path, "--json").stdout)["network"] == "bidirectional LSTM, 3 x 96"


def test_a_missing_column_teaches_no_tags(toy):
    gold = list(turboparse.read(toy / "train.conllu").sentences())
    bare = [one.replace({FEATS: ["_"] * len(one)}) for one in gold]
    tags, labels = learn_joint_tags(gold), Labels([], [], [], [])
    taught = [from_parses(own).in_terms_of(tags, labels).tags.values[:, 0] >= 0 for own in (gold, bare)]
    assert taught[0].all() and not taught[1].any()


def test_a_tree_without_words_is_left_out_and_graphs_need_edges(toy, model, tmp_path):
    (trees := tmp_path / "trees.mrg").write_text(f"{(toy / 'test.mrg').read_text()}(ROOT (-NONE- *))\n")
    assert (
        "only traces"
        in distil(toy, "mrg", tmp_path / "m", "--teacher", model("trees"), "--text", trees).stderr
    )
    bare = (replace(graph, edges=[]) for graph in turboparse.read(toy / "test.sdp"))
    turboparse.write(bare, graphs := tmp_path / "graphs.sdp")
    assert "not parsed" in distil(toy, "sdp", tmp_path / "m", "--text", graphs, status=1).stderr
