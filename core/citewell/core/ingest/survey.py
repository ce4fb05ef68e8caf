"""What a sync finds: the files that are there, those that have gone, and those merely away."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from citewell.core.ingest.walk import Entry, is_excluded, walk
from citewell.core.progress import Pausable, Progress
from citewell.core.store.files import Files, Folder, KnownFile
from citewell.core.text import formats

_LITTER = ("desktop.ini", "thumbs.db")  # As with hidden files, the system puts them anywhere.


@dataclass(frozen=True)
class Survey:
    entries: tuple[Entry, ...]
    known: Mapping[Path, KnownFile]
    missing: tuple[KnownFile, ...]
    excluded: tuple[KnownFile, ...]  # Imported before a pattern left them out.


def survey(files: Files, progress: Progress) -> Survey:
    folders, known = files.folders(), files.all()
    entries = [
        entry
        for folder in folders
        for entry in _with_new_format_remarks(folder, listed(folder, progress), known)
    ]
    wanted = {entry.path for entry in entries if not entry.skipped}
    unavailable = {entry.path for entry in entries if entry.unreadable}
    mounts = _Mounts(file for file in known if file.path in wanted)
    missing, excluded = [], []
    for file in (file for file in known if file.path not in wanted):
        holders = [folder for folder in folders if file.path.is_relative_to(folder.path)]
        if not unavailable.isdisjoint(file.path.parents):
            continue
        if os.path.lexists(file.path):
            if any(is_excluded(folder, file.path) for folder in holders):
                excluded.append(file)
            elif not file.dismissed:  # It was added on its own.
                entries.append(Entry(file.path))
        elif os.path.lexists(file.path.with_name(f".{file.path.name}.icloud")):
            entries.append(Entry(file.path, skipped="It is in iCloud only. Its document is kept."))
        elif holders and (mount := mounts.unplugged(file)):
            unavailable.add(mount)
            entries.append(Entry(mount, unreadable="Its drive isn't connected."))
        elif holders or file.document_id is None:
            missing.append(file)
    left_out = {file.path for file in excluded}
    present = (_as_unavailable(entry) for entry in entries if entry.path not in left_out)
    return Survey(
        tuple(present), {file.path: file for file in known}, tuple(missing), tuple(excluded)
    )


def listed(folder: Folder, progress: Progress) -> Iterator[Entry]:
    for entry in walk(folder):
        progress.report(Pausable("Looking for files"))
        yield entry


def _with_new_format_remarks(
    folder: Folder, entries: Iterable[Entry], known: Iterable[KnownFile]
) -> Iterator[Entry]:
    """Add a remark to each file of a format that wasn't read when the folder was last synced."""
    readers = (file.reader for file in known if file.path.is_relative_to(folder.path))
    last_synced_by = max(readers, default=0)
    for entry in entries:
        format_ = formats.known_format(entry.path)
        if format_ and format_.since > max(last_synced_by, 1):
            suffix = formats.suffix_of(entry.path)
            remark = (
                f"New: Citewell now reads {suffix} files. To keep them out, give this folder the "
                f"exclude pattern *{suffix}."
            )
            entry = replace(entry, remark=remark)
        yield entry


def _as_unavailable(entry: Entry) -> Entry:
    if not entry.unreadable:
        return entry
    kept = f"{entry.unreadable} Its documents are kept until it is available again."
    return replace(entry, skipped=kept, unreadable=None)


class _Mounts:
    """An unplugged drive leaves an empty folder or none, on another device than its files were.

    A drive's number may also change when it is plugged in again. Its other files tell that apart.
    """

    def __init__(self, present: Iterable[KnownFile]) -> None:
        self._present, self._is_empty = present, cache(_is_empty)

    @cached_property
    def _in_use(self) -> set[tuple[Path, str]]:
        beside = {(file.path.parent, file.stamp.device) for file in self._present}
        return {(folder, device) for at, device in beside for folder in (at, *at.parents)}

    def unplugged(self, file: KnownFile) -> Path | None:
        """Where the missing file's drive belongs, if it is the drive that has gone."""
        device, below = file.stamp.device, file.path
        for parent in file.path.parents:
            try:
                if not device or str(parent.stat().st_dev) == device:
                    return None
                if self._is_empty(parent):
                    return parent
                return None if below == file.path or (parent, device) in self._in_use else below
            except OSError:
                below = parent
        return None


def _is_empty(folder: Path) -> bool:
    return all(each.name[0] == "." or each.name.lower() in _LITTER for each in folder.iterdir())
