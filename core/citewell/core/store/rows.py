"""Passages to table rows and back."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from citewell.core.records.documents import Chunk, Passage, PassageState, TableRow, with_heading
from citewell.core.store.database import as_json

_NEW_COLUMNS = (
    "position", "original_hash", "source_id", "page", "page_label", "start_offset", "end_offset",
    "ocr", "listing", "title", "headings", "original_text", "boxes", "cells", "text_key",
)  # fmt: skip
NEW_NAMES = ", ".join(_NEW_COLUMNS)
NEW_VALUES = ", ".join(f":{column}" for column in _NEW_COLUMNS)
WORK_NAMES = f"state, edited_text, {NEW_NAMES}"
IS_CHANGED = "(state != 'active' OR edited_text IS NOT NULL)"

_CELLS = msgspec.json.Decoder(tuple[TableRow, ...])

SELECT_PASSAGES = """SELECT passages.*, documents.name AS document
    FROM passages JOIN documents ON documents.id = document_id"""


class Earlier(NamedTuple):
    """A passage of a file's earlier version, and what the person did to it."""

    key: int  # Its position in its document or, if it is a kept change, that change's id.
    source: Chunk
    state: PassageState
    edited_text: str | None

    @property
    def is_changed(self) -> bool:
        return self.state != "active" or self.edited_text is not None


def to_earlier(row: sqlite3.Row, key: str) -> Earlier:
    return Earlier(row[key], to_chunk(row), row["state"], row["edited_text"])


def text_key(source: Chunk, text: str) -> bytes:
    """Names the text that gets embedded. Passages with the same key share one vector."""
    return _hash(with_heading(source, text))


def original_hash(text: str) -> bytes:
    """Hash a passage's text as its file gave it, ignoring how its lines are wrapped."""
    return _hash(" ".join(text.split()))


def to_cells(table_rows: Sequence[TableRow]) -> str | None:
    return msgspec.json.encode(table_rows).decode() if table_rows else None


def to_header(names: Sequence[str]) -> str:
    """Spell a table's header as `to_cells` does, so that SQL can find it in a passage's cells."""
    return msgspec.json.encode(names).decode()


def to_row(chunk: Chunk, position: int) -> dict[str, Any]:
    """Parameters for NEW_VALUES."""
    return {
        "position": position,
        "original_hash": original_hash(chunk.text),
        "source_id": chunk.source_id,
        "page": chunk.page,
        "page_label": chunk.page_label,
        "start_offset": chunk.start,
        "end_offset": chunk.end,
        "ocr": chunk.ocr,
        "listing": chunk.listing,
        "title": chunk.title,
        "headings": as_json(chunk.headings),
        "original_text": chunk.text,
        "boxes": as_json([round(edge, 4) for edge in box] for box in chunk.boxes),
        "cells": to_cells(chunk.rows),
        "text_key": text_key(chunk, chunk.text),
    }


def to_chunk(row: sqlite3.Row) -> Chunk:
    return Chunk(
        text=row["original_text"],
        title=row["title"],
        headings=tuple(json.loads(row["headings"])),
        page=row["page"],
        page_label=row["page_label"],
        start=row["start_offset"],
        end=row["end_offset"],
        boxes=tuple(tuple(box) for box in json.loads(row["boxes"])),
        source_id=row["source_id"],
        ocr=bool(row["ocr"]),
        listing=bool(row["listing"]),
    )


def table_rows(row: sqlite3.Row) -> tuple[TableRow, ...]:
    return _CELLS.decode(row["cells"] or "[]")


def current_text(row: sqlite3.Row) -> str:
    """What the models read: the person's edit, if there is one."""
    return str(row["edited_text"] or row["original_text"])


def to_passage(row: sqlite3.Row) -> Passage:
    """From a row of SELECT_PASSAGES."""
    return Passage(
        id=row["id"],
        document_id=row["document_id"],
        document=row["document"],
        text=current_text(row),
        source=to_chunk(row),
        edited=row["edited_text"] is not None,
        state=row["state"],
        conflict=row["detached"] == "conflict",
    )


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]
