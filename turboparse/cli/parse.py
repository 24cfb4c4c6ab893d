"""`turboparse parse`."""

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.models import load
from turboparse.models.annotator import Annotator


@click.command()
@options.files
@click.option("-m", "model", required=True)
@options.from_format
@options.output
@options.threads
@options.quiet
def command(files, model, from_format, output, threads) -> None:
    """Annotate sentences."""
    formats.stream(formats.read(files, from_format), Annotator(load(model)), formats.Destination(output), default_format=formats.conll_or_conllu, threads=threads)
