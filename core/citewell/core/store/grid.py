"""Storing the grid, which asks each of several questions of each document, and its corrections.

A trigger drops a document's cells when any of its passages changes. A correction is a person's
work, so it outlasts a file that changes or goes missing, and goes when they remove the document.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

from citewell.core.errors import UnwritableError
from citewell.core.records.grids import Cell
from citewell.core.store.database import AMONG, Database, as_json

Place = tuple[int, str]
"""A document's id, and a question."""

_TIMED = 30  # The latest cells, whose times say how long the next will take.
_TEXTS = """SELECT group_concat(id || hex(text_key)) FROM (SELECT id, text_key FROM passages
    WHERE document_id = ? AND state = 'active' ORDER BY id)"""


class KeptGrid:
    def __init__(self, db: Database) -> None:
        self._db = db

    def columns(self) -> tuple[str, ...]:
        """List the questions of the window's grid."""
        return tuple(self._db.column("SELECT question FROM grid_columns ORDER BY id"))

    def set_columns(self, questions: Sequence[str]) -> None:
        with self._db.writing():
            self._db.run("DELETE FROM grid_columns")
            self._db.run_many("INSERT INTO grid_columns (question) VALUES (?)", zip(questions))

    def cells(self, questions: Collection[str], method: str) -> dict[Place, Cell]:
        """Return the cells that were answered by this method, and all that were corrected."""
        asked = as_json(questions)
        with self._db.reading():
            kept = self._db.rows(
                f"SELECT * FROM grid_cells WHERE question {AMONG} AND method = ?", [asked, method]
            )
            corrected = self._db.rows(
                f"""SELECT document_id, question, answer,
                documents.content_hash IS NOT grid_corrections.content_hash
                FROM grid_corrections JOIN documents ON id = document_id WHERE question {AMONG}""",
                [asked],
            )
        return {
            (row["document_id"], row["question"]): Cell(
                row["answer"],
                row["passage_id"],
                (row["start_offset"], row["end_offset"]) if row["end_offset"] else None,
                row["confidence"],
                bool(row["is_quote"]),
            )
            for row in kept
        } | {
            (id_, question): Cell(answer, is_corrected=True, is_outdated=bool(differs))
            for id_, question, answer, differs in corrected
        }

    def seconds_a_cell(self, method: str) -> float | None:
        latest = (
            f"SELECT seconds FROM grid_cells WHERE method = ? ORDER BY rowid DESC LIMIT {_TIMED}"
        )
        seconds: float | None = self._db.value(f"SELECT avg(seconds) FROM ({latest})", [method])
        return seconds

    def state_of(self, document_id: int) -> str | None:
        """Give a value that changes with the document's text, and is None if it has none."""
        state: str | None = self._db.value(_TEXTS, [document_id])
        return state

    def keep(
        self, place: Place, method: str, cell: Cell, seconds: float, state: str | None
    ) -> None:
        """Keep a cell, unless its document has changed from the `state` that it was asked in.

        On a full or read-only disk it isn't kept, which costs only time.
        """
        with suppress(UnwritableError), self._db.writing():
            if state and state == self.state_of(place[0]):
                said = cell.answer, cell.passage_id, *(cell.marked or (None, None))
                self._db.run(
                    "INSERT OR REPLACE INTO grid_cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [*place, method, *said, cell.confidence, cell.is_quote, seconds],
                )

    def correct(self, place: Place, answer: str | None) -> None:
        """Give a cell its right answer, or None if the document doesn't say."""
        self._db.run(
            """INSERT OR REPLACE INTO grid_corrections
            SELECT id, ?, ?, content_hash FROM documents WHERE id = ?""",
            [place[1], answer, place[0]],
        )

    def uncorrect(self, place: Place) -> None:
        self._db.run("DELETE FROM grid_corrections WHERE document_id = ? AND question = ?", place)

    def forget(self, questions: Collection[str], documents: Collection[int] | None = None) -> None:
        """Drop these questions' cells, in some documents or in all. Corrections stay."""
        self._db.run(
            f"DELETE FROM grid_cells WHERE question {AMONG} AND (? OR document_id {AMONG})",
            [as_json(questions), documents is None, as_json(documents or ())],
        )
