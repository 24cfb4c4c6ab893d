import json
import subprocess
import sys

import pytest

from recipe import fold_range


def test_folds_leave_nothing_out(root):
    treebank = str(root / "examples" / "train.mrg")
    assert [fold_range(False, treebank, fold, 3) for fold in (1, 2, 3)] == ["1-16", "17-32", "33-48"]
    assert [fold_range(True, treebank, fold, 3) for fold in (1, 2, 3)] == ["17-48", "1-16,33-48", "1-32"]
    with pytest.raises(SystemExit, match="FOLDS must"):
        fold_range(True, treebank, 1, 1)


def test_the_recipe_runs_from_a_treebank_to_its_table(root, sample, tmp_path, monkeypatch):
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(root))
    sample("a.conllu")
    quick = [
        "DEPENDENCY_SYSTEMS=default easy-first",
        "TRAIN_a.conllu=--tags given --epochs 2",
        "FOLDS=2",
        "DEPENDENCY_NBEST=5",
    ]
    quick += ["PARSE_default=", "PARSE_easy-first=", f"TURBOPARSE={sys.executable} -m turboparse"]

    def make(*arguments):
        command = [
            "make",
            "-j",
            "3",
            "-f",
            root / "scripts" / "recipe.mk",
            f"PYTHON={sys.executable}",
            *quick,
        ]
        result = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    printed, folder = make(), tmp_path / "results" / "a.conllu"
    baseline = json.loads((folder / f"{(folder / 'baseline').read_text().strip()}.versus.json").read_text())
    final = json.loads((folder / "reranked.versus.json").read_text())
    assert f"{baseline['LAS']:.2f} (baseline)" in printed
    assert (
        f"| All systems, reranked | {final['LAS']:.2f} ({final['LAS'] - baseline['LAS']:+.2f}, p" in printed
    )
    oracle = json.loads((folder / "oracle.versus.json").read_text())["oracle_LAS"]
    assert oracle >= json.loads((folder / "listed.versus.json").read_text())["LAS"] > 50
    assert " -m turboparse " not in make()

    sample("a.mrg")
    planned = make("SETS=a.mrg", "--dry-run")
    assert "--grammar latent" in planned and " blend " not in planned
