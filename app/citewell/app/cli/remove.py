import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json, warn
from citewell.app.output import keeping_json, keeping_phrases, phrases
from citewell.app.output.printable import one_line
from citewell.core.history import erasure
from citewell.core.store.library import Library


@click.command("remove")
@click.argument("names", metavar="DOCUMENT...", nargs=-1, required=True)
@click.option(
    "--permanently",
    is_flag=True,
    help="Also erase its text from the history, corrections and reports, and from the disk.",
)
@click.option("--dry-run", is_flag=True, help="With --permanently: only say what would go.")
@options.kb
@options.as_json
def command(
    names: tuple[str, ...], permanently: bool, dry_run: bool, reference: str | None, as_json: bool
) -> None:
    """Remove documents, by name or path, or all those in a folder. The files are left alone.

    \b
    Example: citewell remove lease.pdf
    """
    if dry_run and not permanently:
        raise click.UsageError("--dry-run goes with --permanently.")
    library = Library()
    with library.open(reference) as kb:
        if permanently:
            plan = erasure.plan(library, kb, erasure.find(kb, names))
            if dry_run:
                done = f"This would erase:\n{keeping_phrases.erasing(plan, most=None)}"
            else:
                warn(f"Erasing:\n{keeping_phrases.erasing(plan)}")
                done = one_line(phrases.erased(erasure.erase(library, kb, plan)))
            lines, fields = [done, *keeping_phrases.not_erased(plan)], keeping_json.erasing(plan)
        else:
            removal = kb.documents.remove_named(names)
            lines = [f"Removed {one_line(name)}" for name in removal.names] + [
                f"The same content is still here as {path}. Remove that too to be rid of it."
                for path in map(one_line, removal.copies)
            ]
            fields = {"removed": removal.names, "remaining_copies": removal.copies}
    if as_json:
        say_json(fields)
    else:
        say("\n".join(lines))
