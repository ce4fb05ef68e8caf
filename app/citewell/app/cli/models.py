from typing import get_args

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import Bar, say, say_json, say_table
from citewell.core.models import catalog
from citewell.core.records.questions import Effort, Request


@click.group("models", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """List and download models. After a download, nothing needs the network."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_)


@command.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the presets, and say which are on this computer.

    \b
    Example: citewell models list
    """
    from citewell.core.models import download

    listed = [
        {
            "name": spec.name,
            "kind": kind,
            "source": spec.source,
            "megabytes": spec.megabytes,
            "licence": spec.licence,
            "speed": spec.speed,
            "tested": spec.tested,
            "default": spec == presets[0],
            "downloaded": download.local_folder(spec) is not None,
            "about": spec.about,
        }
        for kind, presets in (
            ("encoder", catalog.encoders()),
            ("generator", catalog.generators()),
            ("reranker", (catalog.reranker(),)),
        )
        for spec in presets
    ]
    if as_json:
        say_json(listed)
    else:
        marks: dict[object, str] = {True: "yes", False: "no"}
        columns = [column for column in listed[0] if column != "source"]
        say_table(
            [column.title() for column in columns],
            ([marks.get(row[column], row[column]) for column in columns] for row in listed),
        )


@command.command("download")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.choice("--effort", get_args(Effort), Request.effort, "Whose defaults to download.")
@options.as_json
def download_(names: tuple[str, ...], effort: Effort, as_json: bool) -> None:
    """Download models, or the defaults. After Ctrl+C, it resumes where it stopped.

    One that is here already is checked, and any damaged file is downloaded again.

    \b
    Example: citewell models download flan-t5-large
    """
    from citewell.core.models import download

    with Bar() as bar:
        specs = [catalog.find_any(name) for name in names] or catalog.defaults()
        folders = {spec.name: str(download.fetch(spec, bar, thorough=True)) for spec in specs}
    if as_json:
        say_json([{"name": name, "path": path} for name, path in folders.items()])
    else:
        say("\n".join(f"{name} is in {path}" for name, path in folders.items()))
