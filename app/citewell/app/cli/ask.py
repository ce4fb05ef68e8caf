from contextlib import ExitStack
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import click

from citewell.app.cli import asking, options, questions, to_json, to_text
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.core.store.library import Library


@click.command("ask")
@click.argument("question", required=False)
@options.batch
@asking.flags
@click.option("--compare", is_flag=True, help="Answer by all three decodings.")
@click.option(
    "--without",
    type=click.IntRange(min=1),
    multiple=True,
    metavar="ID",
    help="Leave this passage out. Repeatable.",
)
@click.option(
    "--without-documents",
    "from_memory",
    is_flag=True,
    help="Also show what the model says from memory.",
)
@options.kb
@click.option("--versus", metavar="KB", help="Ask this knowledge base too.")
@options.as_json
def command(
    question: str | None,
    batch: Path | None,
    compare: bool,
    within: tuple[str, ...],
    reference: str | None,
    versus: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Answer a question, and show the passages behind the answer.

    \b
    Example: citewell ask "When does the lease end?" --in lease.pdf
    """
    asked = questions.given(question, batch)
    library, (engine, settings) = Library(), asking.set_up(**flags)
    with Bar() as bar, ExitStack() as stack:
        references = [reference] if versus is None else [reference, versus]
        kbs = [stack.enter_context(library.open(each)) for each in references]
        scopes = [(kb, kb.documents.find_all(within)) for kb in kbs]
        for text, (kb, documents) in product(asked, scopes):
            request = replace(settings, question=text, documents=documents)
            if compare:
                comparison = engine.compare(kb, request, bar)
                fields, lines = to_json.comparison(comparison), to_text.comparison(comparison)
            else:
                answer = engine.ask(kb, request, bar)
                fields, lines = to_json.answer(answer), to_text.answer(answer)
            bar.clear()
            name = library.reference(kb.path)
            if as_json:
                say_json({**fields, "knowledge_base": name})
            elif batch or versus:
                say("\n".join([f"== {name}: {text}", *lines, ""]))
            else:
                say("\n".join(lines))
