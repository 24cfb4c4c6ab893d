"""What every command does: it guards its files, and groups its options in the help."""

import os
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import click

from turboparse.errors import TurboparseError
from turboparse.formats.pipes.output import check_writable, refuse_overwriting

# Opening a path reports what is wrong with it, with status 1 as for any other bad input.
INPUT = click.Path(readable=False, allow_dash=True)
OUTPUT = click.Path(readable=False, allow_dash=True)


class Option(click.Option):
    def __init__(self, *arguments: Any, group: str = "Options", **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.group = group

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        """A range is worth showing only if it has an upper end."""
        extra = super().get_help_extra(ctx)
        if getattr(self.type, "max", None) is None:
            extra.pop("range", None)
        return extra


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        inputs, outputs = self._paths(ctx, INPUT), self._paths(ctx, OUTPUT)
        inputs += ["-"] * (ctx.params.get("files") == ())
        outputs += ["-"] * (ctx.params.get("output") is None and ctx.params.get("out_dir") is None)
        ctx.meta["writes_stdout"] = "-" in outputs
        if inputs.count("-") > 1:
            raise click.UsageError("only one of the files can be stdin")
        if len(set(map(os.path.realpath, outputs))) < len(outputs):
            raise TurboparseError("each output needs a file of its own")
        refuse_overwriting(inputs, outputs)
        for path in outputs:
            check_writable(path)
        return super().invoke(ctx)

    def _paths(self, ctx: click.Context, kind: click.Path) -> list[str]:
        values = (ctx.params[param.name or ""] for param in self.params if param.type is kind)
        return [path for value in values for path in ([value] if isinstance(value, str) else value or ())]

    def option_help(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Under each heading, the options' names and meanings."""
        groups = defaultdict(list)
        for param in self.get_params(ctx):
            if record := isinstance(param, click.Option) and param.get_help_record(ctx):
                groups[getattr(param, "group", "Options")].append(record)
        return groups

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for name, records in self.option_help(ctx).items():
            with formatter.section(name):
                formatter.write_dl(records)


def define(function: Callable[..., Any]) -> click.Command:
    return click.command(cls=Command)(function)
