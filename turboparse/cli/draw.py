"""`turboparse draw`."""

import os
import sys
from collections.abc import Iterable

import click

from turboparse import formats
from turboparse.cli import options, reports
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.formats.pipes.destination import check_name
from turboparse.formats.table import split_name
from turboparse.metrics.files import common_kind
from turboparse.tools.draw import latex, svg, text
from turboparse.tools.draw.figures import Figure, annotated, compared_arcs, compared_trees, figure

RENDERERS = {"svg": svg.render, "html": svg.render_page, "latex": latex.render}
SUFFIXES = {".svg": "svg", ".html": "html", ".htm": "html", ".tex": "latex"}
OTHER_IMAGES = (".png", ".pdf", ".jpg", ".jpeg", ".eps")


@define
@options.files
@option(
    "--to",
    "medium",
    type=click.Choice(["text", *RENDERERS]),
    help="The kind of picture. Default: by the name after -o, or else text.",
)
@option("--gold", type=INPUT, metavar="FILE", help="Mark the differences from this file.")
@option("--errors-only", is_flag=True, help="With --gold, skip the sentences that have no difference.")
@option("--pairs", is_flag=True, help="Mark the differences in what `diff --pairs` writes.")
@option("--lemmas", is_flag=True, help="Show each word's lemma.")
@option("--features", is_flag=True, help="Show each word's morphological features.")
@reports.graphs_option
@options.reading
@options.output
@options.quiet
def command(
    files: tuple[str, ...],
    medium: str | None,
    gold: str | None,
    errors_only: bool,
    pairs: bool,
    lemmas: bool,
    features: bool,
    graphs: bool,
    read: Reading,
    output: str | None,
) -> None:
    """Draw trees and graphs: in the terminal, or as SVG, HTML or LaTeX.

    \b
    Examples:
      turboparse draw test.conllu | less
      turboparse draw parsed.mrg --gold test.mrg --errors-only -o errors.html
    """
    suffix = split_name(output or "")[1]
    if suffix in OTHER_IMAGES:
        raise click.UsageError(f"draw cannot write {suffix}; write .svg or .tex and convert that")
    if errors_only and not gold:
        raise click.UsageError("--errors-only needs --gold")
    if pairs and gold:
        raise click.UsageError("--pairs and --gold exclude each other")
    check_name(output, "a picture", SUFFIXES)
    reader = read(files)
    figures: Iterable[Figure]
    if gold:
        groups = _compared(read(gold), reader, graphs)
        figures = (
            one for group in groups if not errors_only or any(map(Figure.differs, group)) for one in group
        )
    elif pairs:
        from turboparse.tools.diff.pictures import paired_figures

        figures = paired_figures(reader.graphs() if graphs else reader)
    else:
        figures = (
            figure(item, number) for number, item in enumerate(reader.graphs() if graphs else reader, 1)
        )
    figures = annotated(figures, lemmas, features)
    if renderer := RENDERERS.get(medium or SUFFIXES.get(suffix, "text")):
        pieces = renderer(figures)
    else:
        pieces = text.render(
            figures, colour=not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        )
    reports.print_report(pieces, output)


def _compared(gold: formats.Reader, system: formats.Reader, graphs: bool) -> Iterable[list[Figure]]:
    kind = common_kind(gold, [system], graphs)
    if kind == "tree":
        return compared_trees(gold.trees(), system.trees())
    if kind == "graph":
        return compared_arcs(gold.graphs(), system.graphs())
    return compared_arcs(gold.sentences(), system.sentences())
