"""`turboparse eval`."""

import logging

import click

from turboparse import formats
from turboparse.cli import options, reports
from turboparse.metrics.files import Settings, prepare
from turboparse.metrics.punctuation import Rule
from turboparse.metrics.report import evaluate


@click.command()
@click.argument("gold", type=options.PATH)
@click.argument("system", type=options.PATH)
@click.option(
    "--punct",
    type=click.Choice(["tag", "form", "none"]),
    help="Leave out punctuation by its gold tag (default for constituents), by its gold form (default for "
    "the dependency rows without punctuation), or not at all.",
)
@click.option(
    "--breakdown", is_flag=True, help="Add scores by label and length, and the commonest confusions."
)
@click.option(
    "--against", type=options.PATH, metavar="OTHER", help="Test the difference from another system."
)
@click.option(
    "--samples",
    type=click.IntRange(100, 100_000),
    default=10_000,
    metavar="N",
    help="Bootstrap resamples for --against (default 10000).",
)
@click.option(
    "--seed", type=click.IntRange(0), default=1, metavar="N", help="Seed for --against (default 1)."
)
@reports.json_option
@options.from_format
@options.encoding
@options.output
@options.quiet
def command(
    gold: str,
    system: str,
    punct: Rule | None,
    breakdown: bool,
    against: str | None,
    samples: int,
    seed: int,
    as_json: bool,
    from_format: str | None,
    encoding: str | None,
    output: str | None,
) -> None:
    """Score a system's trees, graphs or tags against the gold ones.

    The kind of analysis in GOLD chooses the metrics. One of the files may be -, for stdin.

    \b
    Examples:
      turboparse parse -m my.model test.conllu | turboparse eval test.conllu -
      turboparse eval test.conllu new.conllu --against old.conllu --breakdown
    """
    paths = [gold, system, *filter(None, [against])]
    if paths.count("-") > 1:
        raise click.UsageError("only one of the files can be stdin")
    scorer, streams = prepare([formats.read(path, from_format, encoding) for path in paths], Settings(punct))
    report = evaluate(scorer, *streams, details=breakdown, samples=samples, seed=seed)
    reports.print_report([reports.json_text(report.values()) if as_json else report.text()], paths, output)
    for warning in report.warnings:
        logging.getLogger("turboparse").warning(warning)
