"""Options that several commands take."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from citewell.core.records.questions import Effort, Request, Retrieval
from citewell.core.store.library import Library

Command = TypeVar("Command", bound=Callable[..., None])
PATH = click.Path(path_type=Path, readable=False)
EFFORT = click.Choice(get_args(Effort), case_sensitive=False)


def choice(
    flag: str, values: Sequence[str], default: str, help_: str
) -> Callable[[Command], Command]:
    kind = click.Choice(values, case_sensitive=False)
    return click.option(flag, type=kind, default=default, show_default=True, help=help_)


def effort(help_: str) -> Callable[[Command], Command]:
    """Make the --effort option, whose value is None unless it is given."""
    return click.option(
        "--effort",
        type=EFFORT,
        help=f"{help_}  [default: the one that 'models use' or the window chose, or else quick]",
    )


kb_alone = click.option(
    "--kb",
    "reference",
    metavar="KB",
    help="A knowledge base's name, or the path of a .citewell file.  [default: the current one]",
)
trust = click.option(
    "--trust",
    is_flag=True,
    help="From now on, let one from elsewhere read the paths and fetch the models that it names.",
)


def kb(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --kb, and --trust for the knowledge base that --kb names."""

    @wraps(command)
    def trusting(*, trust: bool, reference: str | None, **rest: Any) -> None:
        if trust and Library().locate(reference).exists():
            with Library().open(reference) as opened:
                opened.trust()
        command(reference=reference, **rest)

    return kb_alone(trust(trusting))


ids = click.argument(
    "ids",
    metavar="ID...",
    nargs=-1,
    required=True,
    type=click.IntRange(min=1),
    callback=lambda _context, _parameter, given: tuple(dict.fromkeys(given)),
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
export = click.option(
    "--export", type=PATH, metavar="FILE", help="Also write them as .md, .html, .csv or .json."
)
force = click.option(
    "--force", is_flag=True, help="Replace a file even if Citewell didn't write it."
)
k = click.option(
    "-k",
    type=click.IntRange(min=1),
    default=Request.k,
    show_default=True,
    help="How many passages to retrieve.",
)
retrieval = choice(
    "--retrieval",
    get_args(Retrieval),
    Request.retrieval,
    "Find passages by meaning (dense), by their words (keyword), or by both.",
)
within = click.option(
    "--in",
    "within",
    multiple=True,
    metavar="DOCUMENT",
    help="Use only this document, or the documents in this folder. Repeatable.",
)
