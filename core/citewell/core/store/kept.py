"""Edits, mutes and deletions whose text has gone, kept until it returns or they are discarded.

A change that goes to another document than its own is copied, not moved: that one may be a
look-alike, and the file itself may still come back.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from citewell.core.errors import RequestError
from citewell.core.records.documents import KeptChange
from citewell.core.store import rows
from citewell.core.store.database import AMONG, Database, as_json
from citewell.core.store.departed import Departed

_TELLING_WORDS = 8  # A shorter passage may stand in any document by chance.
_IS_WORK = f"{rows.IS_CHANGED} AND (detached IS NULL OR state != 'deleted')"
_UNTOUCHED = f"""FROM passages WHERE document_id = :document AND id > :after
    AND detached IS NULL AND NOT {rows.IS_CHANGED}"""
_IS_OWED = """(document_id = :document OR
    copied_to IS NULL AND document_id IN (SELECT value FROM json_each(:lineage)))"""


class Kept:
    def __init__(self, db: Database) -> None:
        self._db, self._departed = db, Departed(db)

    def all(self) -> list[KeptChange]:
        """Those that are still waiting come first."""
        found = self._db.rows(
            "SELECT * FROM kept ORDER BY copied_to IS NOT NULL, document_id, position"
        )
        ids = {row[column] for row in found for column in ("document_id", "copied_to")}
        known = {each.id: each for each in self._departed.identify(ids)}
        return [
            KeptChange(
                row["id"],
                known[row["document_id"]].name,
                known[row["document_id"]].path,
                rows.to_chunk(row),
                row["edited_text"],
                row["state"],
                row["copied_to"] and known[row["copied_to"]].name,
            )
            for row in found
        ]

    def discard(self, ids: Collection[int]) -> None:
        """All of them, or none."""
        with self._db.writing():
            gone = self._db.column(
                f"DELETE FROM kept WHERE id {AMONG} RETURNING id", [as_json(ids)]
            )
            if unknown := set(ids) - set(gone):
                raise RequestError(
                    f"There is no kept change {min(unknown)}. 'citewell kept' lists them."
                )

    def discard_of(self, document_ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM kept WHERE document_id {AMONG}", [as_json(document_ids)])

    def count(self, document_ids: Iterable[int]) -> int:
        """How many are waiting for these documents' text."""
        waiting = f"SELECT count(*) FROM kept WHERE copied_to IS NULL AND document_id {AMONG}"
        return int(self._db.value(waiting, [as_json(document_ids)]))

    def keep(self, column: str, ids: Iterable[int]) -> int:
        """The work on passages that are about to be deleted, by `id` or by `document_id`."""
        names = f"document_id, detached, {rows.WORK_NAMES}"
        insert = f"""INSERT INTO kept ({names}) SELECT {names} FROM passages
            WHERE {column} {AMONG} AND {_IS_WORK} RETURNING 1"""
        return len(self._db.rows(insert, [as_json(ids)]))

    def of(self, document_ids: Iterable[int]) -> list[rows.Earlier]:
        """Return the kept changes of these documents, and of those whose place they took."""
        theirs = [as_json(self._departed.lineage(document_ids))]
        found = self._db.rows(f"SELECT * FROM kept WHERE document_id {AMONG}", theirs)
        return [rows.to_earlier(row, "id") for row in found]

    def hidden_in_others(self, document_ids: Iterable[int]) -> list[rows.Earlier]:
        """Return other documents' unclaimed mutes and deletions, if long enough to recognise."""
        found = self._db.rows(
            f"""SELECT * FROM kept WHERE state != 'active' AND copied_to IS NULL
            AND NOT document_id {AMONG}""",
            [as_json(self._departed.lineage(document_ids))],
        )
        return [rows.to_earlier(row, "id") for row in found if _is_telling(row)]

    def mark_copied(self, ids: Iterable[int], document_id: int) -> None:
        update = f"UPDATE kept SET copied_to = ? WHERE id {AMONG}"
        self._db.run(update, [document_id, as_json(ids)])

    def put_back(
        self, document_id: int, after: int, places: Mapping[int, int], *, from_others: bool
    ) -> int:
        """On those of its passages with an id past `after` that have the same text.

        `places` gives some changes the position of a text that counts as theirs.
        """
        lineage = as_json(self._departed.lineage([document_id]))
        whose = {"document": document_id, "lineage": lineage, "after": after}
        changes = self._db.rows(
            f"SELECT * FROM kept WHERE {_IS_OWED} ORDER BY document_id != :document, id DESC", whose
        )
        if from_others and self._db.value("SELECT 1 FROM kept LIMIT 1"):
            others = self._db.rows(
                f"""SELECT * FROM kept WHERE NOT {_IS_OWED} AND copied_to IS NULL
                AND original_hash IN (SELECT original_hash {_UNTOUCHED})""",
                whose,
            )
            changes += filter(_is_telling, others)
        pairs = self._paired(changes, places, whose) if changes else {}
        for passage_id, change in pairs.items():
            self._apply(change, passage_id, document_id)
        return len(pairs)

    def restore_conflicts(self, document_id: int) -> int:
        """A file is back as it was, and so are the edits that stood beside its text."""
        edits = "FROM kept WHERE document_id = ? AND detached IS NOT NULL"
        names = f"document_id, detached, {rows.WORK_NAMES}"
        self._db.run(f"INSERT INTO passages ({names}) SELECT {names} {edits}", [document_id])
        return len(self._db.rows(f"DELETE {edits} RETURNING 1", [document_id]))

    def _paired(
        self, changes: list[sqlite3.Row], places: Mapping[int, int], whose: Mapping[str, object]
    ) -> dict[int, sqlite3.Row]:
        """Of equal texts, a change takes the nearest under the same headings."""
        wanted = {change["original_hash"] for change in changes} | set(places.values())
        free: defaultdict[object, list[sqlite3.Row]] = defaultdict(list)
        columns = "id, position, original_hash, headings"
        for batch in self._db.batches(f"SELECT {columns} {_UNTOUCHED}", whose):
            for row in batch:
                for key in wanted & {row["position"], row["original_hash"]}:
                    free[key].append(row)
        pairs: dict[int, sqlite3.Row] = {}
        for change in changes:
            ranked = [
                (r["headings"] != change["headings"], abs(r["position"] - change["position"]), r[0])
                for r in free[places.get(change["id"], change["original_hash"])]
                if r["id"] not in pairs
            ]
            if ranked:
                pairs[min(ranked)[-1]] = change
        return pairs

    def _apply(self, change: sqlite3.Row, passage_id: int, document_id: int) -> None:
        (row,) = self._db.rows("SELECT * FROM passages WHERE id = ?", [passage_id])
        key = rows.text_key(rows.to_chunk(row), change["edited_text"] or row["original_text"])
        self._db.run(
            "UPDATE passages SET state = ?, edited_text = ?, text_key = ? WHERE id = ?",
            [change["state"], change["edited_text"], key, passage_id],
        )
        if change["document_id"] == document_id:
            self._db.run("DELETE FROM kept WHERE id = ?", [change["id"]])
        else:
            self.mark_copied([change["id"]], document_id)


def _is_telling(change: sqlite3.Row) -> bool:
    return len(change["original_text"].split()) >= _TELLING_WORDS
