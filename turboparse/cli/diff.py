"""`turboparse diff`."""

import sys

import click

from turboparse import formats
from turboparse.cli import options, reports
from turboparse.cli.command import INPUT, define
from turboparse.cli.main import discard
from turboparse.cli.options import Reading, option
from turboparse.formats.pipes.failure import mark_failure
from turboparse.tools.diff import compare, report


@define
@click.argument("old", type=INPUT)
@click.argument("new", type=INPUT)
@reports.json_option
@option("--summary", is_flag=True, help="Print only the counts of each kind of difference.")
@option("--pairs", is_flag=True, help="Write the sentences that differ, old then new, for `draw --pairs`.")
@options.reading
@options.output
@options.quiet
def command(
    old: str, new: str, as_json: bool, summary: bool, pairs: bool, read: Reading, output: str | None
) -> None:
    """Compare two versions of a treebank. The status is 0 if they are the same, 1 if not, and 2 on an error.

    \b
    Examples:
      turboparse diff v1.conllu v2.conllu
      turboparse diff v1.conllu v2.conllu --pairs | turboparse draw --pairs
    """
    if pairs and (as_json or summary):
        raise click.UsageError("--pairs writes a treebank, so it excludes --json and --summary")
    before, after, tally = read(old), read(new), report.Tally()
    format = formats.Destination(output).chosen_format(lambda: _common(before, after)) if pairs else None
    compared = compare(before, after)
    try:
        if pairs:
            formats.write(report.as_pairs(compared, tally), output, format)
        else:
            reports.check_report_name(output, as_json)
            render = report.as_json if as_json else report.as_text
            reports.print_report(render(compared, tally, summary), output)
    except BrokenPipeError:  # `… | head` must not turn "they differ" into "they are the same".
        discard(sys.stdout)
        if not tally.differs:
            next(tally.differing(compared), None)
    except BaseException:
        if pairs and output in (None, "-"):
            mark_failure(sys.stdout)
        raise
    click.get_current_context().exit(int(tally.differs))


def _common(*readers: formats.Reader) -> str:
    """A format for the sentences of both."""
    names = sorted({reader.format for reader in readers if reader.format})
    format = formats.FORMATS[names[0] if names else "conllu"]
    if len(names) == 1 and format.writable and format.name not in ("tagged", "tokens", "conllup"):
        return format.name
    return "export" if format.kind == "tree" else "conllu"
