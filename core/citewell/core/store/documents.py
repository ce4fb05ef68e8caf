"""Documents: listing them, and tying each file's content to exactly one."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.records.documents import (
    Backlog,
    Document,
    FileReport,
    FileStatus,
    PassageState,
    counted,
)
from citewell.core.store.database import AMONG, Database, as_json
from citewell.core.store.departed import Departed
from citewell.core.store.files import Files, Stamp
from citewell.core.store.kept import Kept
from citewell.core.store.keywords import Keywords
from citewell.core.store.naming import Naming, as_path
from citewell.core.store.staging import Staging, Upset

_FIRST_READER_OF_TABLES = 3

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
class StagedFile:
    """What is stored with a file's staged passages, and where the person's changes go in them."""

    reader: int = 1  # Its version.
    message: str | None = None
    successors: Mapping[int, int] = field(default_factory=dict)  # As `Staging.publish` takes them.
    predecessor: int | None = None
    places: Mapping[int, int] = field(default_factory=dict)  # As `Kept.put_back` takes them.
    hidden: Mapping[int, PassageState] = field(default_factory=dict)  # As `Staging.hide` does.
    borrowed: Collection[int] = ()  # Other documents' kept changes that `hidden` carries on.


class Documents:
    def __init__(self, db: Database) -> None:
        self._db, self._files, self._staging = db, Files(db), Staging(db)
        self._departed, self._kept, self._naming = Departed(db), Kept(db), Naming(db)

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

    def find_all(
        self, wanted: Iterable[str], among: tuple[int, ...] | None = None
    ) -> tuple[int, ...] | None:
        """Return the ids that the names stand for, or `among` (None for all) if there are none."""
        found = (id_ for name in wanted for id_ in self._naming.documents(name, among))
        return tuple(dict.fromkeys(found)) or among

    def find_one(self, wanted: str, among: tuple[int, ...] | None = None) -> int:
        found = self._naming.documents(wanted, among)
        if len(found) > 1:
            raise RequestError(f"'{wanted}' holds {len(found):,} documents. Name one of them.")
        return found[0]

    def remove(self, ids: Iterable[int], paths: Iterable[Path] = ()) -> None:
        """Remove documents whole, and single files, failed or not. Syncs then leave them out.

        The person asked for it, so their edits go too.
        """
        whole, singles = set(ids), as_json(map(str, paths))
        with self._db.writing():
            touched = self._db.rows(
                f"""SELECT document_id, count(*) = (
                    SELECT count(*) FROM files AS every WHERE document_id = files.document_id)
                FROM files WHERE path {AMONG} AND +document_id GROUP BY +document_id""",
                [singles],
            )
            whole |= {id_ for id_, is_last in touched if is_last}
            self._departed.record(whole)
            self._db.run(
                f"""UPDATE files SET document_id = NULL, error = NULL,
                dismissed_hash = (SELECT content_hash FROM documents WHERE id = document_id)
                WHERE document_id {AMONG} OR path {AMONG}""",
                [as_json(whole), singles],
            )
            self._db.run(f"DELETE FROM documents WHERE id {AMONG}", [as_json(whole)])
            self._kept.discard_of(whole)
            self._db.run(
                f"DELETE FROM grid_corrections WHERE document_id {AMONG}", [as_json(whole)]
            )
            for document_id in {id_ for id_, _ in touched} - whole:
                self._name_after_oldest_path(document_id)

    def erase(self, ids: Collection[int]) -> None:
        """As `remove`, for departed ones too. `KnowledgeBase.finish_erasing` must follow."""
        with self._db.writing():
            self.remove(ids)
            self._db.run(f"DELETE FROM roles WHERE document_id {AMONG}", [as_json(ids)])
            self._departed.dismiss(ids)
            self._db.run("UPDATE about SET is_erasing = 1")

    def remove_named(self, wanted: Iterable[str]) -> Removal:
        """Remove documents, and failed files by name or path: all of them, or none.

        A watched folder that is named stops being watched.
        """
        with self._db.writing():
            whole: set[int] = set()
            singles: dict[Path, int | None] = {}
            for name in wanted:
                named = [file for file in self._naming.files(name) if not file.dismissed]
                all_failed = named and not any(file.document_id for file in named)
                ids = set() if all_failed else set(self._naming.documents(name))
                own = {
                    f.path: f.document_id
                    for f in named
                    if f.document_id in ids or not f.document_id
                }
                singles |= own
                whole |= ids - set(own.values())
                self._db.run("DELETE FROM folders WHERE path = ?", [str(as_path(name))])
            names = [each.name for each in self._departed.identify(whole)]
            self.remove(whole, singles)
            touched = self._departed.identify(filter(None, singles.values()))
        copies = tuple(each.path for each in touched if each.is_present and each.path)
        return Removal((*names, *(path.name for path in singles)), copies)

    def size(self, document_id: int) -> int:
        count = "SELECT count(*) FROM passages WHERE document_id = ? AND state != 'deleted'"
        return int(self._db.value(count, [document_id]))

    def content_hash(self, document_id: int) -> str | None:
        query = "SELECT content_hash FROM documents WHERE id = ?"
        content_hash: str | None = self._db.value(query, [document_id])
        return content_hash

    def has_file(self, document_id: int) -> bool:
        """Whether it came from a file, even one that can't be reached from here."""
        return bool(self._paths(document_id))

    def has_met(self, content_hash: str) -> bool:
        """Whether this content is here, or once was."""
        here = self._db.value("SELECT id FROM documents WHERE content_hash = ?", [content_hash])
        return bool(here or self._departed.with_content(content_hash))

    def link(self, path: Path, stamp: Stamp, content_hash: str) -> FileReport | None:
        """Tie a path to content that is stored already. None if the content is new."""
        with self._db.writing():
            found = self._db.rows(
                "SELECT id, name FROM documents WHERE content_hash = ?", [content_hash]
            )
            if not found:
                return None
            (document_id, name), previous = found[0], self._document_at(path)
            if path.is_absolute():
                self._files.drop_relative_paths(document_id)
            self._files.record(path, stamp, document_id)
            if previous == document_id:
                return FileReport(str(path), "unchanged", self.size(document_id))
            notes = [f"The same content as {name}."]
            if previous and self._leave(previous, path):
                self._departed.succeed(previous, document_id)
                put_back = self._kept.put_back(document_id, 0, {}, from_others=False)
                Keywords(self._db).catch_up(document_id)
                notes += _explain_kept(put_back, self._kept.count([previous]))
            return FileReport(str(path), "duplicate", 0, " ".join(notes))

    def predecessor(self, path: Path, content_hash: str) -> int | None:
        """The departed document that the file's staged passages carry on, if there is one."""
        same = self._departed.with_content(content_hash)
        if same or self._document_at(path):
            return same
        return self._departed.predecessor(path, self._staging.texts())

    def publish(
        self, path: Path, stamp: Stamp, content_hash: str, kind: str, staged: StagedFile | None
    ) -> FileReport:
        """Store the staged passages as the file's content: all of them or, on a crash, none."""
        staged = staged or StagedFile()
        with self._db.writing():
            if report := self.link(path, stamp, content_hash):  # Another program was quicker.
                return report
            previous = document_id = self._document_at(path)
            returning = None
            if document_id is None or len(self._paths(document_id)) > 1:
                returning = self._departed.take_back(content_hash)
                insert = "INSERT INTO documents (id, kind, name) VALUES (?, ?, ?)"
                document_id = self._db.run(insert, [returning, kind, path.name])
            self._db.run(
                "UPDATE documents SET content_hash = ? WHERE id = ?", [content_hash, document_id]
            )
            self._files.record(path, stamp, document_id)
            if staged.predecessor and not returning:
                self._departed.succeed(staged.predecessor, document_id)
            if previous and previous != document_id:  # One of several copies went its own way.
                if returning:
                    staged = replace(staged, successors={})
                else:
                    self._staging.copy_work(previous, document_id)
                self._name_after_oldest_path(previous)
            notes = self.replace_passages(document_id, staged, is_returning=bool(returning))
            status: FileStatus = "updated" if previous else "added"
            return FileReport(str(path), status, self.size(document_id), notes)

    def replace_passages(
        self, document_id: int, staged: StagedFile, *, is_returning: bool = False
    ) -> str | None:
        """Make the staged passages the document's, and say what its owner should know."""
        with self._db.writing():
            self._db.run(
                "UPDATE documents SET message = ?, reader = ? WHERE id = ?",
                [staged.message, staged.reader, document_id],
            )
            latest = self._db.value("SELECT max(id) FROM passages") or 0
            upset = self._staging.publish(document_id, staged.successors)
            put_back = self._kept.put_back(
                document_id, latest, staged.places, from_others=not is_returning
            )
            put_back += self._kept.restore_conflicts(document_id)
            self._staging.hide(document_id, staged.hidden)
            self._kept.mark_copied(staged.borrowed, document_id)
            Keywords(self._db).catch_up(document_id)
            waiting = self._kept.count(filter(None, [staged.predecessor]))
        notes = [
            staged.message,
            *_explain(upset, len(staged.hidden)),
            *_explain_kept(put_back, waiting),
        ]
        return " ".join(filter(None, notes)) or None

    def is_outdated(self, document_id: int, reader: int) -> bool:
        """Whether its passages came from an older version of the reader."""
        query = "SELECT 1 FROM documents WHERE id = ? AND kind = 'file' AND reader < ?"
        return bool(self._db.value(query, [document_id, reader]))

    def predates_tables(self, document_id: int) -> bool:
        return self.is_outdated(document_id, _FIRST_READER_OF_TABLES)

    def forget(self, path: Path) -> str | None:
        """The file is gone. Its document goes too, unless another path has the same content.

        Returns what its owner should know.
        """
        with self._db.writing():
            document_id = self._document_at(path)
            self._db.run("DELETE FROM files WHERE path = ?", [str(path)])
            if document_id and self._leave(document_id, path):
                return " ".join(_explain_kept(0, self._kept.count([document_id]))) or None
        return None

    def _document_at(self, path: Path) -> int | None:
        known = self._files.get(path)
        return known.document_id if known else None

    def _paths(self, document_id: int) -> list[str]:
        oldest_first = "SELECT path FROM files WHERE document_id = ? ORDER BY rowid LIMIT 2"
        return self._db.column(oldest_first, [document_id])

    def _leave(self, document_id: int, path: Path) -> bool:
        """It has lost that path. If that was its last it departs, and the work on it is kept."""
        if self._paths(document_id):
            self._name_after_oldest_path(document_id)
            return False
        self._departed.record([document_id], path)
        self._departed.sample_sentences(document_id)
        self._kept.keep("document_id", [document_id])
        self._db.run("DELETE FROM documents WHERE id = ?", [document_id])
        return True

    def _name_after_oldest_path(self, document_id: int) -> None:
        if self._db.rows(
            "UPDATE documents SET name = :name WHERE id = :id AND name != :name RETURNING 1",
            {"name": Path(self._paths(document_id)[0]).name, "id": document_id},
        ):
            Keywords(self._db).renamed(document_id)


def _explain_kept(put_back: int, waiting: int) -> Iterable[str]:
    if put_back:
        yield f"Put back your changes to {counted(put_back, 'passage')}."
    if waiting:
        yield f"Your changes to {counted(waiting, 'passage')} are kept, in case the text returns."


def _explain(upset: Upset, still_hidden: int) -> Iterable[str]:
    if upset.conflicts:
        yield (
            f"The text changed under {counted(upset.conflicts, 'edited passage')}: both versions "
            "are kept, and yours is marked as a conflict."
        )
    if still_hidden:
        yield (
            f"Text that you muted or deleted has changed, and stays out of answers as "
            f"{counted(still_hidden, 'passage')}. Restore any that should be cited."
        )
    elif upset.hidden:
        yield (
            f"The text of {counted(upset.hidden, 'muted or deleted passage')} has gone. It stays "
            "out of answers if it returns."
        )
