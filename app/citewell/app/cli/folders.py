from pathlib import Path

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say_json, say_table
from citewell.core.store.library import Library


@click.command("folders")
@click.option("--unwatch", type=options.PATH, help="Stop watching this one. Its documents stay.")
@options.kb
@options.as_json
def command(unwatch: Path | None, reference: str | None, as_json: bool) -> None:
    """List the watched folders.

    \b
    Example: citewell folders --unwatch ~/Downloads
    """
    with Library().open(reference) as kb:
        if unwatch:
            kb.files.unwatch(unwatch.resolve())
        folders = kb.files.folders()
    if as_json:
        say_json([{"path": str(f.path), "excludes": f.excludes} for f in folders])
    else:
        say_table(["Folder", "Excluded"], ([f.path, " ".join(f.excludes)] for f in folders))
