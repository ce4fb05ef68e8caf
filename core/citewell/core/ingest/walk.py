"""Finding the files in a folder, and saying which are passed over."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from pathspec import GitIgnoreSpec

from citewell.core.records.documents import folded
from citewell.core.store.files import Folder
from citewell.core.text import clutter
from citewell.core.text.formats import known_format
from citewell.core.text.limits import MEGABYTE, WATCHED_DATA_BYTES

_Ignored = tuple[Path, GitIgnoreSpec]  # A folder, and the patterns of its .gitignore.

_GITIGNORE = ".gitignore"
_NO_ENDING = "It has no file ending. Add it by name to read it as text."


@dataclass(frozen=True)
class Entry:
    path: Path
    skipped: str | None = None  # Why it is left out on purpose.
    unreadable: str | None = None  # Why a folder can't be listed.
    remark: str | None = None  # What its report should add, once it is stored.


def walk(folder: Folder) -> Iterator[Entry]:
    """Every file below, in name order. A folder that is left out is one entry."""
    waiting: list[tuple[Path, tuple[_Ignored, ...]]] = [(folder.path, ())]
    while waiting:
        current, ignored = waiting.pop()
        try:
            with os.scandir(current) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            yield Entry(current, unreadable=f"The folder can't be opened: {error.strerror}.")
            continue
        names = [child.name for child in children]
        if current != folder.path and (reason := clutter.reason_for_contents(names)):
            yield Entry(current, skipped=reason)
            continue
        ignored += tuple(_ignored_in(current)) if _GITIGNORE in names else ()
        folders = []
        for child in children:
            path, is_folder = Path(child.path), child.is_dir(follow_symlinks=False)
            if reason := _reason(folder, path, is_folder, names.copy):
                yield Entry(path, skipped=reason)
            elif is_folder:
                folders.append((path, ignored))
            elif os.path.isdir(path):  # noqa: PTH112 (it never raises)
                yield Entry(path, skipped="A link to a folder. Add that folder itself.")
            else:
                yield Entry(path, _unwanted_data(path, ignored) if path.suffix else _NO_ENDING)
        waiting += reversed(folders)


def exclusion(folder: Folder, path: Path) -> str | None:
    """Say why a path in the folder is left out, as far as the names in it can tell."""
    above = [each for each in path.parents if each.is_relative_to(folder.path)][:-1]
    steps = (*above, path) if path != folder.path else ()
    return next(filter(None, (_reason(folder, at, at != path, list) for at in steps)), None)


def _reason(
    folder: Folder, path: Path, is_folder: bool, beside: Callable[[], Collection[str]]
) -> str | None:
    if reason := clutter.hidden_reason(path.name):
        return reason
    if is_excluded(folder, path):
        return "It matches one of the folder's exclude patterns."
    if is_folder:
        return clutter.reason_for_folder(path.name, beside)
    return clutter.reason_for_file(path.relative_to(folder.path))


def _ignored_in(folder: Path) -> Iterator[_Ignored]:
    with suppress(OSError, ValueError):
        if (file := folder / _GITIGNORE).is_file():
            lines = file.read_text("utf-8-sig", "replace").splitlines()
            yield folder, GitIgnoreSpec.from_lines(lines)


def _unwanted_data(path: Path, ignored: Sequence[_Ignored]) -> str | None:
    """Say why a file of code or data is skipped, if a .gitignore lists it or it is too large.

    People keep private papers out of git too, so .gitignore doesn't count for other documents.
    """
    known = known_format(path)
    if not (known and known.is_machine_made):
        return None
    verdicts = (spec.check_file(path.relative_to(top)).include for top, spec in reversed(ignored))
    if next((verdict for verdict in verdicts if verdict is not None), False):
        return "A .gitignore file lists it. Add it by name to read it."
    with suppress(OSError):
        if path.stat().st_size > WATCHED_DATA_BYTES:
            limit = WATCHED_DATA_BYTES // MEGABYTE
            return f"It is over {limit} MB of a program's data. Add it by name to read it."
    return None


def is_excluded(folder: Folder, path: Path) -> bool:
    """Patterns are tried, in any letter case, on each name in the path and each start of it."""
    relative = Path(folded(str(path.relative_to(folder.path))))
    spellings = [*relative.parts, *(p.as_posix() for p in (relative, *relative.parents[:-1]))]
    patterns = [folded(pattern).rstrip("/\\") for pattern in folder.excludes]
    return any(fnmatch(spelling, pattern) for pattern in patterns for spelling in spellings)
