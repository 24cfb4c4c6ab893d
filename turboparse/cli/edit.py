"""`turboparse edit`."""

import click

from turboparse import formats
from turboparse.cli import options, reports
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.querying import converts, heads_option, with_job, write_results
from turboparse.formats.pipes.work import shared
from turboparse.query.rewriting import Rewriting
from turboparse.query.syntax import Text


@define
@options.files
@option("-e", "--rules", multiple=True, metavar="RULES", help="Grew rules or a Tsurgeon script. Repeatable.")
@option("-f", "--file", "rule_file", type=INPUT, metavar="FILE", help="Read the rules from this file.")
@reports.graphs_option
@heads_option
@options.reading
@options.writing(corpora=True)
@options.threads
@options.quiet
def command(
    files: tuple[str, ...],
    rules: tuple[str, ...],
    rule_file: str | None,
    graphs: bool,
    heads: str | None,
    read: Reading,
    destination: formats.Destination,
    threads: int,
) -> None:
    """Rewrite trees and graphs, with Grew rules or Tsurgeon operations.

    \b
    Examples:
      turboparse edit -e 'pattern { e: V -[dobj]-> O } commands { e.label = obj }' old.conllu
      turboparse edit -e '-NONE-=trace ; prune trace' wsj.mrg
      turboparse edit -f rules.grs train.conllu -o new.conllu
    """
    if bool(rules) == (rule_file is not None):
        raise click.UsageError("give the rules either with -e or in a file with -f")
    text = Text("\n".join(rules), "rules") if rule_file is None else Text.of_file(rule_file)
    rewriting = Rewriting(text, graphs)
    reader = shared(read(files, lenient=destination.skip), threads)
    rewriting.viewer.choose_heads(reader, heads)
    destination = with_job(destination, f"edit {text.content!r}", rewriting.viewer)
    rewriting.verbatim = not (converts(reader, destination) or destination.format)
    write_results(reader, rewriting.work(), destination, threads)
    rewriting.report()
