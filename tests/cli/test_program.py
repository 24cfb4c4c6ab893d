"""What the commands have in common."""

from tests.models.toy import run
from turboparse import __version__


def test_version_and_commands():
    assert run("--version").stdout == f"turboparse {__version__}\n"
    assert "convert" in run("--help").stdout
    run("options", status=2)
