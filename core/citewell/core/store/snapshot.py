"""The FAISS file: an index of the vectors as they stood at one revision. Only ever a cache."""

import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import faiss

from citewell.core.paths import replacing

_HEADER = struct.Struct("<8sqqqI")  # Magic, encoder id, revision, token, CRC-32 of the rest.
_MAGIC = b"CiWeIdx1"


@dataclass(frozen=True)
class Snapshot:
    """`token` is the revision's random number: copies of a knowledge base share revision numbers
    after they part, but not tokens."""

    encoder_id: int
    revision: int
    token: int
    index: faiss.Index


def read(path: Path) -> Snapshot | None:
    """None if the file is missing or damaged. FAISS sees no byte that hasn't been checked."""
    try:
        with path.open("rb") as file:
            magic, encoder_id, revision, token, expected = _HEADER.unpack(file.read(_HEADER.size))
            checksum = 0
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
            if (magic, checksum) != (_MAGIC, expected):
                return None
            file.seek(_HEADER.size)
            # Through a callback, since FAISS can't open non-ASCII paths on Windows.
            reader = faiss.PyCallbackIOReader(file.read)  # type: ignore[attr-defined]
            index = faiss.read_index(reader)
    except (OSError, struct.error, RuntimeError):
        return None
    return Snapshot(encoder_id, revision, token, index)


def write(path: Path, snapshot: Snapshot) -> None:
    """Failing to write, as on a full disk, is no error: it costs only a rebuild next time."""
    checksum = 0

    def put(block: bytes) -> int:
        nonlocal checksum
        checksum = zlib.crc32(block, checksum)
        return file.write(block)

    with suppress(OSError, RuntimeError), replacing(path) as scratch, scratch.open("wb") as file:
        file.seek(_HEADER.size)
        faiss.write_index(snapshot.index, faiss.PyCallbackIOWriter(put))  # type: ignore[attr-defined]
        file.seek(0)
        stamp = snapshot.encoder_id, snapshot.revision, snapshot.token
        file.write(_HEADER.pack(_MAGIC, *stamp, checksum))
