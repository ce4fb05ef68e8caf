"""A chat model's turn at a table: it fills a typed query, or writes a statement's arithmetic."""

import re
import tomllib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from citewell import resources
from citewell.core.answerers.context import Context
from citewell.core.answerers.table_choice import Candidate
from citewell.core.errors import CutOffError
from citewell.core.generation import constrained
from citewell.core.language import amounts, operations, tokens
from citewell.core.models.local_writer import LocalWriter
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.retrieval import spans
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.figures import Attempt
from citewell.core.tables.planning import choosing, matching
from citewell.core.tables.planning.describing import Allows, Choice
from citewell.core.tables.statements import written_arithmetic
from citewell.core.tables.table import Table

Load = Callable[[], Writer]

_STAGE = "Working out the calculation"
_MOST_SENTENCES, _LONGEST_SENTENCE = 2, 60
_MIN_COVERAGE = 0.5
_THOUGHT = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)


def attempt(context: Context, candidate: Candidate) -> Attempt | None:
    """Let the chat model try. Returns None, without loading it, if the question doesn't suit."""
    data, question, progress = candidate.data, context.plan.text, context.progress
    method = method_for(data, question) if context.writer else None
    if context.writer and method == written_arithmetic.METHOD:
        sentences = _sentences(context, data.printed)
        written = partial(write, context.writer, progress, method)
        return written_arithmetic.attempt(data.printed, question, sentences, written)
    if context.writer and method and candidate.is_best_source:
        return choosing.attempt(data, question, partial(choose, context.writer, progress))
    return None


def method_for(data: Dataset, question: str) -> str | None:
    """Say what a chat model could do with this table for this question, if anything."""
    is_of_a_figure = operations.asks_for_a_figure(question)
    if operations.is_claim(question) and " or " not in question:
        return None
    if matching.is_statement(data):
        is_worked = operations.operation(operations.words(question)) in matching.ARITHMETIC
        is_worked &= operations.words(question)[0] not in ("which", "who")
        return written_arithmetic.METHOD if is_of_a_figure and is_worked else None
    if not (is_of_a_figure or operations.asks_to_calculate(question)):
        return None
    is_wanted = (
        matching.is_list_of_records(data)
        or matching.takes_several_cells(data, question)
        or matching.spans_entries(data, question)
    )
    return choosing.METHOD if is_wanted else None


def choose(load: Load, progress: Progress, message: str, allows: Allows) -> Choice:
    """Hold a model in this process to what is allowed. A server's reply is judged afterwards."""
    writer, brief = load(), briefs()[choosing.METHOD]
    if not isinstance(writer, LocalWriter):
        return Choice(" ".join(write(load, progress, choosing.METHOD, message).split()))
    progress.report(_STAGE)
    asked = brief["instructions"].strip(), message, allows, brief["limit"], progress
    found = constrained.reply(writer.generator, *asked)
    return Choice(found.text, found.surprise, found.forced)


def write(load: Load, progress: Progress, job: str, message: str) -> str:
    """Give the reply without its thoughts, a fence around it, or a next question after it."""
    writer, brief = load(), briefs()[job]
    progress.report(_STAGE)
    asked = brief["instructions"].strip(), message, brief["limit"], progress
    try:
        reply = _THOUGHT.sub("", "".join(writer.write(*asked)))
    except CutOffError:
        return ""  # Half of a query would leave a condition out.
    fenced = re.search(r"```\w*\s(.*?)(?:```|$)", reply, re.DOTALL)
    return re.split(r"\n\s*\n|\nQ:", (fenced[1] if fenced else reply).strip())[0].rstrip("; \n")


@cache
def briefs() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "table-prompts.toml").read_text(encoding="utf-8"))


def _sentences(context: Context, table: Table) -> list[written_arithmetic.Sentence]:
    """Choose sentences near a table, since a report's prose often has a figure that it lacks."""
    own = (c.passage for c in context.passages if c.passage.document_id == table.documents[0][0])
    shares = {
        each: tokens.coverage(context.plan.text, each.text)
        for each in spans.sentences(p for p in own if p.id not in table.passage_ids)
        if each.words <= _LONGEST_SENTENCE
        and not all(map(operations.is_year, (n for n in amounts.figures(each.text) if len(n) > 2)))
    }
    best = sorted(shares, key=lambda each: -shares[each])[:_MOST_SENTENCES]
    return [
        written_arithmetic.Sentence(each.text, (each.passage.id, each.start, each.end))
        for each in best
        if shares[each] >= _MIN_COVERAGE
    ]
