"""`parse --keep`."""

from dataclasses import replace

import pytest

import turboparse
from tests.formats.helpers import dumps, loads
from tests.models.constraints import check_command, check_kept, partials
from tests.models.toy import run
from turboparse.decode.table import DECODERS
from turboparse.treebank.sentence import DEPREL, FORM, HEAD, LEMMA, UPOS, Sentence

LABELS = ["det", "obj", "nsubj", "unheard:of"]


def sentence(heads, labels=None, text="I saw the man with the telescope"):
    columns = {FORM: text.split(), HEAD: heads.split()}
    return Sentence.from_columns(columns | ({DEPREL: labels.split()} if labels else {}), ["# sent_id = s"])


def crosses(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for a, b in spans for c, d in spans)


@pytest.fixture(scope="module")
def english():
    return turboparse.load()


def kept(model, given, **options):
    return loads(model.parse(given, keep=True, **options).serialize())[0]


def test_the_rest_is_completed(cases):
    [given] = loads((path := cases / "40-partial.conllu").read_text())
    assert "--keep" in run("parse", path).stderr
    result = run("parse", "--keep", path)
    [parsed] = loads(result.stdout)
    check_kept(given, parsed)
    assert parsed.heads() == [2, 0, 4, 2, 7, 7, 4, 2] and "warning" not in result.stderr
    assert "_" not in parsed.column(LEMMA) + parsed.column(UPOS)
    [tagged] = loads(run("parse", "--keep", "--until", "tag", path).stdout)
    assert tagged.column(HEAD) == given.column(HEAD) and tagged.column(UPOS) == parsed.column(UPOS)


@pytest.mark.parametrize(("head", "label"), [(2, "obl"), (4, "nmod")])
def test_a_given_head_decides_its_label(english, head, label):
    assert kept(english, sentence(f"_ _ _ _ _ _ {head}")).column(DEPREL)[6] == label


def test_a_label_can_say_which_word_is_the_root(english):
    assert kept(english, sentence("_ _ _ _ _ _ _", "_ _ _ root _ _ _")).heads()[3] == 0
    assert kept(english, sentence("_ _ _ _ _ _ _", "_ det _ _ _ _ _")).heads()[1] != 0


@pytest.mark.parametrize("name", ["predicted", "ad3", "easy-first"])
def test_any_given_arcs_survive(name, model, toy, tmp_path):
    check_command(model(name), partials(toy, LABELS), tmp_path / "in")


@pytest.mark.parametrize("decoder", DECODERS)
def test_every_decoder_obeys(decoder, model, toy):
    loaded, spec = turboparse.load(model("ad3")), DECODERS[decoder]
    parser = loaded.components["parser"]
    kinds = turboparse.models.parser.decoders.part_names(spec.supports)
    templates = {kind: own for kind, own in parser.trees.templates.items() if kind in kinds}
    loaded.components["parser"] = replace(
        parser,
        trees=replace(parser.trees, decoder=decoder, templates=templates),
        pruners=[replace(stage, tree="eisner" if spec.projective else "mst") for stage in parser.pruners],
    )
    sentences = partials(toy, LABELS, (2, 4, 7, 9) * 4)
    best, lists = (loaded.parse_batch(sentences, keep=True, nbest=k) for k in (None, 2))
    for given, first, others in zip(sentences, best, lists, strict=True):
        for parsed in first, *others:
            check_kept(given, loads(parsed.serialize())[0])


@pytest.mark.parametrize("name", ["predicted", "easy-first"])
def test_arcs_of_any_length_survive(name, model, toy, tmp_path):
    check_command(model(name), partials(toy, LABELS, (300, 300, 280, 260)), tmp_path / "in", lists=False)


def test_a_projective_model_crosses_only_where_it_must(model, toy):
    loaded = turboparse.load(model("predicted"))
    assert DECODERS[loaded.components["parser"].trees.decoder].projective
    for word in range(1, 8):
        for head in {*range(8)} - {word}:
            heads = " ".join(str(head) if own == word else "_" for own in range(1, 8))
            assert not crosses(kept(loaded, sentence(heads)).heads())
    assert crosses(kept(loaded, sentence("3 4 _ _ _ _ _")).heads())


@pytest.mark.parametrize("name", ["predicted", "easy-first"])
def test_a_free_sentence_is_parsed_as_ever(name, model, toy):
    loaded, sentences = turboparse.load(model(name)), partials(toy, LABELS)
    plain, bound = (loaded.parse_batch(sentences, keep=keep) for keep in (False, True))
    free = [n for n, one in enumerate(sentences) if not one.has(HEAD) and not one.has(DEPREL)]
    assert free and all(plain[n] == bound[n] for n in free) and plain != bound
    assert plain == loaded.parse_batch(sentences)


@pytest.mark.parametrize(("name", "suffix"), [("trees", "mrg"), ("approximation", "sdp")])
def test_encoded_models_obey(name, suffix, model, toy, tmp_path):
    path = model(name)
    encoded = loads(run("parse", "-m", path, toy / f"dev.{suffix}").stdout)
    labels = sorted({label for one in encoded for label in one.column(DEPREL)} - {"root"})
    check_command(path, partials(toy, labels), tmp_path / "in")
    format = "brackets" if suffix == "mrg" else "sdp"
    assert (
        len(loads(run("parse", "-m", path, "--keep", tmp_path / "in", "--to", format).stdout, format)) == 30
    )
    assert "`encode` writes" in run("parse", "-m", path, "--keep", toy / f"dev.{suffix}", status=1).stderr
    plain = run("parse", "-m", path, "--keep", toy / "dev.conllu", "--to", format, status=1).stderr
    assert "dev.conllu:" in plain and "which the model never saw" in plain
    new = encoded[0].replace(
        {DEPREL: [label if label == "root" else "NEW#1" for label in encoded[0].column(DEPREL)]}
    )
    (tmp_path / "in").write_text(dumps([new], "conllu"))
    assert "NEW#1" in run("parse", "-m", path, "--keep", tmp_path / "in").stdout
    (tmp_path / "in").write_text(dumps(encoded, "conllu"))
    assert run("parse", "-m", path, "--keep", tmp_path / "in").stdout == dumps(encoded, "conllu")
    assert (
        "is encoded as" in run("parse", "-m", model("predicted"), "--keep", tmp_path / "in", status=1).stderr
    )


@pytest.mark.parametrize("name", ["pcfg", "direct"])
def test_a_model_without_arcs_refuses(name, model, toy):
    assert "--keep" in run("parse", "-m", model(name), "--keep", toy / "dev.conllu", status=1).stderr


@pytest.mark.parametrize(
    ("heads", "labels", "message"),
    [
        ("2 3 1 _ _ _ _", None, ":2: sentence s has a cycle"),
        ("_ 2 _ _ _ _ _", None, ":3: sentence s has a cycle"),
        ("_ 0 _ 0 _ _ _", None, ":5: sentence s has words 2 and 4 as roots"),
        ("_ 0 _ _ _ _ _", "root _ _ _ _ _ _", ":3: sentence s has words 1 and 2 as roots"),
        ("_ 8 _ _ _ _ _", None, ":3: HEAD is 8 in sentence s"),
        ("_ x _ _ _ _ _", None, ":3: HEAD is x in sentence s"),
    ],
)
def test_contradictions_are_errors(heads, labels, message, tmp_path):
    (path := tmp_path / "in").write_text(
        dumps([sentence(heads, labels), sentence("_ _ _ _ _ _ _")], "conllu")
    )
    assert message in run("parse", "--keep", path, status=1).stderr
    assert len(loads(run("parse", "--keep", path, "--on-error", "skip").stdout)) == 1


def test_tags_that_the_model_distrusts_stay(tmp_path):
    given = sentence("_ _ _ _ _ _ _").replace({UPOS: ["X"] * 7})
    (path := tmp_path / "in").write_text(dumps([given], "conllu"))
    [bound], [plain] = (loads(run("parse", path, *options).stdout) for options in (["--keep"], []))
    assert bound.column(UPOS) == ["X"] * 7 != plain.column(UPOS) and bound.heads() == plain.heads()
