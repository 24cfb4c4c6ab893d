"""What `grep` and `edit` share."""

import gc

from turboparse import formats
from turboparse.cli.command import INPUT
from turboparse.cli.options import option
from turboparse.formats.pipes.batches import Transform

# Reading trees and building a parser make many objects and no cycles: collecting took a third of the time.
gc.set_threshold(50_000)

# heads: str | None
heads_option = option(
    "--heads",
    type=INPUT,
    metavar="auto|collins|penn2malt|negra|edge|learn|FILE",
    help="The head rules for Tregex's <# and its kin. Default: auto.",
)


def converts(reader: formats.Reader, destination: formats.Destination) -> bool:
    return destination.chosen_format(lambda: reader.format or "") != reader.format


def write_results(
    reader: formats.Reader, transform: Transform, destination: formats.Destination, threads: int
) -> None:
    """For another format than the input's, encoded sentences are decoded and losses are named."""
    if not converts(reader, destination):
        formats.stream(reader, transform, destination, threads=threads)
        return
    from turboparse.reduce.target import Target

    target = Target(destination.chosen_format())
    formats.stream(
        reader,
        lambda items: target.decoded(transform(items)),
        destination,
        threads=threads,
        on_write=target.watch,
    )
    target.report()
