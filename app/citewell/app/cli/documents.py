import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say_json, say_table, warn
from citewell.app.output import to_json
from citewell.core.records.documents import counted
from citewell.core.store.library import Library


@click.command("documents")
@click.option("--failed", is_flag=True, help="List the files that failed to import, and why.")
@options.kb
@options.as_json
def command(failed: bool, reference: str | None, as_json: bool) -> None:
    """List the documents.

    \b
    Example: citewell documents --json
    """
    with Library().open(reference) as kb:
        failures = [to_json.failure(file) for file in kb.files.failed()]
        listed = failures if failed else [to_json.document(each) for each in kb.documents.all()]
    columns = ["path", "message"] if failed else ["name", "passages", "status", "path"]
    if as_json:
        say_json(listed)
    else:
        rows = (["" if row[c] is None else row[c] for c in columns] for row in listed)
        say_table([column.title() for column in columns], rows)
    if failures and not (failed or as_json):
        warn(f"{counted(len(failures), 'file')} failed: see 'citewell documents --failed'.")
