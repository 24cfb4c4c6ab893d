"""What the commands have in common."""

from tests.models.toy import run
from turboparse import __version__


def test_version_and_commands():
    assert run("--version").stdout == f"turboparse {__version__}\n"
    assert "convert" in run("--help").stdout
    run("options", status=2)


def test_american_spellings(toy):
    assert run("distill", "--help").stdout == run("distil", "--help").stdout
    for option, value in ("--analyzer", ["missing"]), ("--delexicalized", ["--tags", "predicted"]):
        american, british = (
            run("train", toy / "dev.conllu", name, *value, "-o", "-", status=1).stderr
            for name in (option, option.replace("z", "s"))
        )
        assert american == british
    words = "parse", "-m", "en", toy / "dev.conllu", "--until"
    assert run(*words, "tokenize").stdout == run(*words, "tokenise").stdout != ""


def test_every_command_with_head_rules_takes_auto(toy):
    for command in ["encode"], ["grep", "NP <# NN"], ["edit", "-e", "NP=n <# NN ; relabel n NX"]:
        default = run(*command, toy / "dev.mrg").stdout
        assert run(*command, toy / "dev.mrg", "--heads", "auto").stdout == default != ""
