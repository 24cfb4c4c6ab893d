"""`turboparse get`."""

import logging

import click

from turboparse.cli import options
from turboparse.cli.command import OUTPUT, define
from turboparse.cli.options import option
from turboparse.cli.progress import step_bars
from turboparse.errors import TurboparseError
from turboparse.metrics.tables import table
from turboparse.models import shelf
from turboparse.treebank import catalogue


def listing(name: str | None) -> str:
    entries = catalogue.entries() if name is None else catalogue.matches(name) or [catalogue.lookup(name)]
    usual = {entry.code: entry for entry in reversed(catalogue.entries())}
    rows = [
        [
            entry.code if usual.get(entry.code) is entry else "",
            entry.name,
            entry.licence,
            entry.data,
            "stored" * shelf.model_path(entry.name).is_file(),
        ]
        for entry in entries
    ]
    return table(["Code", "Treebank", "Licence", "Data", "Model"], rows, left=range(5))


@define
@click.argument("name", required=False)
@option("--list", "lists", is_flag=True, help="Show the treebanks, or NAME's, and which have a stored model.")
@option("--treebank-only", is_flag=True, help="Download without training, and print the folder's path.")
@option("--out-dir", type=OUTPUT, metavar="DIR", help="Keep the treebank's folder here.")
@option("--release", metavar="TAG", help=f"The release of UD. Default: {catalogue.RELEASE}.")
@option("--mirror", metavar="URL", help="Download URL/UD_NAME/archive/TAG.tar.gz instead of GitHub's copy.")
@options.threads
@options.quiet
def command(
    name: str | None,
    lists: bool,
    treebank_only: bool,
    out_dir: str | None,
    release: str | None,
    mirror: str | None,
    threads: int,
) -> None:
    """Download a treebank of Universal Dependencies, train on it, and store the model for `parse -m`.

    NAME is a language (de, German) or a treebank (German-HDT, de_hdt). Treebanks and models are kept in your
    data folder, or in $TURBOPARSE_HOME.

    \b
    Examples:
      turboparse get de -j 4
      turboparse parse -m de --from text news.txt
      turboparse get --list German
      turboparse get German-HDT --treebank-only --out-dir treebanks
    """
    if lists:
        return click.echo(listing(name))
    if name is None:
        raise click.UsageError("name a language or a treebank, as in `turboparse get de`; --list shows them")
    from turboparse.models.model import BUILT_IN
    from turboparse.tools.get.download import download, licence
    from turboparse.tools.get.training import check_words, train_and_store

    if name in BUILT_IN and not catalogue.matches(name):
        raise TurboparseError(f"{name} is built in; use it with `turboparse parse -m {name}`")
    log, entry = logging.getLogger("turboparse"), catalogue.lookup(name)
    folder = download(name, out_dir, mirror, release)
    log.info(licence(folder))
    if treebank_only:
        try:
            check_words(folder)
        except TurboparseError as error:
            log.warning(error)
        return click.echo(folder)
    with step_bars() as progress:
        click.echo(train_and_store(folder, threads, progress), nl=False)
    is_usual = entry.code and entry.code not in BUILT_IN and catalogue.lookup(entry.code) is entry
    short = entry.code if is_usual else entry.name
    log.info(f"the model is {shelf.model_path(entry.name)}; use it with `turboparse parse -m {short}`")
