"""`turboparse cluster`."""

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.command import define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import progress_bar
from turboparse.formats.lists import words_of
from turboparse.formats.pipes.destination import check_name


@define
@options.files
@option("--classes", type=click.IntRange(2, 4096), default=256, metavar="N", help="How many. Default: 256.")
@option(
    "--min-count", type=click.IntRange(1), default=2, metavar="N", help="Leave out rarer words. Default: 2."
)
@options.reading
@options.output
@options.quiet
def command(files: tuple[str, ...], classes: int, min_count: int, read: Reading, output: str | None) -> None:
    """Induce Brown-style word clusters, as a paths file for `train --clusters`.

    Only the words of the input are read.

    \b
    Examples:
      turboparse cluster --from tokens news.tok.gz --classes 1000 -o news.paths
      turboparse parse -m my.model --from text --until tokenise news.txt | turboparse cluster -o news.paths
    """
    from turboparse.combine.clusters import induce_clusters

    check_name(output, "word clusters", (".tsv",))
    with formats.open_output(output) as file, progress_bar("passes") as progress:
        entries = induce_clusters(filter(None, map(words_of, read(files))), classes, min_count, progress)
        file.writelines(f"{path}\t{form}\t{tokens}\n".encode() for path, form, tokens in entries)
