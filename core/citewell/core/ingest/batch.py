"""Importing many files: those that a person names, or whatever changed in watched folders."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.ingest.importer import Importer
from citewell.core.ingest.survey import listed, survey
from citewell.core.ingest.walk import Entry
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT, Pausable, Progress
from citewell.core.records.documents import FileReport, storable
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
            entries += listed(kb.files.watch(path, excludes), progress)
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
    found = survey(kb.files, progress)
    entries, gone = found.entries, {file.path: file for file in (*found.missing, *found.excluded)}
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
