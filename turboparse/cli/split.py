"""`turboparse split`."""

from typing import Any

import click

from turboparse.cli import options
from turboparse.cli.command import OUTPUT, define
from turboparse.cli.options import Reading, option
from turboparse.tools.split import UNITS, split
from turboparse.tools.split.shares import USUAL_PARTS


@define
@options.files
@option("--out-dir", type=OUTPUT, required=True, metavar="DIR", help="Write one file here for each part.")
@option("--parts", metavar="NAME=SHARE,…", help=f"The parts and their shares. Default: {USUAL_PARTS}.")
@option("--folds", type=int, metavar="K", help="Make K equal parts instead, called fold1, fold2…")
@options.seed("Choose another split.")
@option(
    "--by",
    type=click.Choice(UNITS),
    default="document",
    help="What stays whole. Default: each document that begins with `# newdoc`.",
)
@options.reading
@options.to()
@options.quiet
def command(files: tuple[str, ...], read: Reading, out_dir: str, **choices: Any) -> None:
    """Split a treebank into parts or folds, at random, with its documents whole.

    The parts have the input's format, unless --to names another.

    \b
    Examples:
      turboparse split all.conllu --out-dir data --parts train=8,dev=1,test=1
      turboparse split wsj/*/*.mrg --by file --folds 10 --out-dir folds
    """
    split(read(files), out_dir, **choices)
