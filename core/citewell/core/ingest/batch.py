"""Importing many files: those that a person names, or whatever changed in watched folders."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.ingest.importer import Importer
from citewell.core.ingest.walk import Entry, is_excluded, walk
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT, Pausable, Progress
from citewell.core.records.documents import FileReport, storable
from citewell.core.store.files import Folder, KnownFile
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.text.parser import Parser


def add(
    kb: KnowledgeBase,
    paths: Iterable[Path],
    *,
    password: str | None = None,
    excludes: Sequence[str] | None = None,
    vectors: GivenVectors | None = None,
    progress: Progress = SILENT,
) -> Iterator[FileReport]:
    """Import files and folders, reporting on each file once it is stored. Folders get watched."""
    entries: list[Entry] = []
    for named in paths:
        path = Path(os.path.realpath(named))
        if path.is_dir() and storable(str(path)) == str(path):
            entries += _listed(kb.files.watch(path, excludes), progress)
        else:
            entries.append(Entry(path))
    with Parser() as parser:
        importer = Importer(kb, parser, _reporting(vectors, progress), password)
        yield from _take_each(importer, entries, progress)


def sync(
    kb: KnowledgeBase,
    *,
    password: str | None = None,
    vectors: GivenVectors | None = None,
    progress: Progress = SILENT,
) -> Iterator[FileReport]:
    """Follow new, changed, moved and deleted files in the watched folders.

    A file that was added on its own is read again if it changed, and kept if it went.
    """
    entries, gone = _survey(kb, progress)
    # New paths are linked before old ones are dropped, so a moved file keeps its passages.
    leaving = {file.document_id: file.path for file in gone.values() if file.document_id}
    with Parser() as parser:
        importer = Importer(kb, parser, _reporting(vectors, progress), password, automatic=True)
        for report in _take_each(importer, entries, progress):
            now = kb.files.get(Path(report.path)) if report.status == "duplicate" else None
            if now and now.document_id and (old := leaving.pop(now.document_id, None)):
                kb.documents.forget(gone.pop(old).path)
                size = kb.documents.size(now.document_id)
                yield FileReport(report.path, "moved", size, f"From {old}")
            else:
                yield report
    for file in gone.values():
        progress.check()
        kb.documents.forget(file.path)
        if file.document_id:
            yield FileReport(str(file.path), "removed")


def _reporting(vectors: GivenVectors | None, progress: Progress) -> GivenVectors:
    return replace(vectors or GivenVectors(Loader()), progress=progress)


def _survey(kb: KnowledgeBase, progress: Progress) -> tuple[list[Entry], dict[Path, KnownFile]]:
    """What is there now, and the known files that have really gone."""
    folders = kb.files.folders()
    entries = [entry for folder in folders for entry in _listed(folder, progress)]
    wanted = {entry.path for entry in entries if not entry.skipped}
    unavailable = {entry.path for entry in entries if entry.unreadable}
    gone: dict[Path, KnownFile] = {}
    for file in (file for file in kb.files.all() if file.path not in wanted):
        holders = [folder for folder in folders if file.path.is_relative_to(folder.path)]
        if not unavailable.isdisjoint(file.path.parents):
            continue
        if os.path.lexists(file.path):  # Added on its own, or excluded since.
            if any(is_excluded(folder, file.path) for folder in holders):
                gone[file.path] = file
            elif not file.dismissed:
                entries.append(Entry(file.path))
        elif holders and (mount := _unplugged(file)):
            unavailable.add(mount)
            entries.append(Entry(mount, unreadable="Its drive isn't connected."))
        elif holders or file.document_id is None:
            gone[file.path] = file
    return [_as_unavailable(entry) for entry in entries if entry.path not in gone], gone


def _listed(folder: Folder, progress: Progress) -> Iterator[Entry]:
    for entry in walk(folder):
        progress.report("Looking for files")
        yield entry


def _take_each(
    importer: Importer, entries: Iterable[Entry], progress: Progress
) -> Iterator[FileReport]:
    distinct: dict[Path, Entry] = {}
    for entry in entries:  # A file that one folder leaves out may be wanted on its own.
        if entry.path not in distinct or distinct[entry.path].skipped:
            distinct[entry.path] = entry
    for done, entry in enumerate(distinct.values()):
        name = storable(str(entry.path))
        if entry.skipped:
            yield FileReport(name, "skipped", 0, entry.skipped)
        elif entry.unreadable:
            yield FileReport(name, "failed", 0, entry.unreadable)
        else:
            share = _OneFile(progress, storable(entry.path.name), done, len(distinct))
            share.report("")
            yield importer.take(entry.path, share)


def _as_unavailable(entry: Entry) -> Entry:
    if not entry.unreadable:
        return entry
    kept = f"{entry.unreadable} Its documents are kept until it is available again."
    return replace(entry, skipped=kept, unreadable=None)


def _unplugged(file: KnownFile) -> Path | None:
    """An unplugged drive leaves an empty folder behind, on another device than its files were."""
    for parent in file.path.parents:
        try:
            elsewhere = str(parent.stat().st_dev) != file.stamp.device
            return parent if elsewhere and not any(parent.iterdir()) else None
        except OSError:
            continue
    return None


@dataclass(frozen=True)
class _OneFile:
    """Shows a file's pages as part of the whole import."""

    whole: Progress
    name: str
    done: int
    total: int

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if total and self.total == 1:
            self.whole.report(Pausable(f"Reading {self.name}"), done, total)
        else:
            page = f", page {done:,} of {total:,}" if total else ""
            self.whole.report(Pausable(f"Reading {self.name}{page}"), self.done, self.total)

    def check(self) -> None:
        self.whole.check()
