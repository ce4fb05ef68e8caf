"""Right answers that a person has given, kept as training pairs."""

import json
from dataclasses import dataclass

from citewell.core.records.questions import Task
from citewell.core.store.database import Database, as_json


@dataclass(frozen=True)
class Correction:
    question: str
    task: Task
    answer: str
    documents: tuple[tuple[int, str], ...] = ()  # The ids and names of those that were cited.
    note_id: int | None = None  # The document of the note that was added with it.


class Corrections:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, correction: Correction) -> None:
        """It replaces an earlier correction of the same question."""
        self._db.run(
            """INSERT INTO corrections VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            answer = excluded.answer, documents = excluded.documents,
            note_id = coalesce(excluded.note_id, note_id)""",
            [
                correction.question,
                correction.task,
                correction.answer,
                as_json(correction.documents),
                correction.note_id,
            ],
        )

    def all(self) -> list[Correction]:
        return [
            Correction(question, task, answer, tuple(map(tuple, json.loads(documents))), note_id)
            for question, task, answer, documents, note_id in self._db.rows(
                "SELECT question, task, answer, documents, note_id FROM corrections ORDER BY rowid"
            )
        ]

    def delete(self, correction: Correction) -> None:
        self._db.run(
            "DELETE FROM corrections WHERE question = ? AND task = ?",
            [correction.question, correction.task],
        )
