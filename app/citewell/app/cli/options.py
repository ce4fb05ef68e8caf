"""Options that several commands take."""

from pathlib import Path
from typing import get_args

import click

from citewell.core.answers import Request, Retrieval

PATH = click.Path(path_type=Path, readable=False)

kb = click.option(
    "--kb",
    "reference",
    metavar="KB",
    help="A knowledge base's name, or the path of a .citewell file.  [default: the current one]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
yes = click.option("--yes", "-y", is_flag=True, help="Go ahead without asking.")
password = click.option("--password", metavar="P", help="For files that are locked.")
batch = click.option(
    "--batch",
    type=PATH,
    metavar="FILE",
    help="Take the questions from a file: JSON Lines with a question field, or one a line.",
)
k = click.option(
    "-k",
    type=click.IntRange(min=1),
    default=Request.k,
    show_default=True,
    help="How many passages to retrieve.",
)
retrieval = click.option(
    "--retrieval",
    type=click.Choice(get_args(Retrieval), case_sensitive=False),
    default=Request.retrieval,
    show_default=True,
    help="Find passages by meaning (dense), by their words (keyword), or by both.",
)
within = click.option(
    "--in",
    "within",
    multiple=True,
    metavar="DOCUMENT",
    help="Use only this document, or the documents in this folder. Repeatable.",
)
