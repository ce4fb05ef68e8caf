import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json, say_table
from citewell.app.output import keeping_json, keeping_phrases
from citewell.core.records.documents import counted
from citewell.core.store.library import Library


@click.group("kept", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """Edits, mutes and deletions whose file or text has gone. They are put back if it returns."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_)


@command.command("list")
@options.kb
@options.as_json
def list_(reference: str | None, as_json: bool) -> None:
    """List the kept changes.

    \b
    Example: citewell kept list --json
    """
    with Library().open(reference) as kb:
        changes = kb.kept.all()
    if as_json:
        say_json(list(map(keeping_json.kept, changes)))
    else:
        rows = ((each.id, *keeping_phrases.kept_cells(each)) for each in changes)
        say_table(["Id", *keeping_phrases.KEPT_TITLES], rows)


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, type=click.IntRange(min=1))
@click.option("--all", "every", is_flag=True, help="Every kept change.")
@options.kb
@options.as_json
def discard(ids: tuple[int, ...], every: bool, reference: str | None, as_json: bool) -> None:
    """Discard kept changes, so that they aren't put back.

    \b
    Example: citewell kept discard 3 4
    """
    if every == bool(ids):
        raise click.UsageError("Give either ids or --all.")
    with Library().open(reference) as kb:
        chosen = sorted(set(ids) or {each.id for each in kb.kept.all()})
        kb.kept.discard(chosen)
    if as_json:
        say_json({"discarded": chosen})
    else:
        say(f"Discarded {counted(len(chosen), 'kept change')}.")
