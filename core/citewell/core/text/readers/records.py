"""Nested data from JSON or XML, written so that each value stands beside its full name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from citewell.core.text.credentials import without_secrets
from citewell.core.text.parts import Block, Omissions, heading
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.scripts import tidy, tidy_lines
from citewell.core.text.tables import named_rows, row_text, table_blocks


@dataclass(frozen=True, slots=True)
class Record:
    fields: list[tuple[str, "Value"]]  # In order. A name may come twice, and may be empty.

    def get(self, *path: str) -> "Value":
        """Return what is at the end of a path of names, or "" if nothing is."""
        value = next((value for name, value in self.fields if name == path[0]), "")
        if len(path) == 1:
            return value
        return value.get(*path[1:]) if isinstance(value, Record) else ""

    def text(self, *path: str) -> str:
        return value if isinstance(value := self.get(*path), str) else ""


Value = str | list["Value"] | Record

_MOST_COLUMNS = 30  # A wider row would be cut over passages, and lose sight of whose it is.
_LONGEST_CELL = 400
_LONGEST_LABEL = 80
_LABEL_NAMES = ("name", "title", "subject", "label", "id")
_ENCODED = re.compile(r"(?:data:[\w/+.-]+;base64,)?[A-Za-z0-9+/=_\n-]{500,}")
_HTML = re.compile(r"</(?:p|a|b|i|s|em|strong|div|span|li|td|del|su[bp])>|<br ?/?>")


@dataclass(frozen=True, slots=True)
class _Flat:
    """A record's own values by their full names, and the lists of records inside it."""

    values: list[tuple[str, str]]
    lists: list[tuple[str, list[Value]]]

    def is_row(self) -> bool:
        is_short = all(len(value) <= _LONGEST_CELL for _, value in self.values)
        are_distinct = len(dict(self.values)) == len(self.values) <= _MOST_COLUMNS
        return is_short and are_distinct and not self.lists

    def label(self) -> str:
        short = [pair for pair in self.values if len(pair[1]) <= _LONGEST_LABEL]
        named = {name.lower(): value for name, value in reversed(short)}
        return next((named[name] for name in _LABEL_NAMES if name in named), row_text(short[:1]))


def data_blocks(value: Value, omissions: Omissions) -> Iterator[Block]:
    return _record(_flat(value, omissions), 0, omissions)


def _record(record: _Flat, level: int, omissions: Omissions) -> Iterator[Block]:
    for name, value in record.values:
        is_field = name and len(value) <= _LONGEST_CELL
        yield Block(row_text([(name, value)]), "row" if is_field else "prose")
    for name, items in record.lists:
        yield heading(name, level + 1)
        yield from _list(items, level + 1, omissions)


def _list(items: list[Value], level: int, omissions: Omissions) -> Iterator[Block]:
    if all(isinstance(row, list) and all(isinstance(at, str) for at in row) for row in items):
        grid = ([at for at in row if isinstance(at, str)] for row in items if isinstance(row, list))
        yield from table_blocks([_cleaned(at, "", omissions) for at in row] for row in grid)
        return
    records = [_flat(item, omissions) for item in items]
    names = list(dict.fromkeys(name for record in records for name, _ in record.values))
    if len(names) <= _MOST_COLUMNS and all(map(_Flat.is_row, records)):
        rows = (dict(record.values) for record in records)
        yield from named_rows(names, ([row.get(name, "") for name in names] for row in rows))
        return
    for number, record in enumerate(records, start=1):
        yield heading(record.label() or f"Item {number}", level + 1)
        if record.is_row():
            yield Block(row_text(record.values), "row")
        else:
            yield from _record(record, level + 1, omissions)


def _flat(value: Value, omissions: Omissions) -> _Flat:
    flat = _Flat([], [])

    def visit(name: str, value: Value) -> None:
        if isinstance(value, Record):
            for key, inner in value.fields:
                visit(tidy(f"{name} {key}"), inner)
        elif isinstance(value, str):
            if text := _cleaned(value, name, omissions):
                flat.values.append((name, text))
        elif all(isinstance(item, str) for item in value):
            texts = [_cleaned(item, name, omissions) for item in value if isinstance(item, str)]
            is_prose = any(len(text) > _LONGEST_LABEL for text in texts)
            if text := ("\n" if is_prose else ", ").join(filter(None, texts)):
                flat.values.append((name, text))
        else:
            flat.lists.append((name, value))

    visit("", value)
    return flat


def _cleaned(text: str, name: str, omissions: Omissions) -> str:
    """Remove encoded data, secrets and HTML from a value.

    An unchanged one is returned as the same object, so that a `Stored` number survives.
    """
    if _ENCODED.fullmatch(text):
        omissions.add("encoded data")
        return ""
    kept = without_secrets(text, omissions, name)
    if _HTML.search(kept):
        kept = "\n".join(block.text for block in html_blocks(kept, omissions))
    return text if (kept := tidy_lines(kept)) == text else kept
