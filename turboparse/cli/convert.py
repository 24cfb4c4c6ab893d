"""`turboparse convert`."""

import logging
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import progress_bar, stream_progress
from turboparse.errors import InputError
from turboparse.formats.table import FORMATS, split_name
from turboparse.tools.convert import Conversion, convert_files
from turboparse.treebank.normalise import strip_traces
from turboparse.treebank.sentence import Sentence
from turboparse.treebank.tree import Tree


def parse_ranges(ctx: click.Context, param: click.Parameter, text: str | None) -> list[range] | None:
    if text is None:
        return None
    ranges = []
    for part in text.split(","):
        found = re.fullmatch(r"([1-9][0-9]{0,14})?(?:(-)([1-9][0-9]{0,14})?)?", part.strip())
        if found and found[0].strip("-"):
            first = int(found[1] or 1)
            ranges.append(range(first, (int(found[3] or 10**15) if found[2] else first) + 1))
        if not found or not found[0].strip("-") or not ranges[-1]:
            raise click.BadParameter(
                f"{part!r} is not a range such as 7, 1-100 or 500-; sentences count from 1"
            )
    return ranges


def dependency_step(reader: formats.Reader, heads: str) -> tuple[Callable[[Tree], Sentence], str]:
    """The step, and the text of its head rules."""
    from turboparse.reduce.trees.dependencies import to_dependencies
    from turboparse.reduce.trees.head_choice import choose_heads

    trees = (strip_traces(item) for item in reader.preview() if isinstance(item, Tree))
    if not isinstance(first := reader.peek(), Tree):
        if first is not None:
            raise first.error("--heads is for constituent trees, which this is not")
        heads = "collins"  # There is nothing to learn from, and nothing to convert.
    if heads == "ud" and isinstance(first, Tree):
        from turboparse.reduce.trees.ud.treebank import Universal

        step = Universal(reader.paths)
        return step, step.folder
    name, rules = choose_heads(trees, heads)
    penn, root = name in ("collins", "penn2malt"), "ROOT" if name == "penn2malt" else "root"
    return partial(to_dependencies, rules=rules, penn=penn, root=root), rules.text


PLAIN_FORMATS = {suffix: name for name in ("lines", "tokens") for suffix in FORMATS[name].suffixes}


def read_excluded(read: Reading, path: str) -> formats.Reader:
    """A format that is not recognised is the input's if that needed naming too, or else the suffix's."""
    try:
        (reader := read.other(path)).peek()
        return reader
    except InputError:
        if not os.path.isfile(path):  # A pipe cannot be read again.
            raise
    plain = PLAIN_FORMATS.get(split_name(path)[1])
    if not plain or read.columns or read.from_ in ("tagged", "tokens", "lines", "text"):
        return read(path)
    logging.getLogger("turboparse").info(f"{path}: reading this as a sentence a line")
    return formats.read(path, plain, read.encoding)


def collapsing_step() -> Callable[[formats.Item], Sentence]:
    from turboparse.reduce.graphs.collapse import collapse

    return lambda item: collapse(formats.as_sentence(item))


@define
@options.files
@option("--strip-traces", is_flag=True, help="Remove empty elements and the phrases that they empty.")
@option("--strip-functions", is_flag=True, help="Cut function tags and indices from categories.")
@option("--root", metavar="LABEL", help="Give each tree this top bracket; '' is an unlabelled one.")
@option(
    "--punctuation",
    type=click.Choice(["attach", "root"]),
    help="Lower the root's punctuation into the tree, or move all punctuation to the root.",
)
@option("--raise-crossing", is_flag=True, help="Raise crossing branches until no phrase has a gap.")
@option("--min-length", type=click.IntRange(0), default=0, metavar="N", help="Keep N words or more.")
@option("--max-length", type=click.IntRange(0), metavar="N", help="Keep N words or fewer.")
@option(
    "--range", "ranges", metavar="A-B,…", callback=parse_ranges, help="Keep these sentences, counted from 1."
)
@option(
    "--exclude",
    type=INPUT,
    multiple=True,
    metavar="FILE",
    help="Leave out the sentences whose text is in this file. Repeatable.",
)
@option("--unique", is_flag=True, help="Keep only the first of the sentences that have the same words.")
@option("--sample", type=click.IntRange(0), metavar="N", help="Keep N sentences at random, in their order.")
@options.seed("Choose another sample.")
@options.heads("Turn constituent trees into plain dependency trees; `ud` gives English UD.", "ud")
@option("--collapse", is_flag=True, help="Fill DEPS with collapsed and propagated dependencies.")
@options.reading
@options.writing(corpora=True)
@options.scheduler
@options.threads
@options.quiet
def command(
    files: tuple[str, ...],
    read: Reading,
    destination: formats.Destination,
    scheduler: str | None,
    ranges: list[range] | None,
    exclude: tuple[str, ...],
    unique: bool,
    sample: int | None,
    seed: int,
    heads: str | None,
    collapse: bool,
    threads: int,
    **changes: Any,
) -> None:
    """Change a treebank's format, normalise it, or filter it.

    \b
    Examples:
      turboparse convert wsj/*/*.mrg --strip-traces --strip-functions --root TOP -o train.mrg
      turboparse convert tiger.xml --punctuation attach --to discbracket
      turboparse convert train.mrg --heads ud -o train.conllu
      turboparse convert crawl.conllu --exclude test.conllu --unique --sample 1000
      turboparse convert corpus.conllu.gz --range 1-1000 --to tokens
    """
    reader = read(files, ranges=ranges, lenient=destination.skip)
    conversion, rules = Conversion(**changes), ""
    if heads:
        step, rules = dependency_step(reader, heads)
        conversion.keep_traces = heads == "ud" and not conversion.strip_traces
        conversion.strip_traces = True
        conversion.further.append(step)
    if collapse:
        conversion.further.append(collapsing_step())
    job = f"convert {sorted(changes.items())} {heads} {zlib.crc32(rules.encode())} {collapse}"
    if exclude or unique or sample is not None:
        from turboparse.tools.subset import Subset, texts_of

        texts = texts_of(chain(*(read_excluded(read, path) for path in exclude))) if exclude else None
        conversion.subset = subset = Subset(texts, unique, sample, seed)
        job += f" {subset.signature()}"
    run, destination = partial(convert_files, conversion, threads=threads), replace(destination, job=job)
    if scheduler:
        from turboparse.formats.pipes.dask import run_on_cluster

        with progress_bar("files") as progress:
            run_on_cluster(scheduler, run, reader, destination, conversion.default_format, progress)
    else:
        with stream_progress(destination) as progress:
            run(reader, destination, progress=progress)
