"""`turboparse rerank`."""

import sys
from typing import Any

import click

from turboparse import formats
from turboparse.cli import options
from turboparse.cli.combining import write_all
from turboparse.cli.command import INPUT, define
from turboparse.cli.options import Reading, option
from turboparse.cli.progress import step_bars
from turboparse.errors import TurboparseError
from turboparse.formats.table import DATA_FORMATS, FORMATS, LIST_FORMATS, MAX_CANDIDATES, PARSE_FORMATS

# The options that only some of the three jobs take.
JOBS = {
    "--train": ("clusters", "epochs", "seed"),
    "--tune": ("model",),
    "reranking": ("model", "nbest", "listed", "to"),
}


def choose_job(train: str | None, tune: str | None, given: dict[str, Any]) -> str:
    if train and tune:
        raise click.UsageError(
            "--train and --tune are two steps; give the first one's ranker to --tune with -m"
        )
    job = "--train" if train else "--tune" if tune else "reranking"
    for name, value in given.items():
        if value is not None and value is not False and name not in JOBS[job]:
            raise click.UsageError(f"--{name} does not go with {job}")
    if job == "reranking" and not given["model"]:
        raise click.UsageError("name a ranker with -m, or make one with --train or --tune")
    return job


def learn(
    job: str,
    gold: formats.Reader,
    lists: list[formats.Reader],
    guide: formats.Reader | None,
    output: str | None,
    encoding: str | None,
    threads: int,
    given: dict[str, Any],
) -> None:
    from turboparse.combine.ranker.ranker import load_ranker
    from turboparse.combine.ranker.training import EPOCHS, train_ranker, tune_ranker
    from turboparse.learn.loop import Trainer
    from turboparse.models.file import check_replaceable, to_bytes
    from turboparse.models.tagger.dictionaries import read_paths

    if output in (None, "-") and sys.stdout.isatty():
        raise TurboparseError("a ranker is binary; name a file after -o")
    check_replaceable(output or "-")
    with formats.open_output(output) as file, step_bars() as progress:
        trainer = Trainer(
            threads=threads, progress=progress, seed=1 if given["seed"] is None else given["seed"]
        )
        if job == "--train":
            clusters = read_paths(given["clusters"], encoding) if given["clusters"] else None
            ranker = train_ranker(gold, lists, guide, clusters, given["epochs"] or EPOCHS, trainer)
        else:
            ranker = tune_ranker(
                gold, lists, guide, load_ranker(given["model"]) if given["model"] else None, trainer
            )
        file.write(to_bytes(ranker))


def rerank(
    lists: list[formats.Reader],
    guide: formats.Reader | None,
    destination: formats.Destination,
    given: dict[str, Any],
) -> None:
    from turboparse.combine.ranker.ranker import load_ranker

    ranker = load_ranker(given["model"])
    default = ranker.output_format(lists[0], ranked=bool(given["nbest"]))
    format = destination.chosen_format(lambda: default)
    destination.require(PARSE_FORMATS, "the trees")
    if ranker.features.kind == "tree" and FORMATS[format].kind != "tree" and format not in DATA_FORMATS:
        raise TurboparseError(
            f"{format} cannot hold the constituent trees that this ranker writes; try --to {default}"
        )
    if given["nbest"] and format not in LIST_FORMATS:
        raise TurboparseError(f"{format} cannot hold ranks and scores; try --to {default}")
    write_all(ranker.rerank(lists, guide, given["nbest"], not given["listed"]), default, destination)


@define
@click.argument("files", nargs=-1, metavar="[LIST]...", type=INPUT)
@option("-m", "--model", type=INPUT, metavar="RANKER", help="The ranker to apply, or to tune.")
@option("--train", type=INPUT, metavar="GOLD", help="Learn a ranker from jackknifed lists of GOLD.")
@option(
    "--tune",
    type=INPUT,
    metavar="GOLD",
    help="Learn only the systems' weights, from lists of held-out GOLD. The systems may be new to -m.",
)
@option(
    "--guide",
    type=INPUT,
    metavar="FILE",
    help="A parse of the other kind, as features: constituents for dependencies, or the reverse.",
)
@option("--listed", is_flag=True, help="Only choose among the listed trees; do not recombine them.")
@option("--nbest", type=click.IntRange(1, MAX_CANDIDATES), metavar="K", help="Write the K best trees.")
@option("--clusters", type=INPUT, metavar="FILE", help="--train: Brown clusters, as `cluster` writes them.")
@option("--epochs", type=click.IntRange(1), metavar="N", help="--train: passes over the lists.")
@option("--seed", type=int, metavar="N", help="--train: seeds all that is random. Default: 1.")
@options.reading
@options.to(PARSE_FORMATS)
@options.output
@options.threads
@options.quiet
def command(
    files: tuple[str, ...],
    train: str | None,
    tune: str | None,
    guide: str | None,
    read: Reading,
    output: str | None,
    threads: int,
    **given: Any,
) -> None:
    """Find the best tree from several systems' n-best lists, with a maximum-entropy ranker.

    Each LIST is one system's: n-best lists or single parses, of dependency or constituent trees, from any
    tool. Keep the systems in the same order. The first also gives the words, tags and comments.

    \b
    Examples:
      turboparse rerank --train train.conllu jackknifed.conllu -o trees.ranker
      turboparse rerank --tune dev.conllu a.dev.conllu b.dev.conll -m trees.ranker -o both.ranker
      turboparse rerank -m both.ranker a.test.conllu b.test.conll
    """
    job, lists = choose_job(train, tune, given), [read(path) for path in files or ["-"]]
    hints = read.other(guide) if guide else None
    if gold := train or tune:
        learn(job, read.other(gold), lists, hints, output, read.encoding, threads, given)
    else:
        rerank(lists, hints, formats.Destination(output, format=given["to"]), given)
