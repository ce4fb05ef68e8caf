from collections.abc import Callable

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json, say_json_list
from citewell.app.output import to_json, to_text
from citewell.core.records.documents import Passage
from citewell.core.store.edits import Edits
from citewell.core.store.library import Library
from citewell.core.store.passages import Selection

_id = click.argument("passage_id", metavar="ID", type=int)
_text = click.option("--text", required=True, help="What the model should read.")


@click.group("passages")
def command() -> None:
    """See and correct what the model reads. The next answer reflects each change."""


@command.command("list")
@click.option("--document", "names", multiple=True, metavar="D", help="Only this document's.")
@click.option("--search", "words", default="", metavar="WORDS", help="Only with all these words.")
@click.option("--changed", is_flag=True, help="Only those edited, muted or deleted.")
@options.kb
@options.as_json
def list_(
    names: tuple[str, ...], words: str, changed: bool, reference: str | None, as_json: bool
) -> None:
    """List passages.

    \b
    Example: citewell passages list --document lease.pdf --search rent
    """
    with Library().open(reference) as kb, kb.db.reading():
        passages = kb.passages.each(Selection(kb.documents.find_all(names), words, changed))
        if as_json:
            say_json_list(map(to_json.passage, passages))
        else:
            for passage in passages:
                say("\n".join([*to_text.passage(passage), ""]))


@command.command()
@click.option("--title", default="", help="The note's name.")
@_text
@options.kb
@options.as_json
def add(title: str, text: str, reference: str | None, as_json: bool) -> None:
    """Add a note: one passage, with no file.

    \b
    Example: citewell passages add --title Parking --text "Our space is number 14."
    """
    _change(reference, as_json, lambda edits: edits.add_note(title, text))


@command.command()
@_id
@_text
@options.kb
@options.as_json
def edit(passage_id: int, text: str, reference: str | None, as_json: bool) -> None:
    """Replace a passage's text. The original is kept.

    \b
    Example: citewell passages edit 17 --text "The lease ends on 30 June 2028."
    """
    _change(reference, as_json, lambda edits: edits.edit(passage_id, text))


def _by_id(name: str, action: Callable[[Edits, int], Passage], summary: str) -> None:
    @command.command(name, help=f"{summary}\n\n\b\nExample: citewell passages {name} 17")
    @_id
    @options.kb
    @options.as_json
    def run(passage_id: int, reference: str | None, as_json: bool) -> None:
        _change(reference, as_json, lambda edits: action(edits, passage_id))


_by_id("mute", Edits.mute, "Keep a passage out of answers, but in the list.")
_by_id("delete", Edits.delete, "Delete a passage. Importing its file again won't bring it back.")
_by_id("restore", Edits.restore, "Undo a passage's mute or deletion or, failing that, its edit.")


@command.command()
@options.kb
@options.as_json
def undo(reference: str | None, as_json: bool) -> None:
    """Take back the latest change to a passage, or to a column's role.

    \b
    Example: citewell passages undo
    """
    _change(reference, as_json, Edits.undo)


def _change(reference: str | None, as_json: bool, change: Callable[[Edits], Passage]) -> None:
    with Library().open(reference) as kb:
        passage = change(kb.edits)
    if as_json:
        say_json(to_json.passage(passage))
    else:
        say("\n".join(to_text.passage(passage)))
