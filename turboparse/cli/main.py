"""The `turboparse` program: finds a command, and turns its failures into one line and a status."""

import logging
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from types import FrameType
from typing import Any, TextIO

import click

from turboparse import __version__
from turboparse.errors import TurboparseError
from turboparse.formats.pipes.failure import mark_failure
from turboparse.formats.pipes.tuning import tune_process

# By group, each command and its summary. The list must not import them all.
GROUPS = {
    "Treebanks": {
        "convert": "Change a treebank's format, normalise it, or filter it.",
        "stats": "Describe a treebank.",
        "validate": "List a treebank's faults, with file and line.",
        "grep": "Find and count constructions, with Grew or Tregex.",
        "edit": "Rewrite trees and graphs, with Grew or Tsurgeon.",
        "draw": "Draw trees and graphs, in the terminal or as pictures.",
        "split": "Split a treebank into parts or folds.",
        "diff": "Compare two versions of a treebank.",
        "eval": "Score trees, graphs or tags against the gold ones.",
    },
    "Parsing": {
        "get": "Download a UD treebank, and train and store its model.",
        "train": "Learn a model from a treebank.",
        "distil": "Learn a small, fast network from a treebank and a teacher.",
        "parse": "Tokenise, tag and parse.",
        "info": "Describe a model or a ranker.",
        "encode": "Turn constituent trees or graphs into dependency trees.",
        "decode-ctree": "Turn encoded dependency trees into constituent trees.",
        "decode-graph": "Turn encoded dependency trees into graphs.",
    },
    "Combining": {
        "blend": "Let several parses of one text vote.",
        "rerank": "Choose the best tree from n-best lists.",
        "select": "Keep the parses that are worth learning from.",
        "cluster": "Induce word clusters from text.",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]
# No command reads what these write.
REPORTS = ("stats", "validate", "draw", "diff", "eval", "info", "get")
BRITISH = {
    "distill": "distil",
    "tokenize": "tokenise",
    "analyzer": "analyser",
    "delexicalized": "delexicalised",
}


def module_of(command: str) -> str:
    return f"turboparse.cli.{command.replace('-', '_')}"


class Commands(click.Group):
    """Command NAME is `command` in turboparse/cli/NAME.py, imported only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(module_of(cmd_name)).command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for group, summaries in GROUPS.items():
            with formatter.section(group):
                formatter.write_dl([(f"{name:<12}", summary) for name, summary in summaries.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """A failure of any kind marks the output, so that the next command in a pipe fails too."""
        try:
            return self._invoke(ctx)
        except BaseException as error:
            failed = getattr(error, "exit_code", getattr(error, "code", 1))
            if failed and ctx.invoked_subcommand not in REPORTS and ctx.meta.get("writes_stdout", True):
                mark_failure(sys.stdout)
            raise

    def _invoke(self, ctx: click.Context) -> Any:
        ctx.call_on_close(log_to_stderr())
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except BrokenPipeError:
            # The reader has all it wants. Status 0 keeps `… | head` usable under pipefail.
            discard(sys.stdout)
            ctx.exit(0)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except TurboparseError as error:
            message = str(error)
        except OSError as error:
            message = (
                f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
            )
        except MemoryError:
            message = "out of memory"
        click.echo(message, err=True)
        try:
            sys.stdout.flush()
        except OSError:
            discard(sys.stdout)
        ctx.exit(2 if ctx.invoked_subcommand == "diff" else 1)  # To diff(1), 1 means that files differ.


def discard(stream: TextIO) -> None:
    """Keep Python's last flush from failing again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        erase_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
        try:
            sys.stderr.write(f"{erase_progress_bar}{prefix}{record.getMessage()}\n")
        except OSError:  # Nobody reads the notes any more, but the work goes on.
            discard(sys.stderr)


def log_to_stderr() -> Callable[[], None]:
    """Print the library's notes and warnings. Returns the function that stops it."""
    logger, handler = logging.getLogger("turboparse"), StderrHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    return lambda: logger.removeHandler(handler)


@click.group(
    cls=Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "token_normalize_func": lambda name: BRITISH.get(name, name),
    },
)
@click.version_option(__version__, prog_name="turboparse", message="%(prog)s %(version)s")
def program() -> None:
    """Convert, parse and score treebanks, in pipes.

    Commands and options may also be spelt the American way.

    \b
    Example:
      turboparse train train.conllu --dev dev.conllu -o my.model
      turboparse parse -m my.model test.conllu | turboparse eval test.conllu -
    """


def exit_on_signal(number: int, frame: FrameType | None) -> None:
    """Unwind, so that unfinished output files are removed."""
    sys.exit(128 + number)


def fill_closed_streams() -> None:
    """After `<&-` or `>&-`, any use fails with a message; after `2>&-`, the work goes on."""
    for name, flag, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_RDWR, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flag), mode))


def main() -> None:
    fill_closed_streams()
    tune_process()
    # The commands run their own threads; a BLAS pool would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, exit_on_signal)
    program(prog_name="turboparse")
