import subprocess
import sys

import pytest

from command_reference import PAGE, commands, page


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run `make commands`"


@pytest.mark.parametrize("context", list(commands()), ids=lambda context: context.info_name)
def test_every_help_has_an_example(context):
    assert context.command_path in context.command.help.partition("Example")[2]


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("dec", ["decode-ctree", "decode-graph"]),
        ("train --pres", ["--preset"]),
        ("convert --to tig", ["tiger"]),
    ],
)
def test_completion(monkeypatch, words, offered):
    monkeypatch.setenv("_TURBOPARSE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"turboparse {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    printed = subprocess.check_output([sys.executable, "-m", "turboparse"], text=True)
    assert printed.split() == [f"plain,{word}" for word in offered]
