"""`turboparse select`."""

import re
from typing import Any

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.combining import write_all
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.combine.selection import Filters, Selector
from turboparse.errors import InputError


def limit(name: str, help: str) -> options.Decorator:
    default = getattr(Filters, name.replace("-", "_"))
    return option(f"--{name}", type=click.IntRange(0), metavar="N", help=f"{help}. Default: {default}.")


def check_pattern(ctx: click.Context, param: click.Parameter, pattern: str | None) -> str | None:
    try:
        re.compile(pattern or "")
    except re.error as error:
        raise click.BadParameter(f"{pattern!r} is not a regular expression: {error}") from None
    return pattern


@define
@options.files
@option("--treebank", type=INPUT, metavar="FILE", help="Gives the known words and the unique functions.")
@limit("min-words", "The shortest sentence")
@limit("max-words", "The longest sentence")
@limit("max-unknown", "The most words that --treebank lacks")
@limit("max-characters", "The longest word")
@limit("max-marks", "The most punctuation marks in a word")
@limit("min-count", "How often each word must occur in the text")
@option(
    "--verb",
    metavar="REGEX",
    callback=check_pattern,
    help=f"How the UPOS or XPOS of some word must begin. Default: {Filters.verb}.",
)
@option("--no-filters", is_flag=True, help="Ask only for agreement and unique functions.")
@options.reading
@options.writing()
@options.quiet
def command(
    files: tuple[str, ...],
    treebank: str | None,
    no_filters: bool,
    read: Reading,
    destination: formats.Destination,
    **limits: Any,
) -> None:
    """Keep the sentences that are worth learning from.

    Several FILEs are parses of one text, and a sentence is kept only if they agree on all its heads and
    labels. The first gives the output.

    \b
    Examples:
      turboparse select --from tokens news.tok --treebank train.conllu -o plain.tok
      turboparse select a.conllu b.conllu --treebank train.conllu -o agreed.conllu
    """
    given = {name: value for name, value in limits.items() if value is not None}
    if no_filters and given:
        raise click.UsageError(f"--no-filters and --{min(given).replace('_', '-')} exclude each other")
    if "max_unknown" in given and not treebank:
        raise click.UsageError("--max-unknown needs --treebank")
    filters = Filters(**given)
    if filters.min_words > filters.max_words:
        raise click.UsageError(f"no sentence has from {filters.min_words} to {filters.max_words} words")
    readers = [read(path) for path in files or ["-"]]
    known = list(read.other(treebank).sentences()) if treebank else []
    if treebank and not known:
        raise InputError(treebank, 0, "there are no sentences here")
    default = readers[0].format or "conllu"
    if formats.FORMATS[default].kind != "sentence":
        remedy = "give it tokens, or what `parse` or `encode` writes"
        raise InputError(readers[0].paths[0], 0, f"select cannot read {default}; {remedy}")
    write_all(Selector(None if no_filters else filters, known).select(readers), default, destination)
