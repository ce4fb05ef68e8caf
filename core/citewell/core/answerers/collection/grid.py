"""The grid, and the two answers that are made from one: which documents, and how much in all."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from citewell.core.answerers.collection import cells
from citewell.core.answerers.collection.work import Work, listed
from citewell.core.language import figures, kinds, periods, predicates, topics
from citewell.core.language.quantities import Unit
from citewell.core.records.answers import Answer, Reply
from citewell.core.records.bodies import Tabulated
from citewell.core.records.documents import Backlog, Document, counted
from citewell.core.records.events import ignore
from citewell.core.records.grids import Cell, Grid, GridRow
from citewell.core.records.questions import Request
from citewell.core.retrieval import picking
from citewell.core.retrieval.holdings import Holding
from citewell.core.store.knowledge_base import KnowledgeBase

DOESNT_SAY = "doesn't say"

_SPREADSHEETS = ("xlsx", "csv")
_AMOUNT = "What is the total amount?"


def table(work: Work) -> Answer | None:
    picked = picking.pick(work.kb, work.holdings, work.phrase)
    found = picking.dated(picked.holdings, periods.period(work.phrase))
    if not (work.errand.subjects and len(found) > 1 and (picked.is_a_kind or not work.phrase)):
        return None
    if all(each.ending in _SPREADSHEETS for each in found):  # "Each invoice" is a row of one.
        return None
    return of(work, _columns(work), [each.document for each in found], picked.explained())


def of(
    work: Work, questions: Sequence[str], documents: Sequence[Document], *notices: str
) -> Answer:
    """Put each question to each document."""
    if not any(work.kb.passages.ends(each.id for each in documents)):
        return work.decline("There is no document to ask. Add some, or widen the search.")
    grid = cells.filled(work, cells.columns_of(questions), documents)
    reply = _rows(work.kb, grid)
    return work.answer(
        reply, Tabulated(grid, is_plain=True), _looked_at(grid, _has_an_answer), *notices
    )


def tabulated(kb: KnowledgeBase, request: Request, grid: Grid) -> Answer:
    """Make an answer of a grid as it stands, asking nothing."""
    reply, question = _rows(kb, grid), " ".join(grid.columns)
    return Answer(
        question, request.decoding, reply.citations, Backlog(), 0.0, asked=question,
        effort=request.effort, body=Tabulated(grid, is_plain=True), text=reply.text,
        written=reply.written,
    )  # fmt: skip


def which(work: Work) -> Answer | None:
    """List the documents that say yes. For "which don't…", those that say no or nothing."""
    picked = picking.pick(work.kb, work.holdings, work.phrase)
    period = periods.period(work.plan.text.replace(work.subject, ""))
    found = [e for e in picking.dated(picked.holdings, period) if e.ending not in _SPREADSHEETS]
    if not (work.subject and picked.is_a_kind and len(found) > 1):
        return None
    question, is_negated = predicates.as_question(work.subject)
    grid = cells.filled(work, cells.columns_of([question]), [each.document for each in found])
    verdicts = [(row, _verdict(row.cells[0])) for row in grid.rows]
    wanted = ("no", None) if is_negated else ("yes",)
    rows = [row for row, verdict in verdicts if verdict in wanted]
    unclear = [row.document for row, verdict in verdicts if verdict == "unclear"]
    count = f"{len(rows):,}" if rows else "None"
    text = "\n".join(
        [
            f"{count} of {counted(len(grid.rows), 'document')}{':' * bool(rows)}",
            *(r.document for r in rows),
        ]
    )
    return work.answer(
        Reply(text, cells.citations(work.kb, rows or grid.rows), written=text),
        Tabulated(grid),
        _looked_at(grid, _has_an_answer),
        "Those that don't say are counted with those that say no." * is_negated,
        f"No yes or no came of {listed(unclear)}: read what is quoted." * bool(unclear),
        picked.explained(),
    )


def calculated(work: Work) -> Answer | None:
    """Work out a total, an average or an extreme from the one figure that each document gives."""
    like, period = _bills(work), work.plan.scope.period
    if len(like) < 2 or _is_in_a_table(work):
        return None
    found = sorted(picking.dated(like, period), key=lambda each: each.date.first)
    days = periods.in_words(period) if period else ""
    if not found:
        return work.decline(f"None of the {len(like):,} documents on that is dated {days}.")
    question = (
        f"What is the total {re.sub('^the ', '', work.subject)}?" if work.subject else _AMOUNT
    )
    grid = cells.filled(work, (question,), [each.document for each in found])
    read = {row.document_id: figures.only_one(cell_text(row.cells[0])) for row in grid.rows}
    values = figures.in_one_unit([each for each in read.values() if each])
    used = [
        (row, holding)
        for row, holding in zip(grid.rows, found, strict=True)
        if read[row.document_id]
    ]
    looked = _looked_at(grid, lambda row: read[row.document_id])
    if values is None or 2 * len(used) <= len(found):
        why = "Their figures are in different units" if values is None else "Most gave no figure"
        return work.answer(Reply("", ()), Tabulated(grid), looked, f"{why}, so none is worked out.")
    text, written, rows = _worked(work.errand.job, *values, used)
    dated = f"They are those dated {days}." * bool(period)
    reply = Reply(text, cells.citations(work.kb, rows), written=written)
    return work.answer(reply, Tabulated(grid), looked, dated)


def _rows(kb: KnowledgeBase, grid: Grid) -> Reply:
    text = "\n".join(
        f"{row.document}: {' | '.join(map(cell_text, row.cells))}" for row in grid.rows
    )
    return Reply(text, cells.citations(kb, grid.rows), written=text)


def _columns(work: Work) -> Sequence[str]:
    """The documents' name may stand inside the one question, as in "when does each lease end?"."""
    subjects = work.errand.subjects
    is_split = len(subjects) == 2 and topics.is_question(subjects[0])
    if is_split and f"{work.phrase} {subjects[1]}" in work.plan.text:
        return [" it ".join(subjects)]
    return subjects


def _worked(
    operation: str, unit: Unit, values: Sequence[Decimal], used: Sequence[tuple[GridRow, Holding]]
) -> tuple[str, str, list[GridRow]]:
    """Give the answer in short, its working in words, and the rows that it rests on."""
    rows, count = [row for row, _ in used], counted(len(used), "figure")
    if operation in ("largest", "smallest"):
        best = (max if operation == "largest" else min)(values)
        holders = [pair for pair, value in zip(used, values, strict=True) if value == best]
        names = [periods.in_words(h.own_date) if h.own_date else h.name for _, h in holders]
        files = listed([row.document for row, _ in holders])
        text = f"{listed(names)}: {figures.spelt(unit, best)}"
        return text, f"The {operation} of {count} is in {files}.", [row for row, _ in holders]
    total = sum(values, Decimal())
    if operation == "average":
        mean = figures.spelt(unit, round(total / len(values), 2))
        return mean, f"The average of {count}, whose total is {figures.spelt(unit, total)}.", rows
    return figures.spelt(unit, total), f"The total of {count}, one from each document.", rows


def _bills(work: Work) -> list[Holding]:
    """Find like documents that each state one figure. Unless the question says what kind they are,
    they must be bills, or a question about travel would add up the travel policies."""
    picked = picking.pick(work.kb, work.holdings, work.phrase)
    if not (picked.labelled or picked.mentioned):
        return []
    bills = picked if picked.is_a_kind else picking.pick(work.kb, picked.holdings, "bills")
    wanted = set(kinds.stems_of(" ".join(picked.mentioned)))  # As a supplier's name, at the top.
    return [
        each
        for each in bills.holdings
        if each.ending not in _SPREADSHEETS and wanted.issubset(kinds.stems_of(each.first.text))
    ]


def _is_in_a_table(work: Work) -> bool:
    """Whether the calculator answers it from rows, which are surer than figures read from prose."""
    request = replace(work.alone(work.plan.text, ()), documents=work.request.documents)
    calculation = work.ask(replace(request, effort="quick"), ignore).calculation
    return bool(calculation and calculation.row_count > 1)


def cell_text(cell: Cell | None) -> str:
    """Give a cell's answer on one line. A cell that hasn't been asked yet is empty."""
    return " ".join((cell.answer or DOESNT_SAY).split()) if cell else ""


def _verdict(cell: Cell | None) -> str | None:
    if not (cell and cell.answer):
        return None
    first = cell.answer.split()[0].lower().rstrip(".,")
    return first if first in ("yes", "no") and not cell.is_quote else "unclear"


def _has_an_answer(row: GridRow) -> bool:
    return any(cells.answered([row]))


def _looked_at(grid: Grid, gave: Callable[[GridRow], object]) -> str:
    silent = [row.document for row in grid.rows if not gave(row)]
    nothing = (
        f"Nothing came of {len(silent):,}: {listed(silent)}." if silent else "Each gave an answer."
    )
    return f"Looked at {counted(len(grid.rows), 'document')}. {nothing}"
