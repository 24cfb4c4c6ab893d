"""`turboparse blend`."""

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.combining import write_all
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.combine.blend import blend_files
from turboparse.formats.table import LIST_FORMATS, MAX_CANDIDATES, PARSE_FORMATS


def parse_weights(ctx: click.Context, param: click.Parameter, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(weight) for weight in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of numbers such as 2,1,1.5") from None


@define
@click.argument("files", nargs=-1, required=True, metavar="FILE FILE...", type=INPUT)
@option("--weights", metavar="W,W,…", callback=parse_weights, help="One for each file. Default: 1 each.")
@option(
    "--nbest", type=click.IntRange(1, MAX_CANDIDATES), metavar="K", help="Write the K best labelled trees."
)
@options.reading
@options.writing()
@options.quiet
def command(
    files: tuple[str, ...],
    weights: list[float] | None,
    nbest: int | None,
    read: Reading,
    destination: formats.Destination,
) -> None:
    """Let several parses of one text vote on arcs and labels.

    Each FILE holds a parse or an n-best list for every sentence. Ties go to the earlier file, and the
    first also gives the tags and comments.

    \b
    Examples:
      turboparse blend a.conllu b.conllu c.conll --weights 2,1.5,1
      turboparse blend a.conllu b.conllu c.conllu | turboparse decode-ctree
    """
    readers = [read(path) for path in files]
    destination.require_by_name(PARSE_FORMATS, "the trees")
    if nbest:
        destination.require(LIST_FORMATS, "ranks and scores")
    format = readers[0].format or "conllu"
    format = "conllu" if nbest and format not in LIST_FORMATS else format
    write_all(blend_files(readers, weights, nbest), format, destination)
