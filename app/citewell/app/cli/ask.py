from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Any

import click

from citewell.app.cli import options, questions, to_json, to_text
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.core.answers import MAX_BEAMS, Decoding, Request
from citewell.core.engine import Engine
from citewell.core.store.library import Library


@click.command("ask")
@click.argument("question", required=False)
@options.batch
@click.option(
    "--variant",
    type=click.Choice(["sequence", "token"], case_sensitive=False),
    default="sequence",
    show_default=True,
    help="One passage behind the whole answer, or a choice of passage for each token.",
)
@click.option(
    "--decoding",
    type=click.Choice(["thorough", "fast"], case_sensitive=False),
    default="thorough",
    show_default=True,
    help="For the sequence variant: whether every candidate is scored under every passage.",
)
@click.option("--compare", is_flag=True, help="Answer by all three decodings.")
@options.k
@click.option(
    "--beams",
    type=click.IntRange(1, MAX_BEAMS),
    default=Request.beams,
    show_default=True,
    help="The width of each beam search.",
)
@options.retrieval
@options.within
@click.option("--model", metavar="NAME|DIR", help="The generator: a preset, hub name or folder.")
@click.option("--task", type=click.Choice(["answer"]), expose_value=False, help="A short answer.")
@click.option(
    "--precision",
    type=click.Choice(["auto", "float32"]),
    expose_value=False,
    help="The models' arithmetic. Both choices mean float32.",
)
@click.option("--always-answer", is_flag=True, help='Give the best guess, never "not found".')
@options.kb
@click.option("--versus", metavar="KB", help="Ask this knowledge base too.")
@options.as_json
def command(
    question: str | None,
    batch: Path | None,
    variant: str,
    decoding: str,
    compare: bool,
    within: tuple[str, ...],
    reference: str | None,
    versus: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Answer a question, and show the passages behind the answer.

    \b
    Example: citewell ask "When does the lease end?" --in lease.pdf
    """
    asked = questions.given(question, batch)
    chosen = Decoding.TOKEN if variant == "token" else Decoding[decoding.upper()]
    library, engine = Library(), Engine()
    with Bar() as bar, ExitStack() as stack:
        references = [reference] if versus is None else [reference, versus]
        kbs = [stack.enter_context(library.open(each)) for each in references]
        scopes = [(kb, kb.documents.find_all(within)) for kb in kbs]
        for text, (kb, documents) in product(asked, scopes):
            request = Request(question=text, decoding=chosen, documents=documents, **settings)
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
