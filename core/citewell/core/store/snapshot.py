"""The FAISS file: an index of the vectors as they stood at one revision. Only ever a cache.

A clustered index is stored empty, with its clusters after it, and each is read when a search
first probes it. Every part has a checksum, so FAISS sees no byte that hasn't been checked.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import faiss
import numpy as np

from citewell.core.system.paths import replacing

# Magic, encoder id, revision, token, vectors, clusters, the index's bytes; then a CRC-32 of all
# that, the index and the table of clusters.
_HEADER = struct.Struct("<8sqqqqqq")
_CHECKSUM = struct.Struct("<I")
_CLUSTER = struct.Struct("<qqI")  # Where it starts after the table, its vectors, and its CRC-32.
_MAGIC = b"CiWeIdx2"


class DamagedError(Exception):
    """The file was harmed or replaced after it was opened."""


@dataclass(frozen=True)
class Snapshot:
    """`token` is the revision's random number: copies of a knowledge base share revision numbers
    after they part, but not tokens."""

    encoder_id: int
    revision: int
    token: int
    size: int
    index: Any
    unread: dict[int, tuple[int, int, int]] = field(default_factory=dict)  # As in _CLUSTER.

    def load(self, path: Path, clusters: Iterable[int]) -> None:
        if not (wanted := self.unread.keys() & clusters):
            return
        try:
            with path.open("rb") as file:
                for cluster in sorted(wanted):
                    self._load(file, cluster)
        except OSError as error:
            raise DamagedError from error

    def _load(self, file: BinaryIO, cluster: int) -> None:
        start, count, expected = self.unread[cluster]
        file.seek(start)
        block = file.read(count * (8 + self.index.code_size))
        if zlib.crc32(block) != expected:
            raise DamagedError
        ids, codes = np.frombuffer(block, "<i8", count), np.frombuffer(block, "u1", -1, 8 * count)
        self.index.invlists.add_entries(cluster, count, faiss.swig_ptr(ids), faiss.swig_ptr(codes))
        del self.unread[cluster]


def read(path: Path) -> Snapshot | None:
    """None if the file is missing or damaged."""
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER.size)
            magic, encoder_id, revision, token, size, clusters, length = _HEADER.unpack(header)
            (expected,) = _CHECKSUM.unpack(file.read(_CHECKSUM.size))
            whole = length + clusters * _CLUSTER.size
            if magic != _MAGIC or not 0 <= whole <= path.stat().st_size:
                return None
            body, base = file.read(whole), file.tell()
        if zlib.crc32(body, zlib.crc32(header)) != expected:
            return None
        index = faiss.deserialize_index(np.frombuffer(body, "u1", length))
    except (OSError, struct.error, RuntimeError):
        return None
    unread = {
        cluster: (base + start, count, checksum)
        for cluster, (start, count, checksum) in enumerate(_CLUSTER.iter_unpack(body[length:]))
        if count
    }
    return Snapshot(encoder_id, revision, token, size, index, unread)


def write(path: Path, snapshot: Snapshot, empty: Any = None) -> None:
    """`empty` is a clustered index as it was before any vector was added.

    Failing to write, as on a full disk, is no error: it costs only a rebuild next time.
    """
    index = faiss.serialize_index(snapshot.index if empty is None else empty).tobytes()
    table, start = [], 0
    for count, block in _clusters(snapshot.index):
        table.append(_CLUSTER.pack(start, count, zlib.crc32(block)))
        start += len(block)
    stamp = snapshot.encoder_id, snapshot.revision, snapshot.token, snapshot.size
    header, body = _HEADER.pack(_MAGIC, *stamp, len(table), len(index)), index + b"".join(table)
    with suppress(OSError), replacing(path, private=True) as scratch, scratch.open("wb") as file:
        file.write(header + _CHECKSUM.pack(zlib.crc32(body, zlib.crc32(header))))
        file.write(body)
        file.writelines(block for _, block in _clusters(snapshot.index))


def _clusters(index: Any) -> Iterator[tuple[int, bytes]]:
    """Each cluster's count, and its ids followed by its codes."""
    for cluster in range(getattr(index, "nlist", 0)):
        lists, block = index.invlists, b""
        if count := lists.list_size(cluster):
            ids = faiss.rev_swig_ptr(lists.get_ids(cluster), count)
            codes = faiss.rev_swig_ptr(lists.get_codes(cluster), count * index.code_size)
            block = ids.tobytes() + codes.tobytes()
        yield count, block
