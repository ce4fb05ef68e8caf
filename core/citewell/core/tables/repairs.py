"""Mending a small writer's slips in a query, where the table settles what was meant."""

import re

from citewell.core.language import operations, quantities
from citewell.core.tables import sql
from citewell.core.tables.columns import Column
from citewell.core.tables.table import Table

_TEST = re.compile(
    r"""(?P<name>"(?:[^"]|"")*"|\b\w+)\s*(?P<sign>[<>!]=|<>|[=<>]|(?:NOT\s+)?LIKE)\s*"""
    r"""(?P<value>'(?:[^']|'')*'|\d+\b(?![.\d]))""",
    re.IGNORECASE,
)


def mended(query: str, table: Table) -> str:
    columns = {column.name.lower(): column for column in table.columns}

    def test(found: re.Match[str]) -> str:
        column = columns.get(sql.unquoted(found["name"]).lower())
        sign, value = " ".join(found["sign"].upper().split()), sql.unquoted(found["value"])
        return (column and _test(column, sign, value)) or found[0]

    query = _TEST.sub(test, " ".join(query.split()))
    # SQLite divides whole numbers without a remainder.
    is_whole = "count" in sql.bare(query).lower() and ".0" not in query
    return sql.each_token(query, lambda token: "* 1.0 /" if token == "/" and is_whole else token)


def _test(column: Column, sign: str, value: str) -> str | None:
    """None if it is sound as it is."""
    name, text = sql.quoted(column.name), value.strip("%")
    is_negated = sign in ("!=", "<>", "NOT LIKE")
    exact = ("!=" if is_negated else "=") if "LIKE" in sign else sign
    like = "NOT LIKE" if is_negated else "LIKE"
    if column.kind == "number":
        amount = quantities.amount(text)
        number = amount and amount.value()
        return None if number is None else f"{name} {exact} {sql.literal(number)}"
    if column.kind == "date":
        day = quantities.day(text) or (text if re.fullmatch(r"\d{4}(-\d\d)?", text) else None)
        if month := quantities.month(text):
            return f"substr({name}, 6, 2) {exact} '{month:02}'"
        tested = (
            name
            if day and len(day) == len("2026-03-31")
            else f"substr({name}, 1, {len(day or '')})"
        )
        return day and f"{tested} {exact} '{day}'"
    if exact not in ("=", "!=", "<>"):
        return None
    cells = [cell.lower() for cell in column.distinct]
    pattern = re.compile(".*".join(map(re.escape, value.lower().split("%"))))
    if any(map(pattern.fullmatch, cells)) and ("LIKE" in sign or "%" not in value):
        return None
    if text.lower() in cells:
        return f"{name} {exact} {sql.literal(text)}"
    if words := " ".join(operations.words(text)):  # Accents and dashes are often lost.
        return f"{'NOT ' * is_negated}has_words({name}, {sql.literal(words)})"
    return f"{name} {like} {sql.literal(f'%{text}%')}"
