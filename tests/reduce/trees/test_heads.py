import pytest

from tests.reduce.samples import read_trees
from turboparse.errors import InputError
from turboparse.reduce.trees.head_choice import choose_heads
from turboparse.reduce.trees.head_learning import learn_heads
from turboparse.reduce.trees.head_tables import TABLES
from turboparse.reduce.trees.heads import Child, HeadRules


def head(rules, production):
    category, *children = production.split()
    return rules.choose(
        category, tuple(Child(*child.partition("@")[::2], child in ",.") for child in children)
    )


@pytest.mark.parametrize(
    ("table", "production", "position"),
    [
        ("collins", "NP DT NNS NN", 2),
        ("collins", "NP DT NN NNS", 2),
        ("collins", "NP-SBJ NP-1 , NP ,", 0),
        ("collins", "NP NN , CC NN", 0),
        ("collins", "NP DT VBG .", 1),
        ("collins", "VP VP MD VB", 1),
        ("collins", "PP IN IN NP", 1),
        ("collins", "UNHEARD , NP VP", 1),
        ("negra", "S NP@SB VAFIN@HD VP@OC", 1),
        ("negra", "NP ART@NK NN@NK NE@NK", 1),
        ("negra", "PP ADV@MO APPR@AC NN@NK", 1),
        ("edge", "NP lid@det n@hd PP@mod", 1),
        ("edge", "CP bw@mod vg@cmp SSUB@body", 1),
    ],
)
def test_tables(table, production, position):
    assert head(HeadRules(TABLES[table]), production) == position


def test_a_rule_file_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "rules"
    path.write_bytes(b"\xef\xbb\xbf# nouns\r\n\r\nNP,QP  right-any no lo\r\n* right")
    rules = choose_heads([], str(path))[1]
    assert rules.text == "NP,QP right-any no lo\n* right\n"
    assert (head(rules, "NP no_et lo_kk PP"), head(rules, "VP a b c")) == (1, 2)
    path.write_text("NP left NN\nVP leftmost VB\n")
    with pytest.raises(InputError, match="rules:2"):
        choose_heads([], str(path))


def test_learning_finds_the_heads_of_a_head_final_language(tmp_path):
    noun, long_noun = "(NP (n_sg a))", "(NP (det a) (adj a) (n_pl a))"
    phrase = f"(PP {noun} (post a))"
    clauses = [
        f"(S {noun} (VP (v a)))",
        f"(S (VP {long_noun} (v a)) (stop .))",
        f"(S {long_noun} (VP {phrase} {noun} (v a)))",
        f"(S (VP (NP {phrase} {noun}) (v a)))",
        f"(S (VP (NP {noun} (and a) {noun}) (v a)))",
    ]
    rules = learn_heads(read_trees("\n".join(clauses * 20), tmp_path))
    productions = ["S NP VP .", "VP PP NP v", "NP det adj n_du", "NP PP NP", "PP NP post", "NP NP and NP"]
    assert [head(rules, production) for production in productions] == [1, 2, 2, 1, 1, 0]


def test_a_complementiser_heads_its_clause_though_it_is_optional(tmp_path):
    clause = "(S (NP (n a)) (VP (v a)))"
    objects = [f"(CP (p that) {clause})", f"(CP {clause})", *["(PP (p in) (NP (n a)))"] * 5]
    trees = [f"(ROOT (S (NP (n a)) (VP (v a) {one})))" for one in objects]
    assert head(learn_heads(read_trees("\n".join(trees * 30), tmp_path)), "CP p S") == 0
