"""`turboparse distil`."""

from typing import Any

import click

import turboparse
from turboparse.cli import options
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import step_bars


@define
@options.files
@options.learning
@option("--teacher", type=INPUT, metavar="MODEL", help="Any model of the treebank's kind, best an encoder.")
@option(
    "--text",
    type=INPUT,
    metavar="FILE",
    multiple=True,
    help="Raw text or words for the teacher to parse; without a teacher, parses by any tool. Repeatable.",
)
@option("--text-from", type=click.Choice(options.READABLE), metavar="FORMAT", help="As --from, for --text.")
@option(
    "--exclude",
    type=INPUT,
    metavar="FILE",
    multiple=True,
    help="Leave out what the text shares with this file, such as a test split. Repeatable.",
)
@option(
    "--size",
    type=click.Choice(["small", "medium", "large"]),
    default="medium",
    help="A larger network is more accurate, and slower. Default: medium.",
)
@option(
    "--epochs", type=click.IntRange(1), metavar="N", help="Passes over all the data. Default: by its size."
)
@option(
    "--answers",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Keep the teacher's answers here, for other runs on the same text.",
)
@option("--lexicon", type=INPUT, metavar="FILE", multiple=True, help="As for `train`. Repeatable.")
@options.device("Where the teacher runs and the network learns.", default="cpu")
@options.reading
@options.learning_threads
@options.quiet
def command(files: tuple[str, ...], read: Reading, **given: Any) -> None:
    """Learn a small, fast network from a treebank and a teacher's parses of more text.

    Learning needs the extra `neural`, but parsing does not. Sentences that the text shares with --dev are
    left out. After an interruption, the same command goes on where it stopped.

    \b
    Examples:
      turboparse distil train.conllu --dev dev.conllu --teacher big.model --text news.txt.gz -o fast.model
      turboparse distil train.mrg --dev dev.mrg --text parsed.mrg --size small -o trees.model
    """
    with step_bars() as progress:
        turboparse.distil(files or "-", progress=progress, **read._asdict(), **given)
