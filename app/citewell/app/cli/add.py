import sys
from pathlib import Path
from typing import get_args

import click

from citewell.app.cli import importing, options
from citewell.app.cli.terminal import Bar
from citewell.core.ingest import batch
from citewell.core.ingest.given_vectors import GivenVectors, Policy
from citewell.core.models.loader import Loader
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
@options.choice(
    "--vectors",
    get_args(Policy),
    "check",
    "For a Parquet corpus with vectors: check a few against the encoder's own, trust that it "
    "made them, or ignore them and embed the text.",
)
@options.kb
@options.as_json
def command(
    paths: tuple[Path, ...],
    password: str | None,
    excludes: tuple[str, ...],
    vectors: Policy,
    reference: str | None,
    as_json: bool,
) -> None:
    """Import files and folders. Folders are watched from then on.

    A changed file replaces its passages, and an unchanged one costs nothing.

    \b
    Example: citewell add lease.pdf ~/Notes --exclude drafts
    """
    with Library().open(reference, create=True) as kb, Bar() as bar:
        given = GivenVectors(Loader(), vectors)
        work = batch.add(
            kb, paths, password=password, excludes=excludes or None, vectors=given, progress=bar
        )
        sys.exit(importing.run(kb, given.loader, work, bar, as_json))
