import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def sample(root, tmp_path):
    """sample("NAME.EXT") copies the sample in that format into tmp_path/treebanks, which it returns."""

    def copy(treebank):
        name, extension = treebank.split(".")
        (folder := tmp_path / "treebanks" / name).mkdir(parents=True, exist_ok=True)
        for split in "train", "dev", "test":
            shutil.copy(root / "examples" / f"{split}.{extension}", folder)
        return folder.parent

    return copy
