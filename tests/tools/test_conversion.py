from tests.formats.helpers import loads
from tests.tools.samples import run, sentence
from turboparse.formats.base import LeftOut
from turboparse.tools.convert import Conversion


def test_traces_that_are_kept_do_not_count_as_words():
    trees = list(loads("(S (NP (-NONE- *)) (VB go))\n(S (NP (-NONE- *)))\n", "brackets"))
    kept, left_out = Conversion(strip_traces=True, keep_traces=True, max_length=1).filtered(trees)
    assert kept.words == ["*", "go"] and isinstance(left_out, LeftOut)


def test_a_broken_neighbour_does_not_count_a_sentence_twice():
    text = sentence("a b c") + sentence("a b", heads=[0, 9])
    result = run("convert", "--collapse", "--max-length=2", "--on-error=skip", input=text)
    assert "(skipped)" in result.stderr and "left out 1 sentence for length" in result.stderr
