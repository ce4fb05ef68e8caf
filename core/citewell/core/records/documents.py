"""What a knowledge base holds, in the user's terms."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the page as it is displayed."""

PassageState = Literal["active", "muted", "deleted"]
FileStatus = Literal[
    "added", "updated", "unchanged", "duplicate", "skipped", "failed", "moved", "removed"
]


class TableRow(NamedTuple):
    """A row's cells, beside the text that was made of them. Stored as a JSON array, in this order.

    A row that is cut over several passages has its cells in the first, and none in the others.
    """

    names: tuple[str, ...]  # Of its columns. Empty if the table has no header.
    cells: tuple[str, ...]  # As they are displayed.
    stored: tuple[float | str | None, ...] = ()  # A workbook's own numbers, and its ISO dates.
    opens: bool = False  # It is the first of its table.
    start: int = 0  # Its half-open range in the chunk's text.
    end: int = 0


@dataclass(frozen=True, slots=True)
class Chunk:
    """A passage as its file gives it, before it is stored.

    `start` and `end` are the text's half-open range, in code points, in the text extracted from
    its page, or from the whole document if that has no pages.
    """

    text: str
    title: str = ""
    headings: tuple[str, ...] = ()
    page: int | None = None
    page_label: str | None = None
    start: int = 0
    end: int = 0
    boxes: tuple[Box, ...] = ()
    source_id: str | None = None
    ocr: bool = False
    listing: bool = False  # Part of a table of contents, an index or a reference list.
    vector: bytes | None = None  # Little-endian float32, if the file comes with vectors.
    rows: tuple[TableRow, ...] = ()  # Only on the way in: a stored passage's come from `kb.cells`.


@dataclass(frozen=True, slots=True)
class Notice:
    """Something about a readable file that its owner should know, such as a page with no text."""

    message: str


@dataclass(frozen=True, slots=True)
class Passage:
    """A stored passage. `text` is what models read: the person's edit, if there is one."""

    id: int
    document_id: int
    document: str
    text: str
    source: Chunk
    edited: bool = False
    state: PassageState = "active"
    conflict: bool = False  # It was edited here, and then changed in its file too.

    @property
    def heading(self) -> str:
        return heading_line(self.source.title, self.source.headings)


@dataclass(frozen=True, slots=True)
class Document:
    """One content. Identical files are several paths to it; a note has no path."""

    id: int
    name: str
    paths: tuple[str, ...]
    passages: int
    pending: bool  # Some passages have no vector yet, so only keywords find them.
    modified: date  # Its file's date, or the day that a note was added.
    message: str | None = None


@dataclass(frozen=True, slots=True)
class KeptChange:
    """An edit, mute or deletion of text that its file no longer gives."""

    id: int
    document: str
    path: str | None  # Where the file was.
    source: Chunk
    edited_text: str | None
    state: PassageState
    copied_to: str | None  # Another document that its text turned up in.


@dataclass(frozen=True, slots=True)
class FileReport:
    """What an import did with one file."""

    path: str
    status: FileStatus
    passages: int = 0
    message: str | None = None


@dataclass(frozen=True, slots=True)
class Backlog:
    """How many documents an answer could not draw on in full."""

    pending: int = 0
    failed: int = 0


def rows_within(rows: Iterable[TableRow], start: int, end: int) -> tuple[TableRow, ...]:
    """Those in a range of their text, with their places counted from its start."""
    return tuple(
        (row if row.start >= start else TableRow((), ()))._replace(
            start=max(row.start, start) - start, end=min(row.end, end) - start
        )
        for row in rows
        if row.start < end and start < row.end
    )


def rows_of_both(first: Chunk, second: Chunk) -> tuple[TableRow, ...]:
    """For their texts, joined by a line break."""
    return first.rows + rows_within(second.rows, -len(first.text) - 1, len(second.text))


def heading_line(title: str, headings: tuple[str, ...]) -> str:
    """A passage is indexed and read under this line, since a clause rarely names its contract."""
    return " / ".join(dict.fromkeys(part for part in (title, *headings) if part))


def headed(heading: str, text: str) -> str:
    """What gets read or reranked for a passage."""
    return f"{heading}: {text}" if heading else text


def with_heading(source: Chunk, text: str) -> str:
    """What gets embedded for a passage."""
    heading = heading_line(source.title, source.headings)
    return f"{heading}\n{text}" if heading else text


def storable(text: str) -> str:
    """The text without what SQLite and tokenizers choke on: NULs, and bytes that didn't decode."""
    return text.encode(errors="ignore").decode().replace("\0", "")


def folded(name: str) -> str:
    """The same for any letter case, and for macOS's way of storing a letter and its accent."""
    return unicodedata.normalize("NFC", name.casefold())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
