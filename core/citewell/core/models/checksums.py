"""Whether a downloaded model's files are still what the hub sent.

Zeroed weights load without complaint, and give wrong answers. Reading them all takes seconds, so
a file that was found sound is read again only once its size or times have changed.
"""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

from citewell.core.system.paths import replacing

_CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def matches(file: Path, etag: str) -> bool:
    """A large file's ETag is its SHA-256, and a small one's is its Git hash. Others say nothing."""
    if not _CHECKSUM.fullmatch(etag):
        return True
    git_header = b"blob %d\0" % file.stat().st_size
    start = hashlib.sha256() if len(etag) == 64 else hashlib.sha1(git_header, usedforsecurity=False)
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: start).hexdigest() == etag


def remember(file: Path, etag: str, is_same: bool) -> None:
    """What `matches` has just said."""
    with suppress(OSError):
        _record(file).parent.mkdir(parents=True, exist_ok=True)
        with replacing(_record(file)) as scratch:
            scratch.write_text(json.dumps([etag, _stamp(file) if is_same else None]))


def is_sound(folder: Path, *, thorough: bool = False) -> bool:
    """`thorough` reads every file, which also finds what a failing disk has changed."""
    return all(_is_sound(file, thorough) for file in folder.rglob("*") if file.is_file())


def _is_sound(file: Path, thorough: bool) -> bool:
    try:
        etag, stamp = json.loads(_record(file).read_bytes())
    except (OSError, ValueError, TypeError):
        etag, stamp = "", None
    if file.is_symlink():
        # The first link leads to a blob named after its ETag. That may itself lead to a blob
        # that several models share, which is named by another kind of hash.
        etag = file.readlink().name
    if stamp == _stamp(file) and not thorough:
        return True
    is_same = matches(file, etag)
    remember(file, etag, is_same)
    return is_same


def _record(file: Path) -> Path:
    name = hashlib.sha256(bytes(file)).hexdigest()[:32]
    return Path(constants.HF_ASSETS_CACHE, "citewell", "checked", name)


def _stamp(file: Path) -> list[int]:
    stat = file.stat()
    return [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
