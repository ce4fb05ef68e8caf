"""Nearest-neighbour search: a FAISS snapshot, corrected by the changes made since it was taken.

So an edit only appends to the `changes` table, and costs the same at any size.
"""

import heapq
from collections.abc import Collection
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from citewell.core.progress import SILENT, Pausable, Progress
from citewell.core.store import index_kinds, snapshot
from citewell.core.store.database import AMONG, Database, as_json
from citewell.core.store.snapshot import DamagedError, Snapshot
from citewell.core.store.vectors import StoredEncoder, Vectors
from citewell.core.system.native import keep_faiss_serial

# A snapshot is taken again when the changes since pass both of these.
_MIN_CHANGES = 256
_CHANGED_FRACTION = 0.05
_INDEXING = Pausable("Indexing vectors")
_FEW_ALLOWED = 2000  # So few that reading their vectors from SQLite beats any index.


class VectorIndex:
    def __init__(self, db: Database, path: Path | None) -> None:
        """With no `path`, the index is built in memory each time."""
        self._db, self._vectors, self._path = db, Vectors(db), path
        self._snapshot: Snapshot | None = None
        self._recent = _Recent(None)

    def search(
        self,
        encoder: StoredEncoder,
        query: NDArray[np.float32],
        limit: int,
        within: Collection[int] | None,
        progress: Progress = SILENT,
    ) -> list[int]:
        """The ids of the nearest active passages in the documents `within`, nearest first."""
        with self._db.reading():
            allowed = None if within is None else self._passages_of(within)
            if allowed is not None and len(allowed) <= _FEW_ALLOWED:
                scores = self._vectors.similarities(encoder, query, allowed)
            else:
                try:
                    scores = self._search(encoder, query, limit, allowed, progress)
                except DamagedError:
                    self._renew(encoder, progress)
                    scores = self._search(encoder, query, limit, allowed, progress)
        return heapq.nlargest(limit, scores, key=lambda id_: (scores[id_], -id_))

    def refresh(self, progress: Progress = SILENT) -> None:
        """Take a snapshot if one is due, and drop the changes that it has made needless."""
        with self._db.reading():
            encoder = self._vectors.encoder()
            taken = encoder and self._current(encoder, progress)
        if taken:
            self._db.run("DELETE FROM changes WHERE revision < ?", [taken.revision])

    def _search(
        self,
        encoder: StoredEncoder,
        query: NDArray[np.float32],
        limit: int,
        allowed: set[int] | None,
        progress: Progress,
    ) -> dict[int, float]:
        if (taken := self._current(encoder, progress)) is None:
            return {}
        if self._recent.snapshot is not taken:
            self._recent = _Recent(taken)
        recent = self._recent
        recent.catch_up(self._db, encoder)
        # The selectors are named, since FAISS doesn't keep them alive.
        wanted = None if allowed is None else _selector(allowed)
        unchanged = faiss.IDSelectorNot(recent.selector)
        valid = unchanged if wanted is None else faiss.IDSelectorAnd(wanted, unchanged)
        parameters: Any = faiss.SearchParameters()
        if clusters := getattr(taken.index, "nlist", 0):
            share = 1.0 if allowed is None else min(1.0, len(allowed) / taken.size)
            parameters = faiss.SearchParametersIVF()
            parameters.nprobe = index_kinds.probes(clusters, share)
            probed = taken.index.quantizer.search(query[None], parameters.nprobe)[1]
            if self._path:
                taken.load(self._path, probed[0].tolist())
        scores = _nearest(taken.index, query, limit, parameters, valid)
        return scores | _nearest(recent.index, query, limit, faiss.SearchParameters(), wanted)

    def _current(self, encoder: StoredEncoder, progress: Progress) -> Snapshot | None:
        keep_faiss_serial()
        if not self._is_usable(self._snapshot, encoder):
            self._snapshot = snapshot.read(self._path) if self._path else None
            if not self._is_usable(self._snapshot, encoder):
                self._renew(encoder, progress)
        return self._snapshot

    def _is_usable(self, taken: Snapshot | None, encoder: StoredEncoder) -> bool:
        if taken is None or taken.encoder_id != encoder.id:
            return False
        token = self._db.value("SELECT token FROM changes WHERE revision = ?", [taken.revision])
        if token != taken.token:
            return False
        behind: int = self._db.value("SELECT max(revision) FROM changes") - taken.revision
        return behind <= max(_MIN_CHANGES, _CHANGED_FRACTION * taken.size)

    def _renew(self, encoder: StoredEncoder, progress: Progress) -> None:
        self._snapshot, self._recent = None, _Recent(None)  # Freed before the next is built.
        size, index, empty = self._vectors.count(encoder), None, None
        if size >= index_kinds.CLUSTERED_FROM:
            progress.report(_INDEXING)
            empty = index_kinds.clustered(size, lambda count: self._vectors.sample(encoder, count))
            index = faiss.clone_index(empty)
        for ids, matrix in self._vectors.searchable(encoder):
            index = index or index_kinds.exact(matrix.shape[1])
            progress.report(_INDEXING, min(index.ntotal, size), size)
            index.add_with_ids(matrix, ids)
        if index is not None:
            (latest,) = self._db.rows("SELECT * FROM changes ORDER BY revision DESC LIMIT 1")
            stamp = encoder.id, latest["revision"], latest["token"]
            self._snapshot = Snapshot(*stamp, index.ntotal, index)
            if self._path:
                snapshot.write(self._path, self._snapshot, empty)

    def _passages_of(self, document_ids: Collection[int]) -> set[int]:
        query = f"SELECT id FROM passages WHERE document_id {AMONG}"
        return set(self._db.column(query, [as_json(document_ids)]))


class _Recent:
    """The passages changed since a snapshot, with the vectors that they have now."""

    def __init__(self, taken: Snapshot | None) -> None:
        self.snapshot, self._revision = taken, taken.revision if taken else 0
        self.index = index_kinds.exact(taken.index.d if taken else 1)
        self._ids: set[int] = set()
        self.selector = _selector(self._ids)

    def catch_up(self, db: Database, encoder: StoredEncoder) -> None:
        since = "SELECT revision, passage_id FROM changes WHERE revision > ? ORDER BY revision"
        if not (changes := db.rows(since, [self._revision])):
            return
        changed = {passage_id for _, passage_id in changes}
        self.index.remove_ids(_selector(changed))
        for ids, matrix in Vectors(db).searchable(encoder, changed):
            self.index.add_with_ids(matrix, ids)
        self._ids |= changed
        self.selector, self._revision = _selector(self._ids), changes[-1][0]


def _nearest(
    index: Any, query: NDArray[np.float32], limit: int, parameters: Any, selector: Any
) -> dict[int, float]:
    parameters.sel = selector
    products, ids = index.search(query[None], limit, params=parameters)
    found = zip(ids[0].tolist(), products[0].tolist(), strict=True)
    return {id_: product for id_, product in found if id_ != -1}  # FAISS pads with -1.


def _selector(ids: set[int]) -> faiss.IDSelectorBatch:
    return faiss.IDSelectorBatch(np.fromiter(ids, np.int64, len(ids)))
