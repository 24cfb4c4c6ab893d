import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cases():
    """The folder of small awkward inputs; its README gives each one's right result."""
    return Path(__file__).parent / "data" / "cases"


@pytest.fixture(scope="session")
def treebanks():
    """The folder of real treebanks, where there is one."""
    if not os.environ.get("TURBOPARSE_TREEBANKS"):
        pytest.skip("TURBOPARSE_TREEBANKS is not set")
    return Path(os.environ["TURBOPARSE_TREEBANKS"])
