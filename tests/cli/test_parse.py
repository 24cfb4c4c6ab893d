"""`parse` with dependency models."""

import gzip
import os
import subprocess
import sys
from itertools import cycle

import pytest

from tests.cli.test_convert import PIPES, answer
from tests.formats.helpers import dumps, loads
from tests.models.tagger.language import only
from tests.models.toy import run
from turboparse.treebank.sentence import DEPREL, DEPS, FEATS, FORM, HEAD, LEMMA, MISC, UPOS, XPOS

TAGS = (LEMMA, UPOS, XPOS, FEATS)


@pytest.fixture
def parse(model, tmp_path):
    def parse(name, data, *options, status=0):
        if not isinstance(data, os.PathLike):
            text, data = data if isinstance(data, str) else dumps(data, "conllu"), tmp_path / "input"
            data.write_text(text)
        return run("parse", "-m", model(name), data, *options, status=status)

    return parse


@pytest.fixture(scope="module")
def gold(toy):
    return loads((toy / "test.conllu").read_bytes())


def columns(sentences, *numbers):
    return [[sentence.column(number) for number in numbers] for sentence in sentences]


def without_analysis(text):
    rows = [line.split("\t") for line in text.split("\n")]
    return [row[:HEAD] + row[MISC:] if row[0].isdigit() else row for row in rows if "." not in row[0][:3]]


@pytest.mark.parametrize("name", ["given", "predicted"])
def test_learns_the_toy_language_and_says_once_that_it_uses_the_tags(parse, gold, name):
    result = parse(name, [only(sentence, *TAGS) for sentence in gold])
    assert columns(loads(result.stdout), HEAD, DEPREL) == columns(gold, HEAD, DEPREL)
    assert result.stderr.startswith("using the input's tags") and result.stderr.count("\n") == 1


def test_words_are_tagged_and_lemmatised(parse, gold):
    result = parse("predicted", list(map(only, gold)))
    pairs = zip(*(columns(both, *TAGS, HEAD) for both in (loads(result.stdout), gold)), strict=True)
    assert sum(found == right for found, right in pairs) > 0.95 * len(gold)
    assert not result.stderr


@pytest.mark.parametrize("number", ["01", "05", "06", "07", "09", "13", "14", "15", "16", "17"])
@pytest.mark.parametrize("name", ["given", "predicted"])
def test_only_the_analysis_changes(parse, cases, name, number):
    (path,) = cases.glob(f"{number}-*.conllu")
    # The toy language has few tags, so the cases get some of those.
    tags = cycle([("DET", "DT"), ("NOUN", "NN"), ("VERB", "VBD")])
    rows = [line.split("\t") for line in path.read_text().split("\n")]
    for row in (row for row in rows if row[0].isdigit()):
        row[LEMMA:FEATS] = [row[LEMMA].replace("_", "none"), *next(tags)]
    output = parse(name, text := "\n".join(map("\t".join, rows))).stdout
    assert without_analysis(output) == without_analysis(text)
    for sentence in loads(output):
        assert sentence.tree_heads().count(0) == sentence.column(DEPREL).count("root") == 1
        assert not sentence.has(DEPS) and not any("." in row[0] for row in sentence.rows())


@pytest.mark.parametrize("name", ["10-bom-crlf", "11-no-final-newline", "12-extra-blank-lines"])
def test_files_as_people_save_them(parse, cases, name):
    clean = parse("given", cases / "23-missing-sentence.gold.conllu")
    assert parse("given", cases / f"{name}.conllu").stdout == clean.stdout


def test_bad_and_empty_input(parse, cases, tmp_path):
    for name, message in [
        ("19-nine-columns.conllu", ":8: the line has 9 columns"),
        ("20-unannotated.conllu", "the model has no tagger"),
        ("27-latin1.conllu", ":2: the line is not UTF-8"),
    ]:
        assert message in parse("given", cases / name, "-o", tmp_path / "out", status=1).stderr
        assert not list(tmp_path.iterdir())
    assert "Café" in parse("given", cases / "27-latin1.conllu", "--encoding", "latin-1").stdout
    assert loads(parse("predicted", cases / "20-unannotated.conllu").stdout)[0].has(UPOS)
    assert parse("given", cases / "28-empty.conllu").output == ""
    tagged = parse("predicted", cases / "09-hash-first.tagged", "--from", "tagged").stdout
    assert list(map(len, loads(tagged))) == [3, 2]


@pytest.mark.parametrize("until", ["tokenise", "tag", "parse"])
def test_the_old_analysis_changes_nothing(parse, gold, until):
    def spoiled(sentence):
        old = {HEAD: "1", DEPREL: "x", DEPS: "1:x", MISC: "TP:Top=Yes"}
        sentence = sentence.replace({column: [value] * len(sentence) for column, value in old.items()})
        return sentence.with_comment("encoding", "dfs format=sdp").with_comment("encoding_rules", '""')

    clean = [only(sentence, *TAGS) for sentence in gold[:20]]
    outputs = [parse("predicted", data, "--until", until).stdout for data in (clean, map(spoiled, clean))]
    assert outputs[0] == outputs[1]
    assert loads(outputs[0])[0].has(HEAD) == (until == "parse")


def test_another_tools_encoding_comment_stays(parse, gold):
    assert "# encoding = utf-8\n" in parse("given", [gold[0].with_comment("encoding", "utf-8")]).stdout


@pytest.mark.parametrize("format", ["conll08", "conll09"])
def test_predicate_columns_are_emptied(parse, toy, format):
    text = run("convert", toy / "dev.sdp", "--to", format).stdout
    output = parse("predicted", text, "--from", format).stdout
    assert "ARG1" in text and "nsubj" in output
    assert not any(old in output for old in ("ARG1", "v:e", "\tY"))
    assert loads(output)[0].native[0] == format


def test_retag_reads_nothing_but_the_words(parse, gold):
    wrong = [only(s).replace({column: ["X"] * len(s) for column in TAGS}) for s in gold[:20]]
    assert parse("predicted", wrong, "--retag").output == parse("predicted", map(only, wrong)).output
    assert "no tagger" in parse("given", wrong, "--retag", status=1).stderr


@pytest.mark.parametrize("column", [UPOS, XPOS])
@pytest.mark.parametrize("name", ["given", "predicted"])
def test_missing_columns_are_filled_in_by_a_tagger_or_else_for_the_model_alone(parse, gold, name, column):
    lean = [only(sentence, column) for sentence in gold]
    result = parse(name, lean)
    assert columns(loads(result.stdout), *TAGS) == columns(lean if name == "given" else gold, *TAGS)
    assert columns(loads(result.stdout), HEAD, DEPREL) == columns(gold, HEAD, DEPREL)
    assert result.stderr.count("warning: the input lacks LEMMA") == (name == "given")


@pytest.mark.parametrize("column", [UPOS, XPOS])
def test_tagged_input_fills_the_column_that_knows_its_tags(parse, gold, column):
    text = dumps([only(sentence, column) for sentence in gold[:5]], "tagged")
    parsed = loads(parse("given", text, "--from", "tagged").stdout)
    assert columns(parsed, column, HEAD) == columns(gold[:5], column, HEAD)
    assert not parsed[0].has(UPOS + XPOS - column)


def test_text_is_numbered_and_the_same_on_any_number_of_threads(parse, gold):
    text = "\n\n".join(dumps([sentence], "text") for sentence in gold)
    one, many = (parse("predicted", text, "--from", "text", "-j", threads).stdout for threads in (1, 3))
    assert one == many
    assert [sentence.comment("sent_id") for sentence in loads(one)] == [f"input-{n}" for n in range(1, 301)]
    assert columns(loads(one), FORM, HEAD) == columns(gold, FORM, HEAD)
    assert not loads(parse("predicted", text, "--from", "text", "--until", "tokenise").stdout)[0].has(UPOS)
    assert "no tokeniser" in parse("given", text, "--from", "text", status=1).stderr


def test_a_sentence_does_not_depend_on_its_neighbours(parse, gold):
    mixed = [only(sentence, *[(), (UPOS,), TAGS][number % 3]) for number, sentence in enumerate(gold)]
    parsed = loads(parse("predicted", mixed, "-j", 3).stdout)
    assert parsed[::-1] == loads(parse("predicted", mixed[::-1]).stdout)


def test_probabilities_and_report(parse, gold):
    result = parse("given", gold[:3], "--probabilities", "--report", "-q")
    for sentence in loads(result.stdout):
        assert all(0.5 < float(misc.rpartition("TP:Prob=")[2]) <= 1 for misc in sentence.column(MISC))
    assert result.stderr.startswith(f"3 sentences, {sum(map(len, gold[:3]))} words in ")
    assert result.stderr.endswith("100.0% of the trees certified optimal\n")


def test_probabilities_choose_a_format_with_room_for_them(parse, gold):
    assert "TP:Prob=" in parse("given", dumps(gold[:1], "conll09"), "--probabilities").stdout


@pytest.mark.parametrize("format", ["conll08", "conll09"])
def test_output_without_heads_is_recognised_again(parse, gold, format):
    tagged = parse("predicted", dumps(gold[:1], format), "--until", "tag").stdout
    assert loads(parse("predicted", tagged).stdout)[0].heads() == gold[0].heads()


def test_refusals(parse, model, gold):
    for options, message in [
        (["--to", "brackets"], "the model predicts dependency trees"),
        (["--until", "tag"], "no tagger"),
        (["--probabilities", "--to", "conllx"], "no room for probabilities"),
        (["--resume"], "needs --out-dir"),
        (["--scheduler", "inproc://none"], "needs --out-dir"),
        (["-o", model("given")], "would overwrite"),
    ]:
        assert message in parse("given", gold[:1], *options, status=1).stderr


def test_resume_skips_only_what_is_finished_and_unchanged(model, tmp_path):
    paths = [tmp_path / name for name in ("a.txt", "b.txt", "c.txt", "d.txt.gz")]
    for path in paths:
        path.write_bytes((gzip.compress if path.suffix == ".gz" else bytes)(b"The walk went."))
    folder = tmp_path / "out"

    def written(*options):
        before = {path: path.stat().st_ino for path in folder.glob("[a-z]*")}
        run("parse", "-m", model("predicted"), "--from", "text", *paths, "--out-dir", folder, *options)
        return sorted(
            path.name[0] for path in folder.glob("[a-z]*") if path.stat().st_ino != before.get(path)
        )

    assert written() == list("abcd")
    assert "# sent_id = b-1\n" in (folder / "b.conllu").read_text()
    assert written("--resume", "-j", 2) == []
    paths[0].write_text("The walk went the walk.")
    (folder / "b.conllu").write_text("")
    (folder / "c.conllu").unlink()
    assert written("--resume") == list("abc")
    assert written("--resume", "--probabilities") == list("abcd")


def test_answers_a_pipe_at_once_and_imports_only_what_the_model_needs(model):
    command = [sys.executable, "-m", "turboparse", "parse", "-qm", model("given"), "--from", "tagged"]
    report = "import atexit, runpy, sys; atexit.register(lambda: print(*sys.modules)); "
    command[1:3] = "-c", report + "runpy.run_module('turboparse', run_name='__main__')"
    with subprocess.Popen(command, **PIPES) as process:
        process.stdin.write(b"The\tDT\nwalk\tNN\nwent\tVBD\n.\t.\n\n")
        process.stdin.flush()
        assert loads(answer(process))[0].heads() == [2, 3, 0, 3]
        modules = process.communicate()[0].decode().split()
    assert "turboparse.models.parser.stages" in modules
    unwanted = ("scipy", "conllu", "tqdm", "turboparse.reduce", "turboparse.ad3", "turboparse.models.tagger")
    assert not [name for name in modules if name.startswith(unwanted)]
