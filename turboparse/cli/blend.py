"""`turboparse blend`."""

import click

from turboparse.cli import options
from turboparse.cli.combining import open_each, write_all
from turboparse.combine.blend import blend_files
from turboparse.formats.table import MAX_CANDIDATES, output_format


def parse_weights(ctx: click.Context, param: click.Parameter, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(weight) for weight in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of numbers such as 2,1,1.5") from None


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE FILE...", type=options.PATH)
@click.option("--weights", metavar="W,W,…", callback=parse_weights, help="One for each file (default 1).")
@click.option(
    "--nbest", type=click.IntRange(1, MAX_CANDIDATES), metavar="K", help="Write the K best labelled trees."
)
@options.from_format
@options.to_format
@options.encoding
@options.output
@options.quiet
def command(
    files: tuple[str, ...],
    weights: list[float] | None,
    nbest: int | None,
    from_format: str | None,
    to_format: str | None,
    encoding: str | None,
    output: str | None,
) -> None:
    """Let several parses of one text vote on arcs and labels.

    Each FILE holds a parse or an n-best list for every sentence. Ties go to the earlier file, and the
    first also gives the tags and comments.

    \b
    Examples:
      turboparse blend a.conllu b.conllu c.conll --weights 2,1.5,1
      turboparse blend a.conllu b.conllu c.conllu | turboparse decode-ctree
    """
    readers = open_each(files, from_format, encoding, output)
    default = "conllu" if nbest else readers[0].format or "conllu"
    chosen = to_format or output_format(output or "", lambda: default)
    if nbest and chosen != "conllu":
        raise click.UsageError(f"--nbest writes conllu; {chosen} has no room for its arcs, ranks and scores")
    write_all(blend_files(readers, weights, nbest), output, to_format, default)
