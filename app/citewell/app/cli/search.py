from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

import click

from citewell.app.cli import options, questions
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.app.output import to_json, to_text
from citewell.core.engine import Engine
from citewell.core.records.documents import counted
from citewell.core.records.questions import Request, Retrieval
from citewell.core.retrieval.scope import DocumentFilter
from citewell.core.store.library import Library

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("search")
@click.argument("query", required=False)
@options.batch
@options.k
@options.retrieval
@options.within
@click.option(
    "--type",
    "types",
    multiple=True,
    metavar="TYPE",
    help="Only these: pdf, docx, note… Repeatable.",
)
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="Only files modified then or later.")
@click.option(
    "--until", type=_DAY, metavar="YYYY-MM-DD", help="Only files modified then or before."
)
@click.option("--model", metavar="NAME|DIR", help="A trained model, for its query encoder.")
@options.kb
@options.as_json
def command(
    query: str | None,
    batch: Path | None,
    k: int,
    retrieval: Retrieval,
    within: tuple[str, ...],
    types: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    model: str | None,
    reference: str | None,
    as_json: bool,
) -> None:
    """Find the passages that best match, without answering.

    \b
    Example: citewell search "notice period" -k 10
    """
    queries, engine = questions.given(query, batch), Engine()
    with Library().open(reference) as kb, Bar() as bar:
        days = since and since.date(), until and until.date()
        within_all = kb.documents.find_all(within)
        shared = Request(question="", k=k, retrieval=retrieval, documents=within_all, model=model)
        filtered = cache(lambda documents: DocumentFilter(documents, types, *days).ids(kb))
        for line in [each.narrowed(shared, kb) for each in queries]:
            text, request = line.question, replace(line, documents=filtered(line.documents))
            found = engine.search(kb, request, bar)
            bar.clear()
            if as_json:
                say_json({"query": text, "passages": [to_json.match(each) for each in found]})
            else:
                heading = f"{counted(len(found), 'passage')} for: {text}"
                say("\n".join([heading, *to_text.citations(found), ""]))
