"""Where `ask` and `search` get their questions."""

from pathlib import Path

import click

from citewell.core.ingest.question_files import BatchLine, read_questions


def given(question: str | None, batch: Path | None) -> list[BatchLine]:
    if batch and question is None:
        return read_questions(batch)
    if question is None or batch:
        raise click.UsageError("Give either a question, in quotes, or --batch FILE.")
    return [BatchLine(question)]
