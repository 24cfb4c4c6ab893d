import pytest

from turboparse.errors import TurboparseError
from turboparse.models.parser.decoders import choose_decoder

STANDARD = ["arc", "sibling", "grandparent"]
THIRD_ORDER = [*STANDARD, "grand_sibling", "tri_sibling"]


@pytest.mark.parametrize(
    ("decoder", "preset", "parts", "crossing", "chosen"),
    [
        (None, None, None, 0, ("model1", STANDARD)),
        (None, None, None, 0.05, ("ad3", STANDARD)),
        (None, "basic", None, 0.05, ("mst", ["arc"])),
        (None, "full", None, 0, ("model1", [*STANDARD, "grand_sibling"])),
        ("eisner", None, None, 0.05, ("eisner", ["arc"])),
        ("sibling", None, None, 0, ("sibling", ["arc", "sibling"])),
        ("model2", None, None, 0, ("model2", THIRD_ORDER)),
        ("ad3", "full", None, 0, ("ad3", [*THIRD_ORDER, "any_sibling", "head_bigram"])),
        (None, None, ["head-bigram"], 0, ("ad3", ["arc", "head_bigram"])),
    ],
)
def test_what_is_not_given_follows(decoder, preset, parts, crossing, chosen):
    assert choose_decoder(decoder, preset, parts, crossing) == chosen


@pytest.mark.parametrize(
    ("decoder", "preset", "parts", "message"),
    [
        ("eisner", "standard", None, "cannot score the sibling parts"),
        ("mst", "full", None, "cannot score"),
        ("model1", None, ["path"], "cannot score the path parts"),
        (None, "basic", ["sibling"], "exclude each other"),
        ("viterbi", None, None, "no decoder 'viterbi'"),
        (None, None, ["cousin"], "no part 'cousin'"),
    ],
)
def test_impossible_choices_are_refused(decoder, preset, parts, message):
    with pytest.raises(TurboparseError, match=message):
        choose_decoder(decoder, preset, parts, 0)
