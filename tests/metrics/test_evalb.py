import pytest

import turboparse
from tests.metrics.samples import trees
from turboparse.errors import TurboparseError
from turboparse.formats import read
from turboparse.metrics.evalb import ParameterScorer
from turboparse.metrics.evalb_layout import evalb_report
from turboparse.metrics.parameters import read_parameters

PUNCTUATION = "DELETE_LABEL TOP\nDELETE_LABEL .\nDELETE_LABEL ''\n"


@pytest.fixture
def scorer(tmp_path):
    def make(text, dialect=None):
        (tmp_path / "rules.prm").write_text(text)
        return ParameterScorer(read_parameters(str(tmp_path / "rules.prm"), dialect))

    return make


@pytest.fixture
def possessive(cases):
    return [list(read(cases / f"22-punct-tag.{side}.mrg").trees()) for side in ("gold", "pred")]


@pytest.mark.parametrize(
    "names",
    [
        "evalb/sample sample.gld sample.tst sample.prm sample.rsl-rerun",
        "evalb bug/bug.gld bug/bug.tst new.prm bug/bug.rsl-rerun-new",
        "evalb bug/bug.gld bug/bug.tst COLLINS.prm bug/bug.rsl-rerun-collins",
        "evalb gum500.gold.mrg gum500.system.mrg COLLINS.prm gum500.COLLINS.rsl",
        "evalb gum500.gold.mrg gum500.system.mrg nk.prm gum500.nk.rsl",
        "evalb_spmrl greynir.gold.mrg greynir.system.mrg spmrl.prm greynir.spmrl.rsl",
    ],
)
def test_reproduces_evalb_byte_for_byte(treebanks, names):
    folder, *files = names.split()
    gold, system, prm, expected = (treebanks / "oracles" / folder / name for name in files)
    report = evalb_report(
        ParameterScorer(read_parameters(str(prm))), read(gold).trees(), read(system).trees()
    )
    assert report.text() == expected.read_text()


@pytest.mark.parametrize(("gaps_only", "expected"), [(0, "alpino.eval.txt"), (1, "alpino.disconly.txt")])
def test_reproduces_disco_dop(treebanks, scorer, gaps_only, expected):
    folder = treebanks / "oracles" / "discodop"
    rules = scorer((folder / "proper.prm").read_text() + f"\nDISC_ONLY {gaps_only}\n")
    ours = rules.score(*(read(folder / f"alpino.{side}.export").trees() for side in ("gold", "system")))
    summary = (folder / expected).read_text().split("Summary")[1].splitlines()[1:]
    theirs = {name: list(map(float, row.split())) for name, row in (line.split(":") for line in summary)}
    names = {"recall": "labeled recall", "precision": "labeled precision", "F1": "labeled f-measure"}
    for key, name in (names | {"exact": "exact match", "scored": "number of sentences"}).items():
        assert [round(ours[prefix + key], 2) for prefix in ("short_", "")] == theirs[name]
    assert round(ours["tags"], 2) == theirs["pos accuracy"][1]


def test_evalb_leaves_a_sentence_out_and_we_say_so(scorer, possessive):
    scores = scorer(PUNCTUATION).score(*possessive)
    assert (scores["F1"], scores["error_sentences"]) == (100, 1)
    assert "LEAVE OUT 1 of 2 sentences" in scores["settings"]


@pytest.mark.parametrize("more", ["QUOTE_LABEL ''\nQUOTE_LABEL POS", "DISC_ONLY 0"])
def test_rules_that_keep_that_sentence(scorer, possessive, more):
    scores = scorer(PUNCTUATION + more).score(*possessive)
    assert (round(scores["F1"], 2), scores["error_sentences"]) == (61.54, 0)


def test_evalb_gives_up_at_the_twelfth_error(scorer, possessive):
    gold, system = possessive
    assert scorer(PUNCTUATION).score(gold * 11, system * 11)["error_sentences"] == 11
    with pytest.raises(TurboparseError, match="MAX_ERROR"):
        scorer(PUNCTUATION).score(gold * 12, system * 12)


def test_dialects_differ_in_labels_and_the_unlabelled_top(scorer):
    gold, system = trees("( (S##a=b## (N##c## x)))"), trees("( (S (N x)))")
    found = [
        scorer(*rules).score(gold, system) for rules in (["LABELED 1"], ["DELETE_LABEL VROOT"], ["LABELED 0"])
    ]
    assert [(s["brackets_correct"], s["brackets_gold"], s["tags"]) for s in found] == [
        (1, 2, 0),
        (1, 1, 100),
        (2, 2, 0),
    ]


def test_an_empty_line_is_a_skipped_sentence_but_a_short_file_is_an_error(scorer):
    gold = trees("(S (N a))", "(S (N b))", "(S (N c))")
    assert scorer(PUNCTUATION).score(gold, trees("(S (N a))", "", "(S (N c))"))["skipped_sentences"] == 1
    with pytest.raises(TurboparseError, match="gold has 3 sentences and the system 2"):
        scorer(PUNCTUATION).score(gold, gold[:2])


def test_evalb_refuses_gaps(scorer, cases):
    gold = list(read(cases / "25-discontinuous.export").trees())
    with pytest.raises(TurboparseError, match="gaps"):
        scorer(PUNCTUATION).score(gold, gold)
    assert scorer(PUNCTUATION, "discodop").score(gold, gold)["discontinuous_F1"] == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# x\nCUTOFF_LEN forty", ":2: CUTOFF_LEN"),
        ("EQ_LABEL A", "two values"),
        ("DELETE X", "not a parameter"),
        ("", "no parameter"),
    ],
)
def test_faulty_parameter_files(scorer, text, message):
    with pytest.raises(TurboparseError, match=message):
        scorer(text)


def test_parameter_files_as_windows_saves_them(scorer):
    assert scorer("\ufeff# rules\r\nDELETE_LABEL TOP\r\n").parameters.lists["DELETE_LABEL"] == {"TOP"}


def test_spmrl_cuts_tags_and_deletes_no_word(scorer, cases):
    rules = scorer("DELETE_LABEL TOP\nDELETE_LABEL ROOT\nDELETE_LABEL VROOT\nDELETE_LABEL -NONE-")
    tagged = (read(cases / f"50-spmrl-tags.{side}.mrg").trees() for side in ("gold", "pred"))
    assert rules.score(*tagged)["tags"] == 100
    scores = rules.score(*(read(cases / "50-spmrl-trace.mrg").trees() for _ in range(2)))
    assert (scores["brackets_gold"], scores["words"]) == (4, 3)


@pytest.mark.parametrize(
    ("gold", "system", "correct"),
    [("A", "B", 1), ("C", "B", 1), ("A", "C", 0), ("BA", "AC", 1), ("AB", "AC", 2)],
)
def test_equal_labels_are_not_transitive(scorer, gold, system, correct):
    pair = [
        trees("".join(f"({x} " for x in chain) + f"({chain[0]} w)" + ")" * len(chain))
        for chain in (gold, system)
    ]
    rules = "DEBUG -1\nEQ_LABEL A B\nEQ_LABEL B C\n"
    scores = scorer(rules).score(*pair)
    assert (scores["brackets_correct"], scores["tags_correct"]) == (correct, min(correct, 1))
    assert scorer(rules, "discodop").score(*pair)["F1"] == 100


def test_equal_words_are_not_transitive_and_equals_of_deleted_phrases_go(scorer):
    rules = scorer("EQ_WORD a b\nEQ_WORD b c\nDELETE_LABEL TOP\nEQ_LABEL TOP S1")
    scores = rules.score(trees("(S1 (S (N a)))") * 2, trees("(S (N b))") + trees("(S (N c))"))
    assert (scores["error_sentences"], scores["F1"]) == (1, 100)


def test_the_layout_excludes_further_reports(possessive):
    for further in {"breakdown": True}, {"against": possessive[0]}:
        with pytest.raises(TurboparseError, match="has no place"):
            turboparse.evaluate(*possessive, evalb=True, **further)
