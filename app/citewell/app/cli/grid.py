from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from citewell.app.cli import asking, options
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.app.output import forms, grid_files, to_json, to_text
from citewell.core.answerers.collection import cells
from citewell.core.records.bodies import Tabulated
from citewell.core.store.library import Library


@click.command("grid")
@click.argument("questions", metavar="QUESTION...", nargs=-1, required=True)
@asking.flags
@click.option("--export", type=options.PATH, metavar="FILE", help="Also write it as .csv or .xlsx.")
@options.force
@click.option(
    "--correct",
    metavar="ANSWER",
    help="Correct the cell of one QUESTION and one --in document. '' means that it doesn't say.",
)
@click.option("--uncorrect", is_flag=True, help="Take back that cell's correction.")
@click.option("--again", is_flag=True, help="Ask anew, and don't use the cells that were kept.")
@options.kb
@options.as_json
def command(
    questions: tuple[str, ...],
    export: Path | None,
    force: bool,
    correct: str | None,
    uncorrect: bool,
    again: bool,
    within: tuple[str, ...],
    reference: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Put each question to each document. Cells are kept, so a second run asks only what is new.

    \b
    Example: citewell grid "notice period" "Who pays for repairs?" --in leases --export leases.xlsx
    """
    columns = cells.columns_of(questions)
    if (correct is not None or uncorrect) and (len(columns), len(within)) != (1, 1):
        raise click.UsageError(
            "To correct a cell, give its one QUESTION and its one --in document."
        )
    if export:
        grid_files.check(export, force)
    library, (engine, request) = Library(), asking.set_up(**flags)
    with Bar() as bar, library.open(reference) as kb:
        request = replace(request, documents=kb.documents.find_all(within))
        if uncorrect:
            kb.grid.uncorrect((kb.documents.find_one(within[0]), columns[0]))
        if correct is not None:
            cells.correct(kb, kb.documents.find_one(within[0]), columns[0], correct)
        if again:
            kb.grid.forget(columns, request.documents)
        answer = engine.grid(kb, request, columns, bar)
    if as_json:
        say_json({**to_json.answer(answer), "knowledge_base": library.reference(kb.path)})
    else:
        say("\n".join(to_text.answer(answer)))
    if export and isinstance(answer.body, Tabulated):
        grid_files.write(export, answer.body.grid, forms.passages(answer), force)
