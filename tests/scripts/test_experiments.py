import json
import shutil
import subprocess
import sys
import tarfile

import pytest

from turboparse import formats
from turboparse.treebank.sentence import FORM

SPLITS = ("train", "dev", "test")


@pytest.fixture
def make(root, tmp_path, monkeypatch):
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(root))
    programs = [f"TURBOPARSE={sys.executable} -m turboparse", f"PYTHON={sys.executable}"]
    command = [
        "make",
        "--no-print-directory",
        "-j",
        "3",
        "-f",
        root / "scripts" / "experiments.mk",
        *programs,
    ]

    def run(*arguments, succeeds=True):
        result = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert (result.returncode == 0) == succeeds, result.stderr
        return result.stdout if succeeds else result.stderr

    return run


def steps(printed):
    return sorted(line.split()[3] for line in printed.splitlines() if " -m turboparse " in line)


def first_words(folder, extension):
    files = (formats.read(folder / f"{split}.{extension}").sentences() for split in SPLITS)
    return [[sentence.column(FORM)[0] for sentence in file] for file in files]


def test_only_what_changed_is_redone(make, sample, tmp_path):
    sample("a.conllu")
    (sample("a.mrg") / "a" / "dev.mrg").unlink()
    quick = "SYSTEMS=given", "TRAIN_given=--tags given --preset basic --epochs 2"
    printed = make(*quick)
    assert steps(printed) == ["eval", "eval", "parse", "parse", "train", "train"]
    for name, key in ("a.conllu", "LAS"), ("a.mrg", "F1"):
        score = json.loads((tmp_path / "results" / name / "given.json").read_text())[key]
        assert score > 50
        assert f" {score:.2f} " in next(
            line for line in printed.splitlines() if line.startswith(f"| {name} ")
        )
    assert steps(make(*quick)) == []
    assert steps(make(*quick, "EVAL_a.mrg=--punct 'none'")) == ["eval"]
    (tmp_path / "treebanks" / "a" / "test.conllu").touch()
    assert steps(make(*quick, "SETS=a.conllu")) == ["eval", "parse"]
    assert "a.mrg" not in (tmp_path / "results" / "results.md").read_text()


def test_a_failure_leaves_no_result(make, sample, tmp_path):
    assert "has no NAME/train.EXT" in make(succeeds=False)
    with (sample("a.conllu") / "a" / "train.conllu").open("a") as file:
        file.write("1\tbroken\n")
    assert "train.conllu:" in make("SYSTEMS=given", succeeds=False)
    assert {path.suffix for path in (tmp_path / "results").rglob("*") if path.is_file()} == {".options"}


def test_seeds_and_a_baseline(make, sample, tmp_path):
    sample("a.conllu")
    quick = "--tags given --preset basic --epochs 1"
    options = "SYSTEMS=old new", f"TRAIN_old={quick}", f"TRAIN_new={quick}", "SEEDS=1 2"
    assert "BASELINE must be one of old new" in make(*options, "BASELINE=other", succeeds=False)
    printed = make(*options, "BASELINE=old")
    assert printed.count("--seed 2 ") == 2
    assert printed.count("--against results/a.conllu/old.seed2.conllu") == 1
    runs = [json.loads(path.read_text()) for path in (tmp_path / "results").glob("*/new.seed?.json")]
    assert [run["LAS_difference"] for run in runs] == [0, 0]
    row = next(line for line in printed.splitlines() if line.startswith("| a.conllu | new | 2 | 8 |"))
    assert f" {(runs[0]['LAS'] + runs[1]['LAS']) / 2:.2f} ± " in row
    assert not {"▲", "▼"} & set(row)


def test_download(make, root, tmp_path):
    (folder := tmp_path / "mirror" / "UD_Toy-Gate" / "archive").mkdir(parents=True)
    names = {"xx-ud-train-a.conllu": "train.conllu", "xx-ud-train-b.conllu": "dev.conllu"}
    names |= {"xx-ud-test.conllu": "test.conllu", "LICENSE.txt": "README.md"}
    with tarfile.open(folder / "r1.tar.gz", "w:gz") as archive:
        for name, source in names.items():
            archive.add(root / "examples" / source, f"UD_Toy-Gate-r1/{name}")
    (folder / "r2.tar.gz").write_bytes((folder / "r1.tar.gz").read_bytes()[:2000])
    download = "ud", "UD=Toy-Gate", f"UD_URL={(tmp_path / 'mirror').as_uri()}"
    for truncated_or_missing in "r2", "r3":
        make(*download, f"UD_RELEASE={truncated_or_missing}", succeeds=False)
        assert not list((tmp_path / "treebanks").iterdir())
    make(*download, "UD_RELEASE=r1")
    treebank = tmp_path / "treebanks" / "UD_Toy-Gate"
    assert sorted(path.name for path in treebank.glob("[!.]*")) == [
        "LICENSE.txt",
        "test.conllu",
        "train.conllu",
    ]
    assert len(list(formats.read(treebank / "train.conllu"))) == 48 + 8


def test_penn_sections(make, tmp_path):
    for section in range(25):
        (folder := tmp_path / "wsj" / f"{section:02}").mkdir(parents=True)
        (folder / "wsj.mrg").write_text(f"( (S (NP-SBJ (CD {section})) (VP (VBD fell) (NP (-NONE- *)))) )\n")
    make("ptb", "WSJ=wsj")
    folder, expected = tmp_path / "treebanks" / "ptb", [list(map(str, range(2, 22))), ["22"], ["23"]]
    assert first_words(folder, "mrg") == first_words(folder, "conllu") == expected
    assert (folder / "test.mrg").read_text() == "(TOP (S (NP (CD 23)) (VP (VBD fell))))\n"


def write_export(path, count):
    sentences = (
        f"#BOS {n} 0 0 0\nä{n}\tNN\t--\tHD\t500\n#500\tNP\t--\t--\t0\n#EOS {n}\n" for n in range(1, count + 1)
    )
    path.write_text("#FORMAT 3\n" + "".join(sentences), encoding="latin-1")


def test_german_splits(make, tmp_path):
    write_export(tmp_path / "n", 20602)
    write_export(tmp_path / "t", 11)
    make("negra", "tiger", "NEGRA=n", "TIGER=t")
    negra, tiger = (first_words(tmp_path / "treebanks" / name, "export") for name in ("negra", "tiger"))
    assert [(words[0], len(words)) for words in negra] == [("ä1", 18602), ("ä19603", 1000), ("ä18603", 1000)]
    assert tiger == [[f"ä{n}" for n in range(2, 10)], ["ä1", "ä11"], ["ä10"]]


def test_spmrl_layout(make, tmp_path):
    gold = tmp_path / "spmrl" / "GERMAN_SPMRL" / "gold"
    for split in "train5k", "dev", "test":
        paths = {
            kind: gold / kind / split / f"{split}.German.gold.{kind}" for kind in ("ptb", "conll", "xml")
        }
        for path in paths.values():
            path.parent.mkdir(parents=True)
        paths["ptb"].write_text(f"( (NP (NN-HD##lem=x|case=nom## {split}) (NN##lem=y## y)))\n")
        paths["conll"].write_text(f"1\t{split}\tx\tN\tNN\t_\t0\t--\t_\t_\n\n")
        formats.write(formats.read(paths["ptb"]), paths["xml"], "tiger")
    make("spmrl", "SPMRL=spmrl")
    folder = tmp_path / "treebanks" / "spmrl_GERMAN"
    for extension in "mrg", "conllx", "export":
        assert first_words(folder, extension) == [["train5k"], ["dev"], ["test"]]
    assert "(NN-HD##lem=x|case=nom## dev) (NN##lem=y## y)" in (folder / "dev.mrg").read_text()
    shutil.rmtree(tmp_path / "spmrl")
    assert "set SPMRL" in make("spmrl", "SPMRL=spmrl", succeeds=False)


def test_sdp_sections(make, tmp_path):
    for name, sections in ("dm.sdp", ["00", "19", "20"]), ("gold", ["21"]):
        graphs = (f"#2{section}01001\n1\tw{section}\tw\tNN\t+\t-\t_\n\n" for section in sections)
        (tmp_path / name).write_text("#SDP 2015\n" + "".join(graphs))
    make("sdp", "SDP_TRAIN=dm.sdp", "SDP_TEST=gold")
    assert first_words(tmp_path / "treebanks" / "sdp_dm", "sdp") == [["w00", "w19"], ["w20"], ["w21"]]
