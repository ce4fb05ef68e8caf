"""Importing many files: those that a person names, or whatever changed in watched folders."""

import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.core.ingest import embedded_notes
from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.ingest.importer import Importer
from citewell.core.ingest.survey import Survey, listed, survey
from citewell.core.ingest.walk import Entry
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT, Pausable, Progress
from citewell.core.records.documents import FileReport, storable
from citewell.core.store.files import KnownFile
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.text.parser import Parser

_HELD = "Most of its files have gone. Their documents stay until you agree to remove them."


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
    named = [Path(os.path.realpath(path)) for path in paths]
    kb.allow(map(str, named))
    for path in named:
        if path.is_dir() and storable(str(path)) == str(path):
            entries += listed(kb.files.watch(path, excludes), progress)
        else:
            entries.append(Entry(path))
    entries, known = _distinct(entries), kb.files.all()
    kb.files.mark_outdated(embedded_notes.outdated(entries, (), known))
    # A note that is added on its own may embed one that a watched folder keeps out.
    has_notes = any(embedded_notes.is_note(entry.path) for entry in entries)
    others = [each for each in kb.files.folders() if has_notes and each.path not in named]
    around = (entry for folder in others for entry in listed(folder, progress))
    withheld = embedded_notes.withheld(_distinct([*entries, *around]), known)
    with Parser() as parser:
        importer = Importer(kb, parser, _reporting(vectors, progress), password, withheld=withheld)
        yield from _take_each(importer, entries, progress)


@dataclass(frozen=True)
class Loss:
    """Most of a watched folder's files have gone at once, which is more often an accident."""

    folder: Path
    missing: frozenset[Path]
    total: int


def sync(
    kb: KnowledgeBase,
    *,
    password: str | None = None,
    vectors: GivenVectors | None = None,
    progress: Progress = SILENT,
    accepts: Callable[[Loss], bool] = lambda loss: True,
) -> Iterator[FileReport]:
    """Follow new, changed, moved and deleted files in the watched folders.

    A file that was added on its own is read again if it changed, and kept if it went. The
    documents of a loss that isn't accepted stay.
    """
    kb.finish_erasing()
    found = survey(kb.files, progress)
    entries, gone = _distinct(found.entries), {f.path: f for f in (*found.missing, *found.excluded)}
    kb.files.mark_outdated(embedded_notes.outdated(entries, gone, found.known.values()))
    withheld = embedded_notes.withheld(entries, found.known.values())
    with Parser() as parser:
        given = _reporting(vectors, progress)
        importer = Importer(kb, parser, given, password, automatic=True, withheld=withheld)
        # Moved files come first, to keep their passages. New text comes last, so that it can take
        # up the work on whatever has gone.
        familiar = _familiar(importer, entries, found.known, progress)
        leaving = {file.document_id: file.path for file in gone.values() if file.document_id}
        for report in _take_each(importer, familiar, progress):
            now = kb.files.get(Path(report.path)) if report.status == "duplicate" else None
            if now and now.document_id and (old := leaving.pop(now.document_id, None)):
                kb.documents.forget(gone.pop(old).path)
                size = kb.documents.size(now.document_id)
                yield FileReport(report.path, "moved", size, f"From {old}")
            else:
                yield report
        for loss in _losses(kb, found, gone):
            if not accepts(loss):
                gone = {path: file for path, file in gone.items() if path not in loss.missing}
                yield FileReport(str(loss.folder), "skipped", 0, _HELD)
        yield from _forget_each(kb, gone.values(), progress)
        taken = set(familiar)
        yield from _take_each(importer, [e for e in entries if e not in taken], progress)


def _familiar(
    importer: Importer,
    entries: Iterable[Entry],
    known: Mapping[Path, KnownFile],
    progress: Progress,
) -> list[Entry]:
    found = []
    for entry in entries:
        progress.report(Pausable("Looking for moved files"))
        if not entry.skipped and importer.knows_from_elsewhere(entry.path, known.get(entry.path)):
            found.append(entry)
    return found


def _losses(kb: KnowledgeBase, found: Survey, unmoved: Container[Path]) -> Iterator[Loss]:
    lost = {file.path for file in found.missing if file.document_id and file.path in unmoved}
    for folder in kb.files.folders() if lost else ():
        held = {file.path for file in kb.files.under(folder.path) if file.document_id}
        if len(held & lost) > max(1, len(held) / 2):
            yield Loss(folder.path, frozenset(held & lost), len(held))


def _forget_each(
    kb: KnowledgeBase, files: Iterable[KnownFile], progress: Progress
) -> Iterator[FileReport]:
    for file in files:
        progress.check()
        message = kb.documents.forget(file.path)
        if file.document_id:
            yield FileReport(str(file.path), "removed", 0, message)


def _reporting(vectors: GivenVectors | None, progress: Progress) -> GivenVectors:
    return replace(vectors or GivenVectors(Loader()), progress=progress)


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    distinct: dict[Path, Entry] = {}
    for entry in entries:  # A file that one folder leaves out may be wanted on its own.
        if entry.path not in distinct or distinct[entry.path].skipped:
            distinct[entry.path] = entry
    return list(distinct.values())


def _take_each(
    importer: Importer, entries: Sequence[Entry], progress: Progress
) -> Iterator[FileReport]:
    for done, entry in enumerate(entries):
        name = storable(str(entry.path))
        if entry.skipped:
            yield FileReport(name, "skipped", 0, entry.skipped)
        elif entry.unreadable:
            yield FileReport(name, "failed", 0, entry.unreadable)
        else:
            share = _OneFile(progress, storable(entry.path.name), done, len(entries))
            share.report("")
            report = importer.take(entry.path, share)
            if entry.remark and report.status == "added":
                report = replace(report, message=f"{entry.remark} {report.message or ''}".strip())
            yield report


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
