import sys

import click

from citewell.app.cli import importing, options, trusting
from citewell.app.cli.terminal import Bar
from citewell.core.ingest import batch
from citewell.core.models.loader import Loader
from citewell.core.store.library import Library


@click.command("sync")
@options.password
@options.kb
@options.as_json
def command(password: str | None, reference: str | None, as_json: bool) -> None:
    """Follow new, changed, moved and deleted files in the imported folders.

    \b
    Example: citewell sync --kb work
    """
    with Library().open(reference) as kb, Bar() as bar:
        trusting.warn_if_untrusted(kb)
        sys.exit(
            importing.run(
                kb, Loader(), batch.sync(kb, password=password, progress=bar), bar, as_json
            )
        )
