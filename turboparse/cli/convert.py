"""`turboparse convert`."""

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.progress import stream_progress


@click.command()
@options.files
@options.from_format
@options.to_format
@options.encoding
@options.output
@options.out_dir
@options.threads
@options.quiet
def command(
    files: tuple[str, ...],
    from_format: str | None,
    to_format: str | None,
    encoding: str | None,
    output: str | None,
    out_dir: str | None,
    threads: int,
) -> None:
    """Change a treebank's format, and normalise it."""
    reader = formats.read(files, from_format, encoding)
    destination = formats.Destination(output, out_dir, to_format)
    with stream_progress(output, out_dir) as progress:
        formats.stream(reader, list, destination, threads=threads, progress=progress)
