"""`turboparse eval`."""

from typing import Any

import click

from turboparse.cli import options, reports
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.metrics.evaluation import evaluation
from turboparse.metrics.parameters import PROGRAMS


@define
@click.argument("gold", type=INPUT)
@click.argument("system", type=INPUT)
@option(
    "--punct",
    type=click.Choice(["tag", "form", "none"]),
    help="Leave out punctuation by its gold tag (default for constituents), by its gold form (default for "
    "the dependency rows without punctuation), or not at all.",
)
@option(
    "--keep-functions", is_flag=True, help="Score function tags and edge labels as part of a phrase's label."
)
@option(
    "--prm",
    type=INPUT,
    metavar="FILE",
    help="Score constituents by an EVALB or disco-dop parameter file.",
)
@option(
    "--prm-dialect",
    type=click.Choice(list(PROGRAMS)),
    help="The program that --prm stands for, if not the one its content suggests.",
)
@option("--evalb", is_flag=True, help="Print the report in EVALB's layout, with a line for each sentence.")
@reports.graphs_option
@option("--breakdown", is_flag=True, help="Add scores by label and length, and the commonest confusions.")
@option("--oracle", is_flag=True, help="SYSTEM holds n-best lists. Lists with rank comments need no telling.")
@option("--against", type=INPUT, metavar="OTHER", help="Test the difference from another system.")
@option(
    "--samples",
    type=click.IntRange(100, 100_000),
    default=10_000,
    metavar="N",
    help="Bootstrap resamples for --against. Default: 10000.",
)
@options.seed("Choose other resamples.")
@reports.json_option
@options.reading
@option(
    "--gold-from",
    type=click.Choice(options.READABLE),
    metavar="FORMAT",
    help="The format of GOLD, if --from is for the system only.",
)
@options.output
@options.quiet
def command(
    gold: str,
    system: str,
    against: str | None,
    as_json: bool,
    read: Reading,
    gold_from: str | None,
    output: str | None,
    **settings: Any,
) -> None:
    """Score a system's trees, graphs or tags against the gold ones.

    The kind of analysis in GOLD chooses the metrics. One of the files may be -, for stdin.

    \b
    Examples:
      turboparse parse -m my.model test.conllu | turboparse eval test.conllu -
      turboparse parse -m my.model --nbest 50 test.conllu | turboparse eval test.conllu -
      turboparse eval test.mrg parsed.mrg --prm COLLINS.prm
      turboparse eval test.conllu new.conllu --against old.conllu --breakdown
    """
    if settings["evalb"] and as_json:
        raise click.UsageError("EVALB's layout has no place for --json")
    reports.check_report_name(output, as_json)
    readers = [
        read._replace(from_=gold_from or read.from_)(gold),
        read(system),
        *([read(against)] if against else []),
    ]
    report = evaluation(readers, **settings)
    reports.print_report([reports.json_text(report.values()) if as_json else report.text()], output)
