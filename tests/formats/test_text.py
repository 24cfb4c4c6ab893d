import pytest

from tests.formats.helpers import dumps, loads
from tests.formats.samples import CONLLU
from turboparse.formats.text import MAX_PASSAGE
from turboparse.treebank.sentence import FORM, MISC, Sentence


def test_a_blank_line_ends_a_passage():
    passages = loads("\n One.\nTwo.\n \n\nThree.\n\n\n", "text")
    assert [(p.text, p.line) for p in passages] == [("\n One.\nTwo.\n \n", 1), ("\nThree.\n\n\n", 5)]


@pytest.mark.parametrize(
    ("unit", "ending"),
    [("Mr. Ode left. ", "left. "), ("word ", " "), ("雨だ。", "。"), ("e\u0301\u0302", "\u0302"), ("x", "x")],
)
def test_a_long_line_is_cut_well_and_whole(unit, ending):
    text = unit * (200_000 // len(unit))
    passages = loads(text, "text")
    assert "".join(passage.text for passage in passages) == text
    assert all(len(p.text) <= MAX_PASSAGE and p.text.endswith(ending) for p in passages)
    assert [p.starts_paragraph for p in passages] == [True] + [False] * (len(passages) - 1)
    assert loads(text, "text", chunk=4099) == passages


def test_text_is_rebuilt_from_spacing():
    misc = [r"SpacesBefore=\s\t|SpaceAfter=No", r"SpacesAfter=\u00A0\n", "_"]
    first = Sentence.from_columns({FORM: ["a", "b", "c"], MISC: misc}, ["# text = ab c"])
    second = Sentence.from_columns({FORM: ["d"]}, ["# newpar", "# text = d"])
    assert dumps([first, first, second], "text") == " \tab\xa0\nc  \tab\xa0\nc\n\nd\n"


def test_multiword_tokens_are_written_whole():
    assert dumps(loads(CONLLU), "text") == "Zoë's gate creaked. Oh\n"
