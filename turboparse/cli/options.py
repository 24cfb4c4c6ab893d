"""The options that mean the same in every command. Each decorator's comment names its parameter."""

import codecs
import logging
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from turboparse.formats.table import FORMATS

Command = TypeVar("Command", bound=Callable[..., object])


def check_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"{name!r} is not a text encoding; try latin-1, cp1252 or utf-16") from None
    return codecs.lookup(name).name


def silence_notes(ctx: click.Context, param: click.Parameter, quiet: bool) -> None:
    if quiet:
        logging.getLogger("turboparse").setLevel(logging.WARNING)


def count_threads(ctx: click.Context, param: click.Parameter, threads: int) -> int:
    return threads or os.cpu_count() or 1


def to_one_of(formats: Sequence[str]) -> Callable[[Command], Command]:
    """`to_format`, for a command whose result only these can hold."""
    help = f"Output format: {', '.join(formats)}."
    return click.option("--to", "to_format", type=click.Choice(formats), metavar="FORMAT", help=help)


# Opening a path reports what is wrong with it, with status 1 as for any other bad input.
PATH = click.Path(readable=False, allow_dash=True)
WRITABLE_FORMATS = [name for name, format in FORMATS.items() if format.writable]

# files: tuple[str, ...]
files = click.argument("files", nargs=-1, metavar="[FILE]...", type=PATH)
# from_format: str | None
from_format = click.option(
    "--from",
    "from_format",
    type=click.Choice(list(FORMATS)),
    metavar="FORMAT",
    help=f"Input format: {', '.join(FORMATS)}. All but the last three are recognised without it.",
)
# to_format: str | None
to_format = click.option(
    "--to",
    "to_format",
    type=click.Choice(WRITABLE_FORMATS),
    metavar="FORMAT",
    help="Output format: any input format but alpino.",
)
# encoding: str | None
encoding = click.option(
    "--encoding", metavar="NAME", callback=check_encoding, help="Input encoding. Output is always UTF-8."
)
# output: str | None
output = click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FILE",
    help="Write here, atomically, instead of to stdout. The name may choose format and compression.",
)
# out_dir: str | None
out_dir = click.option(
    "--out-dir", type=PATH, metavar="DIR", help="Write one file into this folder for each input file."
)
# resume: bool
resume = click.option(
    "--resume", is_flag=True, help="With --out-dir, skip the files that the same command has finished."
)
# scheduler: str | None
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="With --out-dir, share the files out on this dask cluster."
)
# threads: int
threads = click.option(
    "-j",
    "--threads",
    type=click.IntRange(0, 1024),
    default=1,
    metavar="N",
    callback=count_threads,
    help="Use N threads, or 0 for one a core. The output does not depend on it.",
)
# No parameter.
quiet = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=silence_notes,
    help="Print only warnings and errors.",
)
