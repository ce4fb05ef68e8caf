"""A figure from a table. Matching words goes first, and in Careful a chat model has the next turn.

When neither is sure, no figure is claimed: the person gets the query to check instead.
"""

from contextlib import suppress
from dataclasses import replace

from citewell.core.answerers import table_choice, table_drafts, written_calculation
from citewell.core.answerers.context import Context
from citewell.core.answerers.table_choice import Candidate
from citewell.core.language import operations
from citewell.core.records.answers import Reply
from citewell.core.records.bodies import Calculated, Short
from citewell.core.records.queries import Query
from citewell.core.store import terms
from citewell.core.tables import querying
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.figures import Attempt
from citewell.core.tables.planning import matching
from citewell.core.trust.verification import Draft

_MOST_QUOTED = 3
_OF_ONE_ANSWER = ("fact", "yes_no", "claim", "comparison", "parts")  # Jobs that a figure would do.


def draft(context: Context) -> Draft | None:
    """Calculate an answer. Returns None if no table suits, or if reading the passages may do."""
    if not operations.words(context.plan.text):
        return None
    if not (found := table_choice.candidates(context)):
        return _of_an_old_import(context)
    best, rival = found[0], table_choice.rival(found)
    attempt = best.attempt
    if rival and attempt.figure and attempt.figure.is_cell:
        return None  # The reader weighs passages that disagree.
    if rival and attempt.figure and attempt.query:
        why = (
            f"Both “{best.data.name}” and “{rival.data.name}” fit the question, and their figures "
            "differ. Name one, or ask within one document."
        )
        return _unsure(context, best.data, attempt.query, why)
    guess = _matched(context, best, rival)
    if guess and context.trust(guess).is_enough:
        return guess
    is_blocked = bool(attempt.fault and not attempt.unmatched and attempt.is_final)
    written = None if is_blocked else written_calculation.attempt(context, best)
    if written and written.figure:
        guess = table_drafts.from_figure(context, written.figure, written.method)
        if context.trust(guess).is_enough:
            return guess
    if context.request.always_answer:
        return guess
    if not (is_blocked or _must_be_calculated(context, best)):
        return None
    query = (written and written.query) or attempt.query
    return _unsure(context, best.data, query, _why(context, attempt, written))


def _matched(context: Context, best: Candidate, rival: Candidate | None) -> Draft | None:
    figure = best.attempt.figure
    if not figure or best.attempt.unmatched:
        return None
    is_planned = figure.reason or (figure.query and best.data.is_ledger)
    if not (is_planned or operations.could_answer(context.plan.text, figure.text)):
        return None
    if rival:
        also = f"Only {best.data.name} was used. Another table that was found fits the question "
        also += "too: ask within one document to choose."
        figure = replace(figure, notices=(*figure.notices, also))
    return table_drafts.from_figure(context, figure, best.attempt.method)


def _must_be_calculated(context: Context, best: Candidate) -> bool:
    """Whether a reader would give one cell for what takes many."""
    data, question = best.data, context.plan.text
    is_first = context.passages[0].passage.id in data.printed.passage_ids
    if is_first and context.plan.job in _OF_ONE_ANSWER and matching.spans_entries(data, question):
        return True
    is_whole = bool(best.attempt.query) and not best.attempt.unmatched
    return (best.is_best_source or is_whole) and matching.takes_several_cells(data, question)


def _why(context: Context, matched: Attempt, written: Attempt | None) -> str:
    unmatched = written.unmatched if written and written.query else matched.unmatched
    if written and written.fault:
        return written.fault
    if matched.fault and not unmatched:
        return matched.fault
    typed = operations.as_typed(context.plan.text, unmatched)[:_MOST_QUOTED]
    cause = (
        f"Nothing in the table matches {', '.join(f'“{word}”' for word in typed)}"
        if typed
        else "Citewell isn't sure which calculation this asks for"
    )
    is_quick = context.request.effort == "quick"
    return (
        f"{cause}, so no figure is given. Use the table's own words"
        f"{', or ask for a careful answer' * is_quick}."
    )


def _unsure(context: Context, data: Dataset, query: Query | None, why: str) -> Draft:
    """Claim no figure, and offer the best guess at the query, for the person to check."""
    proposal = None
    if query or not matching.is_statement(data):
        proposal = querying.proposal(data, Query("count"))
        with suppress(QueryError):
            proposal = querying.proposal(data, query) if query else proposal
    body = Calculated(proposal) if proposal else Short()
    return Draft(Reply("", context.passages), body=body, is_final=True, notices=(why,))


def _of_an_old_import(context: Context) -> Draft | None:
    """Decline a total over rows that were stored as text alone."""
    best, kb = context.passages[0].passage, context.search.retriever.kb
    operation = operations.operation(operations.words(context.plan.text))
    if operation not in matching.ARITHMETIC or context.request.always_answer:
        return None
    if not (terms.table_rows(best.text) and kb.documents.predates_tables(best.document_id)):
        return None
    why = "This table was imported before Citewell could calculate. Sync, or add its file again: "
    return Draft(
        Reply("", context.passages), is_final=True, notices=(f"{why}your edits are kept.",)
    )
