import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json
from citewell.core.store.library import Library


@click.command("remove")
@click.argument("names", metavar="DOCUMENT...", nargs=-1, required=True)
@options.kb
@options.as_json
def command(names: tuple[str, ...], reference: str | None, as_json: bool) -> None:
    """Remove documents, by name or path, or all those in a folder. The files are left alone.

    \b
    Example: citewell remove lease.pdf
    """
    with Library().open(reference) as kb:
        removal = kb.documents.remove_named(names)
    if as_json:
        say_json({"removed": removal.names, "remaining_copies": removal.copies})
    else:
        say("\n".join(f"Removed {name}" for name in removal.names))
        for path in removal.copies:
            say(f"The same content is still here as {path}. Remove that too to be rid of it.")
