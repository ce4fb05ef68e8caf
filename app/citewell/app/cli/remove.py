import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json
from citewell.app.output import phrases
from citewell.core.history.erasure import erase_named
from citewell.core.store.library import Library


@click.command("remove")
@click.argument("names", metavar="DOCUMENT...", nargs=-1, required=True)
@click.option(
    "--permanently",
    is_flag=True,
    help="Also erase its text from the history, corrections and reports, and from the disk.",
)
@options.kb
@options.as_json
def command(
    names: tuple[str, ...], permanently: bool, reference: str | None, as_json: bool
) -> None:
    """Remove documents, by name or path, or all those in a folder. The files are left alone.

    \b
    Example: citewell remove lease.pdf
    """
    library = Library()
    with library.open(reference) as kb:
        if permanently:
            erased = erase_named(kb, names, library.reports)
            lines = [phrases.erased(erased)]
            fields = {
                "removed": erased.names,
                "remaining_copies": [],
                "erased_answers": erased.answers,
                "erased_corrections": erased.corrections,
            }
        else:
            removal = kb.documents.remove_named(names)
            lines = [f"Removed {name}" for name in removal.names] + [
                f"The same content is still here as {path}. Remove that too to be rid of it."
                for path in removal.copies
            ]
            fields = {"removed": removal.names, "remaining_copies": removal.copies}
    if as_json:
        say_json(fields)
    else:
        say("\n".join(lines))
