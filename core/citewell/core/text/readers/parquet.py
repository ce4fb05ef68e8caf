"""Parquet corpora, in the layout of DPR's Wikipedia: id, title, text and, if any, embeddings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.parquet

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk, Notice
from citewell.core.text import corpus
from citewell.core.text.parts import Source, Step

_NAMES = {
    "id": ("id", "_id"),
    "title": ("title",),
    "text": ("text",),
    "vector": ("embeddings", "embedding", "emb", "vector"),
}
_BATCH = 1024


def read(source: Source) -> Iterator[Chunk | Notice | Step]:
    with source.open() as stream:
        # With a buffer and no reading ahead, a large row group is never held whole.
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        columns, entries, done = _columns(file.schema_arrow.names), corpus.Entries("Rows"), 0
        for batch in file.iter_batches(_BATCH, columns=list(columns.values()), use_threads=False):
            yield Step("Reading", done, file.metadata.num_rows)
            cells = {
                role: batch[columns[role]].to_pylist() if role in columns else [None] * len(batch)
                for role in ("id", "title", "text")
            }
            vectors = _vectors(batch[columns["vector"]]) if "vector" in columns else None
            for row, (id_, title, text) in enumerate(zip(*cells.values(), strict=True)):
                chunks = entries.chunks(_as_text(id_), _as_text(title) or "", _as_text(text) or "")
                if vectors is not None and len(chunks) == 1:
                    chunks = [replace(chunks[0], vector=vectors[row].tobytes())]
                yield from chunks
            done += len(batch)
        yield from entries.notices()


def _columns(names: list[str]) -> dict[str, str]:
    spelt = {name.strip().lower(): name for name in names}
    columns = {
        role: spelt[found]
        for role, choices in _NAMES.items()
        if (found := next((choice for choice in choices if choice in spelt), None))
    }
    if "text" not in columns:
        raise UnreadableFileError(
            'It has no "text" column. A Parquet corpus has a passage in each row, in columns '
            "called id, title, text and, if it has vectors, embeddings."
        )
    return columns


def _as_text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return None if cell is None else str(cell)


def _vectors(column: Any) -> Any:
    try:
        matrix = np.stack(column.to_numpy(zero_copy_only=False)).astype("<f4")
    except (TypeError, ValueError):
        matrix = np.empty(0)
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise UnreadableFileError(
            "Some of its vectors are missing, aren't numbers or differ in length. Mend them, or "
            "drop that column to have the passages embedded here."
        )
    return matrix
