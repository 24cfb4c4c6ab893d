import pytest

import turboparse
from tests.query.samples import GAPPED, GAPS, GAVE, SDP, TREE, conllu


def rule(pattern, commands, name="r"):
    return f"rule {name} {{ pattern {{ {pattern} }} commands {{ {commands} }} }}\n"


def changed(text, *pairs):
    for old, new in pairs:
        old = old.replace(" ", "\t")
        assert old in text
        text = text.replace(old, new.replace(" ", "\t"))
    return text


@pytest.mark.parametrize(
    ("pattern", "commands", "changes"),
    [
        ("e: V -[iobj]-> O", "e.1 = obl; e.2 = to", [("2 iobj", "2 obl:to")]),
        ("e: V -[E:iobj]-> O", "e.1 = obl", [("2:iobj", "2:obl")]),
        (
            "X [Case=Nom]",
            "X.Gender = Fem; X.Gloss = X.form[1:] + X.Case",
            [("Nom|", "Nom|Gender=Fem|"), ("2:nsubj _", "2:nsubj Gloss=heNom")],
        ),
        (
            "X [SpaceAfter]",
            "del_feat X.SpaceAfter; del_feat X.xpos",
            [("SpaceAfter=No|", ""), ("NOUN NN", "NOUN _")],
        ),
        (
            "e: V -[iobj]-> I; V -[obj]-> O",
            "del_edge e; add_edge O -[1=nmod, 2=e.1]-> I",
            [("2 iobj", "4 nmod:iobj")],
        ),
        ("V -[obj]-> O", "del_edge V -[obj]-> O; add_edge f: V -> O; f.label = x", [("2 obj", "2 x")]),
        ("e: V -[obj]-> O", "del_edge e; add_edge f: V -> O; f.2 = b; f.1 = a", [("2 obj", "2 a:b")]),
        ("X [upos=NOUN]", 'X.Weight = "a=\xa0b"', [("Weight=3", "Weight=a=\xa0b")]),
        ("V -[obj]-> O", "shift_out V =[punct|iobj]=> O", [("2 iobj", "4 iobj"), ("2 punct", "4 punct")]),
        ("V -[obj]-> O", "shift_out V =[/^E:iobj/]=> O", [("2:iobj", "4:iobj")]),
        ("V [Tense]; O [upos=NOUN, !Tense]", "append_feats V ==> O", [("NN _", "NN Tense=Past")]),
    ],
)
def test_commands_change_only_what_they_name(run, pattern, commands, changes):
    result = run("edit", "-e", rule(pattern, commands), input=GAVE + GAPPED)
    assert result.stdout == changed(GAVE, *changes) + GAPPED
    assert result.stderr == "rule r: 1 application\n"


def test_words_come_go_and_move(run):
    rules = rule("P [upos=PUNCT]", "del_node P", "drop")
    rules += rule("I [form=I]; A [upos=AUX]; I < A", "unorder I; insert I :> A", "invert")
    rules += rule(
        "Y [form=you, !Done]", "add_node N :< Y; N.form = and; add_edge Y -[cc]-> N; Y.Done = 1", "add"
    )
    assert run("edit", "-e", rules, input=GAPPED).stdout == conllu("""
        # sent_id = gapped
        1 'm be AUX VBP _ 3 cop 3:cop _
        2 I I PRON PRP _ 3 nsubj 3:nsubj _
        3 in in ADV RB _ 0 root 0:root _
        4 and _ _ _ _ 5 cc _ _
        5 you you PRON PRP Done=1 3 conj 5.1:nsubj _
        5.1 in in ADV RB _ _ _ 3:conj _
        6 too too ADV RB _ 5 orphan:x 5.1:advmod _
    """)
    shorter = run("edit", "-e", rule("P [upos=PUNCT]", "del_node P"), input=GAPPED).stdout
    assert "1-2\tI'm" in shorter and "\n4.1\tin" in shorter and "\t4\torphan:x\t4.1:advmod" in shorter


def test_a_deleted_head_leaves_no_word_without_one(run):
    text = conllu("1 go _ _ _ _ 0 root 0:root _\n2 there _ _ _ _ 1 obl 1:obl _\n3 in _ _ _ _ 2 case 2:case _")
    rules = rule("H -[obl]-> X; X [form=there]", "shift_out X ==> H; del_node X")
    assert run("edit", "-e", rules, input=text).stdout.endswith(conllu("2 in _ _ _ _ 1 case 1:case _"))
    assert "'in' has lost its basic head" in run("edit", "--graphs", "-e", rules, input=text, status=1).stderr


def test_a_deleted_head_cuts_nothing_off_the_graph(run):
    text = conllu("""
        1 men _ _ _ _ 3 nsubj 2:nsubj|3:nsubj _
        2 running _ _ _ _ 1 acl 1:acl _
        3 fell _ _ _ _ 4 ccomp 4:ccomp _
        4 said _ _ _ _ 0 root 0:root _
    """)
    rules = rule("H -[ccomp]-> X", "shift_out X ==> H; del_node X")
    assert run("edit", "-e", rules, input=text).stdout.startswith(
        "1\tmen\t_\t_\t_\t_\t3\tnsubj\t2:nsubj|3:nsubj"
    )
    gapped = text[:-1] + conllu("4.1 fell _ _ _ _ _ _ 3:conj _")
    assert "empty node 4.1 has lost its head" in run("edit", "-e", rules, input=gapped, status=1).stderr


def test_other_columns_follow_their_words(run):
    start = "# global.columns = ID FORM HEAD DEPREL NE\n"
    text = start + conllu("1 oh 2 discourse O\n2 Ann 0 root PER")
    result = run("edit", "-e", rule("X [form=oh]", "del_node X"), input=text)
    assert result.stdout == start + conllu("1 Ann 0 root PER")


def test_graphs(run):
    rules = rule("e: P -[ARG2]-> Q; P << Q", 'del_edge e; add_edge Q -[ARG2]-> P; Q.frame = "v"')
    expected = changed(SDP, ("v:e-i-h _ _", "v:e-i-h _ ARG2"), ("v:e-i ARG2", "v _"))
    assert run("edit", "-e", rules, input=SDP).stdout == expected
    result = run("edit", "--graphs", "-e", rule("e: X -[advmod]-> Y", "e.label = dep"), input=GAPPED)
    assert result.stdout == changed(GAPPED, ("5.1:advmod", "5.1:dep"))


@pytest.mark.parametrize(
    ("strategy", "tags"),
    [
        ("a", "A PRON"),
        ("Onf(a)", "A A"),
        ("Seq(Iter(a), p.b)", "B A"),
        ("Seq(a, p, p)", "PRON PRON"),
        ("Seq(a, Try(Seq(p, p)))", "A PRON"),
        ("Onf(Alt(p, a))", "B B"),
        ("If(a, Empty, a)", "PRON PRON"),
        ("If(p, Empty, Pick(a))", "A PRON"),
    ],
)
def test_strategies(run, strategy, tags):
    rules = (
        rule("X [upos=PRON]", "X.upos = A", "a") + f"package p {{ {rule('X [upos=A]', 'X.upos = B', 'b')} }}"
    )
    lines = run("edit", "-e", f"{rules} strat main {{ {strategy} }}", input=GAVE).stdout.split("\n")
    assert [lines[at].split("\t")[3] for at in (2, 4)] == tags.split()


def test_only_the_end_must_be_a_tree(run):
    cut = rule("e: V -[iobj]-> I", "del_edge e", "cut")
    mend = rule("I [form=him, !deprel]; O [form=tea]", "add_edge O -[dep]-> I", "mend")
    assert run("edit", "-e", cut + mend, input=GAVE).stdout == changed(GAVE, ("2 iobj", "4 dep"))
    error = run("edit", "-e", cut + rule("X [upos=NOUN]", "X.upos = N"), input=GAVE, status=1).stderr
    assert ":1: sentence gave is not well formed after rule cut: the word 'him' has 0 heads" in error


@pytest.mark.parametrize(
    ("rules", "text", "message"),
    [
        (
            rule("V -[obj]-> O; V -[iobj]-> I", "add_edge O -[x]-> I"),
            GAVE,
            "rule r: the word 'him' has 2 heads",
        ),
        (rule("e: R -[root]-> V; V -[obj]-> O", "del_edge e; add_edge O -[x]-> V"), GAVE, "is in a cycle"),
        (rule("R -[root]-> V; e: V -[obj]-> O", "del_edge e; add_edge R -[root]-> O"), GAVE, "has 2 roots"),
        (
            rule("X [upos=PRON]", "X.upos = A") + rule("X [upos=A]", "X.upos = PRON", "s"),
            GAVE,
            "never to end",
        ),
        (rule("X [upos=NOUN]", "X.form = X.form + X.form"), GAVE, "rule r makes a value of over"),
        (rule("X [upos=NOUN]", "X.form = X.Case"), GAVE, "reads X.Case, which is not defined"),
        (rule("e: V -> O", "del_feat e.1"), GAVE, "an edge needs a label"),
        (rule("e: V -> O", "del_feat e.label"), GAVE, "an edge needs a label"),
        (rule("e: V -[obj]-> O", 'e.1 = ""'), GAVE, "leaves e.1 empty"),
        (rule("e: V -[obj]-> O", 'e.label = ""'), GAVE, "cannot be empty"),
        (rule("e: V -[obj]-> O", 'e.1 = "a:b"'), GAVE, "to one part of a label"),
        (
            rule("e: V -[obj]-> O", "del_edge e; add_edge V -[2=arg]-> O"),
            GAVE,
            "'_:arg' lacks its first part",
        ),
        (rule("X [upos=NOUN]", 'X.Case = "a b"'), GAVE, "FEATS can hold no space or ="),
        (rule("X [upos=VERB]", 'X.Tense = "a=b"'), GAVE, "FEATS can hold no space or ="),
        (rule("X [form=She]; Y [form=him]", 'append_feats "\xa0" X =[Case]=> Y'), GAVE, "FEATS can hold no"),
        (rule("X [upos=NOUN]", 'X.Gloss = "a "'), GAVE, "cannot start or end with a space"),
        (rule("X [frame]", 'X.frame = "a b"'), SDP, "has no space"),
        (rule("X []", "X.upos = A"), GAVE, "changes the anchor"),
        (rule("X [upos=NOUN]", "add_node N"), GAVE, "without a place"),
        (rule("X []", "del_node Y"), GAVE, "column 47: the rule has no node Y"),
        (rule("X []", "") + "strat main { Seq(r, main) }", GAVE, "call themselves are not supported"),
        ('include "other.grs"', GAVE, "`import` and `include` are not supported"),
        ("NP=n ; insert (X y) >1 n", TREE, "rule 1 (line 1) seems never to end"),
        ("VP=n ; insert n >1 n", TREE, "never to end"),
        ("PRP=n ; delete n", TREE, "tree 1 is not well formed after rule 1 (line 1): (NP) is empty"),
        ("DT=n ; excise n n", TREE, "the word 'The' has no tag"),
        ("VP=v < PP=p ; move v >1 p", TREE, "moves VP into itself"),
        ("S=s > ROOT=r ; excise r s", TREE, "several nodes at the top"),
        ("NP=n ; delete m", TREE, "column 15: the rule has no node m"),
        ("NP=n ; adjoin (A (B c)) n", TREE, "needs one foot"),
        ("NP=n\n\nremove n", TREE, "must bring an operation"),
    ],
)
def test_faults_name_their_cause(run, rules, text, message):
    assert message in run("edit", "-e", rules, input=text, status=1).stderr


@pytest.mark.parametrize(
    ("script", "old", "new"),
    [
        ("-NONE-=t\n\nprune t", "(NP (-NONE- *-1)) ", ""),
        ("DT=d ; delete d", "(DT The) ", ""),
        ("PP=p < (NP=n) ; excise p n", "(PP (IN on) (NP (PRP it)))", "(PRP it)"),
        ("/^NP-/=n ; relabel n /^(..)-.*/$1/", "NP-SBJ-1", "NP"),
        ("/^V(B)D/#1%b=v $ PP=p ; relabel v /.+/={p}\\/%{b}/", "VBD", "PP/B"),
        ("cat=w ; relabel w |dog|", "cat", "dog"),
        ("NN=n !$ JJ ; insert (JJ fat) $+ n", "(NN cat)", "(JJ fat) (NN cat)"),
        ("DT=d $+ NN=n ; move d $- n", "(DT The) (NN cat)", "(NN cat) (DT The)"),
        ("PP=p < (NP < PRP=i) ; moveprune i >-1 p", "(NP (PRP it))", "(PRP it)"),
        ("PRP=i : NN=n ; replace i n (X x)", "(PRP it)", "(NN cat) (X x)"),
        ("DT=a !> X $+ NN=b ; createSubtree X a b", "(DT The) (NN cat)", "(X (DT The) (NN cat))"),
        (
            "PP=p ; adjoin (A=a (X x) B@) p ; relabel a C",
            "(PP (IN on) (NP (PRP it)))",
            "(C (X x) (B (IN on) (NP (PRP it))))",
        ),
        ("IN=p < on ; adjoinH (A B@) p", "(IN on)", "(IN (B on))"),
        ("IN=p !> A ; adjoinF (A B@) p", "(IN on)", "(A (IN on))"),
        ("IN=a $ NP=b ; coindex a b", "(IN on) (NP", "(IN-2 on) (NP-2"),
        ("DT=d ?$ JJ=j\nif exists j delete j\nif not exists j relabel d D", "DT", "D"),
        ("% one\nDT=d\n\nrelabel d X % why\n\n% two\nX=x\n\n[relabel x Y] [relabel x Z]\n", "DT", "Z"),
    ],
)
def test_tsurgeon(run, script, old, new):
    assert old in TREE
    assert run("edit", "-e", script, input=TREE).stdout == TREE.replace(old, new)


def test_untouched_trees_keep_their_layout_and_gaps_stay(run):
    pretty = "( (S\n    (NP (NNS Dogs) )\n    (VP (VBP bark) )))\n"
    assert run("edit", "-e", "DT=d ; relabel d D", input=pretty + TREE).stdout == pretty + TREE.replace(
        "DT", "D"
    )
    expected = "(S (VP (NN 0=Tee) (X 3=nun) (VV 4=trinken)) (VM 1=will) (PP 2=er))\n"
    assert run("edit", "-e", "VV=v !$ X ; insert (X nun) $+ v", input=GAPS).stdout == expected


def test_a_tree_that_is_deleted_gets_a_warning(run):
    result = run("edit", "-e", "ROOT=r << cat ; delete r", input=TREE + "(ROOT (A a))\n")
    assert result.stdout == "(ROOT (A a))\n" and "leave nothing of tree 1" in result.stderr


def test_threads_and_python_agree(run, tmp_path):
    (path := tmp_path / "in.conllu").write_text((GAVE + GAPPED) * 600)
    (rules := tmp_path / "rules.grs").write_text(rule("X [upos=PRON]", "X.xpos = P"))
    result = run("edit", "-j3", "-f", rules, path)
    turboparse.write(edited := turboparse.edit(path, file=rules), tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text() == result.stdout == path.read_text().replace("PRP", "P")
    assert edited.counts == {"rule r": 2400} and result.stderr == "rule r: 2400 applications\n"


def test_relabel_takes_either_spelling_of_a_word(run):
    script = "/^-LRB-$/=w > X ; relabel w /-LRB-/-RRB-a/\n\nb=w ; relabel w -LRB-\n\n/^\\(/=w ; relabel w c"
    assert run("edit", "-e", script, input="(S (X -LRB-) (Y b))\n").stdout == "(S (X -RRB-a) (Y c))\n"
