"""Documents that have left, so that a file that comes back is known for what it was.

The same content gets its old id back. A file in its place, or with most of its sentences, is
recorded as its successor.
"""

import heapq
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from citewell.core.store.database import AMONG, Database, as_json

_SAMPLE = 24  # The smallest of a document's hashes are a fair sample of them (Broder, 1997).
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|[\n。！？]")


@dataclass(frozen=True)
class Identity:
    """A document, whether or not it is still here."""

    id: int
    name: str
    path: str | None
    is_present: bool


class Departed:
    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, ids: Iterable[int], path: Path | None = None) -> None:
        """Just before they are deleted. With the `path` that it left, the person didn't do it."""
        self._db.run(
            f"""INSERT INTO departed SELECT id, name, coalesce(?1, (
                SELECT path FROM files WHERE document_id = documents.id ORDER BY rowid)),
            content_hash, ?1 IS NULL, NULL FROM documents WHERE id {AMONG}""",
            [path and str(path), as_json(ids)],
        )

    def sample_sentences(self, document_id: int) -> None:
        own = "SELECT original_text FROM passages WHERE document_id = ? AND detached IS NULL"
        smallest: list[int] = []
        for batch in self._db.batches(own, [document_id]):
            smallest = heapq.nsmallest(_SAMPLE, {*smallest, *_hashes(row[0] for row in batch)})
        insert = "INSERT INTO sentence_hashes VALUES (?, ?)"
        self._db.run_many(insert, ((document_id, each) for each in smallest))

    def dismiss(self, ids: Iterable[int]) -> None:
        """No sync is to bring them back, and nothing of their text is to stay."""
        chosen = [as_json(ids)]
        self._db.run(f"UPDATE departed SET is_dismissed = 1 WHERE id {AMONG}", chosen)
        self._db.run(f"DELETE FROM sentence_hashes WHERE document_id {AMONG}", chosen)

    def with_content(self, content_hash: str) -> int | None:
        latest = "SELECT max(id) FROM departed WHERE content_hash = ?"
        document_id: int | None = self._db.value(latest, [content_hash])
        return document_id

    def take_back(self, content_hash: str) -> int | None:
        """The id that this content had, if it has been here before."""
        document_id = self.with_content(content_hash)
        self._db.run("DELETE FROM departed WHERE id = ?", [document_id])
        return document_id

    def predecessor(self, path: Path, texts: Iterable[Iterable[str]]) -> int | None:
        """Of a new document, whose `texts` come in batches."""
        at_path = "SELECT max(id) FROM departed WHERE path = ? AND successor_id IS NULL"
        return self._db.value(at_path, [str(path)]) or self._likest(texts)

    def succeed(self, departed_id: int, successor_id: int) -> None:
        update = "UPDATE departed SET successor_id = ? WHERE id = ?"
        self._db.run(update, [successor_id, departed_id])
        self._db.run("DELETE FROM sentence_hashes WHERE document_id = ?", [departed_id])

    def lineage(self, ids: Iterable[int]) -> set[int]:
        """Those documents, and all that they succeeded."""
        return set(
            self._db.column(
                """WITH RECURSIVE line (id) AS (SELECT value FROM json_each(?) UNION
                SELECT departed.id FROM line JOIN departed ON successor_id = line.id)
                SELECT id FROM line""",
                [as_json(ids)],
            )
        )

    def successors(self, ids: Iterable[int]) -> list[Identity]:
        """The documents that now stand in their place."""
        later = self._db.column(
            """WITH RECURSIVE line (id) AS (SELECT value FROM json_each(?) UNION
            SELECT successor_id FROM line JOIN departed USING (id)) SELECT id FROM line""",
            [as_json(ids)],
        )
        return [each for each in self.identify(later) if each.is_present]

    def identify(self, ids: Iterable[int]) -> list[Identity]:
        """Without any that left before departures were recorded."""
        found = self._db.rows(
            """WITH wanted AS (SELECT value FROM json_each(?))
            SELECT id, name, path, 0 FROM departed WHERE id IN wanted UNION ALL
            SELECT id, name, (SELECT path FROM files WHERE document_id = id ORDER BY rowid), 1
            FROM documents WHERE id IN wanted ORDER BY 1""",
            [as_json(ids)],
        )
        return [Identity(id_, name, path, bool(here)) for id_, name, path, here in found]

    def all(self) -> list[Identity]:
        return self.identify(self._db.column("SELECT id FROM departed"))

    def _likest(self, texts: Iterable[Iterable[str]]) -> int | None:
        """The missing document with most of its sentences among these, if half are."""
        if not self._db.value("SELECT 1 FROM sentence_hashes LIMIT 1"):
            return None
        holding = f"SELECT document_id, hash FROM sentence_hashes WHERE hash {AMONG}"
        shared = {
            tuple(row) for each in texts for row in self._db.rows(holding, [as_json(_hashes(each))])
        }
        size = "SELECT count(*) FROM sentence_hashes WHERE document_id = ?"
        counts = Counter(document_id for document_id, _ in shared)
        shares = [
            (count / self._db.value(size, [id_]), count, id_) for id_, count in counts.items()
        ]
        share, _, likest = max(shares, default=(0, 0, 0))
        return likest if share >= 0.5 else None


def _hashes(texts: Iterable[str]) -> Iterator[int]:
    sentences = (" ".join(each.split()) for text in texts for each in _SENTENCE_END.split(text))
    return (zlib.crc32(sentence.encode()) for sentence in sentences if sentence)
