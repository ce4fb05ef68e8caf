from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import Bar, say, say_json, say_json_list, say_table
from citewell.app.output import exports, phrases, to_json, to_text
from citewell.app.output.printable import one_line
from citewell.core.engine import Engine
from citewell.core.history.entries import Entries
from citewell.core.history.file import History
from citewell.core.history.recheck import recheck
from citewell.core.records.documents import counted
from citewell.core.store.library import Library


@click.group("history", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """The answers given in the window, or by ask --save, each with a copy of its evidence."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_)


@contextmanager
def _entries(reference: str | None) -> Iterator[Entries]:
    with Library().open(reference) as kb, History(kb.path) as history:
        yield history.entries


@command.command("list")
@click.option("--find", default="", metavar="WORDS", help="Only those with all these words.")
@click.option("--pinned", is_flag=True, help="Only the pinned ones.")
@options.export
@options.force
@options.kb
@options.as_json
def list_(
    find: str, pinned: bool, export: Path | None, force: bool, reference: str | None, as_json: bool
) -> None:
    """List saved answers, newest first.

    \b
    Example: citewell history list --find lease --export lease.html
    """
    with _entries(reference) as entries:
        headings = entries.headings(find, pinned)
        ids = [heading.id for heading in headings]
        if export:
            exports.write(export, [exports.Row(entry.answer) for entry in entries.each(ids)], force)
        if as_json:
            say_json_list(map(to_json.entry, entries.each(ids)))
        else:
            rows = ((each.id, *phrases.history_cells(each)) for each in headings)
            say_table(["Id", *phrases.HISTORY_TITLES], rows)


@command.command("show")
@click.argument("id_", metavar="ID", type=click.IntRange(min=1))
@options.kb
@options.as_json
def show(id_: int, reference: str | None, as_json: bool) -> None:
    """Show a saved answer with the passages as they were then.

    \b
    Example: citewell history show 12
    """
    with _entries(reference) as entries:
        entry = entries.one(id_)
    if as_json:
        say_json(to_json.entry(entry))
    else:
        say("\n".join([entry.answer.question, *to_text.answer(entry.answer)]))


@command.command("pin")
@options.ids
@click.option("--off", is_flag=True, help="Unpin them.")
@options.kb
@options.as_json
def pin(ids: tuple[int, ...], off: bool, reference: str | None, as_json: bool) -> None:
    """Pin questions, for recheck to ask again.

    \b
    Example: citewell history pin 12 15
    """
    with _entries(reference) as entries:
        entries.pin([entries.one(id_).heading.id for id_ in ids], not off)
    _confirm("unpinned" if off else "pinned", ids, as_json)


@command.command("delete")
@options.ids
@options.kb
@options.as_json
def delete(ids: tuple[int, ...], reference: str | None, as_json: bool) -> None:
    """Delete saved answers.

    \b
    Example: citewell history delete 12
    """
    with _entries(reference) as entries:
        known = {heading.id for heading in entries.headings()}
        entries.delete([id_ if id_ in known else entries.one(id_).heading.id for id_ in ids])
    _confirm("deleted", ids, as_json)


@command.command("recheck")
@options.kb
@options.as_json
def recheck_(reference: str | None, as_json: bool) -> None:
    """Ask the pinned questions again, and say which answers changed and why.

    \b
    Example: citewell history recheck
    """
    with Library().open(reference) as kb, Bar() as bar:
        with History(kb.path) as history:
            pinned = list(history.entries.all(pinned_only=True))
        engine = Engine()
        results = [recheck(engine, kb, entry, bar) for entry in pinned]
    if as_json:
        say_json(list(map(to_json.recheck, results)))
        return
    for result in (each for each in results if each.reason):
        say(f"{one_line(result.after.question)}\n    {phrases.change(result)}\n    {result.reason}")
    say(phrases.recheck_summary(results))


def _confirm(verb: str, ids: tuple[int, ...], as_json: bool) -> None:
    if as_json:
        say_json({verb: ids})
    else:
        say(f"{verb.title()} {counted(len(ids), 'answer')}.")
