"""`turboparse encode`."""

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.command import OUTPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import stream_progress
from turboparse.errors import TurboparseError
from turboparse.formats.base import LeftOut
from turboparse.formats.lists import words_of
from turboparse.formats.table import CONLL_FORMATS
from turboparse.reduce import schemes
from turboparse.reduce.encoding import Encoding, SharedTally
from turboparse.reduce.trees.encoding import TreeEncoding
from turboparse.treebank.sentence import Sentence


@define
@options.files
@option(
    "--scheme",
    type=click.Choice(schemes.TREE_SCHEMES + schemes.GRAPH_SCHEMES),
    help="The first three are for trees, the rest for graphs. Default: delta for brackets, direct for "
    "formats that allow gaps, dfs for graphs.",
)
@options.heads("Head rules for trees. Default: auto, the built-in rules that fit, or else learn.")
@option("--save-heads", type=OUTPUT, metavar="FILE", help="Write the head rules here, for --heads.")
@option("--strict", is_flag=True, help="Order each head's modifiers strictly, as in a binarised tree.")
@option("--keep-functions", is_flag=True, help="Keep function tags, and let a model learn edge labels.")
@option(
    "--trim",
    type=click.Choice(schemes.TRIMS),
    help="Restore a graph's surplus edges from labels (radical) or learned cues (conservative). "
    "Default: none.",
)
@options.reading
@options.writing(CONLL_FORMATS)
@options.threads
@options.quiet
def command(
    files: tuple[str, ...],
    scheme: str | None,
    heads: str | None,
    save_heads: str | None,
    strict: bool,
    keep_functions: bool,
    trim: str | None,
    read: Reading,
    destination: formats.Destination,
    threads: int,
) -> None:
    """Turn constituent trees or graphs into dependency trees.

    \b
    Examples:
      turboparse encode train.mrg | turboparse train -o const.model
      turboparse encode --scheme dfs --trim conservative train.sdp -o train.conllu
    """
    reader = read(files)
    destination.require(CONLL_FORMATS, "dependency trees")
    if reader.format is None or next(reader.preview(), None) is None:
        formats.stream(reader, list, destination, default_format=formats.conll_or_conllu)
        return
    reduction = schemes.choose(
        reader.preview(),
        reader.format,
        scheme=scheme,
        heads=heads,
        strict=strict,
        functions=keep_functions,
        trim=trim,
    )
    if save_heads and not isinstance(reduction, TreeEncoding):
        raise TurboparseError("--save-heads is for constituent trees; graphs need no head rules")
    write_encoded(reader, reduction, destination, threads)
    if save_heads and isinstance(reduction, TreeEncoding):
        with formats.open_output(save_heads) as file:
            file.write(reduction.head_rules.text.encode())


def write_encoded(
    reader: formats.Reader, reduction: Encoding, destination: formats.Destination, threads: int
) -> None:
    tally = SharedTally()
    first = next(filter(words_of, reader.preview()), None)  # It carries the rules.

    def encode(items: list[formats.Item]) -> list[Sentence | LeftOut]:
        with tally.share() as own:
            encoded = [reduction.encode(item, own) for item in items]
        return [
            LeftOut.of(item)
            if not sentence
            else reduction.with_rules(sentence)
            if item is first
            else sentence
            for item, sentence in zip(items, encoded, strict=True)
        ]

    with stream_progress(destination) as progress:
        formats.stream(
            reader,
            encode,
            destination,
            default_format=lambda name, first: "conllu",
            threads=threads,
            progress=progress,
        )
    reduction.report_encoded(tally.total)
