"""A file's new passages: gathered out of sight, then put in place by one transaction.

The staging table is temporary, so filling it takes no lock and a crash leaves nothing behind.
"""

import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from citewell.core.records.documents import Chunk, PassageState
from citewell.core.store import rows
from citewell.core.store.database import AMONG, Database, as_json
from citewell.core.store.kept import Kept

_BATCH = 500
_SMALL_CORPUS = 20_000
_ATTACHED = "FROM passages WHERE document_id = ?1 AND detached IS NULL"
_IS_LIVE_EDIT = "edited_text IS NOT NULL AND state != 'deleted'"


@dataclass(frozen=True)
class Upset:
    """How much of a person's work a file's new version got in the way of."""

    conflicts: int  # Edited passages whose original changed.
    hidden: int  # Muted or deleted passages whose original changed.


class Staging:
    def __init__(self, db: Database) -> None:
        self._db = db

    def fill(self, chunks: Iterable[Chunk]) -> None:
        self._db.run(
            f"CREATE TEMP TABLE IF NOT EXISTS staged ({rows.NEW_NAMES}, PRIMARY KEY (position))"
        )
        self._db.run(
            "CREATE TEMP TABLE IF NOT EXISTS staged_vectors (encoder_id, text_key, vector)"
        )
        self._clear()
        numbered = ((rows.to_row(chunk, n), chunk.vector) for n, chunk in enumerate(chunks))
        while batch := list(islice(numbered, _BATCH)):
            with self._db.reading():
                insert = f"INSERT INTO staged VALUES ({rows.NEW_VALUES})"
                self._db.run_many(insert, (row for row, _ in batch))
                self._db.run_many(
                    """INSERT INTO staged_vectors
                    SELECT id, ?, ? FROM encoders WHERE role = 'current'""",
                    ((row["text_key"], vector) for row, vector in batch if vector),
                )

    def texts(self) -> Iterator[list[str]]:
        """In batches."""
        for batch in self._db.batches("SELECT original_text FROM staged"):
            yield [text for (text,) in batch]

    def chunks(self) -> list[Chunk]:
        found = self._db.rows("SELECT * FROM staged ORDER BY position")
        return [replace(rows.to_chunk(row), rows=rows.table_rows(row)) for row in found]

    def has_work(self, document_id: int) -> bool:
        """Whether the person has changed any passage that the document's file gave."""
        return bool(self._db.value(f"SELECT 1 {_ATTACHED} AND {rows.IS_CHANGED}", [document_id]))

    def stored_passages(self, document_id: int) -> list[rows.Earlier]:
        """Return a document's stored passages as its file gave them, in order."""
        found = self._db.rows(f"SELECT * {_ATTACHED} ORDER BY position", [document_id])
        return [rows.to_earlier(row, "position") for row in found]

    def difference(self, document_id: int | None) -> tuple[list[rows.Earlier], dict[int, Chunk]]:
        """Return the document's stored passages, and the staged ones by position.

        A large corpus doesn't fit in memory, so past a size those that both have are left out.
        """
        sides = (
            f"SELECT * {_ATTACHED} AND (?2 OR original_hash NOT IN "
            "(SELECT original_hash FROM staged))",
            f"SELECT * FROM staged WHERE ?2 OR original_hash NOT IN "
            f"(SELECT original_hash {_ATTACHED})",
        )
        is_small = self._db.value("SELECT count(*) FROM staged") <= _SMALL_CORPUS
        old, new = (self._db.rows(f"{s} ORDER BY position", [document_id, is_small]) for s in sides)
        staged = {row["position"]: rows.to_chunk(row) for row in new}
        return [rows.to_earlier(row, "position") for row in old], staged

    def hide(self, document_id: int, states: Mapping[int, PassageState]) -> None:
        """Mute or delete the published passages at these positions, unless they are hidden."""
        self._db.run_many(
            """UPDATE passages SET state = ?
            WHERE document_id = ? AND position = ? AND detached IS NULL AND state = 'active'""",
            ((state, document_id, position) for position, state in states.items()),
        )

    def publish(self, document_id: int, successors: Mapping[int, int]) -> Upset:
        """Make the staged passages the document's. Call it inside a write transaction.

        A passage whose original text is still there keeps its id, edit and state. An edit whose
        original is gone stays too, beside the file's new text, marked as a conflict; a mute or
        deletion is kept for when its text returns. The caller catches the keywords up.
        `successors` pairs the positions of passages with those of new texts that count as theirs.
        """
        kept, gone = self._match(document_id, successors)
        for passage_id, position in kept:
            self._update(passage_id, position)
        # Insert before deleting, so that a vector that is still wanted never looks unused.
        self._db.run(
            f"""INSERT INTO passages (document_id, {rows.NEW_NAMES})
            SELECT ?, {rows.NEW_NAMES} FROM staged ORDER BY position""",
            [document_id],
        )
        self._db.run(
            """INSERT OR IGNORE INTO vectors SELECT staged_vectors.*
            FROM staged_vectors CROSS JOIN unembedded USING (encoder_id, text_key)"""
        )
        self._clear()
        return self._retire(gone)

    def copy_work(self, source_id: int, target_id: int) -> None:
        """Give a new, empty document the changes made to another, for `publish` to match."""
        self._db.run(
            f"""INSERT INTO passages (document_id, detached, {rows.WORK_NAMES})
            SELECT ?, detached, {rows.WORK_NAMES} FROM passages
            WHERE document_id = ? AND {rows.IS_CHANGED}""",
            [target_id, source_id],
        )

    def _clear(self) -> None:
        self._db.run("DELETE FROM staged")
        self._db.run("DELETE FROM staged_vectors")

    def _match(
        self, document_id: int, successors: Mapping[int, int]
    ) -> tuple[list[tuple[int, int]], list[int]]:
        """(passage id, staged position) for each survivor, and the ids of the others.

        Equal texts pair off in order: first those under the same headings, then any.
        """
        columns = "original_hash, source_id, title, headings"
        old = self._db.rows(
            f"SELECT id, {columns} FROM passages WHERE document_id = ? ORDER BY position, id",
            [document_id],
        )
        if not old:
            return [], []
        new = self._db.rows(f"SELECT position, {columns} FROM staged ORDER BY position")
        at = "SELECT id FROM passages WHERE document_id = ? AND position = ? AND detached IS NULL"
        kept = [(self._db.value(at, [document_id, was]), now) for was, now in successors.items()]
        for key in (slice(1, None), slice(1, 2)):
            old, new = _unpaired(old, new, kept)
            waiting: defaultdict[object, deque[int]] = defaultdict(deque)
            for row in old:
                waiting[row[key]].append(row[0])
            kept += [(waiting[row[key]].popleft(), row[0]) for row in new if waiting[row[key]]]
        return kept, [row[0] for row in _unpaired(old, new, kept)[0]]

    def _update(self, passage_id: int, position: int) -> None:
        (row,) = self._db.rows("DELETE FROM staged WHERE position = ? RETURNING *", [position])
        edited = self._db.value("SELECT edited_text FROM passages WHERE id = ?", [passage_id])
        key = rows.text_key(rows.to_chunk(row), edited) if edited else row["text_key"]
        self._db.run(
            f"UPDATE passages SET ({rows.NEW_NAMES}) = ({rows.NEW_VALUES}), detached = NULL "
            "WHERE id = :id",
            {**dict(row), "text_key": key, "id": passage_id},
        )
        self._db.run("UPDATE undo SET detached = NULL WHERE passage_id = ?", [passage_id])

    def _retire(self, passage_ids: list[int]) -> Upset:
        ids = [as_json(passage_ids)]
        doomed = self._db.column(
            f"SELECT id FROM passages WHERE id {AMONG} AND NOT ({_IS_LIVE_EDIT})", ids
        )
        hidden = Kept(self._db).keep("id", doomed)
        self._db.run(f"DELETE FROM passages WHERE id {AMONG}", [as_json(doomed)])
        conflicts = self._db.column(
            f"UPDATE passages SET detached = 'conflict' WHERE id {AMONG} AND detached IS NULL "
            "RETURNING id",
            ids,
        )
        # Undoing such an edit would revive text that the file no longer has.
        self._db.run(f"DELETE FROM undo WHERE passage_id {AMONG}", [as_json(conflicts)])
        return Upset(len(conflicts), hidden)


def _unpaired(
    old: list[sqlite3.Row], new: list[sqlite3.Row], kept: list[tuple[int, int]]
) -> tuple[list[sqlite3.Row], list[sqlite3.Row]]:
    ids, positions = {pair[0] for pair in kept}, {pair[1] for pair in kept}
    left = [row for row in old if row[0] not in ids]
    return left, [row for row in new if row[0] not in positions]
