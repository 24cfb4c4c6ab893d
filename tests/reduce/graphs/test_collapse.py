from random import Random

import pytest

from tests.reduce.samples import arcs
from turboparse.errors import InputError
from turboparse.reduce.graphs.collapse import collapse
from turboparse.treebank.sentence import DEPREL, DEPS, FORM, HEAD, UPOS, XPOS, Sentence


@pytest.mark.parametrize(
    ("tree", "deps"),
    [
        (
            "Sit/0/root In/3/case huts/1/obl ,/5/punct pens/3/conj or/9/cc "
            "out/9/case of/7/fixed doors/3/conj",
            "0:root 3:case 1:obl:in 5:punct 1:obl:in|3:conj:or 9:cc 9:case 7:fixed 1:obl:out_of|3:conj:or",
        ),
        (
            "We/2/nsubj grow/0/root and/4/cc sell/2/conj leeks/2/obj",
            "2:nsubj|4:nsubj 0:root 4:cc 2:conj:and 2:obj|4:obj",
        ),
        (
            "It/2/nsubj fell/0/root but/5/cc was/5/aux:pass mended/2/conj",
            "2:nsubj|5:nsubj:pass 0:root 5:cc 5:aux:pass 2:conj:but",
        ),
        (
            "We/2/nsubj made/0/root him/2/obj try/2/xcomp singing/4/xcomp",
            "2:nsubj 0:root 2:obj|4:nsubj:xsubj|5:nsubj:xsubj 2:xcomp 4:xcomp",
        ),
        ("gates/0/root that/3/nsubj creak/1/acl:relcl", "0:root|3:nsubj 1:ref 1:acl:relcl"),
        ("gates/0/root we/3/nsubj mend/1/acl:relcl", "0:root|3:obj 3:nsubj 1:acl:relcl"),
        (
            "sit/0/root in/1/prep barns/2/pobj and/3/cc sheds/3/conj",
            "0:root 3:case 1:prep:in 3:cc 1:prep:in|3:conj:and",
        ),
    ],
)
def test_constructions(tree, deps):
    forms, heads, relations = zip(*(word.split("/") for word in tree.split()), strict=True)
    tags = {
        UPOS: ["VERB" if form == "mend" else "X" for form in forms],
        XPOS: ["WDT" if form == "that" else "X" for form in forms],
    }
    sentence = Sentence.from_columns({FORM: forms, HEAD: heads, DEPREL: relations, **tags})
    assert collapse(sentence) == sentence.replace({DEPS: deps.split()})


def test_every_word_keeps_a_head():
    random = Random(5)
    labels = ["conj", "cc", "nsubj", "obj", "xcomp", "acl:relcl", "obl", "case", "prep", "pobj", "fixed"]
    for _ in range(500):
        count = random.randint(1, 9)
        sentence = arcs([random.randint(0, word) for word in range(count)], random.choices(labels, k=count))
        sentence = sentence.replace({XPOS: random.choices(["WDT", "X"], k=count), FORM: ["a"] * count})
        assert "_" not in collapse(sentence).column(DEPS)


def test_runaway_propagation_is_refused():
    with pytest.raises(InputError, match="edges a word"):
        collapse(arcs([0] + [1] * 2000, ["root"] + ["nsubj", "conj"] * 1000))
