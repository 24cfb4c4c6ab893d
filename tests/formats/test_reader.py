import pytest

from tests.formats.helpers import entries
from tests.formats.samples import CONLLU
from turboparse import formats
from turboparse.formats.lines import surface
from turboparse.treebank.sentence import FORM


def test_a_look_ahead_takes_nothing_from_an_iterator(tmp_path):
    (path := tmp_path / "in.conllu").write_text(CONLLU, encoding="utf-8")
    items = iter(reader := formats.read(path))
    assert reader.format == "conllu"
    assert list(items) == entries(CONLLU)


def test_tokens_for_ud_have_no_odd_spaces(tmp_path):
    (path := tmp_path / "in.tok").write_text(
        (line := "\xa0a|b\u2009 \xa0 12\xa0000") + "\n", encoding="utf-8"
    )
    reader = formats.read(path, "tokens")
    reader.identifies = True
    (sentence,) = reader
    assert sentence.column(FORM) == ["a|b", "-NBSP-", "12\xa0000"]
    assert sentence.comment("text") == "a|b -NBSP- 12\xa0000"
    assert surface(sentence)[0] == line


@pytest.mark.parametrize("space", ["\xa0", "\x1c"])
def test_a_stray_comment_in_export_is_a_fault(space):
    (fault,) = entries(f"{space}%% a\n", "export")
    assert "expected #BOS" in fault.error.cause
