"""Finding the files in a folder, and saying which are passed over."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from citewell.core.records.documents import folded
from citewell.core.store.files import Folder

# Hidden files, and the lock and scratch files of office programs and editors.
_NEVER = (".*", "~$*", "*~", "#*#", "*.lock")
_NO_ENDING = "It has no file ending. Add it by name to read it as text."


@dataclass(frozen=True)
class Entry:
    path: Path
    skipped: str | None = None  # Why it is left out on purpose.
    unreadable: str | None = None  # Why a folder can't be listed.


def walk(folder: Folder) -> Iterator[Entry]:
    """Every file below, in name order. A folder that is left out is one entry."""
    waiting = [folder.path]
    while waiting:
        current = waiting.pop()
        try:
            with os.scandir(current) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            yield Entry(current, unreadable=f"The folder can't be opened: {error.strerror}.")
            continue
        folders = []
        for child in children:
            path = Path(child.path)
            if reason := exclusion(folder, path):
                yield Entry(path, skipped=reason)
            elif child.is_dir(follow_symlinks=False):
                folders.append(path)
            elif os.path.isdir(path):  # noqa: PTH112 (it never raises)
                yield Entry(path, skipped="A link to a folder. Add that folder itself.")
            else:
                yield Entry(path, skipped=None if path.suffix else _NO_ENDING)
        waiting += reversed(folders)


def exclusion(folder: Folder, path: Path) -> str | None:
    """Why a path in the folder is left out, if it is."""
    names = path.relative_to(folder.path).parts
    if any(fnmatch(name, pattern) for name in names for pattern in _NEVER):
        return "Hidden, or a program's lock file."
    return "It matches one of the folder's exclude patterns." if is_excluded(folder, path) else None


def is_excluded(folder: Folder, path: Path) -> bool:
    """Patterns are tried, in any letter case, on each name in the path and each start of it."""
    relative = Path(folded(str(path.relative_to(folder.path))))
    spellings = [*relative.parts, *(p.as_posix() for p in (relative, *relative.parents[:-1]))]
    patterns = [folded(pattern).rstrip("/\\") for pattern in folder.excludes]
    return any(fnmatch(spelling, pattern) for pattern in patterns for spelling in spellings)
