from pathlib import Path

import click

from citewell.app.cli import options, questions, to_json, to_text
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.core.answers import Request, Retrieval
from citewell.core.engine import Engine
from citewell.core.records import counted
from citewell.core.store.library import Library


@click.command("search")
@click.argument("query", required=False)
@options.batch
@options.k
@options.retrieval
@options.within
@options.kb
@options.as_json
def command(
    query: str | None,
    batch: Path | None,
    k: int,
    retrieval: Retrieval,
    within: tuple[str, ...],
    reference: str | None,
    as_json: bool,
) -> None:
    """Find the passages that best match, without answering.

    \b
    Example: citewell search "notice period" -k 10
    """
    queries, engine = questions.given(query, batch), Engine()
    with Library().open(reference) as kb, Bar() as bar:
        documents = kb.documents.find_all(within)
        for text in queries:
            request = Request(question=text, k=k, retrieval=retrieval, documents=documents)
            found = engine.search(kb, request, bar)
            bar.clear()
            if as_json:
                say_json({"query": text, "passages": [to_json.match(each) for each in found]})
            else:
                heading = f"{counted(len(found), 'passage')} for: {text}"
                say("\n".join([heading, *to_text.citations(found), ""]))
