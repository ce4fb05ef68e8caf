"""Right answers that a person has given, kept as training pairs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from citewell.core.records.questions import Task
from citewell.core.store.database import AMONG, Database, as_json

Sources = tuple[tuple[int, str], ...]
"""The ids and names of the documents that a correction is about."""


@dataclass(frozen=True)
class Correction:
    id: int
    question: str
    task: Task
    answer: str
    documents: Sources
    note_id: int | None  # The document of the note that was added with it.


class Corrections:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(
        self, question: str, task: Task, answer: str, documents: Sources, note_id: int | None
    ) -> Correction:
        """Save a correction, in place of any earlier one of the same question."""
        (saved,) = self._corrections(
            """INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            answer = excluded.answer, documents = excluded.documents,
            note_id = coalesce(excluded.note_id, note_id) RETURNING *""",
            [question, task, answer, as_json(documents), note_id],
        )
        return saved

    def all(self) -> list[Correction]:
        return self._corrections("SELECT * FROM corrections ORDER BY id", [])

    def reword(self, correction_id: int, question: str) -> None:
        """Change a correction's question, replacing any other correction of the new question."""
        update = "UPDATE OR REPLACE corrections SET question = ? WHERE id = ?"
        self._db.run(update, [question, correction_id])

    def delete(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM corrections WHERE id {AMONG}", [as_json(ids)])

    def _corrections(self, sql: str, parameters: list[object]) -> list[Correction]:
        with self._db.distrusting():
            return [
                Correction(id_, question, task, answer, _sources(documents), note_id)
                for id_, question, task, answer, documents, note_id in self._db.rows(
                    sql, parameters
                )
            ]


def _sources(stored: str) -> Sources:
    return tuple((int(id_), str(name)) for id_, name in json.loads(stored))
