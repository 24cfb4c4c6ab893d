"""`parse` with models of constituent trees and graphs, and the decoders after it."""

import re

import pytest

from tests.formats.helpers import loads
from tests.models.toy import RECIPES, run
from turboparse.treebank.sentence import HEAD

TREES = ["trees", "pcfg", "lexical", "latent"]
GRAPHS = ["approximation", "direct"]


def saved(folder, text):
    (path := folder / f"{len(list(folder.iterdir()))}.input").write_text(text)
    return path


def decoder(name):
    return "decode-ctree" if name in TREES else "decode-graph"


@pytest.mark.parametrize("name", TREES + GRAPHS)
def test_the_pipe_and_the_one_process_give_the_gold_structures(toy, model, tmp_path, name):
    gold = toy / f"test.{RECIPES[name][0]}"
    parsed = run("parse", "-m", model(name), gold, "-j", 2).stdout
    assert parsed.count("# encoding = ") == 300
    for options in [], ["-m", model(name), "-q"]:
        assert run(decoder(name), saved(tmp_path, parsed), *options).output == gold.read_text()
    run("parse", "-m", model(name), gold, "-o", output := tmp_path / gold.name)
    assert output.read_text() == gold.read_text()


@pytest.mark.parametrize("name", TREES + GRAPHS)
def test_gold_chains_tops_and_edges_never_reach_a_prediction(toy, model, tmp_path, name):
    gold = (toy / f"dev.{RECIPES[name][0]}").read_text()
    spoiled = gold.replace("(VP ", "(ODD ").replace("(. .)", "(. .) (NP (-NONE- *))")
    spoiled = spoiled.replace("\t+\t+\tv:e", "\t-\t+\todd").replace("ARG1", "ODD")
    assert spoiled != gold
    expected = run("parse", "-m", model(name), saved(tmp_path, gold)).stdout
    for text in spoiled, run("encode", saved(tmp_path, spoiled)).stdout:
        assert run("parse", "-m", model(name), saved(tmp_path, text)).stdout == expected


@pytest.mark.parametrize("name", ["trees", "approximation"])
def test_a_model_restores_what_another_parser_lost(toy, model, tmp_path, name):
    gold = toy / f"dev.{RECIPES[name][0]}"
    bare = re.sub(r"(?m)^# encoding.*\n", "", re.sub(r"\tTP:.*", "\t_", run("encode", gold).stdout))
    assert run(decoder(name), saved(tmp_path, bare), "-m", model(name)).stdout == gold.read_text()
    assert "was not trained on" in run(decoder(name), gold, "-m", model("given"), status=1).stderr


@pytest.mark.parametrize("name", ["trees", "pcfg", "lexical", "direct"])
def test_from_text(model, tmp_path, name):
    text = saved(tmp_path, "The walk went the walk.\n\nThe walk went.\n")
    format = "export" if name in TREES else "sdp"
    items = loads(run("parse", "-m", model(name), "--from", "text", text, "--to", format).stdout)
    assert list(map(len, items)) == [6, 4]
    if name in TREES:
        assert (items[1].id, items[1].labels[:7]) == (
            f"{text.name}-2",
            ["DT", "NN", "VBD", ".", "NP", "VP", "S"],
        )
    else:
        assert (items[1].edges, items[1].tops) == ([(1, 2, "BV"), (3, 2, "ARG1")], [3])


def test_probabilities_stand_beside_the_chains(toy, model, tmp_path):
    parsed = run("parse", "-m", model("trees"), toy / "dev.mrg", "--probabilities").stdout
    assert parsed.count("TP:Prob=") == sum(map(len, loads(parsed)))
    assert run("decode-ctree", saved(tmp_path, parsed)).stdout == (toy / "dev.mrg").read_text()
    assert "--route tree" in run("parse", "-m", model("direct"), "--probabilities", status=1).stderr


@pytest.mark.parametrize("name", ["trees", "pcfg"])
def test_awkward_trees(model, cases, name):
    def parse(case, *options):
        return run("parse", "-m", model(name), cases / case, *options)

    traces = parse("03-traces.mrg", "--to", "brackets")
    assert len(loads(traces.stdout)) == 2 and "-NONE-" not in traces.stdout
    assert "tree 2 has only traces" in traces.stderr
    assert list(map(len, loads(parse("02-empty-top.mrg", "--to", "brackets").stdout))) == [2, 2, 4, 1, 1]
    assert "cup-LRB-s-RRB-" in parse("01-parens-in-tokens.conllu", "--to", "brackets").stdout
    assert loads(parse("25-discontinuous.export", "--to", "export").stdout)[0].is_continuous()
    assert "\n2-3\t" in parse("05-multiword-token.conllu").stdout
    assert "5.1" not in parse("06-empty-node.conllu").stdout


def test_the_direct_parser_writes_no_tree_that_could_pass_for_syntax(toy, model):
    assert not loads(run("parse", "-m", model("direct"), toy / "dev.conllu").stdout)[0].has(HEAD)


def test_a_format_of_the_other_kind_is_refused(toy, model):
    result = run("parse", "-m", model("trees"), toy / "dev.mrg", "--to", "sdp", status=1)
    assert result.stderr == (
        "sdp is for graphs, but the model predicts constituent trees; "
        "choose another format, or name another model with -m\n"
    )


def test_a_format_that_would_drop_the_result_is_refused(toy, model, tmp_path):
    for *arguments, format in [
        ("encode", toy / "dev.mrg", "brackets"),
        ("decode-ctree", toy / "dev.conllu", "conllu"),
        ("decode-graph", toy / "dev.conllu", "brackets"),
        ("parse", "-m", model("direct"), toy / "dev.sdp", "conllx"),
    ]:
        error = run(*arguments, "-o", tmp_path / f"out.{format}", status=1).stderr
        assert error.startswith(f"{format} has no room for")


def test_no_output_overwrites_a_file_that_the_command_reads(toy, tmp_path):
    path, trees = saved(tmp_path, "NP right NN\n"), toy / "dev.mrg"
    for arguments in [
        ("encode", path, "--save-heads", path),
        ("encode", trees, "--heads", path, "-o", path),
        ("convert", trees, "--heads", path, "-o", path),
        ("decode-ctree", toy / "dev.conllu", "-m", path, "-o", path),
        *[("train", trees, name, path, "-o", path) for name in ("--analyser", "--clusters", "--tagged-text")],
    ]:
        assert "would overwrite" in run(*arguments, status=1).stderr
    assert "of its own" in run("encode", trees, "--save-heads", path, "-o", path, status=1).stderr
