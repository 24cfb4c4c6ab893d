import pytest

from turboparse import formats
from turboparse.errors import InputError
from turboparse.reduce.trees.dependencies import to_dependencies
from turboparse.reduce.trees.head_choice import choose_heads
from turboparse.treebank.sentence import DEPREL, MISC


def convert(tree):
    name, rules = choose_heads([tree])
    return to_dependencies(tree, rules, penn=name == "collins")


def test_penn_relations(cases):
    first, only_traces, _ = formats.read(cases / "03-traces.mrg")
    sentence = convert(first)
    assert sentence.heads() == [2, 3, 0, 3, 4, 5, 3]
    assert sentence.column(DEPREL) == ["NMOD", "SUB", "root", "VC", "VMOD", "VC", "P"]
    assert not sentence.has(MISC) and not sentence.comments()
    with pytest.raises(InputError, match="tree 2"):
        convert(only_traces)


def test_edge_labels_are_the_relations(cases):
    (tree,) = formats.read(cases / "25-discontinuous.export")
    assert convert(tree).heads() == [2, 8, 0, 3, 3, 8, 3, 3, 3]
    assert convert(tree).column(DEPREL) == ["NK", "OA", "root", "SB", "P", "MO", "P", "OC", "P"]
