import io
from itertools import pairwise
from random import Random

import pytest
from udtools import udeval

from tests.metrics.samples import random_heads, sentence
from turboparse.errors import TurboparseError
from turboparse.formats import read
from turboparse.metrics import ud
from turboparse.metrics.dependency import DependencyScorer, has_universal_labels
from turboparse.metrics.report import evaluate
from turboparse.treebank.sentence import DEPS, UPOS, XPOS, Sentence

score = DependencyScorer().score
LABELS = ["nsubj", "nsubj:pass", "obj", "det", "case", "aux:pass", "punct", "dobj", *sorted(ud.RELATIONS)]
FEATURES = ["_", "Case=Nom", "Case=Nom|Typo=Yes", "Number=Sing|Case=Nom", "Case=Nom|Number=Sing"]
FEATURES += [f"{name}=X" for name in (*sorted(ud.FEATURES), "Number[psor]", "ExtPos")]


def cut(random, items, chance):
    cuts = [0, *(i for i in range(1, len(items)) if random.random() < chance), len(items)]
    return [items[start:end] for start, end in pairwise(cuts)]


def annotate(random, tokens):
    """Tokens are (form, words); a token with words is a multiword token."""
    heads = random_heads(random, sum(len(words) or 1 for _, words in tokens))
    lines, number = [], 0
    for form, words in tokens:
        if words:
            lines.append([f"{number + 1}-{number + len(words)}", form, *"_" * 8])
        for word in words or [form]:
            label = random.choice(LABELS)
            deps = [f"{heads[number]}:{label}", *["1.1:obj"] * (random.random() < 0.1)]
            deps += [f"{number}:{random.choice(['conj:and>obl:in', 'conj>obl'])}"] * (random.random() < 0.2)
            tags = [random.choice("_ab"), random.choice("NNV"), random.choice("xy"), random.choice(FEATURES)]
            lines.append([str(number + 1), word, *tags, str(heads[number]), label, "|".join(deps), "_"])
            number += 1
    return lines


def random_tokens(random, text):
    return [
        (form, random.choices(["a", "A", "b", "ab", "a b"], k=random.choice([0, 0, 0, 2, 3])))
        for form in cut(random, text, 0.6)
    ]


def perturb(random, lines):
    """The same tokens, with a few fields from another annotation."""
    lines = [line.copy() for line in lines]
    words = [line for line in lines if line[0].isdigit()]
    others = annotate(random, [(line[1], []) for line in words])
    for line, other in zip(words, others, strict=True):
        for column in 2, 3, 4, 5, 7, 8:
            if random.random() < 0.15:
                line[column] = other[column]
    if random.random() < 0.3:
        for line, other in zip(words, others, strict=True):
            line[6] = other[6]
    return lines


def sentences(analyses):
    return [Sentence("".join("\t".join(line) + "\n" for line in lines).encode()) for lines in analyses]


def assert_official(gold, system):
    files = [io.StringIO("".join(item.block.decode() + "\n" for item in side)) for side in (gold, system)]
    official = udeval.evaluate(*(udeval.load_conllu(file, "file", {}) for file in files))
    ours = score(gold, system)
    assert len(official) == 15
    for name, row in official.items():
        counts = [ours[f"{name}_{count}"] for count in ("correct", "gold", "system")]
        assert (name, *counts) == (name, row.correct, row.gold_total, row.system_total)
        assert ours[name] == 100 * row.f1
        if row.aligned_accuracy is not None and name != "Words":
            assert ours[f"{name}_aligned_accuracy"] == 100 * row.aligned_accuracy


@pytest.mark.parametrize("seed", range(10))
def test_equals_the_official_scorer_on_the_same_tokens(seed):
    random = Random(seed)
    gold = [annotate(random, random_tokens(random, "ab" * random.randint(1, 6))) for _ in range(40)]
    assert_official(sentences(gold), sentences(perturb(random, lines) for lines in gold))


@pytest.mark.parametrize("seed", range(10))
def test_equals_the_official_scorer_on_other_tokens_and_sentences(seed):
    random = Random(seed)
    for _ in range(30):
        text = "".join(random.choices("aAb", k=random.randint(1, 25)))
        sides = [
            sentences(annotate(random, part) for part in cut(random, random_tokens(random, text), 0.2))
            for _ in range(2)
        ]
        assert_official(*sides)


@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        ("sequoia.gold.conllu", "sequoia.system.conllu", "sequoia.eval.txt"),
        ("eval/cs_pud-gold.conllu", "eval/cs_pud-udpipe-pdtc-ud-2.17-251125.conllu", "eval/eval.txt"),
    ],
)
def test_reproduces_published_tables(treebanks, gold, system, expected):
    folder = treebanks / "oracles" / "ud"
    ours = score(read(folder / gold).sentences(), read(folder / system).sentences())
    for line in (folder / expected).read_text().splitlines()[2:]:
        name, *cells = line.replace("|", " ").split()
        keys = f"{name}_precision", f"{name}_recall", name, f"{name}_aligned_accuracy"
        assert [f"{ours[key]:.2f}" for key in keys[: len(cells)]] == cells


def test_spaces_in_forms_are_not_text():
    gold = Sentence.from_columns({1: ["10\xa0000", "New York"]})
    assert score([gold], [sentence("10000 New York")])["Words_correct"] == 1


def test_conll_x_rule_skips_by_gold_form():
    tags = {XPOS: "NN NN $ `` :"}
    gold = sentence("a % $ `` --", "0 1 1 1 1", "root obl:x obj obj obj", tags)
    system = sentence("a % $ `` --", "0 3 1 3 3", "root:x obl obj obj obj")
    by_form = score([gold], [system])
    assert [by_form[key] for key in ("UAS_nopunct_gold", "UAS_nopunct_correct", "LAS_nopunct_correct")] == [
        3,
        2,
        1,
    ]
    by_tag = DependencyScorer(punct="tag").score([gold], [system])
    assert [by_tag[f"UAS_nopunct_{key}"] for key in ("correct", "gold", "system")] == [2, 3, 3]


def test_colons_in_other_label_sets_are_no_subtypes():
    gold, system = sentence("a b", "0 1", "root comp:obj"), sentence("a b", "0 1", "root comp:aux")
    assert not has_universal_labels([gold])
    assert has_universal_labels([sentence("a b", "0 1", "root nsubjpass")])
    assert not has_universal_labels(
        [sentence("a", "0", "root").with_comment("encoding", "dfs format=conllu")]
    )
    scores = DependencyScorer(universal=False).score([gold], [system])
    assert scores["LAS"] == 50
    assert "CLAS" not in scores


def test_crossing_arcs():
    gold = sentence("a b c d e", "2 0 2 1 1")
    scores = score([gold], [sentence("a b c d e", "2 0 2 1 4")])
    assert (scores["crossing_recall"], scores["crossing_precision"]) == (50, 100)
    assert score([gold], [sentence("a b c d e", "2 0 2 3 4")])["crossing_precision"] is None


def test_output_of_a_tagger_has_no_attachment_scores():
    gold = sentence("a b", "0 1", "root obj", {UPOS: "X Y"})
    scores = score([gold], [sentence("a b", columns={UPOS: "X X"})])
    assert scores["UPOS"] == 50
    assert not {"UAS", "LAS", "CLAS"} & scores.keys()
    assert "the system has no HEAD" in scores["settings"]
    assert "LAS" not in score([sentence("a", "0")], [sentence("a", "0")])


def test_says_when_tags_are_the_gold_ones():
    gold, other = (sentence("a b", "0 1", "root obj", {UPOS: tags}) for tags in ("X Y", "X X"))
    assert "tags are the gold ones (UPOS)" in score([gold], [gold])["settings"]
    assert "gold ones" not in score([gold], [other])["settings"]


@pytest.mark.parametrize(
    ("heads", "correct", "warning"),
    [("0 0 2", 5, "several roots"), ("2 1 2", 5, "cycle"), (None, 3, "no heads")],
)
def test_malformed_system_trees_are_scored_with_a_warning(heads, correct, warning):
    gold = sentence("a b c", "0 1 2")
    report = evaluate(DependencyScorer(), [gold, gold], [gold, sentence("a b c", heads)])
    assert (report.values()["UAS_correct"], report.values()["UAS_gold"]) == (correct, 6)
    assert [warning in found for found in report.warnings] == [True]


def test_copied_deps_are_flagged():
    gold, system = (sentence("a b", heads, "root obj", {DEPS: "0:root 1:obj"}) for heads in ("0 1", "2 0"))
    assert "ELAS scores a copy" in score([gold], [system])["settings"]


def test_an_enhanced_arc_matches_once():
    gold = sentence("a b", "0 1", "root obl", {DEPS: "0:root 1:obl:in|1:obl:on"})
    assert score([gold], [gold])["EULAS"] == 100


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        (
            ["a b", "c"],
            ["a b"],
            "ends before the end of gold sentence 2; gold has 2 sentences and the system 1",
        ),
        (["a"], ["a", "b"], "gold file ends before the end of system sentence 2"),
        (["a"], ["a b"], "gold file ends before the end of system sentence 1"),
        (
            ["a", "b", "c"],
            ["a", "c"],
            "gold sentence 2: .*'b' is 'c' here; gold has 3 sentences and the system 2",
        ),
        ([], [], "no sentences"),
    ],
)
def test_files_that_do_not_line_up(gold, system, message):
    with pytest.raises(TurboparseError, match=message):
        score(map(sentence, gold), map(sentence, system))


def test_partly_parsed_gold_is_refused():
    gold = [sentence("a", "0"), sentence("b")]
    with pytest.raises(TurboparseError, match="has no heads"):
        score(gold, gold)


def test_breakdowns_add_up_to_the_totals():
    gold = sentence("a b c d", "2 0 2 2", "nsubj root obj obl:in")
    system = sentence("a b c d", "2 0 2 3", "obj root obj obl")
    values = evaluate(DependencyScorer(), [gold], [system], details=True).values()
    assert (values["label/obj/precision"], values["label/obj/recall"], values["label/obl/F1"]) == (50, 100, 0)
    assert [values[f"arc_length/1/{key}"] for key in ("correct", "gold", "system")] == [1, 2, 3]
    assert values["sentence_length/1-10/LAS"] == values["LAS"] == 50
    assert [key for key in values if "confusion" in key] == ["label_confusion/nsubj -> obj"]


def test_another_system_is_read_in_step():
    read = []

    def sentences(name):
        for _ in range(50):
            read.append(name)
            yield sentence("a b", "0 1", "root obj")

    evaluate(DependencyScorer(), *map(sentences, "gso"), samples=100)
    assert "".join(read) == "gso" * 50
