"""Write docs/commands.md from the commands' own help. A test fails while the two differ."""

import inspect
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

from turboparse.cli.main import program

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
SHARED = 4  # an option that so many commands word alike is described once
Record = tuple[str, str]  # an option, and its help
INTRODUCTION = """\
# Commands

`make commands` writes this page from the text of `turboparse COMMAND --help`.

No file, or `-`, is stdin. Data goes to stdout and all else to stderr. Bad input gives its file, line and
cause, and status 1, or 2 in `diff`. `turboparse --version` prints the version.

## Shell completion

Commands, options, their choices and file names complete after this line in the shell's start-up file:

| Shell | Line |
|---|---|
| bash | `eval "$(_TURBOPARSE_COMPLETE=bash_source turboparse)"` |
| zsh | `eval "$(_TURBOPARSE_COMPLETE=zsh_source turboparse)"` |
| fish | `_TURBOPARSE_COMPLETE=fish_source turboparse \\| source` |
"""


def commands() -> Iterator[click.Context]:
    root = click.Context(program, info_name="turboparse")
    for name in program.list_commands(root):
        yield click.Context(program.get_command(root, name), root, name)


def paragraph(text: str) -> str:
    """Click leaves the lines after a \\b as they are; they are examples."""
    if not text.startswith("\b\n"):
        return text
    lines = re.sub(r"^Examples?:\n", "", text[2:])
    return f"```sh\n{inspect.cleandoc(chr(10) + lines)}\n```"


def table(title: str, records: list[Record]) -> str:
    rows = (" | ".join([f"`{name}`", help]) for name, help in map(escaped, records))
    return "\n".join([f"| {title} | Meaning |", "|---|---|", *(f"| {row} |" for row in rows)])


def escaped(record: Record) -> list[str]:
    return [cell.replace("|", "\\|") for cell in record]


def groups(context: click.Context) -> dict[str, list[Record]]:
    found = context.command.option_help(context)
    return {group: [one for one in records if "--help" not in one[0]] for group, records in found.items()}


def section(context: click.Context, shared: list[Record]) -> Iterator[str]:
    command = context.command
    yield f"## {context.info_name}"
    yield f"`{context.command_path} {' '.join(command.collect_usage_pieces(context))}`"
    yield from map(paragraph, inspect.cleandoc(command.help).split("\n\n"))
    for group, records in groups(context).items():
        if own := [record for record in records if record not in shared]:
            yield table(group, own)
    names = [re.search(r"--[\w-]+", one[0])[0] for one in chain(*groups(context).values()) if one in shared]
    if names:
        yield f"[Shared options](#shared-options): {', '.join(f'`{name}`' for name in names)}."


def page() -> str:
    uses = Counter(record for context in commands() for record in chain(*groups(context).values()))
    common = [record for record, count in uses.items() if count >= SHARED]
    shared = [record for record in common if record == next(one for one in common if one[0] == record[0])]
    blocks = ["## Shared options", table("Option", shared)]
    blocks += (block for context in commands() for block in section(context, shared))
    return "\n".join([INTRODUCTION, *(f"{block}\n" for block in blocks)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
