"""`turboparse train`."""

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.learn.loop import Trainer
from turboparse.models.parser.training import ParserOptions
from turboparse.models.training import train


@click.command()
@options.files
@click.option("-o", "output", required=True)
@click.option("--dev")
@click.option("--preset")
@click.option("--decoder")
@click.option("--parts")
@click.option("--tags")
@click.option("--epochs", type=int, default=6)
@options.threads
@options.quiet
def command(files, output, dev, preset, decoder, parts, tags, epochs, threads) -> None:
    """Learn a model from a treebank."""
    chosen = ParserOptions(decoder, preset, parts and parts.split(","), epochs)
    train(formats.read(files), dev and formats.read(dev), chosen, Trainer(1, threads)).save(output)
