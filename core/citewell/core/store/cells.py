"""The passages that hold tables' rows, with those rows cell by cell."""

import json
from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Struct

from citewell.core.records.documents import TableRow
from citewell.core.store import rows
from citewell.core.store.database import AMONG, Database, as_json

_FEW = 12
_OPENING = 8  # Passages of rows. A statement may have a summary above its entries.
_SAMPLED = 40


class StoredRow(Struct, array_like=True, gc=False):
    """A `TableRow` as it is read back. Every row repeats its header, which is seldom decoded."""

    header: msgspec.Raw
    cells: tuple[str, ...]
    stored: tuple[float | str | None, ...] = ()
    opens: bool = False
    start: int = 0
    end: int = 0

    @property
    def names(self) -> tuple[str, ...]:
        return _NAMES.decode(self.header)


_NAMES = msgspec.json.Decoder(tuple[str, ...])
_ROWS = msgspec.json.Decoder(tuple[StoredRow, ...])


class RowPassage(Struct, gc=False):
    id: int
    position: int
    rows: tuple[StoredRow, ...]  # As its file gave them.
    headings: str  # As they are stored, which is cheap to compare.
    is_active: bool
    is_detached: bool  # An edit of text that its file no longer has.
    edit: tuple[str, str] | None  # Its file's text, and the person's.

    @property
    def outline(self) -> tuple[str, ...]:
        return tuple(json.loads(self.headings))


class Cells:
    def __init__(self, db: Database) -> None:
        self._db = db

    def among(self, passage_ids: Iterable[int]) -> set[int]:
        """Those that hold rows."""
        query = f"SELECT id FROM passages WHERE id {AMONG} AND cells IS NOT NULL"
        return set(self._db.column(query, [as_json(passage_ids)]))

    def are_few(self, document_id: int) -> bool:
        """Whether some of its passages hold rows, but no more than a small table's do."""
        query = "SELECT id FROM passages WHERE document_id = ? AND cells IS NOT NULL LIMIT ?"
        return 0 < len(self._db.column(query, [document_id, _FEW + 1])) <= _FEW

    def documents(self, most_passages: int | None = None) -> dict[int, str]:
        """Return the names of the documents that have table rows, by id.

        With `most_passages`, those with more passages of rows than that are left out.
        """
        query = """SELECT id, name FROM documents WHERE (
            SELECT count(*) FROM (SELECT 1 FROM passages
                WHERE document_id = documents.id AND cells IS NOT NULL LIMIT :most + 1)
            ) BETWEEN 1 AND max(:most, 1) ORDER BY name, id"""
        found = self._db.rows(query, {"most": most_passages or 0})
        return {row["id"]: row["name"] for row in found}

    def documents_with(self, header: Sequence[str]) -> dict[int, str]:
        """Return the documents with an early table that has this header, in any letter case."""
        query = """SELECT id, name FROM documents WHERE EXISTS (
            SELECT 1 FROM (SELECT cells FROM passages
                WHERE document_id = documents.id AND cells IS NOT NULL ORDER BY position LIMIT ?)
            WHERE instr(lower(cells), lower(?))) ORDER BY name, id"""
        found = self._db.rows(query, [_OPENING, rows.to_header(header)])
        return {row["id"]: row["name"] for row in found}

    def is_mostly_rows(self, document_id: int) -> bool:
        """Whether the document is a spreadsheet or the like, and not prose with a table in it."""
        query = """SELECT avg(cells IS NOT NULL) > 0.5 FROM (
            SELECT cells FROM passages WHERE document_id = ? ORDER BY position LIMIT ?)"""
        return bool(self._db.value(query, [document_id, _SAMPLED]))

    def revision(self) -> tuple[int, int]:
        """Return a value that changes after any write, by this program or another."""
        return self._db.value("PRAGMA data_version"), self._db.value("SELECT total_changes()")

    def of(self, document_id: int) -> list[RowPassage]:
        """In reading order, hidden ones too."""
        found = self._db.rows(
            """SELECT id, position, cells, headings, state = 'active', detached IS NOT NULL,
            iif(edited_text IS NULL, NULL, original_text), edited_text FROM passages
            WHERE document_id = ? AND cells IS NOT NULL ORDER BY position, id""",
            [document_id],
        )
        with self._db.distrusting():
            return [
                RowPassage(
                    id_, at, _ROWS.decode(cells), headings, active, detached, new and (old, new)
                )
                for id_, at, cells, headings, active, detached, old, new in found
            ]

    def replace(self, by_passage: Mapping[int, Sequence[TableRow]]) -> None:
        self._db.run_many(
            "UPDATE passages SET cells = ? WHERE id = ?",
            ((rows.to_cells(own), passage_id) for passage_id, own in by_passage.items()),
        )

    def lead_in(self, document_id: int, passage: RowPassage, row: StoredRow) -> str:
        """The prose just before a table's first row, as it now stands."""
        found = self._db.rows(
            """SELECT * FROM passages WHERE document_id = ? AND position BETWEEN ? - 1 AND ?
            AND state = 'active' AND detached IS NULL ORDER BY position""",
            [document_id, passage.position, passage.position],
        )
        lines: list[str] = []
        for each in (each for each in found if each["headings"] == passage.headings):
            is_own, text = each["id"] == passage.id, each["original_text"]
            before = [r for r in rows.table_rows(each) if not is_own or r.start < row.start]
            first = text.count("\n", 0, before[-1].end) + 1 if before else 0
            last = text.count("\n", 0, row.start) if is_own else None
            lines = ([] if before else lines) + rows.current_text(each).split("\n")[first:last]
        return "\n".join(lines)
