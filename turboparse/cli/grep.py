"""`turboparse grep`."""

import os
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

import click

from turboparse import formats
from turboparse.cli import options, reports
from turboparse.cli.command import INPUT, Command
from turboparse.cli.options import Reading, option
from turboparse.cli.querying import heads_option, with_job, write_results
from turboparse.formats.pipes.destination import check_name
from turboparse.formats.pipes.work import shared
from turboparse.query.search import Line, Search, check_modes
from turboparse.query.syntax import Text

TAG = re.compile(r"-[A-Z]{3,4}-")
SHIELD = "\ufdd0"  # a noncharacter, which stands before such an argument while click reads it


def _unshielded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unshielded, value))
    return value.removeprefix(SHIELD) if isinstance(value, str) else value


class Grep(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A pattern that starts with -NONE- or -LRB- is no option."""
        rest = super().parse_args(ctx, [SHIELD + arg if TAG.match(arg) else arg for arg in args])
        ctx.params = {name: _unshielded(value) for name, value in ctx.params.items()}
        return rest

    def invoke(self, ctx: click.Context) -> Any:
        """With -f, the first argument is a file too, and needs the same guards."""
        given = ctx.params
        if given["pattern_file"] is None and given["pattern"] is None:
            raise click.UsageError("give a PATTERN, or a file of one with -f", ctx)
        if given["pattern_file"] is not None and given["pattern"] is not None:
            given["files"], given["pattern"] = (given["pattern"], *given["files"]), None
        if not given["files"] and "." in (given["pattern"] or "") and os.path.isfile(given["pattern"]):
            raise click.UsageError(f"{given['pattern']} is a file; give a PATTERN before it", ctx)
        if given["count"] or given["by"] or given["concordance"]:
            if given["to"] or given["out_dir"] or given["skipped"]:
                raise click.UsageError(
                    "--to, --out-dir and --skipped are for sentences, not for a report", ctx
                )
            check_name(given["output"], "a table with tabs", (".tsv",))
            given["to"] = "conllu"  # so that the name is not judged as a treebank's
        return super().invoke(ctx)


@click.command(cls=Grep)
@click.argument("pattern", required=False, metavar="PATTERN")
@options.files
@option("-f", "--file", "pattern_file", type=INPUT, metavar="FILE", help="Read the pattern from this file.")
@option("-v", "--invert", is_flag=True, help="Keep the sentences that have no match.")
@option("-c", "--count", is_flag=True, help="Print the number of matches; with -v, of sentences.")
@option(
    "--by", multiple=True, metavar="KEY", help="Count the matches by this key, such as V.lemma. Repeatable."
)
@option("--concordance", is_flag=True, help="Print each match on a line, between the words around it.")
@option(
    "--context",
    type=click.IntRange(0),
    default=7,
    metavar="N",
    help="Words on each side in a concordance. Default: 7.",
)
@option("--no-marks", is_flag=True, help="Do not note the matches in each sentence, for `draw`.")
@reports.graphs_option
@heads_option
@options.reading
@options.writing(corpora=True)
@options.threads
@options.quiet
def command(
    pattern: str | None,
    files: tuple[str, ...],
    pattern_file: str | None,
    count: bool,
    concordance: bool,
    context: int,
    no_marks: bool,
    heads: str | None,
    read: Reading,
    destination: formats.Destination,
    threads: int,
    **settings: Any,
) -> None:
    """Find and count constructions, with a Grew request or a Tregex pattern.

    \b
    Examples:
      turboparse grep --by V.lemma 'pattern { V -[iobj]-> I; V -[obj]-> O }' train.conllu
      turboparse grep 'VP < (VBN . (PP < (IN < by)))' wsj.mrg | turboparse draw
    """
    check_modes(count, settings["by"], concordance, settings["invert"])
    text = Text(pattern or "", "pattern") if pattern_file is None else Text.of_file(pattern_file)
    search = Search(text, marks=not no_marks, **settings)
    reader = shared(read(files, lenient=destination.skip), threads)
    search.prepare(reader, heads, destination.chosen_format(lambda: reader.format or "conllu"))
    rows: Iterable[Iterable[object]]
    if settings["by"]:
        table = search.table(reader, threads, destination.skip)
        rows = [("count", *settings["by"]), *((number, *values) for values, number in table.items())]
    elif concordance:
        rows = chain([Line._fields], search.concordance(reader, context, threads, destination.skip))
    elif count:
        rows = [[search.count(reader, threads, destination.skip)]]
    else:
        job = f"grep {text.content!r} {search.invert} {search.marks}"
        write_results(reader, search.work(), with_job(destination, job, search.viewer), threads)
        return
    lines = ("\t".join(" ".join(str(cell).split()) for cell in row) + "\n" for row in rows)
    reports.print_report(lines, destination.path)
