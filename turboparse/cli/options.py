"""The options that mean the same in every command. Each decorator's comment names its parameter."""

import codecs
import logging
import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple

import click

from turboparse import formats
from turboparse.cli.command import INPUT, OUTPUT, Option
from turboparse.errors import TurboparseError
from turboparse.formats.pipes.batches import thread_count
from turboparse.formats.table import DATA_FORMATS, FORMATS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
READABLE = [name for name, format in FORMATS.items() if format.readable]


def option(*names: str, **settings: Any) -> Decorator:
    """As `click.option`. `group` is its heading in the help."""
    return click.option(*names, cls=Option, **settings)


def _bundle(name: str, build: Callable[..., object], **options: Decorator) -> Decorator:
    """Options whose values reach the command as one parameter."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def command(**given: Any) -> Any:
            return function(**{name: build(**{key: given.pop(key) for key in options})}, **given)

        decorated: Callable[..., Any] = command
        for decorator in reversed(options.values()):
            decorated = decorator(decorated)
        return decorated

    return decorate


def _check_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"{name!r} is not a text encoding; try latin-1, cp1252 or utf-16") from None
    return codecs.lookup(name).name


def _silence_notes(ctx: click.Context, param: click.Parameter, quiet: bool) -> None:
    if quiet:
        logging.getLogger("turboparse").setLevel(logging.WARNING)


class Reading(NamedTuple):
    """Opens the command's input."""

    from_: str | None
    encoding: str | None
    columns: str | None

    def __call__(self, paths: str | Sequence[str], **more: Any) -> formats.Reader:
        return formats.read(paths, self.from_, self.encoding, columns=self.columns, **more)

    def other(self, path: str) -> formats.Reader:
        """A file that need not have the input's format."""
        return formats.read(path, None, self.encoding)


# files: tuple[str, ...]
files = click.argument("files", nargs=-1, metavar="[FILE]...", type=INPUT)

# read: Reading
reading = _bundle(
    "read",
    Reading,
    from_=option(
        "--from",
        "from_",
        type=click.Choice(READABLE),
        metavar="FORMAT",
        help=f"Input format: {', '.join(READABLE)}. All but the last four are recognised without it.",
    ),
    columns=option(
        "--columns",
        metavar="ID,FORM,…",
        help="Name the input's columns. PLEMMA,PPOS,… asks for CoNLL-2009's predicted ones.",
    ),
    encoding=option(
        "--encoding", metavar="NAME", callback=_check_encoding, help="Input encoding. Output is always UTF-8."
    ),
)

# output: str | None
output = option(
    "-o", "--output", type=OUTPUT, metavar="FILE", help="Write here, atomically, instead of to stdout."
)


def _destination(
    to: str | None,
    output: str | None,
    out_dir: str | None = None,
    resume: bool = False,
    on_error: str = "stop",
    skipped: str | None = None,
) -> formats.Destination:
    return formats.Destination(output, out_dir, to, resume, skip=on_error == "skip", skipped=skipped)


def to(choices: Sequence[str] = ()) -> Decorator:  # to
    """Any format that can be written, or one of these."""
    return option(
        "--to",
        type=click.Choice(choices or [name for name, format in FORMATS.items() if format.writable]),
        metavar="FORMAT",
        help=f"Output format: {', '.join(choices) or 'tsv, or any input format but alpino'}.",
    )


def writing(choices: Sequence[str] = (), corpora: bool = False) -> Decorator:
    """`destination`, in any format or one of these. With `corpora`, also the options for long runs."""
    choices = [*dict.fromkeys([*choices, *DATA_FORMATS])] if choices else ()
    bundle = partial(
        _bundle,
        "destination",
        _destination,
        to=to(choices),
        output=option(
            "-o",
            "--output",
            type=OUTPUT,
            metavar="FILE",
            help="Write here, atomically, instead of to stdout. The name may choose format and compression.",
        ),
    )
    if not corpora:
        return bundle()
    return bundle(
        out_dir=option(
            "--out-dir",
            type=OUTPUT,
            metavar="DIR",
            help="Write one file into this folder for each input file.",
        ),
        resume=option(
            "--resume",
            is_flag=True,
            help="With --out-dir, skip the files that the same command has finished.",
        ),
        on_error=option(
            "--on-error",
            type=click.Choice(["stop", "skip"]),
            default="stop",
            help="What to do at a broken sentence. Default: stop.",
        ),
        skipped=option(
            "--skipped", type=OUTPUT, metavar="FILE", help="Keep what --on-error skip leaves out."
        ),
    )


# scheduler: str | None
scheduler = option(
    "--scheduler", metavar="ADDRESS", help="With --out-dir, share the files out on this dask cluster."
)


def _threads(promise: str) -> Decorator:
    return option(
        "-j",
        "--threads",
        type=click.IntRange(0, 1024),
        default=1,
        metavar="N",
        callback=lambda ctx, param, threads: thread_count(threads),
        help=f"Use N cores, or 0 for all. Default: 1. {promise}",
    )


# threads: int
threads = _threads("The output does not depend on it.")
learning_threads = _threads("Only a network's weights depend on it.")

# No parameter.
quiet = option(
    "-q",
    "--quiet",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_silence_notes,
    help="Print only warnings and errors.",
)


def _check_model_output(ctx: click.Context, param: click.Parameter, path: str) -> str:
    if path == "-" and sys.stdout.isatty():
        raise TurboparseError("a model is binary; name a file after -o")
    return path


def learning(function: Callable[..., Any]) -> Callable[..., Any]:  # output, dev, seed
    for decorator in (
        option("--seed", type=int, default=1, metavar="N", help="Seeds all that is random. Default: 1."),
        option("--dev", type=INPUT, metavar="FILE", help="Held-out data, which chooses the best epochs."),
        option(
            "-o",
            "--output",
            type=OUTPUT,
            metavar="MODEL",
            required=True,
            callback=_check_model_output,
            help="Write the model here.",
        ),
    ):
        function = decorator(function)
    return function


def device(help: str, **settings: Any) -> Decorator:  # device
    return option(
        "--device", type=click.Choice(["cpu", "cuda", "mps"]), help=f"{help} Default: cpu.", **settings
    )


def seed(help: str) -> Decorator:  # seed
    return option("--seed", type=click.IntRange(0), default=1, metavar="N", help=f"{help} Default: 1.")


def heads(help: str, *more: str) -> Decorator:  # heads
    names = "auto", *more, "collins", "penn2malt", "negra", "edge", "learn"
    return option(
        "--heads", type=INPUT, metavar="RULES", help=f"{help} RULES is {', '.join(names)} or a file."
    )
