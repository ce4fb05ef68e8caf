"""Documents: listing them, and tying each file's content to exactly one."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.records.documents import (
    Backlog,
    Document,
    FileReport,
    FileStatus,
    counted,
    storable,
)
from citewell.core.store.database import Database, as_json
from citewell.core.store.files import Files, Stamp
from citewell.core.store.keywords import Keywords
from citewell.core.store.staging import Staging, Upset

# With no encoder yet, there is no queue and nothing has a vector.
_PENDING = """
    SELECT document_id FROM encoders CROSS JOIN unembedded ON encoder_id = encoders.id
    CROSS JOIN passages USING (text_key) WHERE role = 'current' AND state = 'active'
    UNION SELECT document_id FROM passages WHERE state = 'active' AND id > iif(
        EXISTS (SELECT 1 FROM encoders), (SELECT max(id) FROM passages), 0)"""


@dataclass(frozen=True)
class Removal:
    names: tuple[str, ...]
    copies: tuple[str, ...]  # Paths that weren't named, and that keep a removed file's content.


@dataclass(frozen=True)
class Reading:
    """What goes with a file's staged passages."""

    reader: int = 1  # Its version.
    message: str | None = None
    successors: Mapping[int, int] = field(default_factory=dict)  # As `Staging.publish` takes them.


class Documents:
    def __init__(self, db: Database) -> None:
        self._db, self._files, self._staging = db, Files(db), Staging(db)

    def all(self) -> list[Document]:
        with self._db.reading():
            pending = set(self._db.column(_PENDING))
            found = self._db.rows(
                """SELECT id, name, message, (SELECT json_group_array(path) FROM (
                    SELECT path FROM files WHERE document_id = documents.id ORDER BY rowid)),
                (SELECT count(*) FROM passages
                    WHERE document_id = documents.id AND state != 'deleted') AS size,
                coalesce((SELECT date(max(modified_ns) / 1e9, 'unixepoch', 'localtime')
                    FROM files WHERE document_id = documents.id), date(added_at, 'localtime'))
                FROM documents WHERE kind != 'note' OR size ORDER BY name COLLATE NOCASE, id"""
            )
        return [
            Document(
                id_,
                name,
                tuple(json.loads(paths)),
                size,
                id_ in pending,
                date.fromisoformat(day),
                message,
            )
            for id_, name, message, paths, size, day in found
        ]

    def backlog(self) -> Backlog:
        return Backlog(
            pending=self._db.value(f"SELECT count(*) FROM ({_PENDING})"),
            failed=self._db.value("SELECT count(*) FROM files WHERE error IS NOT NULL"),
        )

    def find(self, wanted: str) -> list[int]:
        """The ids that a path, a file's name, `#id` or a folder stands for."""
        wanted, path = storable(wanted), _as_path(wanted)
        known = self._files.get(path)
        if known and known.document_id:
            return [known.document_id]
        documents = self.all()
        for fold in (str, str.casefold):
            named = [d for d in documents if fold(wanted) in map(fold, _names(d))]
            if len(named) == 1:
                return [named[0].id]
            if named:
                choices = ", ".join(d.paths[0] if d.paths else f"#{d.id}" for d in named[:10])
                raise RequestError(f"Several documents are called '{wanted}'. Say which: {choices}")
        inside = {file.document_id for file in self._files.under(path) if file.document_id}
        if not inside or not wanted.strip():
            raise RequestError(
                f"There is no document called '{wanted}' here. 'citewell documents' lists them."
            )
        return sorted(inside)

    def find_all(self, wanted: Iterable[str]) -> tuple[int, ...] | None:
        """As `find`, for a filter: naming nothing gives None, which stands for every document."""
        return tuple(dict.fromkeys(id_ for name in wanted for id_ in self.find(name))) or None

    def remove(self, ids: Iterable[int], paths: Iterable[Path] = ()) -> None:
        """Remove documents whole, and single files, failed or not. Syncs then leave them out."""
        among, whole = "IN (SELECT value FROM json_each(?))", as_json(ids)
        chosen, which = [whole, as_json(map(str, paths))], f"document_id {among} OR path {among}"
        with self._db.writing():
            touched = self._db.column(
                f"SELECT DISTINCT document_id FROM files WHERE {which}", chosen
            )
            self._db.run(
                f"""UPDATE files SET document_id = NULL, error = NULL,
                dismissed_hash = (SELECT content_hash FROM documents WHERE id = document_id)
                WHERE {which}""",
                chosen,
            )
            self._db.run(f"DELETE FROM documents WHERE id {among}", [whole])
            for document_id in filter(None, touched):
                self._follow_paths(document_id)

    def remove_named(self, wanted: Iterable[str]) -> Removal:
        """Remove what `find` finds, and failed files by name or path: all of them, or none.

        A watched folder that is named stops being watched.
        """
        with self._db.writing():
            files, before = self._files.all(), {d.id: d for d in self.all()}
            whole: set[int] = set()
            singles: dict[Path, int | None] = {}
            for name in wanted:
                path = _as_path(name)
                named = [
                    f for f in files if name and not f.dismissed and _means(name, path, f.path)
                ]
                failed = [file for file in named if file.document_id is None]
                ids = set() if failed and failed == named else set(self.find(name))
                singles |= {
                    f.path: f.document_id
                    for f in named
                    if f.document_id in ids or f.document_id is None
                }
                whole |= ids - set(singles.values())
                self._db.run("DELETE FROM folders WHERE path = ?", [str(path)])
            self.remove(whole, singles)
            touched = set(singles.values())
            copies = [document.paths[0] for document in self.all() if document.id in touched]
        return Removal(
            (*(before[id_].name for id_ in whole), *(p.name for p in singles)), tuple(copies)
        )

    def size(self, document_id: int) -> int:
        count = "SELECT count(*) FROM passages WHERE document_id = ? AND state != 'deleted'"
        return int(self._db.value(count, [document_id]))

    def content_hash(self, document_id: int) -> str | None:
        query = "SELECT content_hash FROM documents WHERE id = ?"
        content_hash: str | None = self._db.value(query, [document_id])
        return content_hash

    def link(self, path: Path, stamp: Stamp, content_hash: str) -> FileReport | None:
        """Tie a path to content that is stored already. None if the content is new."""
        with self._db.writing():
            found = self._db.rows(
                "SELECT id, name FROM documents WHERE content_hash = ?", [content_hash]
            )
            if not found:
                return None
            (document_id, name), previous = found[0], self._document_at(path)
            self._files.record(path, stamp, document_id)
            if previous == document_id:
                return FileReport(str(path), "unchanged", self.size(document_id))
            if previous:
                if not self._paths(previous):
                    self._staging.rescue_edits(previous, document_id)
                self._follow_paths(previous)
            return FileReport(str(path), "duplicate", 0, f"The same content as {name}.")

    def publish(
        self, path: Path, stamp: Stamp, content_hash: str, kind: str, reading: Reading | None
    ) -> FileReport:
        """Store the staged passages as the file's content: all of them or, on a crash, none."""
        with self._db.writing():
            if report := self.link(path, stamp, content_hash):  # Another program was quicker.
                return report
            previous = document_id = self._document_at(path)
            if document_id is None or len(self._paths(document_id)) > 1:
                insert = "INSERT INTO documents (kind, name) VALUES (?, ?)"
                document_id = self._db.run(insert, [kind, path.name])
            self._db.run(
                "UPDATE documents SET content_hash = ? WHERE id = ?", [content_hash, document_id]
            )
            self._files.record(path, stamp, document_id)
            if previous and previous != document_id:  # One of several copies went its own way.
                self._staging.copy_work(previous, document_id)
                self._follow_paths(previous)
            notes = self.replace_passages(document_id, reading or Reading())
            status: FileStatus = "updated" if previous else "added"
            return FileReport(str(path), status, self.size(document_id), notes)

    def replace_passages(self, document_id: int, reading: Reading) -> str | None:
        """Make the staged passages the document's, and say what its owner should know."""
        with self._db.writing():
            self._db.run(
                "UPDATE documents SET message = ?, reader = ? WHERE id = ?",
                [reading.message, reading.reader, document_id],
            )
            upset = self._staging.publish(document_id, reading.successors)
        return " ".join(filter(None, [reading.message, *_explain(upset)])) or None

    def is_outdated(self, document_id: int, reader: int) -> bool:
        """Whether its passages came from an older version of the reader."""
        query = "SELECT 1 FROM documents WHERE id = ? AND kind = 'file' AND reader < ?"
        return bool(self._db.value(query, [document_id, reader]))

    def forget(self, path: Path) -> None:
        """The file is gone. Its document goes too, unless another path has the same content."""
        with self._db.writing():
            document_id = self._document_at(path)
            self._db.run("DELETE FROM files WHERE path = ?", [str(path)])
            if document_id:
                self._follow_paths(document_id)

    def _document_at(self, path: Path) -> int | None:
        known = self._files.get(path)
        return known.document_id if known else None

    def _paths(self, document_id: int) -> list[str]:
        oldest_first = "SELECT path FROM files WHERE document_id = ? ORDER BY rowid LIMIT 2"
        return self._db.column(oldest_first, [document_id])

    def _follow_paths(self, document_id: int) -> None:
        """A document is named after its oldest path, and lasts until its last one goes."""
        paths = self._paths(document_id)
        if not paths:
            self._db.run("DELETE FROM documents WHERE id = ?", [document_id])
        elif self._db.rows(
            "UPDATE documents SET name = :name WHERE id = :id AND name != :name RETURNING 1",
            {"name": Path(paths[0]).name, "id": document_id},
        ):
            Keywords(self._db).renamed(document_id)


def _as_path(name: str) -> Path:
    return Path(os.path.realpath(storable(name)))


def _means(name: str, as_path: Path, file: Path) -> bool:
    return name.casefold() == file.name.casefold() or file.is_relative_to(as_path)


def _names(document: Document) -> set[str]:
    return {document.name, f"#{document.id}", *(Path(path).name for path in document.paths)}


def _explain(upset: Upset) -> Iterable[str]:
    if upset.conflicts:
        yield (
            f"The text changed under {counted(upset.conflicts, 'edited passage')}: both versions "
            "are kept, and yours is marked as a conflict."
        )
    if upset.unhidden:
        yield (
            f"The text changed under {counted(upset.unhidden, 'muted or deleted passage')}: "
            "any text that took its place can be cited."
        )
