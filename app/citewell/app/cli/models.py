import click

from citewell.app.cli import options
from citewell.app.cli.terminal import Bar, say, say_json, say_table, warn
from citewell.core.models import catalog
from citewell.core.records.questions import Effort
from citewell.core.system import paths, settings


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
    from citewell.core.models import originals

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
            "downloaded": originals.is_here(spec),
            "about": spec.about,
        }
        for kind, presets in (
            ("encoder", catalog.encoders()),
            ("generator", catalog.generators()),
            ("reranker", (catalog.reranker(),)),
            ("checker", (catalog.checker(),)),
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
@options.effort("Whose defaults to download.")
@options.as_json
def download_(names: tuple[str, ...], effort: Effort | None, as_json: bool) -> None:
    """Download models, or the defaults. After Ctrl+C, it resumes where it stopped.

    One that is here already is checked, and any damaged file is downloaded again.

    \b
    Example: citewell models download flan-t5-large
    """
    from citewell.core.models import originals

    effort = effort or settings.load(paths.home()).chosen_effort
    with Bar() as bar:
        specs = [catalog.find_any(name) for name in names] or catalog.defaults(effort)
        folders = {spec.name: str(originals.fetch(spec, bar)) for spec in specs}
    if as_json:
        say_json([{"name": name, "path": path} for name, path in folders.items()])
    else:
        say("\n".join(f"{name} is in {path}" for name, path in folders.items()))
    for spec in specs:
        if spare := originals.spare_megabytes(spec):
            warn(f"'citewell models trim {spec.name}' would free {spare:,} MB.")


@command.command("use")
@click.argument("effort", type=options.EFFORT)
@options.as_json
def use(effort: Effort, as_json: bool) -> None:
    """Choose the effort of answers from now on, here and in the window.

    \b
    Example: citewell models use careful
    """
    from citewell.core.models import originals

    settings.save(paths.home(), effort=effort)
    if as_json:
        say_json({"effort": effort})
    else:
        say(f"Answers are {effort} from now on.")
    missing = (spec for spec in catalog.defaults(effort) if not originals.is_here(spec))
    if megabytes := sum(spec.megabytes or 0 for spec in missing):
        warn(
            f"Its models take a download of {megabytes:,} MB. 'citewell models download' starts it."
        )


@command.command("trim")
@click.argument("name", required=False)
@options.as_json
def trim(name: str | None, as_json: bool) -> None:
    """Delete a chat model's download, by default the writer's. Its converted copy still runs.

    \b
    Example: citewell models trim granite-3.3-2b-instruct
    """
    from citewell.core.models import originals

    spec = catalog.find_writer(name)
    spare = originals.spare_megabytes(spec)
    originals.delete(spec)
    if as_json:
        say_json({"name": spec.name, "megabytes": spare})
    else:
        say(f"Deleted the download of {spec.name}, which freed {spare:,} MB.")
