"""Answering from a table by matching a question's words, with no model."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citewell.core.language import operations
from citewell.core.records.queries import Query
from citewell.core.tables import filtering, querying
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.planning import linking, planner
from citewell.core.tables.planning.links import Links
from citewell.core.tables.running import NoRowsError
from citewell.core.tables.statements import answering, shapes

METHOD = "rows"
ARITHMETIC = ("percentage", "ratio", "change", "difference", "average", "total")
_OF_SEVERAL = ("percentage", "ratio", "change", "difference", "next", "previous")
_ASKING_FOR_A_NAME = frozenset({"who", "which", "when", "where"})
_FEWEST_RECORDS = 6
_OVER_A_COLUMN = ("total", "average", "count", "largest", "smallest")
_LISTS = re.compile(r"[,;] |(?:\S+ ){4}")


def attempt(data: Dataset, question: str, around: frozenset[str]) -> Attempt:
    """Try each method that suits the table. `around` holds the words of the prose near it."""
    return min(_attempts(data, question, around), key=rank)


def rank(each: Attempt) -> tuple[bool, bool, float]:
    """Put the attempts that account for every word first, and of those the ones with a figure."""
    left = each.figure.features.get("left", 0) if each.figure else 0
    return bool(each.unmatched) or not (each.figure or each.query), each.figure is None, left


def is_statement(data: Dataset) -> bool:
    """Whether its cells go by their row's label and their header, as a company's accounts do."""
    return not data.is_unpivoted and shapes.is_statement(data.printed)


def is_list_of_records(data: Dataset) -> bool:
    """Whether it is more than a short list of terms or allowances, which reads like prose."""
    is_large = len(data.table.rows) >= _FEWEST_RECORDS and len(data.fields) > 2
    return is_large and not (data.is_in_prose and not data.is_dated)


def takes_several_cells(data: Dataset, question: str) -> bool:
    """Whether the answer needs several cells. "How many seats has room B?" may need only one."""
    if is_statement(data):
        operation = answering.operation(data.printed, question)
        return (
            operation in ARITHMETIC
            and operation != "total"
            and operations.asks_for_a_figure(question)
        )
    links = linking.linked(data, question)
    operation = operations.operation(links.said, links.taken)
    is_summed = operation in ARITHMETIC and bool(data.having("amount"))
    if not (
        is_list_of_records(data)
        or data.is_ledger
        or _is_log(data)
        or (is_summed and (links.taken or not data.is_in_prose))
    ):
        return False
    if operation in _OF_SEVERAL or links.check:
        return operations.asks_for_a_figure(question)
    if not (
        operations.asks_to_calculate(question)
        or (links.flows and data.having("amount"))
        or operation != "cell"
    ):
        return False
    if any(data.is_meter(each.field) for each in links.mentions):
        return True  # What was used lies between two readings.
    return len(filtering.check_and_match(data, links.filters())) != 1


def spans_entries(data: Dataset, question: str) -> bool:
    """Whether a question may ask for a figure, without narrowing a spreadsheet to one row.

    "What is the surplus?" names no operation, but any one cell would be the wrong answer to it.
    """
    links = linking.linked(data, question)
    tested = {each.field for each in links.conditions}
    wants_text = not _ASKING_FOR_A_NAME.isdisjoint(links.said) or any(
        not each.field.is_measure and each.field not in tested for each in links.mentions
    )
    is_category = bool(links.conditions and data.having("amount")) and not data.is_in_prose
    is_of_figures = _is_log(data) or (is_category and not is_statement(data))
    if wants_text or not (is_of_figures and operations.asks_for_a_figure(question)):
        return False
    narrowings = (links.filters(), *(links.filters([each]) for each in links.conditions))
    return all(len(filtering.check_and_match(data, f)) != 1 for f in narrowings)


def _is_log(data: Dataset) -> bool:
    """Whether it is a spreadsheet of dated figures, such as payments, readings or hours."""
    return data.is_dated and not data.is_in_prose and bool(data.having("amount", "level"))


def _attempts(data: Dataset, question: str, around: frozenset[str]) -> Iterator[Attempt]:
    table = data.printed
    if is_statement(data):
        yield answering.attempt(table, question, around)
        is_over_a_column = operations.operation(operations.words(question)) in _OVER_A_COLUMN
        if is_over_a_column and operations.asks_for_a_figure(question):
            yield _by_query(data, question)
        return
    yield _by_query(data, question)
    if (
        len(table.rows) < shapes.FEW_ROWS
        and shapes.is_grid(table)
        and (data.is_in_prose or not data.time)
    ):
        yield answering.attempt(table, question, around)


def _by_query(data: Dataset, question: str) -> Attempt:
    links = linking.linked(data, question)
    try:
        plan = planner.plan(links)
    except QueryError as error:
        return Attempt(METHOD, None, fault=str(error))
    unmatched = tuple(links.said[place] for place in plan.unmatched)
    found = Attempt(METHOD, None, unmatched, links.doubt, plan.query, matched=len(links.taken))
    if not plan.query or adds_up_unasked(links, plan.query):
        return replace(found, query=None, fault="")
    try:
        figure = querying.figure(data, plan.query)
    except NoRowsError as error:
        # With every word accounted for, a ledger that has no such row has no answer.
        return replace(found, fault=str(error), is_final=data.is_ledger and not data.is_in_prose)
    except querying.AmbiguousDatesError as error:
        return replace(found, fault=str(error), is_final=True)
    except QueryError as error:
        return replace(found, fault=str(error), is_final=bool(data.having("currency", "unit")))
    if (
        fault := links.doubt
        or next(iter(figure.obstacles), "")
        or _in_one_cell(links, plan.query, figure)
    ):
        return replace(found, fault=fault, is_final=True)
    features = {**figure.features, **plan.features, "statement": float(is_statement(data))}
    return replace(found, figure=replace(figure, features=features))


def adds_up_unasked(links: Links, query: Query) -> bool:
    """Whether a column would be added up for a question that only names the document's subject.

    A paper's table of rounds doesn't say how many rounds its cipher has.
    """
    is_asked = any(cue.operation == "total" for cue in operations.cues(links.said))
    is_whole = query.operation in ("total", "count") and not (query.filters or query.group)
    is_list = links.data.is_in_prose and not links.data.is_dated
    return is_whole and is_list and not is_asked and query.measure is not None


def _in_one_cell(links: Links, query: Query, figure: Figure) -> str:
    """Say so if what is to be counted is a list in the only row's cell."""
    if query.operation not in ("count", "distinct") or len(figure.cells) != 1:
        return ""
    named = (each.field.column for each in links.mentions if links.noun in each.places)
    cells = (column.cells[row] for column in named for row in figure.cells)
    cell = next(filter(_LISTS.search, cells), "")
    return cell and f"These stand in one cell, so they weren't counted: “{cell}”."
