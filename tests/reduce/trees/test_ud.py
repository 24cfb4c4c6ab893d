import random

import pytest

import turboparse
from tests.formats.helpers import loads
from tests.tools.samples import run
from turboparse.errors import InputError
from turboparse.reduce.trees.ud import to_universal, words
from turboparse.treebank.normalise import strip_functions, strip_traces
from turboparse.treebank.sentence import DEPREL, FORM, UPOS
from turboparse.treebank.tree import Tree


def converted(text):
    (tree,) = loads(text, "brackets")
    return to_universal(tree)


def arcs(sentence):
    forms = ["", *sentence.column(FORM)]
    arcs = zip(forms[1:], sentence.column(DEPREL), sentence.heads(), strict=True)
    return " ".join(f"{form}/{relation}/{forms[head]}".rstrip("/") for form, relation, head in arcs)


# Each comes out the same without its traces and function tags.
CONSTRUCTIONS = {
    "passive": (
        "(S (NP-SBJ-1 (PRP It)) (VP (VBZ has) (VP (VBN been) (VP (VBN sold) (NP (-NONE- *-1))"
        " (PP (IN by) (NP-LGS (NNP Ann) (NNP Lee)))))) (. .))",
        "It/nsubj:pass/sold has/aux/sold been/aux:pass/sold sold/root by/case/Ann Ann/obl:agent/sold"
        " Lee/flat/Ann ./punct/sold",
    ),
    "copula": (
        "(S (NP-SBJ (PRP We)) (VP (VBP are) (RB not) (PP-PRD (IN in) (NP (NN town))) (NP-TMP (NN today))))",
        "We/nsubj/town are/cop/town not/advmod/town in/case/town town/root today/obl:unmarked/town",
    ),
    "existential": (
        "(S (NP-SBJ (EX There)) (VP (VBZ is) (NP-PRD (DT a) (NN way))))",
        "There/expl/is is/root a/det/way way/nsubj/is",
    ),
    "two objects": (
        "(S (NP-SBJ (PRP I)) (VP (VBD gave) (NP (PRP her)) (NP (NP (NNP Bo) (POS 's)) (CD two) (NNS cats))))",
        "I/nsubj/gave gave/root her/iobj/gave Bo/nmod:poss/cats 's/case/Bo two/nummod/cats cats/obj/gave",
    ),
    "coordination": (
        "(NP (NP (NN tea)) (, ,) (NP (NN milk)) (CC and) (NP (NN oil) (CC or) (NN gas) (NNS prices)))",
        "tea/root ,/punct/milk milk/conj/tea and/cc/prices oil/compound/prices or/cc/gas gas/conj/oil"
        " prices/conj/tea",
    ),
    "stranded preposition": (
        "(NP (NP (NN man)) (SBAR (WHNP-1 (WP who)) (S (NP-SBJ (PRP I)) (VP (VBD spoke)"
        " (PP (IN to) (NP (-NONE- *T*-1)))))))",
        "man/root who/obl/spoke I/nsubj/spoke spoke/acl:relcl/man to/case/who",
    ),
    "question": (
        "(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ-2 (PRP you)) (VP (VB try) (S"
        " (NP-SBJ (-NONE- *PRO*-2)) (VP (TO to) (VP (VB buy) (NP (-NONE- *T*-1))))))) (. ?))",
        "What/obj/buy did/aux/try you/nsubj/try try/root to/mark/buy buy/xcomp/try ?/punct/try",
    ),
    "free relative": (
        "(S (NP-SBJ (PRP I)) (VP (VBD ate) (SBAR-NOM (WHNP-1 (WP what)) (S (NP-SBJ (PRP he))"
        " (VP (VBD cooked) (NP (-NONE- *T*-1)))))))",
        "I/nsubj/ate ate/root what/obj/ate he/nsubj/cooked cooked/acl:relcl/what",
    ),
    "extraposed subject": (
        "(S (NP-SBJ (NP (PRP It)) (SBAR (-NONE- *EXP*-1))) (VP (VBZ seems) (ADJP-PRD (JJ odd))"
        " (SBAR-1 (IN that) (S (NP-SBJ (PRP he)) (VP (VBD left))))))",
        "It/expl/seems seems/root odd/xcomp/seems that/mark/left he/nsubj/left left/csubj/seems",
    ),
    "small clause": (
        "(S (NP-SBJ (PRP We)) (VP (VBD made) (S (NP-SBJ (PRP him)) (VP (VB leave)))))",
        "We/nsubj/made made/root him/obj/made leave/xcomp/made",
    ),
    "fixed expression": (
        "(VP (VBD left) (PP-PRP (IN because) (IN of) (NP (NN rain))))",
        "left/root because/case/rain of/fixed/because rain/obl/left",
    ),
    "brackets": (
        "(NP (NP (NNP Mr.) (NNP Lee)) (PRN (-LRB- -LRB-) (NP (PRP$ our) (NN host)) (-RRB- -RRB-)))",
        "Mr./nmod:desc/Lee Lee/root (/punct/host our/nmod:poss/host host/appos/Lee )/punct/host",
    ),
    "repair": (
        "(S (EDITED (NP-SBJ (PRP He))) (INTJ (UH um)) (NP-SBJ (PRP she)) (VP (VBD left)))",
        "He/reparandum/she um/discourse/left she/nsubj/left left/root",
    ),
}
# Only the trace tells.
TRACED = {
    "extraposed relative": (
        "(S (NP-SBJ (NP (NNS Men)) (SBAR (-NONE- *ICH*-1))) (VP (VBD came) (SBAR-1 (WHNP-2 (WP who))"
        " (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD sang))))))",
        "Men/nsubj/came came/root who/nsubj/sang sang/acl:relcl/Men",
    ),
    "subject of a lower clause": (
        "(SBARQ (WHNP-1 (WP Who)) (SQ (VBP do) (NP-SBJ (PRP you)) (VP (VB think) (SBAR (-NONE- 0)"
        " (S (NP-SBJ (-NONE- *T*-1)) (VP (VBD won)))))))",
        "Who/nsubj/won do/aux/think you/nsubj/think think/root won/ccomp/think",
    ),
    "topic": (
        "(S (NP-TPC-1 (NNS Beans)) (NP-SBJ (PRP I)) (VP (VBP like) (NP (-NONE- *T*-1))))",
        "Beans/obj/like I/nsubj/like like/root",
    ),
}


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_a_construction_with_and_without_its_traces_and_function_tags(name):
    text, expected = CONSTRUCTIONS[name]
    (tree,) = loads(text, "brackets")
    assert arcs(to_universal(tree)) == expected
    assert arcs(to_universal(strip_functions(strip_traces(tree)))) == expected


@pytest.mark.parametrize("name", TRACED)
def test_traces_are_followed(name):
    text, expected = TRACED[name]
    (tree,) = loads(text, "brackets")
    assert arcs(to_universal(tree)) == expected != arcs(to_universal(strip_traces(tree)))
    assert arcs(*loads(run("convert", "--heads", "ud", input=text + "\n").stdout)) == expected


def test_function_tags_are_used():
    text = "(S (NP-SBJ (PRP I)) (VP (VBD ran) (NP{} (DT a) (NN mile))))"
    assert [converted(text.format(tag)).column(DEPREL)[-1] for tag in ("", "-EXT")] == ["obj", "obl:unmarked"]


def test_tags_depend_on_the_tree():
    sentence = converted(
        "(S (NP (DT That)) (VP (VBZ has) (RB n't) (VP (VBN had) (NP (NN anything)) (SBAR (IN since)"
        " (S (NP (DT that) (NN trip)) (VP (VBD went) (PP (TO to) (NP (NNP Rome)))))))))"
    )
    assert " ".join(sentence.column(UPOS)) == "PRON AUX PART VERB PRON SCONJ DET NOUN VERB ADP PROPN"


@pytest.mark.parametrize("category", ["NP", "PP", "VP", "S", "SBAR"])
def test_a_phrase_may_hold_a_word_without_a_tag(category):
    text = "(S (NP John) (VP (VBZ is) (ADJP (JJ sure) {0}) {0}))"
    bare, tagged = (arcs(converted(text.format(f"({category} {word})"))) for word in ("x", "(XX x)"))
    assert bare == tagged and bare.startswith("John/nsubj/")


def test_a_tree_of_traces_is_refused():
    with pytest.raises(InputError, match="no words besides traces"):
        converted("(S (NP (-NONE- *)))")


CATEGORIES = (
    "S S SBAR SBAR SBARQ SQ SINV VP VP VP NP NP NP NML PP PP ADJP ADVP QP WHNP WHADVP PRN EDITED CONJP UCP X"
)
LEAVES = """DT/the DT/that IN/of IN/because IN/as IN/like IN/that IN/at IN/out TO/to CC/and DT/both NN/cat
    NNS/days NNP/Ann NNP/May NNP/Mr. NNP/Inc. CD/4 CD/1999 $/$ SYM/- HYPH/- ,/, ./. :/-- ``/`` ''/'' PRP/it
    EX/there POS/'s WP/what WRB/how RB/well RB/enough JJ/due UH/um VBZ/is VBD/said VBN/made VB/go MD/can
    FW/et DT/each JJ/other -NONE-/*T*-1 -NONE-/*ICH*-2 -NONE-/*EXP*-1 -NONE-/*-2 -NONE-/0"""


def random_phrase(rng, depth):
    if depth == 0 or rng.random() < 0.4:
        return "({} {})".format(*rng.choice(LEAVES.split()).split("/"))
    label = rng.choice(CATEGORIES.split()) + rng.choice(["", "", "", "-SBJ", "-PRD", "-NOM", "-1", "-2"])
    return f"({label} {' '.join(random_phrase(rng, depth - 1) for _ in range(rng.randint(1, 4)))})"


def test_any_tree_gives_one_dependency_tree():
    rng = random.Random(1)
    text = "\n".join(f"(ROOT {random_phrase(rng, rng.randint(1, 4))})" for _ in range(2500))
    for tree in loads(text, "brackets"):
        if strip_traces(tree).words:
            sentence = to_universal(tree)
            heads, relations = sentence.tree_heads(), sentence.column(DEPREL)
            assert sentence.column(FORM) == strip_traces(tree).words
            assert heads.count(0) == relations.count("root") == 1 and relations[heads.index(0)] == "root"


def test_depth_is_no_limit():
    depth = 5000
    labels = ["NN"] * depth + ["NP"] * depth
    parents = [*range(depth, 2 * depth), *range(depth + 1, 2 * depth), -1]
    assert to_universal(Tree(["w"] * depth, labels, parents)).tree_heads().count(0) == 1


def test_the_lists_of_verbs_have_every_form():
    assert {"try", "tries", "tried", "trying", "stopped", "hoping"} <= words.CONTROL_VERBS


def test_several_files_give_a_valid_treebank(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.mrg").write_text("\n".join(text for text, _ in CONSTRUCTIONS.values()))
    output = tmp_path / "ud.conllu"
    inputs = [str(tmp_path / folder / "x.mrg") for folder in "ab"]
    assert run("convert", *inputs, "--heads", "ud", "-o", output).exit_code == 0
    first = next(iter(turboparse.read(output)))
    assert first.comments() == ["# sent_id = a_x.mrg-1", "# text = It has been sold by Ann Lee ."]
    assert run("validate", "--ud", output).exit_code == 0


def test_another_language_is_refused():
    result = run("convert", "--heads", "ud", input="(NP (NE Ute) (NN Haus))\n(S (PPER Er) (VVFIN kam))\n")
    assert result.exit_code == 1
    assert "is for English with Penn's tags, but this has PPER, VVFIN" in result.stderr


@pytest.mark.parametrize("prepare", [lambda tree: tree, strip_functions])
def test_gum(treebanks, prepare):
    trees = map(prepare, turboparse.read(treebanks / "en_gum" / "dev.mrg.xz"))
    assert turboparse.evaluate(treebanks / "en_gum" / "dev.conllu.xz", map(to_universal, trees))["LAS"] > 89.5
