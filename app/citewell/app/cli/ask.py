from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import click

from citewell.app.cli import asking, options, questions
from citewell.app.cli.terminal import Bar, say, say_json, say_table
from citewell.app.output import exports, phrases, to_json, to_text
from citewell.app.output.exports import Row
from citewell.core.engine import Engine
from citewell.core.history.file import History
from citewell.core.language import follow_ups
from citewell.core.language.follow_ups import Turn
from citewell.core.records.questions import Request
from citewell.core.retrieval.scope import each_document
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library


@click.command("ask")
@click.argument("question", required=False)
@options.batch
@asking.flags
@click.option("--each", is_flag=True, help="Ask each document on its own, and print a table.")
@click.option("--compare", is_flag=True, help="Answer by all three decodings.")
@click.option("--after", metavar="QUESTION", help="The question that this one follows up.")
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
@click.option("--save", is_flag=True, help="Keep the answers in the history.")
@options.export
@options.kb
@click.option("--versus", metavar="KB", help="Ask this knowledge base too.")
@options.as_json
def command(
    question: str | None,
    batch: Path | None,
    each: bool,
    compare: bool,
    after: str | None,
    save: bool,
    export: Path | None,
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
    if each and compare:
        raise click.UsageError("Give either --each or --compare.")
    asked = questions.given(question, batch)
    if export:
        exports.check(export)
    library, (engine, settings) = Library(), asking.set_up(**flags)
    rows: list[Row] = []
    with Bar() as bar, ExitStack() as stack:
        references = [reference] if versus is None else [reference, versus]
        kbs = [stack.enter_context(library.open(name)) for name in references]
        askers = [
            _Asker(
                engine, kb, library.reference(kb.path), bar, as_json, bool(batch or versus), save
            )
            for kb in kbs
        ]
        scopes = [(asker, asker.kb.documents.find_all(within)) for asker in askers]
        for text, (asker, documents) in product(asked, scopes):
            request = replace(settings, question=text, documents=documents)
            if after and request.task in follow_ups.TASKS:
                request = asker.understood(request, after)
            ask = asker.each if each else asker.compare if compare else asker.once
            found = list(ask(request))
            rows += found if export else []
    if export:
        exports.write(export, rows)


@dataclass(frozen=True)
class _Asker:
    """Asks one knowledge base, and prints what it says."""

    engine: Engine
    kb: KnowledgeBase
    name: str
    bar: Bar
    as_json: bool
    is_titled: bool
    saves: bool

    def understood(self, request: Request, after: str) -> Request:
        earlier = self.engine.ask(self.kb, replace(request, question=after), self.bar)
        question = follow_ups.understand(request.question, Turn.of(earlier))
        if question != request.question and not self.as_json:
            self.bar.clear()
            say(phrases.understood(question))
        return replace(request, question=question)

    def once(self, request: Request) -> Iterator[Row]:
        row = self._ask(request)
        if self._begin(request, to_json.answer(row.answer)):
            say("\n".join([*to_text.answer(row.answer), *[""] * self.is_titled]))
        yield row

    def compare(self, request: Request) -> Iterator[Row]:
        comparison = self.engine.compare(self.kb, request, self.bar)
        if self._begin(request, to_json.comparison(comparison)):
            say("\n".join([*to_text.comparison(comparison), *[""] * self.is_titled]))
        yield from map(Row, comparison.answers)

    def each(self, request: Request) -> Iterator[Row]:
        question, rows = request.checked_question(), []
        requests = each_document(self.kb.documents.all(), request)
        self.engine.prepare(self.kb, request, self.bar)
        for done, (name, own) in enumerate(requests):
            self.bar.report("Asking each document", done, len(requests))
            rows.append(self._ask(own, name))
        if self._begin(
            request, {"question": question, "documents": list(map(exports.fields, rows))}
        ):
            say_table(*to_text.each(rows))
        yield from rows

    def _ask(self, request: Request, document: str | None = None) -> Row:
        answer = self.engine.ask(self.kb, request, *(() if document else (self.bar,)))
        if self.saves:
            with History(self.kb.path) as history:
                history.entries.add(request, answer)
        return Row(answer, document)

    def _begin(self, request: Request, fields: to_json.Object) -> bool:
        """Prints the JSON, or else any title. True if the text is still to be printed."""
        self.bar.clear()
        if self.as_json:
            say_json({**fields, "knowledge_base": self.name})
        elif self.is_titled:
            say(f"== {self.name}: {request.question}")
        return not self.as_json
