from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import click

from citewell.app.cli import asking, options, questions
from citewell.app.cli.terminal import Bar, say, say_json, say_table, warn
from citewell.app.output import exports, to_json, to_text
from citewell.app.output.exports import Row
from citewell.core.conversation import Conversation
from citewell.core.engine import Engine
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer
from citewell.core.records.events import Answered, Drafted, Event, Listener, ignore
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
@click.option("--stream", is_flag=True, help="Print the passages and any text as they come.")
@click.option("--save", is_flag=True, help="Keep the answers in the history.")
@options.export
@click.option(
    "--export-rows",
    type=options.PATH,
    metavar="FILE",
    help="Also write the rows that went into a calculation, as .csv.",
)
@options.force
@options.kb
@click.option("--versus", metavar="KB", help="Ask this knowledge base too.")
@options.as_json
def command(
    question: str | None,
    batch: Path | None,
    each: bool,
    compare: bool,
    after: str | None,
    stream: bool,
    save: bool,
    export: Path | None,
    export_rows: Path | None,
    force: bool,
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
    if each + compare + stream > 1:
        raise click.UsageError("Give only one of --each, --compare and --stream.")
    if export_rows and (each or compare or batch or versus):
        raise click.UsageError("--export-rows is for one answer. Ask a single question.")
    if export and export_rows and export.resolve() == export_rows.resolve():
        raise click.UsageError("--export and --export-rows name the same file. Give one each.")
    lines = questions.given(question, batch)
    if export:
        exports.check(export, force)
    if export_rows:
        exports.check_rows(export_rows, force)
    library, (engine, settings) = Library(), asking.set_up(**flags)
    rows: list[Row] = []
    with Bar() as bar, ExitStack() as stack:
        references = [reference] if versus is None else [reference, versus]
        kbs = [stack.enter_context(library.open(name)) for name in references]
        style = _Style(as_json, stream, is_titled=bool(batch or versus))
        askers = [_Asker(engine, kb, library.reference(kb.path), bar, style, save) for kb in kbs]
        shared = [replace(settings, documents=kb.documents.find_all(within)) for kb in kbs]
        requests = [
            (asker, line.narrowed(request, asker.kb))
            for line, (asker, request) in product(lines, list(zip(askers, shared, strict=True)))
        ]
        for asker, request in requests:
            ask = asker.each if each else asker.compare if compare else asker.once
            found = list(ask(asker.following(request, after) if after else request))
            rows += found if export or export_rows else []
    if export:
        exports.write(export, rows, force)
    if export_rows:
        exports.write_rows(export_rows, rows[0].answer, force)


@dataclass(frozen=True)
class _Style:
    as_json: bool
    streams: bool
    is_titled: bool


@dataclass(frozen=True)
class _Asker:
    """Asks one knowledge base, and prints its answers."""

    engine: Engine
    kb: KnowledgeBase
    name: str
    bar: Bar
    style: _Style
    saves: bool

    def following(self, request: Request, after: str) -> Request:
        """Answer the question `after` silently, and make `request` a follow-up to it."""
        earlier = Conversation(self.engine, lambda: self.kb)
        earlier.ask(replace(request, question=after), self.bar)
        return replace(request, history=tuple(earlier.turns))

    def once(self, request: Request) -> Iterator[Row]:
        style = self.style
        answer = self._ask(request, self.bar, self._stream if style.streams else ignore)
        fields = to_json.event(Answered(answer)) if style.streams else to_json.answer(answer)
        if self._begin(request, fields):
            say("\n".join([*to_text.answer(answer), *[""] * style.is_titled]))
        yield Row(answer)

    def compare(self, request: Request) -> Iterator[Row]:
        comparison = self.engine.compare(self.kb, request, self.bar)
        if self._begin(request, to_json.comparison(comparison)):
            say("\n".join([*to_text.comparison(comparison), *[""] * self.style.is_titled]))
        yield from map(Row, comparison.answers)

    def each(self, request: Request) -> Iterator[Row]:
        question, rows = request.checked_question(), []
        requests = each_document(self.kb.documents.all(), request)
        self.engine.prepare(self.kb, request, self.bar)
        for done, (name, own) in enumerate(requests):
            self.bar.report("Asking each document", done, len(requests))
            rows.append(Row(self._ask(own, SILENT, ignore), name))
        fields = {
            "question": rows[0].answer.question if rows else question,
            "documents": list(map(exports.fields, rows)),
        }
        if self._begin(request, fields):
            say_table(*to_text.each(rows))
        yield from rows

    def _ask(self, request: Request, progress: Progress, listener: Listener) -> Answer:
        conversation = Conversation(self.engine, lambda: self.kb, lambda _: self.saves)
        return conversation.ask(request, progress, listener)

    def _stream(self, event: Event) -> None:
        """Print an event that comes before the answer.

        As text it goes to standard error, so that standard output holds only the answer.
        """
        if isinstance(event, Answered | Drafted):
            return
        self.bar.clear()
        if self.style.as_json:
            say_json({**to_json.event(event), "knowledge_base": self.name})
        else:
            warn(to_text.event(event))

    def _begin(self, request: Request, fields: to_json.Object) -> bool:
        """Print the JSON, or else any title. Return whether the caller is to print the text."""
        self.bar.clear()
        if self.style.as_json:
            say_json({**fields, "knowledge_base": self.name})
        elif self.style.is_titled:
            say(f"== {self.name}: {request.question}")
        return not self.style.as_json
