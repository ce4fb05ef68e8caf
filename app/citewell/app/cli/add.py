import sys
from pathlib import Path

import click

from citewell.app.cli import importing, options
from citewell.app.cli.terminal import Bar
from citewell.core.ingest import batch
from citewell.core.store.library import Library


@click.command("add")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@options.password
@click.option(
    "--exclude",
    "excludes",
    multiple=True,
    metavar="PATTERN",
    help="In folders, leave out names or paths that match, such as 'drafts' or '*.csv'. "
    "Repeatable, and remembered for the folder; '' clears the patterns.",
)
@options.kb
@options.as_json
def command(
    paths: tuple[Path, ...],
    password: str | None,
    excludes: tuple[str, ...],
    reference: str | None,
    as_json: bool,
) -> None:
    """Import files and folders. Folders are watched from then on.

    A changed file replaces its passages, and an unchanged one costs nothing.

    \b
    Example: citewell add lease.pdf ~/Notes --exclude drafts
    """
    with Library().open(reference, create=True) as kb, Bar() as bar:
        work = batch.add(kb, paths, password=password, excludes=excludes or None, progress=bar)
        sys.exit(importing.run(kb, work, bar, as_json))
