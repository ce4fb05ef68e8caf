from pathlib import Path
from typing import Any

import click

from citewell.app.cli import asking, options
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.app.output import exports, to_json, to_text
from citewell.core.store.library import Library


@click.command("changes")
@click.argument("old")
@click.argument("new")
@asking.effort_flags
@options.export
@options.force
@options.kb
@options.as_json
def command(
    old: str,
    new: str,
    export: Path | None,
    force: bool,
    reference: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Show what differs between two documents, with changed figures first.

    \b
    Example: citewell changes lease-2024.pdf lease-2025.pdf
    """
    if export:
        exports.check(export, force)
    library, (engine, request) = Library(), asking.set_up(task="auto", **flags)
    with Bar() as bar, library.open(reference) as kb:
        answer = engine.changes(kb, request, old, new, bar)
    if as_json:
        say_json({**to_json.answer(answer), "knowledge_base": library.reference(kb.path)})
    else:
        say("\n".join(to_text.answer(answer)))
    if export:
        exports.write(export, [exports.Row(answer)], force)
