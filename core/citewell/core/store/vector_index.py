"""Nearest-neighbour search: a FAISS snapshot, corrected by the changes made since it was taken.

So an edit only appends to the `changes` table, and costs the same at any size.
"""

import heapq
from collections.abc import Collection
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from citewell.core.store import snapshot
from citewell.core.store.database import Database, as_json
from citewell.core.store.snapshot import Snapshot
from citewell.core.store.vectors import SEARCHABLE, StoredEncoder, Vectors, to_matrix

# A snapshot is taken again when the changes since pass both of these.
_MIN_CHANGES = 256
_CHANGED_FRACTION = 0.05


class VectorIndex:
    def __init__(self, db: Database, path: Path) -> None:
        self._db, self._vectors, self._path = db, Vectors(db), path
        self._snapshot: Snapshot | None = None

    def search(
        self,
        encoder: StoredEncoder,
        query: NDArray[np.float32],
        limit: int,
        within: Collection[int] | None,
    ) -> list[int]:
        """The ids of the nearest active passages in the documents `within`, nearest first."""
        with self._db.reading():
            taken = self._current(encoder)
            changed = set(
                self._db.column(
                    "SELECT passage_id FROM changes WHERE revision > ?",
                    [taken.revision if taken else 0],
                )
            )
            if within is None:
                stale = _selector(changed)  # Named, since FAISS doesn't keep it alive.
                selector: faiss.IDSelector = faiss.IDSelectorNot(stale)
            else:
                allowed = self._passages_of(within)
                selector, changed = _selector(allowed - changed), allowed & changed
            scores = self._vectors.similarities(encoder, query, changed)
        if taken:
            parameters = faiss.SearchParameters()
            parameters.sel = selector
            products, ids = taken.index.search(query[None], limit, params=parameters)
            scores.update(zip(ids[0].tolist(), products[0].tolist(), strict=True))
            scores.pop(-1, None)  # FAISS pads a short result with -1.
        return heapq.nlargest(limit, scores, key=lambda id_: (scores[id_], -id_))

    def refresh(self) -> None:
        """Take a snapshot if one is due, and drop the changes that it has made needless."""
        with self._db.reading():
            encoder = self._vectors.encoder()
            taken = encoder and self._current(encoder)
        if taken:
            self._db.run("DELETE FROM changes WHERE revision < ?", [taken.revision])

    def _current(self, encoder: StoredEncoder) -> Snapshot | None:
        if not self._is_usable(self._snapshot, encoder):
            self._snapshot = snapshot.read(self._path)
            if not self._is_usable(self._snapshot, encoder):
                self._snapshot = None  # Freed before the next is built.
                self._snapshot = self._take(encoder)
        return self._snapshot

    def _is_usable(self, taken: Snapshot | None, encoder: StoredEncoder) -> bool:
        if taken is None or taken.encoder_id != encoder.id:
            return False
        token = self._db.value("SELECT token FROM changes WHERE revision = ?", [taken.revision])
        if token != taken.token:
            return False
        behind: int = self._db.value("SELECT max(revision) FROM changes") - taken.revision
        return behind <= max(_MIN_CHANGES, _CHANGED_FRACTION * taken.index.ntotal)

    def _take(self, encoder: StoredEncoder) -> Snapshot | None:
        index = None
        for batch in self._db.batches(SEARCHABLE, {"encoder": encoder.id}):
            ids, blobs = zip(*batch, strict=True)
            matrix = to_matrix(blobs)
            index = index or faiss.IndexIDMap(faiss.IndexFlatIP(matrix.shape[1]))
            index.add_with_ids(matrix, np.array(ids, dtype=np.int64))
        if index is None:
            return None
        (latest,) = self._db.rows("SELECT * FROM changes ORDER BY revision DESC LIMIT 1")
        taken = Snapshot(encoder.id, latest["revision"], latest["token"], index)
        snapshot.write(self._path, taken)
        return taken

    def _passages_of(self, document_ids: Collection[int]) -> set[int]:
        return set(
            self._db.column(
                "SELECT id FROM passages WHERE document_id IN (SELECT value FROM json_each(?))",
                [as_json(document_ids)],
            )
        )


def _selector(ids: set[int]) -> faiss.IDSelectorBatch:
    return faiss.IDSelectorBatch(np.fromiter(ids, np.int64, len(ids)))
