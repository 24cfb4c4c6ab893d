"""`turboparse parse`."""

import logging
import os
import time
from collections import Counter
from typing import Any

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import progress_bar, stream_progress
from turboparse.formats.table import MAX_CANDIDATES


def speed_report(tally: Counter[str], seconds: float, cpu_seconds: float | None) -> str:
    report = f"{tally['sentences']:,} sentences, {tally['words']:,} words in {seconds:.2f} s: "
    report += f"{tally['words'] / max(seconds, 1e-6):,.0f} words a second"
    if cpu_seconds:
        report += f", {tally['words'] / cpu_seconds:,.0f} a CPU second"
    if "certified" in tally and tally["sentences"]:
        report += f"; {100 * tally['certified'] / tally['sentences']:.1f}% of the trees certified optimal"
    return report


@define
@options.files
@option(
    "-m",
    "--model",
    "path",
    type=INPUT,
    metavar="MODEL",
    help="A model file, or a name that `get` has stored. Default for English: the built-in `en`, "
    "or `en-trees` if the output is constituent trees.",
)
@option("--retag", is_flag=True, help="Predict tags and lemmas even where the input has them.")
@option(
    "--keep", is_flag=True, help="Keep the input's heads, labels, tags and lemmas, and complete the rest."
)
@option("--offsets", is_flag=True, help="Write where each token stands in raw text to MISC, as TokenRange.")
@option(
    "--until",
    type=click.Choice(["tokenise", "tag", "parse"]),
    default="parse",
    help="Stop after tokenising or tagging.",
)
@option(
    "--probabilities",
    is_flag=True,
    help="Write each arc's probability to MISC, as TP:Prob; with a grammar, the sentence's to a comment.",
)
@option(
    "--nbest",
    type=click.IntRange(1, MAX_CANDIDATES),
    metavar="K",
    help="Write up to K candidates for each sentence, with rank and score in comments.",
)
@option("--rescore", is_flag=True, help="Keep the input's trees, and write the model's score for each.")
@option("--report", is_flag=True, help="End with the speed and the share of certified trees, on stderr.")
@options.device("Where a pretrained encoder runs.", default="cpu")
@options.reading
@options.writing(corpora=True)
@options.scheduler
@options.threads
@options.quiet
def command(
    files: tuple[str, ...],
    path: str | None,
    report: bool,
    read: Reading,
    destination: formats.Destination,
    scheduler: str | None,
    threads: int,
    **chosen: Any,
) -> None:
    """Tokenise, tag and parse, as far as the input needs it.

    Prose is taken for raw text. Tags in the input are used; only --keep and --rescore read its trees. With a
    model of constituent trees or graphs, --to brackets, export, sdp and the like write those.

    \b
    Examples:
      echo 'The gate creaked in the wind.' | turboparse parse
      echo 'The gate creaked in the wind.' | turboparse parse --to brackets
      turboparse parse texts/*.txt --offsets -o words.tsv
      turboparse parse --keep corrected.conllu
      turboparse parse -m my.model test.conllu | turboparse eval test.conllu -
      turboparse parse -m a.model --nbest 50 test.conllu | turboparse parse -m b.model --rescore
      turboparse parse -m const.model --from tokens words.txt -o trees.mrg
      turboparse parse -m my.model --from text news/*.txt.gz --out-dir parsed --resume -j 8
    """
    from turboparse.models.model import BUILT_IN, load
    from turboparse.models.parsing import default_model, parse_files, parse_on_cluster
    from turboparse.models.pipeline.work import ParseOptions

    log, asked = logging.getLogger("turboparse"), ParseOptions(english_only=path is None, **chosen)
    if path is None:
        name = default_model(destination)
        log.info(f"using the built-in English model, {name}; -m names another")
        path = BUILT_IN[name]
    model, reader = load(path), read(files, lenient=destination.skip, or_text=True)
    if read.from_ in (None, "text") and "-" in reader.paths and os.isatty(0):
        log.info("type text; a blank line ends a paragraph and parses it")
    start, cpu_start = time.perf_counter(), time.process_time()
    if scheduler:
        with progress_bar("files") as progress:
            tally = parse_on_cluster(scheduler, model, reader, destination, asked, progress)
    else:
        with stream_progress(destination) as progress:
            tally = parse_files(model, reader, destination, asked, threads, progress)
    if report:
        cpu_seconds = None if scheduler else time.process_time() - cpu_start
        click.echo(speed_report(tally, time.perf_counter() - start, cpu_seconds), err=True)
