import pytest

from tests.combine.test_blend import files, parse
from tests.formats.helpers import loads
from tests.models.toy import run
from turboparse.treebank.sentence import UPOS

PLAIN = "a b c d e\n"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("a b c d", "length"),
        ("a " * 21, "length"),
        ("a b c d " + "e" * 21, "a long word"),
        ("a b c d e!?!?", "punctuation"),
        ("a b x y z", "unknown words"),
        ("a b c d x", "a rare word"),
    ],
)
def test_each_published_filter(tmp_path, line, reason):
    (treebank,) = files(tmp_path, [parse([0, 1, 1, 1, 1])])
    (tmp_path / "text").write_text(PLAIN * 5 + line)
    result = run("select", "--from", "tokens", tmp_path / "text", "--treebank", treebank)
    assert result.stdout == PLAIN * 5 and f"{reason}: 1" in result.stderr


def test_a_tagged_sentence_needs_a_verb(tmp_path):
    sentences = [parse([0]).replace({UPOS: [tag]}) for tag in ("NOUN", "VERB")]
    arguments = ["select", *files(tmp_path, sentences), "--min-words", 1, "--min-count", 1]
    assert loads(run(*arguments).stdout)[0].column(UPOS) == ["VERB"]
    assert [one.column(UPOS) for one in loads(run(*arguments, "--verb", "N").stdout)] == [["NOUN"]]


def test_parses_must_agree_and_repeat_no_unique_function(tmp_path):
    good, twice = parse([0, 1, 1], "rso"), parse([0, 1, 1], "rss", "xyz")
    ours = [good, twice, parse([0, 1], "rs"), parse([0], "r")]
    theirs = [good, twice, parse([0, 1], "ro"), parse([0], "r")]
    *paths, treebank = files(tmp_path, ours, theirs, [good] * 20)
    result = run("select", *paths, "--no-filters", "--treebank", treebank)
    assert [one.block for one in loads(result.stdout)] == [good.block, ours[3].block]
    assert "disagreement: 1" in result.stderr and "a repeated function: 1" in result.stderr
