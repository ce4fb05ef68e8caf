from typing import get_args

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json, say_table
from citewell.app.output import keeping_json, keeping_phrases
from citewell.core.history import correcting
from citewell.core.history.file import History
from citewell.core.records.documents import counted
from citewell.core.records.questions import Task
from citewell.core.store.library import Library


@click.group("corrections", invoke_without_command=True)
@click.pass_context
def command(ctx: click.Context) -> None:
    """The right answers that you have given, kept as pairs to train on."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_)


@command.command("list")
@options.kb
@options.as_json
def list_(reference: str | None, as_json: bool) -> None:
    """List the corrections, oldest first.

    \b
    Example: citewell corrections list --json
    """
    with Library().open(reference) as kb, History(kb.path) as history:
        corrections = history.corrections.all()
    if as_json:
        say_json(list(map(keeping_json.correction, corrections)))
    else:
        rows = ((each.id, *keeping_phrases.correction_cells(each)) for each in corrections)
        say_table(["Id", *keeping_phrases.CORRECTION_TITLES], rows)


@command.command()
@click.argument("question")
@click.argument("answer")
@options.choice("--task", get_args(Task), "answer", "What the pair is an example of.")
@click.option("--note", is_flag=True, help="Also add a note that says so, which works at once.")
@options.kb
@options.as_json
def add(
    question: str, answer: str, task: Task, note: bool, reference: str | None, as_json: bool
) -> None:
    """Give a question its right answer, in place of any earlier correction of it.

    \b
    Example: citewell corrections add "When is the rent due?" "on the 3rd" --note
    """
    text = correcting.note_for(question.strip(), task, answer.strip()) if note else None
    with Library().open(reference) as kb:
        saved = correcting.add(kb, question, task, answer, text)
    if as_json:
        say_json(keeping_json.correction(saved))
    else:
        say(f"Saved correction {saved.id}{', and added a note' * bool(text)}.")


@command.command()
@options.ids
@options.kb
@options.as_json
def delete(ids: tuple[int, ...], reference: str | None, as_json: bool) -> None:
    """Delete corrections, with their notes.

    \b
    Example: citewell corrections delete 3
    """
    with Library().open(reference) as kb:
        correcting.delete(kb, ids)
    if as_json:
        say_json({"deleted": ids})
    else:
        say(f"Deleted {counted(len(set(ids)), 'correction')}.")
