"""The keyword index: BM25 over the active passages, through FTS5."""

import json
from collections.abc import Collection, Sequence
from pathlib import PurePath

from citewell.core.records import heading_line
from citewell.core.store import terms
from citewell.core.store.database import Database, as_json

# A contract names its parties at the start, and calls them "the Supplier" after that. So the
# names in a document's opening count for its later passages too.
_IN_OPENING = "(position < 4 OR (page IS 1 AND position < 20))"


class Keywords:
    def __init__(self, db: Database) -> None:
        self._db = db

    def catch_up(self, document_id: int, passage_id: int | None = None) -> None:
        """Index a document's new and changed passages, or one. Triggers drop outdated entries."""
        which, key = ("document_id", document_id) if passage_id is None else ("id", passage_id)
        missing = f"""
            SELECT id, title, headings, coalesce(edited_text, original_text) FROM passages
            WHERE {which} = ? AND state = 'active'
            AND NOT EXISTS (SELECT 1 FROM passage_words WHERE rowid = passages.id)"""
        name = self._file_name(document_id)
        # People often know a document by its file's name, and its own title may be "Manual".
        stem = PurePath(name or "").stem
        for batch in self._db.batches(missing, [key]):
            self._db.run_many(
                "INSERT INTO passage_words (rowid, heading, text) VALUES (?, ?, ?)",
                (
                    (
                        id_,
                        terms.indexed(heading_line(stem, (title, *json.loads(headings)))),
                        terms.indexed(text),
                    )
                    for id_, title, headings, text in batch
                ),
            )
        if name:
            self._index_opening(document_id)

    def renamed(self, document_id: int) -> None:
        self._db.run(
            "DELETE FROM passage_words "
            "WHERE rowid IN (SELECT id FROM passages WHERE document_id = ?)",
            [document_id],
        )
        self.catch_up(document_id)

    def search(
        self, question: str, limit: int, within: Collection[int] | None, also: Sequence[int] = ()
    ) -> dict[int, float]:
        """BM25 scores, positive, by passage id: the best `limit`, and any of `also` that match.

        `within` holds the ids of the documents to search; None means all.
        """
        query = terms.any_of(question)
        if not query:
            return {}
        rows = self._db.rows(
            f"""
            WITH openings AS MATERIALIZED (
                SELECT rowid AS document_id, bm25(opening_names) AS score
                FROM opening_names WHERE opening_names MATCH :query)
            SELECT id, -bm25(passage_words) - iif({_IN_OPENING}, 0, coalesce(score, 0)) AS total
            FROM passage_words CROSS JOIN passages ON id = passage_words.rowid
            LEFT JOIN openings USING (document_id)
            WHERE passage_words MATCH :query
            AND (:within IS NULL OR document_id IN (SELECT value FROM json_each(:within)))
            ORDER BY id IN (SELECT value FROM json_each(:also)) DESC, total DESC, id
            LIMIT :limit""",
            {
                "query": query,
                "within": None if within is None else as_json(within),
                "also": as_json(also),
                "limit": limit + len(also),
            },
        )
        return {row["id"]: row["total"] for row in rows}

    def _file_name(self, document_id: int) -> str | None:
        """None for a note or a corpus, whose passages have no one subject."""
        query = "SELECT name FROM documents WHERE id = ? AND kind = 'file'"
        name: str | None = self._db.value(query, [document_id])
        return name

    def _index_opening(self, document_id: int) -> None:
        texts = self._db.column(
            f"""SELECT headings || ' ' || coalesce(edited_text, original_text) FROM passages
            WHERE document_id = ? AND position < 20 AND {_IN_OPENING} AND state = 'active'""",
            [document_id],
        )
        self._db.run(
            "INSERT OR REPLACE INTO opening_names (rowid, names) VALUES (?, ?)",
            [document_id, terms.names(" ".join(texts))],
        )
