from tests.tools.samples import run, sentence


def test_a_broken_neighbour_does_not_count_a_sentence_twice():
    text = sentence("a b c") + sentence("a b", heads=[0, 9])
    result = run("convert", "--collapse", "--max-length=2", "--on-error=skip", input=text)
    assert "(skipped)" in result.stderr and "left out 1 sentence for length" in result.stderr
