"""Running a query on a copy of one table, in a database that holds nothing else.

The query may come from a model, so it can only read, and only for a short while.
"""

import re
import sqlite3
import time
import weakref
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from decimal import Decimal

from citewell.core.language import operations, quantities
from citewell.core.tables.columns import Column, QueryError, Value
from citewell.core.tables.table import Table

NAME = "t"
MOST_SECONDS = 5.0
MOST_RESULTS = 50
MOST_COLUMNS = 1_000
_MOST_BYTES = 100_000  # Of a query, and of any value that it makes.
_FUNCTIONS = frozenset(
    """abs avg cast coalesce count date dense_rank glob group_concat has_words ifnull iif instr
    julianday lag lead length like lower ltrim max min nullif rank replace round row_number rtrim
    strftime substr substring sum total trim upper""".split()  # noqa: SIM905
)
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|\w+|\S""")
_QUOTES = "'\"`["
_ENDS_A_CONDITION = ("group", "order", "limit", "union", "intersect", "except", "window", ";")
_TYPES = {"number": "REAL", "date": "TEXT", "text": "TEXT COLLATE NOCASE"}
_COPIES = weakref.WeakKeyDictionary[Table, tuple[tuple[str, ...], sqlite3.Connection]]()


@dataclass(frozen=True)
class Result:
    values: list[tuple[Value, ...]]
    rows: list[int]  # Of the table: those that met the query's conditions.
    columns: list[Column]  # Those that it read.


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def literal(value: float | str) -> str:
    if isinstance(value, str):
        return "'{}'".format(value.replace("'", "''"))
    return f"{quantities.exact(value).normalize():f}"


def bare(query: str) -> str:
    """Without its names and texts in quotes, which may hold anything."""
    return each_token(query, lambda token: "" if token[0] in _QUOTES else token)


def each_token(query: str, change: Callable[[str], str]) -> str:
    return _TOKEN.sub(lambda token: change(token[0]), query)


def columns_in(part: str, columns: Sequence[Column]) -> list[Column]:
    """Those that some SQL selects or works on, and doesn't merely test."""
    part = re.sub(r"(?is)\b(?:where|when)\b.*?(?:\bthen\b|\)(?!\S*['\"])|$)", "", part)
    names = {unquoted(token).lower() for token in _TOKEN.findall(part) if token[0] != "'"}
    return [column for column in columns if column.name.lower() in names]


def unquoted(token: str) -> str:
    return (
        token[1:-1].replace(token[0] * 2, token[0]) if token[0] in _QUOTES and token[1:] else token
    )


def selected(query: str) -> list[str]:
    """The items after its first SELECT."""
    tokens, items, depth = list(_TOKEN.finditer(query)), [], 0
    start = tokens[0].end()
    for token in tokens[1:]:
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 and token[0].lower() in (",", "from"):
            items.append(query[start : token.start()])
            start = token.end()
            if token[0] != ",":
                return items
    return [*items, query[start:]]


def run(table: Table, query: str) -> Result:
    """Total rows are left out. Raises QueryError."""
    said = query.lower()
    is_whole = bool(re.search(r"(?:select|,|\.)\s*\*", said))
    named = [c for c in table.columns if is_whole or quoted(c.name.lower())[1:-1] in said]
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            _fill(db, table, named[:MOST_COLUMNS] or table.columns[:1])
            read = _guard(db)
            values = db.execute(query).fetchmany(MOST_RESULTS + 1)
            columns = [column for column in named if column.name in read]
            rows = _rows_met(db, query, table.records)
        except (sqlite3.Error, ValueError, OverflowError) as error:
            is_late = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_INTERRUPT
            cause = f"it ran for over {MOST_SECONDS:g} seconds" if is_late else str(error)
            raise QueryError(cause) from error
    if len(values) > MOST_RESULTS:
        raise QueryError(f"it gave over {MOST_RESULTS} rows")
    if any(isinstance(value, bytes) for row in values for value in row):
        raise QueryError("it gave bytes, and not text or numbers")
    # SQLite takes a name that it doesn't know, in double quotes, for text.
    known = {c.name.lower() for c in named} | {*re.findall(r'\bas "([^"]*)"', said)}
    known |= {NAME, *(cell.lower() for c in named if '"' in query for cell in c.distinct)}
    for name in (token[1:-1] for token in _TOKEN.findall(said) if token[0] == '"'):
        if name.replace('""', '"') not in known and "%" not in name:
            raise QueryError(f"no such column: {name}")
    return Result(values, rows, columns)


def _fill(db: sqlite3.Connection, table: Table, columns: Sequence[Column]) -> None:
    """From the table's last copy, if that has these columns: inserting is most of the work."""
    if table not in _COPIES:
        _COPIES[table] = (), sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(table, _COPIES[table][1].close)
    held, copy = _COPIES[table]
    names = tuple(column.name for column in columns)
    if names == held:
        copy.backup(db)
    else:
        _insert(db, table, columns)
        db.backup(copy)
        _COPIES[table] = names, copy
    db.create_aggregate("sum", 1, _Sum)  # type: ignore[arg-type]
    db.create_aggregate("avg", 1, _Average)  # type: ignore[arg-type]
    db.create_function("has_words", 2, _has_words, deterministic=True)


def _insert(db: sqlite3.Connection, table: Table, columns: Sequence[Column]) -> None:
    definitions = ", ".join(f"{quoted(c.name)} {_TYPES[c.kind]}" for c in columns)
    db.execute(f"CREATE TABLE {NAME} ({definitions})")
    rows = list(zip(*(column.values for column in columns), strict=True))
    insert = f"INSERT INTO {NAME} VALUES ({', '.join('?' * len(columns))})"
    db.executemany(insert, (rows[number] for number in table.records))
    db.commit()


def _guard(db: sqlite3.Connection) -> Collection[str]:
    """Returns the names of the columns that are read from now on."""
    read, deadline = set[str](), time.monotonic() + MOST_SECONDS

    def authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ and not (first or "").startswith(("sqlite_", "pragma_")):
            read.add(second or "")
            return sqlite3.SQLITE_OK
        is_allowed = action == sqlite3.SQLITE_FUNCTION and second in _FUNCTIONS
        is_allowed |= action == sqlite3.SQLITE_SELECT
        return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY

    db.execute("PRAGMA query_only = ON")
    for limit in (sqlite3.SQLITE_LIMIT_LENGTH, sqlite3.SQLITE_LIMIT_SQL_LENGTH):
        db.setlimit(limit, _MOST_BYTES)
    db.set_authorizer(authorize)
    db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    return read


def _rows_met(db: sqlite3.Connection, query: str, records: Sequence[int]) -> list[int]:
    """Those that any part of the query selects. All of them, if that can't be told."""
    with suppress(sqlite3.Error):
        found = {
            number
            for source in _sources(query)
            for (number,) in db.execute(f"SELECT _rowid_ {source}")
        }
        return [records[number - 1] for number in sorted(found)]
    return list(records)


def _sources(query: str) -> Iterator[str]:
    """Each "FROM t", with its condition."""
    tokens = list(_TOKEN.finditer(query))
    words = [token[0].lower() for token in tokens]
    for first in range(len(words) - 1):
        if words[first] == "from" and words[first + 1].strip('"`') == NAME:
            depth, last = 0, first
            for word in words[first + 1 :]:
                depth += (word == "(") - (word == ")")
                if depth < 0 or (depth == 0 and word in _ENDS_A_CONDITION):
                    break
                last += 1
            yield query[tokens[first].start() : tokens[last].end()]


def _has_words(cell: Value, words: Value) -> bool:
    return f" {words} " in f" {' '.join(operations.words(str(cell or '')))} "


class _Sum:
    """In decimals, so that a hundred thousand prices add up to the penny."""

    def __init__(self) -> None:
        self._total: Decimal | None = None
        self._count = 0

    def step(self, value: Value) -> None:
        if isinstance(value, str):
            raise TypeError
        if value is not None:
            self._total = (self._total or 0) + quantities.exact(value)
            self._count += 1

    def finalize(self) -> float | None:
        return None if self._total is None else float(self._total)


class _Average(_Sum):
    """SQLite's own takes text for nil."""

    def finalize(self) -> float | None:
        return None if self._total is None else float(self._total / self._count)
