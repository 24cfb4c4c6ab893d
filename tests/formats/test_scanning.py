"""The kernels that look at many bytes at once, against plain Python."""

from random import Random

import pytest

from tests.formats.helpers import source_of
from turboparse.errors import InputError
from turboparse.treebank.sentence import COLUMNS, Sentence


def test_fields_of_any_length():
    random = Random(1)
    for _ in range(2000):
        lengths = random.choices(
            [0, 1, 2, 7, 8, 30, 64], [1, 20, 8, 4, 4, 2, 1], k=random.choice([8, 9, 9, 10, 80])
        )
        fields = ["1", *("".join(random.choices("a\x08\x0bɉ", k=length)) for length in lengths)]
        block = ("\t".join(fields) + "\n").encode()
        if len(fields) == COLUMNS and all(fields):
            assert [Sentence(block).column(column)[0] for column in range(COLUMNS)] == fields
        else:
            with pytest.raises(InputError, match=r"columns, expected 10|is empty"):
                Sentence(block)


def test_a_bad_byte_is_found_among_ascii():
    random = Random(2)
    pieces = ["é".encode(), "€".encode(), b"\n", b"\xe2\x82", b"\xac", b"\xc3"]
    for _ in range(2000):
        chosen = random.choices(pieces, [4, 4, 4, 1, 1, 1], k=4)
        data = b"".join(b"a" * random.choice([0, 0, 1, 62, 63, 64, 65, 128]) + piece for piece in chosen)
        text = source_of(data, random.choice([65, 130, 1000])).text()
        try:
            data.decode()
        except UnicodeDecodeError as error:
            with pytest.raises(InputError, match="not UTF-8") as raised:
                list(text)
            assert raised.value.line == data.count(b"\n", 0, error.start) + 1
        else:
            assert b"".join(text) == data
