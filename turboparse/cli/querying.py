"""What `grep` and `edit` share."""

from dataclasses import replace

from turboparse import formats
from turboparse.cli import options
from turboparse.formats.pipes.work import Work
from turboparse.query.pattern import Viewer

# heads: str | None
heads_option = options.heads("The head rules for Tregex's <# and its kin. Default: auto.")


def with_job(destination: formats.Destination, job: str, viewer: Viewer) -> formats.Destination:
    """For --resume. The head rules count by their text, since their file may have been edited."""
    return replace(destination, job=f"{job} {viewer.graphs} {viewer.head_rules and viewer.head_rules.text!r}")


def converts(reader: formats.Reader, destination: formats.Destination) -> bool:
    return destination.chosen_format(lambda: reader.format or "") != reader.format


def write_results(reader: formats.Reader, work: Work, destination: formats.Destination, threads: int) -> None:
    """For another format than the input's, encoded sentences are decoded and losses are named."""
    with work.running(reader, threads):
        if not converts(reader, destination):
            work.format = reader.format
            formats.stream(reader, list, destination, prepare=work.results)
            return
        from turboparse.reduce.target import Target

        target = Target(destination.chosen_format())
        formats.stream(reader, target.decoded, destination, prepare=work.results, on_write=target.watch)
    target.report()
