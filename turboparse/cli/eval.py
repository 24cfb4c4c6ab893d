"""`turboparse eval`."""

import logging

import click

from turboparse import formats
from turboparse.cli import options, reports
from turboparse.errors import InputError
from turboparse.formats.lists import has_lists, lists_by_rank, name_of
from turboparse.metrics.constituency import ConstituentScorer
from turboparse.metrics.evalb import ParameterScorer
from turboparse.metrics.evalb_layout import evalb_report
from turboparse.metrics.files import Settings, prepare
from turboparse.metrics.oracle import Oracle
from turboparse.metrics.parameters import PROGRAMS, Dialect, read_parameters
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
    "--keep-functions", is_flag=True, help="Score function tags and edge labels as part of a phrase's label."
)
@click.option(
    "--prm",
    type=options.PATH,
    metavar="FILE",
    help="Score constituents by an EVALB or disco-dop parameter file.",
)
@click.option(
    "--prm-dialect",
    type=click.Choice(list(PROGRAMS)),
    help="The program that --prm stands for, if not the one its content suggests.",
)
@click.option(
    "--evalb", is_flag=True, help="Print the report in EVALB's layout, with a line for each sentence."
)
@reports.graphs_option
@click.option(
    "--breakdown", is_flag=True, help="Add scores by label and length, and the commonest confusions."
)
@click.option(
    "--oracle", is_flag=True, help="SYSTEM holds n-best lists. Lists with rank comments need no telling."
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
@click.option(
    "--gold-from",
    type=click.Choice(list(formats.FORMATS)),
    metavar="FORMAT",
    help="The format of GOLD, if --from is for the system only.",
)
@options.encoding
@reports.output_option
@options.quiet
def command(
    gold: str,
    system: str,
    punct: Rule | None,
    keep_functions: bool,
    prm: str | None,
    prm_dialect: Dialect | None,
    evalb: bool,
    graphs: bool,
    breakdown: bool,
    oracle: bool,
    against: str | None,
    samples: int,
    seed: int,
    as_json: bool,
    from_format: str | None,
    gold_from: str | None,
    encoding: str | None,
    output: str | None,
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
    paths = [gold, system, *filter(None, [against])]
    if paths.count("-") > 1:
        raise click.UsageError("only one of the files can be stdin")
    if prm_dialect and not prm:
        raise click.UsageError("--prm-dialect needs --prm")
    if evalb and (as_json or breakdown or against):
        raise click.UsageError("EVALB's layout has no place for --json, --breakdown or --against")
    settings = Settings(punct, keep_functions, read_parameters(prm, prm_dialect) if prm else None, graphs)
    readers = [formats.read(gold, gold_from or from_format, encoding)]
    readers += [formats.read(path, from_format, encoding) for path in paths[1:]]
    ranked = [bool(readers[0].format) and has_lists(reader) for reader in readers]
    if ranked[0]:
        raise InputError(name_of(readers[0]), 0, "gold is an n-best list; name the gold file first")
    scorer, streams = prepare(readers, settings)
    if against and ranked[2]:
        streams[2] = (candidates[0] for candidates in lists_by_rank(streams[2]))
    if lists := Oracle(scorer) if oracle or ranked[1] else None:
        streams[:2] = lists.watch((name_of(readers[0]), streams[0]), (name_of(readers[1]), streams[1]))
    if not evalb:
        report = evaluate(scorer, *streams, details=breakdown, samples=samples, seed=seed)
    elif isinstance(scorer, ConstituentScorer | ParameterScorer):
        report = evalb_report(scorer, *streams)
    else:
        raise click.UsageError("--evalb is for constituent trees")
    if lists and not evalb:
        report.sections.append(lists.section())
    text = reports.json_text(report.values()) if as_json else report.text()
    reports.print_report([text], [*paths, *filter(None, [prm])], output)
    for warning in report.warnings:
        logging.getLogger("turboparse").warning(warning)
