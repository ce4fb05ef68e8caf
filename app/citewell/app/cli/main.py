"""The `citewell` command."""

import io
import sys
from typing import Any

import click

from citewell.app.cli import (
    add,
    ask,
    calculate,
    changes,
    corrections,
    documents,
    evaluate,
    folders,
    grid,
    gui,
    history,
    kb,
    kept,
    mcp,
    models,
    passages,
    remove,
    search,
    serve,
    sync,
    tables,
    train,
)
from citewell.app.output.printable import printable
from citewell.core.errors import CitewellError, describe


class _Commands(click.Group):
    """Turns the failures that a person can act on into a message and exit status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CitewellError as error:
            raise click.ClickException(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly, as a command in a pipeline should.
        except OSError as error:
            raise click.ClickException(printable(describe(error))) from error


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="citewell")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Answers questions from your own documents, offline, with the passages behind each answer.

    With no command, it opens the window.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(gui.command)


for _module in (
    add, ask, calculate, changes, corrections, documents, evaluate, folders, grid, gui, history, kb,
    kept, mcp, models, passages, remove, search, serve, sync, tables, train,
):  # fmt: skip
    cli.add_command(_module.command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="citewell")
