"""Arithmetic on a statement's cells, which a chat model writes and code works out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from citewell.core.language import operations, quantities
from citewell.core.language.quantities import Unit
from citewell.core.tables import figures, sql
from citewell.core.tables.columns import Column, QueryError
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.statements import answering, arithmetic
from citewell.core.tables.table import Table

METHOD = "arithmetic"
_MOST_COLUMNS, _MOST_ROWS = 14, 6
_LONGEST_LABEL = 90
_CONSTANTS = {Decimal(n) for n in (*range(13), 100, 1_000, 1_000_000)}
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


class Sentence(NamedTuple):
    text: str
    place: tuple[int, int, int]  # Its passage, and its range there.


def attempt(
    table: Table, question: str, sentences: Sequence[Sentence], write: Callable[[str], str]
) -> Attempt:
    """Have the chat model write arithmetic, and use it if all its numbers were shown to it."""
    rows = answering.likeliest_rows(table, question, _MOST_ROWS)
    columns = [c for c in table.columns[1:] if any(c.numbers[row] is not None for row in rows)]
    columns = columns[:_MOST_COLUMNS]
    lines = [" | ".join(["", *_short_titles(columns)]), *(_line(table, r, columns) for r in rows)]
    message = "\n".join([*lines, *(each.text for each in sentences), "", f"Q: {question}"])
    reply = write(message)
    expression = re.sub(r"(?<=\d),(?=\d{3})|[$€£%]", "", reply.split("\n")[0].split("=")[0]).strip()
    asked = operations.words(question)
    if "percent" in asked and "/" in expression and not re.search(r"\b100\b", expression):
        expression = expression if "average" in asked else f"({expression}) * 100"
    try:
        value, numbers = arithmetic.evaluate(expression)
        figure = _traced(table, rows, columns, sentences, expression, numbers)
    except QueryError as error:
        return Attempt(METHOD, None, fault=f"The writer's arithmetic was not used: {error}.")
    units = {figures.unit_of(table, r, c) for r, marked in figure.cells.items() for c in marked}
    words, currencies = {unit.word for unit in units}, {unit.currency for unit in units}
    unit = Unit(max(currencies), words.pop()) if len(words) == 1 and not figure.quoted else Unit()
    divisors = re.findall(r"[*/]\s*(\(|-?[\d.]+)", expression)
    if any(each == "(" or Decimal(each) not in _CONSTANTS for each in divisors):
        unit = Unit("", "%" * ("100" in divisors or expression.startswith("100")))
    text = unit.spelt(value, figures.PLACES if "/" in expression else None)
    labels = (set(operations.words(table.rows[row].cells[0])) for row in figure.cells)
    features = {
        "label": min((len(each & {*asked}) / len(each) for each in labels if each), default=0.5),
        "numbers": float(min(len(numbers), 8)),
        "nothing": float(not value),
        "from_prose": float(bool(figure.quoted)),
    }
    return Attempt(METHOD, replace(figure, text=text, unit=str(unit), features=features))


def _traced(
    table: Table,
    rows: Sequence[int],
    columns: Sequence[Column],
    sentences: Sequence[Sentence],
    expression: str,
    numbers: Sequence[Decimal],
) -> Figure:
    """Find where each number came from. The figure that is returned has no text yet."""
    cells: dict[int, list[Column]] = {}
    names: dict[Decimal, str] = {}
    quoted = []
    counts = {Decimal(n) for n in re.findall(r"[*/]\s*([\d.]+)", expression)} & _CONSTANTS
    for number in dict.fromkeys(n for n in numbers if n not in counts or numbers.count(n) > 1):
        holders = [(r, c) for r in rows for c in columns if _size(c.numbers[r]) == number]
        sources = [s for s in sentences if number in _numbers_in(s.text)]
        if holders:
            row, column = max(holders, key=lambda holder: holder[0] in cells)
            cells.setdefault(row, []).append(column)
            if number not in counts:
                names[number] = ", ".join(filter(None, [_label(table, row), column.title]))
        elif sources:
            quoted.append(sources[0].place)
        elif number not in _CONSTANTS:
            raise QueryError(f"{number} stands in none of the rows")
    if not (cells or quoted):
        raise QueryError("it uses none of the rows")
    said = _in_words(expression, names)
    return Figure("", said, expression, table, cells, quoted=list(dict.fromkeys(quoted)))


def _in_words(expression: str, names: Mapping[Decimal, str]) -> str:
    """Call each number that is a cell by its row and column."""

    def named(found: re.Match[str]) -> str:
        name = names.get(Decimal(found[1] or found[2]))
        return f"[{name}]" if name else found[0]

    signed = expression.replace("*", "×").replace("/", "÷").replace(" - ", " − ")
    return re.sub(r"\(-(\d+(?:\.\d+)?)\)|(?:(?<![\d)])-)?(\d+(?:\.\d+)?)", named, signed)


def _size(number: float | None) -> Decimal | None:
    return None if number is None else abs(quantities.exact(number))


def _numbers_in(text: str) -> set[Decimal]:
    return {Decimal(each.replace(",", "")) for each in _NUMBER.findall(text)}


def _label(table: Table, row: int) -> str:
    own = table.rows[row]
    label = own.cells[0].removesuffix(":") or "Total" * own.restates
    is_shared = not own.cells[0] or table.columns[0].cells.count(own.cells[0]) > 1
    return ", ".join(filter(None, [own.block, own.section * is_shared, label]))[-_LONGEST_LABEL:]


def _line(table: Table, row: int, columns: Sequence[Column]) -> str:
    numbers = (column.numbers[row] for column in columns)
    return " | ".join([_label(table, row), *("" if n is None else sql.literal(n) for n in numbers)])


def _short_titles(columns: Sequence[Column]) -> Iterator[str]:
    """Give the columns' titles without the words that they all have."""
    titles = [column.title.split() for column in columns]
    shared = set(titles[0]).intersection(*titles) if len(titles) > 1 else set()
    return (" ".join(w for w in title if w not in shared)[-_LONGEST_LABEL:] for title in titles)
