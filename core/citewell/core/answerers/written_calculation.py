"""A figure from a table, by a query or some arithmetic that the writer gives and code runs."""

from dataclasses import replace

from citewell.core.answerers import calculation
from citewell.core.answerers.context import Context
from citewell.core.generation.writing import reply
from citewell.core.language import amounts, operations, words
from citewell.core.records.answers import Reply
from citewell.core.retrieval import spans
from citewell.core.store import terms
from citewell.core.tables import grids, writing
from citewell.core.tables.figures import Attempt
from citewell.core.tables.table import Table
from citewell.core.trust.verification import Draft

_MOST_SENTENCES, _LONGEST_SENTENCE = 2, 60
_MIN_COVERAGE = 0.5


def draft(context: Context) -> Draft | None:
    tables, question = calculation.near(context), context.question.text
    if not (tables and context.writer and operations.asks_for_a_figure(question)):
        return None
    matched = calculation.attempts(context)[0]
    table = matched.figure.table if matched.figure and not matched.unmatched else tables[0]
    if (attempt := _attempt(context, table)) is None:
        return None
    if not attempt.figure:
        return Draft(Reply("", context.passages), notices=(attempt.fault,))
    agrees = bool(matched.figure and _are_alike(matched.figure.text, attempt.figure.text))
    features = {
        **attempt.figure.features,
        "agrees": float(agrees),
        "disagrees": float(bool(matched.figure) and not agrees and not matched.unmatched),
        "unmatched": float(min(len(matched.unmatched), 3)),
    }
    return calculation.presented(context, replace(attempt.figure, features=features), attempt.way)


def _attempt(context: Context, table: Table) -> Attempt | None:
    """The writer is woken only for what the reader can't do."""
    question = context.question.text

    def write(job: writing.Job, message: str) -> str:
        assert context.writer
        writer = context.writer()
        context.progress.report("Working out the calculation")
        return reply(writer, job, message, context.progress)

    operation = operations.operation(operations.words(question))
    is_top = context.passages[0].passage.id in table.passage_ids
    if grids.is_statement(table) and operation in calculation.ARITHMETIC:
        return writing.by_arithmetic(table, question, _sentences(context, table), write)
    if grids.is_statement(table) or not is_top:
        return None
    is_wanted = calculation.is_data(table) or (operation != "cell" and table.measures)
    return writing.by_query(table, question, write) if is_wanted else None


def _sentences(context: Context, table: Table) -> list[writing.Sentence]:
    """A report often gives in its prose a figure that its table lacks."""
    own = (c.passage for c in context.passages if c.passage.document == table.document)
    shares = {
        each: terms.coverage(context.question.text, each.text)
        for each in spans.sentences(p for p in own if p.id not in table.passage_ids)
        if each.words <= _LONGEST_SENTENCE
        and not all(map(operations.is_year, (n for n in amounts.figures(each.text) if len(n) > 2)))
    }
    best = sorted(shares, key=lambda each: -shares[each])[:_MOST_SENTENCES]
    return [
        writing.Sentence(each.text, (each.passage.id, each.start, each.end))
        for each in best
        if shares[each] >= _MIN_COVERAGE
    ]


def _are_alike(one: str, other: str) -> bool:
    return words.normalised(one) == words.normalised(other) or (
        words.alike(one, other) and amounts.figures(one) == amounts.figures(other)
    )
