"""`train --encoder`, and parsing with its models."""

import json
import pickle
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import chain

import numpy as np
import onnx
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

import turboparse
from tests.formats.helpers import dumps, loads
from tests.models.tagger.language import only
from tests.models.test_file import spoilt
from tests.models.toy import run
from turboparse.errors import TurboparseError
from turboparse.formats.lists import lists_by_rank, score_of
from turboparse.learn.loop import Trainer
from turboparse.models.file import to_bytes
from turboparse.models.network import on_cpu, on_device
from turboparse.models.network.heads import FACTORS
from turboparse.models.network.pieces import MOST_PIECES
from turboparse.models.network.tags import JointTags
from turboparse.models.network.training.beliefs import Beliefs, Gold
from turboparse.models.network.training.fine_tuning import from_the_top
from turboparse.models.network.training.loop import fit
from turboparse.models.network.training.losses import Losses, widths_for
from turboparse.models.network.training.pretrained import calibrated, fetch, stored
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, MISC, UPOS, XPOS, Sentence

SECOND_ORDER = "--preset", "standard"
WEIGHTS = "model.safetensors"


@pytest.fixture(scope="module")
def gold(toy):
    return loads((toy / "train.conllu").read_bytes())


@pytest.fixture
def parse(network, tmp_path):
    def parse(sentences, *options, model=SECOND_ORDER):
        (path := tmp_path / "in").write_text(dumps(sentences, "conllu"))
        return loads(run("parse", "-m", network("conllu", *model), path, *options).stdout)

    return parse


@pytest.mark.parametrize(("suffix", "score"), [("conllu", "LAS"), ("mrg", "F1"), ("sdp", "LF")])
def test_learns_every_kind_of_structure_from_text(network, toy, tmp_path, suffix, score):
    gold, parsed = toy / f"train.{suffix}", tmp_path / f"parsed.{suffix}"
    run("convert", toy / "train.conllu", "-o", text := tmp_path / "text", "--to", "text")
    run("parse", "-m", network(suffix), "--from", "text", text, "-o", parsed)
    assert turboparse.evaluate(gold, parsed)[score] > 90


def test_the_two_forward_passes_agree(network, gold):
    encoder = turboparse.load(network("conllu")).components["encoder"]
    exact, rounded = (
        encoder.vectors_by(forward, gold)
        for forward in (on_device.on_device(encoder, "cpu"), on_cpu.in_integers(encoder))
    )
    assert 0 < np.linalg.norm(exact - rounded) < 0.02 * np.linalg.norm(exact)


@pytest.mark.parametrize("kind", ["Bert", "Albert"])  # ALBERT's layers share their matrices
@pytest.mark.parametrize("part", ["bias", "weight"])  # always huge, or widely spread
def test_a_huge_dimension_costs_little_precision(encoder, gold, kind, part):
    source, tags = fetch(str(encoder)), JointTags([], [], [], 0)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    configuration = getattr(transformers, f"{kind}Config")(vocab_size=source.body.config.vocab_size, **sizes)
    source = source._replace(
        body=transformers.AutoModel.from_config(configuration, attn_implementation="eager")
    )
    for name, value in source.body.named_parameters():
        if name.lower().endswith(f"norm.{part}"):
            value.data[0] = 60
    network = on_device.Transformer(source.body, widths := widths_for(tags, 8, 8, []))
    plain = stored(source, network, widths, tags)
    exact = plain.vectors_by(on_device.as_forward(network), gold)
    evened = calibrated(plain, network, gold)
    before, after = (np.linalg.norm(one.vectors(gold) - exact) for one in (plain, evened))
    assert after < before / 2
    assert np.linalg.norm(evened.vectors_by(on_device.on_device(evened, "cpu"), gold) - exact) < before / 2


def test_no_sentence_affects_another(network, gold, parse):
    encoder = turboparse.load(network("conllu")).components["encoder"]
    assert np.array_equal(encoder.vectors(gold), np.vstack([encoder.vectors([one]) for one in gold]))
    bare = list(map(only, gold)) * 8
    assert parse(bare, "-j", 3, "--probabilities") == parse(bare[::-1], "--probabilities")[::-1]


@pytest.mark.parametrize("model", [SECOND_ORDER, ("--decoder", "ad3"), ("--decoder", "mst")])
def test_lists_start_with_the_parse_and_rescore_alike(parse, gold, model):
    bare = list(map(only, gold[:10]))
    listed = parse(bare, "--nbest", 4, model=model)
    lists = list(lists_by_rank(listed))
    assert [own[0].heads() for own in lists] == [one.heads() for one in parse(bare, model=model)]
    assert all(len({tuple(one.tree_heads()) for one in own}) == len(own) > 1 for own in lists)
    rescored = parse(listed, "--rescore", model=model)
    assert list(map(score_of, rescored)) == pytest.approx(list(map(score_of, listed)), abs=1e-3)
    (wrong,) = parse([listed[0].replace({DEPREL: ["det"] * len(listed[0])})], "--rescore", model=model)
    assert score_of(wrong) < score_of(listed[0]) - 1


def test_given_tags_stay_and_gold_arcs_are_not_read(parse, gold):
    given = [only(one).replace({UPOS: ["NOUN", "DET", *"_" * (len(one) - 2)]}) for one in gold[:5]]
    assert all(one.column(XPOS)[0].startswith("NN") and one.column(UPOS)[1] == "DET" for one in parse(given))
    wrong = [one.replace({HEAD: ["0"] * len(one)}) for one in gold[:5]]
    assert parse(wrong) == parse(gold[:5])
    chances = [
        float(misc.rpartition("TP:Prob=")[2])
        for one in parse(gold, "--probabilities")
        for misc in one.column(MISC)
    ]
    assert np.mean(chances) > 0.8 and max(chances) < 1


@given(
    st.lists(
        st.sampled_from(["the", "[SEP]", "\u200d", "字", "ab" * 500, "walked"]), min_size=1, max_size=300
    )
)
def test_windows_answer_for_each_word_once(network, words):
    cutter = loaded(network).components["encoder"].worker()
    windows = cutter.windows(words)
    assert [*chain(*(window.pieces[window.firsts] for window in windows))] == [
        cutter.pieces_of(w)[0] for w in words
    ]
    assert all(
        len(window.pieces) <= cutter.size and cutter.closing not in window.pieces[:-1] for window in windows
    )
    assert all(1 <= len(cutter.pieces_of(word)) <= MOST_PIECES for word in words)


def loaded(network, models={}):  # noqa: B006
    return models.get(network) or models.setdefault(network, turboparse.load(network("conllu")))


@pytest.mark.parametrize("size", [1, 200, 2500])
def test_any_length_gets_a_tree(parse, size):
    words = random.Random(0).choices(["the", "walk", "went", "."], k=size)
    (parsed,) = parse([Sentence.from_columns({FORM: words})])
    assert parsed.column(FORM) == words and parsed.tree_heads().count(0) == 1


def test_interrupted_training_resumes_to_the_same_bytes(toy, encoder, tmp_path):
    def steps(name, stop=None, encoder=encoder):
        seen = []

        def progress(step, done, total):
            seen.extend([done] * (step == "encoder"))
            if seen and done == stop:
                raise KeyboardInterrupt

        turboparse.train(
            toy / "train.conllu", encoder=encoder, epochs=3, output=tmp_path / name, progress=progress
        )
        return seen

    every = steps("whole")
    with pytest.raises(KeyboardInterrupt):
        steps("resumed", len(every) // 2)
    assert 0 < len(steps("resumed", encoder=f"{encoder}/")) < len(every)
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "whole").read_bytes()
    assert not list(tmp_path.glob("*.checkpoints"))
    folder = shutil.copytree(encoder, tmp_path / "changing")
    with pytest.raises(KeyboardInterrupt):
        steps("changed", len(every) // 2, folder)
    transformers.BertModel(transformers.AutoConfig.from_pretrained(folder)).save_pretrained(folder)
    assert steps("changed", encoder=folder) == every


def without_tokeniser(folder):
    for path in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
        path.unlink()


def with_another_piece(folder):
    tokeniser = transformers.AutoTokenizer.from_pretrained(folder)
    tokeniser.add_tokens(["zzzq"])
    tokeniser.save_pretrained(folder)


def with_other_names(folder):
    weights = {f"wrapper.{name}": value.clone() for name, value in load_file(folder / WEIGHTS).items()}
    save_file(weights, folder / WEIGHTS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (without_tokeniser, "no vocabulary"),
        (with_another_piece, "more pieces"),
        (with_other_names, "lacks weights"),
    ],
)
def test_an_incomplete_encoder_is_refused(encoder, tmp_path, change, message):
    change(folder := shutil.copytree(encoder, tmp_path / "encoder"))
    with pytest.raises(TurboparseError, match=message):
        fetch(str(folder))


def test_a_device_gets_the_whole_encoder_or_none(network):
    encoder = loaded(network).components["encoder"]
    fewer = {name: matrix for name, matrix in encoder.matrices.items() if "query" not in name}
    for broken in replace(encoder, matrices=fewer), replace(encoder, configuration='{"model_type": "x"}'):
        with pytest.raises(TurboparseError, match="cannot be run"):
            on_device.on_device(broken, "cpu")


def test_a_step_that_overflows_is_left_out():
    layer = torch.nn.Linear(1, 1, bias=False)
    before, optimiser = layer.weight.item(), torch.optim.SGD(layer.parameters(), 1)
    batches = [torch.tensor([value]) for value in (np.inf, 1.0)]
    fit("toy", layer, [optimiser], [batches], layer, lambda: (0, ""), Trainer())
    assert layer.weight.item() == pytest.approx(before - 1, abs=1e-4)


def test_refusals_come_before_any_work(toy, encoder, network, tmp_path):
    for options, message in [
        (["--encoder", tmp_path], "cannot be loaded"),
        (["--encoder", encoder, "--tags", "given"], "leave out --tags given"),
        (["--encoder", encoder, "--rule", "mira"], "leave out --rule"),
        (["--encoder", encoder, "--device", "mps" if sys.platform == "linux" else "cuda"], "no such device"),
        (["--device", "cpu"], "needs --encoder"),
    ]:
        error = run("train", "-q", toy / "dev.conllu", *options, "-o", tmp_path / "m", status=1).stderr
        assert message in error and error.count("\n") == 1 and not list(tmp_path.iterdir())


def test_the_file_is_enough_and_parsing_needs_no_pytorch(network, toy, encoder):
    code = "import sys, turboparse; turboparse.load(sys.argv[1]).parse(['The', 'walk']); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code, network("conllu")], capture_output=True, text=True
    ).stdout
    assert "onnxruntime" in modules.split() and not {"torch", "transformers"} & {*modules.split()}
    assert str(encoder.parent).encode() not in network("conllu").read_bytes()
    model = loaded(network)
    assert to_bytes(pickle.loads(pickle.dumps(model))) == network("conllu").read_bytes()
    assert json.loads(run("info", network("conllu"), "--json").stdout)["encoder type"] == "bert"


def test_a_graph_that_could_loop_is_refused(network):
    encoder = loaded(network).components["encoder"]
    graph = onnx.load_from_string(encoder.graph.tobytes())
    graph.graph.node[-1].op_type = "Loop"
    with pytest.raises(TurboparseError, match="operation Loop"):
        replace(encoder, graph=np.frombuffer(graph.SerializeToString(), np.uint8)).forward("cpu")


@pytest.mark.parametrize("seed", range(40))
def test_a_spoilt_model_gives_no_traceback(network, toy, tmp_path, seed):
    whole = network("conllu", *SECOND_ORDER)
    (path := tmp_path / "model").write_bytes(spoilt(whole, seed, ["encoder", "network"]))
    assert run("parse", "-m", path, "--retag", toy / "dev.conllu", status=None).exit_code in (0, 1)


@pytest.mark.parametrize("decoder", ["model1", "ad3"])
def test_a_tree_that_crosses_cannot_make_the_loss_negative(decoder):
    tags, kinds = JointTags([], [], [], 0), list(FACTORS)
    widths = widths_for(tags, 8, 8, kinds)
    torch.manual_seed(0)
    losses = Losses(widths, tags, 1, decoder, kinds)
    vectors = torch.nn.Parameter(0.3 * torch.randn(4, sum(widths.values())))
    crossing = Gold(*map(Beliefs.certain, ([-1] * 4, [3, 0, 2, 2], [0] * 4)))
    optimiser = torch.optim.Adam([vectors], 0.1)
    for _ in range(100):
        (loss := losses(vectors, crossing, [4])).backward()
        optimiser.step()
        optimiser.zero_grad()
    assert -1 < loss.item() < 1


@pytest.mark.parametrize(("kind", "fixed"), [("Bert", True), ("Albert", False)])
def test_a_short_run_fixes_only_the_first_of_several_layers(kind, fixed):
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 3, "num_attention_heads": 1}
    body = transformers.AutoModel.from_config(getattr(transformers, f"{kind}Config")(vocab_size=9, **sizes))
    groups = from_the_top(body, 1)
    idle = [name for name, value in body.named_parameters() if not value.requires_grad]
    assert bool(idle) == fixed and all(".0." in name for name in idle)
    assert sum(len(own) for own, _ in groups) + len(idle) == len([*body.parameters()])
    assert (min(rate for _, rate in groups), max(rate for _, rate in groups)) == (0.5, 1.5)
