from dataclasses import replace

import pytest

from tests.reduce.samples import brackets, read_trees
from turboparse.errors import InputError
from turboparse.reduce.decoding import StreamDecoder
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.sentence import DEPREL

ENCODING = TreeEncoding(scheme="delta", format="brackets", heads="collins")


def predict_nothing(sentences):
    skeletons = map(ENCODING.skeleton, sentences)
    return [skeleton.with_chains([""] * len(skeleton)) for skeleton in skeletons]


def test_a_model_overrides_gold_chains_and_the_wrapper(tmp_path):
    gold = ENCODING.encode(read_trees("(TOP (S (NP (NN Rain)) (VP (VBD fell))))", tmp_path)[0])
    decoder = StreamDecoder(TreeEncoding, ENCODING, predict_nothing)
    trees = decoder([gold, gold.replace({DEPREL: ["X#0", "root"]})])
    assert list(map(brackets, trees)) == [
        "(ROOT (S (NN Rain) (VBD fell)))",
        "(ROOT (X (NN Rain) (VBD fell)))",
    ]
    with pytest.raises(InputError, match="the model says direct"):
        StreamDecoder(TreeEncoding, replace(ENCODING, scheme="direct"), predict_nothing)([gold])
