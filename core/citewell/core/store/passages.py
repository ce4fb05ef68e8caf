"""Looking passages up, for answers and for browsing."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from citewell.core.errors import RequestError
from citewell.core.records.documents import Passage
from citewell.core.store import rows, terms
from citewell.core.store.database import AMONG, LARGEST_ID, Database, as_json

_BATCH = 500
_IN_FILE = "FROM passages WHERE document_id = ? AND state = 'active' AND detached IS NULL"


@dataclass(frozen=True)
class Selection:
    """Which passages to list. Deleted ones appear only among the `changed`."""

    document_ids: tuple[int, ...] | None = None
    words: str = ""
    changed: bool = False  # Only those that were edited, muted or deleted.


class Passages:
    def __init__(self, db: Database) -> None:
        self._db = db

    def one(self, passage_id: int) -> Passage:
        found = self.get([passage_id]) if 0 < passage_id <= LARGEST_ID else []
        if not found:
            raise RequestError(
                f"There is no passage {passage_id} here. Its file may have changed or been "
                "removed: 'citewell passages list' shows the current ids."
            )
        return found[0]

    def get(self, ids: Sequence[int]) -> list[Passage]:
        """In the order given, without those that no longer exist."""
        found = self._db.rows(
            f"{rows.SELECT_PASSAGES} WHERE passages.id {AMONG}",
            [as_json(ids)],
        )
        by_id = {row["id"]: rows.to_passage(row) for row in found}
        return [by_id[passage_id] for passage_id in ids if passage_id in by_id]

    def ids(self, selection: Selection) -> Sequence[int]:
        """In reading order. Ids alone, so that a million of them are cheap to list and hold."""
        conditions = ["state != 'deleted'"]
        if selection.changed:
            conditions = [rows.IS_CHANGED]
        if selection.document_ids is not None:
            conditions.append("document_id IN (SELECT value FROM json_each(:documents))")
        if query := terms.all_of(selection.words):
            # Muted passages aren't indexed, but people must find them to restore them.
            conditions.append(
                """id IN (SELECT rowid FROM passage_words WHERE passage_words MATCH :query
                UNION ALL SELECT id FROM passages WHERE state != 'active'
                AND instr(lower(coalesce(edited_text, original_text)), lower(:words)))"""
            )
        ids = array("q")
        for batch in self._db.batches(
            f"SELECT id FROM passages WHERE {' AND '.join(conditions)} "
            "ORDER BY document_id, position, id",
            {
                "documents": as_json(selection.document_ids or ()),
                "query": query,
                "words": selection.words.strip(),
            },
        ):
            ids.extend(row[0] for row in batch)
        return ids

    def each(self, selection: Selection) -> Iterator[Passage]:
        ids = self.ids(selection)
        for start in range(0, len(ids), _BATCH):
            yield from self.get(ids[start : start + _BATCH])

    def around(self, passage_id: int, each_side: int) -> list[Passage]:
        """It and its neighbours as their file has them, hidden or not. None if it has left that."""
        found = self._db.rows(
            f"""{rows.SELECT_PASSAGES} JOIN (
                SELECT document_id AS own, position AS centre FROM passages
                WHERE id = :id AND detached IS NULL) ON document_id = own
            WHERE position BETWEEN centre - :n AND centre + :n AND detached IS NULL
            ORDER BY position""",
            {"id": passage_id, "n": each_side},
        )
        return list(map(rows.to_passage, found))

    def is_continuous(self, document_id: int) -> bool:
        """Whether its passages follow one another, as those of a corpus don't."""
        return bool(
            self._db.value("SELECT kind = 'file' FROM documents WHERE id = ?", [document_id])
        )

    def opening(self, document_id: int) -> list[Passage]:
        return self._of_file(f"SELECT id {_IN_FILE} ORDER BY position LIMIT 2", document_id)

    def outline(self, document_id: int) -> list[Passage]:
        """The first passage under each heading."""
        firsts = f"SELECT id, min(position) {_IN_FILE} GROUP BY headings ORDER BY 2 LIMIT {_BATCH}"
        return self._of_file(firsts, document_id)

    def spread(self, document_id: int, count: int) -> list[Passage]:
        """At most this many passages, evenly through the document."""
        numbered = (
            f"SELECT id, position, ntile({count}) OVER (ORDER BY position) AS part {_IN_FILE}"
        )
        firsts = f"SELECT id, min(position) FROM ({numbered}) GROUP BY part ORDER BY part"
        return self._of_file(firsts, document_id)

    def _of_file(self, query: str, document_id: int) -> list[Passage]:
        return (
            self.get(self._db.column(query, [document_id]))
            if self.is_continuous(document_id)
            else []
        )

    def every_text(self, document_ids: Iterable[int]) -> Iterator[str]:
        """Original, edited and waiting to be undone, whether or not the passage is hidden."""
        theirs = "document_id IN (SELECT value FROM json_each(:ids))"
        for batch in self._db.batches(
            f"""SELECT original_text FROM passages WHERE {theirs}
            UNION ALL SELECT edited_text FROM passages WHERE {theirs}
            UNION ALL SELECT undo.edited_text FROM undo JOIN passages ON passages.id = passage_id
            WHERE {theirs}""",
            {"ids": as_json(document_ids)},
        ):
            yield from (text for (text,) in batch if text)

    def any_active(self) -> bool:
        return self._db.value("SELECT 1 FROM passages WHERE state = 'active' LIMIT 1") is not None

    def ends(self, document_ids: Iterable[int]) -> Iterator[tuple[Passage, Passage]]:
        """Give the first and last active passage of each document that has any."""
        own = "SELECT id FROM passages WHERE document_id = value AND state = 'active'"
        for batch in self._db.batches(
            f"""SELECT ({own} ORDER BY position LIMIT 1), ({own} ORDER BY position DESC LIMIT 1)
            FROM json_each(?)""",
            [as_json(document_ids)],
        ):
            ids = [id_ for pair in batch for id_ in pair if id_]
            found = {each.id: each for each in self.get(ids)}
            yield from ((found[a], found[b]) for a, b in batch if a in found and b in found)
