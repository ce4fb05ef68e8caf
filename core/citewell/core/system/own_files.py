"""Writing an export or a report to a place that the person named, without losing what is there.

The home folder records what Citewell wrote at each path, as hashes. Any other file, and one that
has been changed since, is replaced only if the person says so.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.system import paths

FOLDER = "written"


def require_replaceable(path: Path, force: bool) -> None:
    """Raise RequestError if writing to `path` would lose a file that isn't Citewell's own."""
    if not force and os.path.lexists(path) and _digest(path) not in _recorded(path):
        raise RequestError(
            f"{path} exists, and isn't an unchanged file that Citewell wrote there. Choose another "
            "name, or add --force to replace it."
        )


def write(path: Path, content: bytes, force: bool, *, private: bool = False) -> None:
    """Write a file whole, and record that it is Citewell's."""
    with paths.replacing(path, private=private) as scratch:
        scratch.write_bytes(content)
        require_replaceable(path, force)
        # The earlier content stays on record, in case the program is killed before the rename.
        known = [_digest(scratch), *({_digest(path)} & _recorded(path))]
        with suppress(OSError):  # A read-only home folder is no reason not to export.
            _record(path).parent.mkdir(parents=True, exist_ok=True)
            with paths.replacing(_record(path), private=True) as record:
                record.write_text(" ".join(filter(None, known)))


def _digest(path: Path) -> str | None:
    if not path.is_symlink() and path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _recorded(path: Path) -> set[str]:
    try:
        return set(_record(path).read_text(errors="replace").split())
    except OSError:
        return set()


def _record(path: Path) -> Path:
    place = path.absolute().parent.resolve() / path.name
    return paths.home() / FOLDER / hashlib.sha256(bytes(place)).hexdigest()[:32]
