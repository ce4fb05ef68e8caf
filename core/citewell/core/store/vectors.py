"""Stored vectors, the encoders that made them, and the queue of texts that still need one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from citewell.core.records.documents import with_heading
from citewell.core.store import rows
from citewell.core.store.database import Database, as_json

Role = Literal["current", "next"]
"""Searches use the current encoder's vectors alone, until the next one has a full set."""

_DTYPE = "<f4"
_SEARCHABLE = """SELECT passages.id, vector FROM passages CROSS JOIN vectors
    ON encoder_id = :encoder AND vectors.text_key = passages.text_key WHERE state = 'active'"""


@dataclass(frozen=True)
class StoredEncoder:
    id: int
    name: str
    fingerprint: str


class Vectors:
    def __init__(self, db: Database) -> None:
        self._db = db

    def encoder(self, role: Role = "current") -> StoredEncoder | None:
        found = self._db.rows("SELECT id, name, fingerprint FROM encoders WHERE role = ?", [role])
        return StoredEncoder(*found[0]) if found else None

    def adopt(self, name: str, fingerprint: str) -> StoredEncoder:
        """Start on, or return to, an encoder: as the current one if there is none, else as next."""
        with self._db.writing():
            self._db.run(
                "DELETE FROM encoders WHERE role = 'next' AND fingerprint != ?", [fingerprint]
            )
            role = "next" if self.encoder() else "current"
            (row,) = self._db.rows(
                """INSERT INTO encoders (role, name, fingerprint) VALUES (?, ?, ?)
                ON CONFLICT (fingerprint) DO UPDATE SET name = excluded.name RETURNING id""",
                [role, name, fingerprint],
            )
        return StoredEncoder(row["id"], name, fingerprint)

    def promote(self, encoder: StoredEncoder) -> bool:
        """Make it the current one and drop the old vectors, unless it still has texts to embed."""
        with self._db.writing():
            if self.waiting(encoder):
                return False
            if self.encoder("next") == encoder:
                self._db.run("DELETE FROM encoders WHERE role = 'current'")
                self._db.run("UPDATE encoders SET role = 'current'")
            return True

    def waiting(self, encoder: StoredEncoder) -> int:
        count = "SELECT count(*) FROM unembedded WHERE encoder_id = ?"
        return int(self._db.value(count, [encoder.id]))

    def missing(self, fingerprint: str) -> int:
        """How many texts an encoder would have to embed, whether or not it was ever adopted."""
        return int(
            self._db.value(
                """SELECT (SELECT count(DISTINCT text_key) FROM passages) - count(*) FROM vectors
                WHERE encoder_id = (SELECT id FROM encoders WHERE fingerprint = ?)""",
                [fingerprint],
            )
        )

    def next_texts(self, encoder: StoredEncoder | None, limit: int) -> dict[bytes, str]:
        """Texts in the encoder's queue, by key. With no encoder, a random sample of all texts."""
        keys = (
            "SELECT text_key FROM unembedded WHERE encoder_id = :encoder"
            if encoder
            else "SELECT DISTINCT text_key FROM passages ORDER BY text_key"
        )
        found = self._db.rows(
            f"""SELECT passages.* FROM ({keys} LIMIT :limit) AS wanted CROSS JOIN passages
            ON id = (SELECT id FROM passages WHERE text_key = wanted.text_key LIMIT 1)""",
            {"encoder": encoder and encoder.id, "limit": limit},
        )
        return {
            row["text_key"]: with_heading(rows.to_chunk(row), rows.current_text(row))
            for row in found
        }

    def save(
        self, encoder: StoredEncoder, keys: Sequence[bytes], vectors: NDArray[np.float32]
    ) -> None:
        """Skips any that left the queue meanwhile: done by another program, or now unwanted."""
        with self._db.writing():
            self._db.run_many(
                """INSERT INTO vectors SELECT encoder_id, text_key, ? FROM unembedded
                WHERE encoder_id = ? AND text_key = ?""",
                (
                    (vector.astype(_DTYPE).tobytes(), encoder.id, key)
                    for key, vector in zip(keys, vectors, strict=True)
                ),
            )

    def count(self, encoder: StoredEncoder) -> int:
        return int(
            self._db.value("SELECT count(*) FROM vectors WHERE encoder_id = ?", [encoder.id])
        )

    def unindexed(self) -> int:
        """About how many changes have been made since the index was last refreshed."""
        span = "(SELECT max(revision) FROM changes) - (SELECT min(revision) FROM changes)"
        return int(self._db.value(f"SELECT {span} FROM encoders") or 0)

    def sample(self, encoder: StoredEncoder, count: int) -> NDArray[np.float32]:
        """The keys are hashes, so the first by key are a random choice."""
        first = "SELECT vector FROM vectors WHERE encoder_id = ? ORDER BY text_key LIMIT ?"
        return to_matrix(self._db.column(first, [encoder.id, count]))

    def searchable(
        self, encoder: StoredEncoder, ids: Iterable[int] | None = None
    ) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float32]]]:
        """Ids and vectors, in batches, of all or these passages: those active and embedded."""
        among = "" if ids is None else "AND passages.id IN (SELECT value FROM json_each(:ids))"
        parameters = {"encoder": encoder.id, "ids": as_json(ids or ())}
        for batch in self._db.batches(f"{_SEARCHABLE} {among}", parameters):
            found, blobs = zip(*batch, strict=True)
            yield np.array(found, np.int64), to_matrix(blobs)

    def similarities(
        self, encoder: StoredEncoder, query: NDArray[np.float32], ids: Iterable[int]
    ) -> dict[int, float]:
        """Exact inner products, for those of the passages that are searchable."""
        return {
            id_: float(vector @ query)
            for found, matrix in self.searchable(encoder, ids)
            for id_, vector in zip(found.tolist(), matrix, strict=True)
        }


def to_matrix(blobs: Sequence[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(blobs), _DTYPE).reshape(len(blobs), -1)
