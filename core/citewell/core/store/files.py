"""What a knowledge base remembers of the file system: each path it met, and watched folders."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Self

from citewell.core.errors import RequestError
from citewell.core.records.documents import folded
from citewell.core.store.consent import FULL, Consent
from citewell.core.store.database import Database, Parameters, as_json
from citewell.core.system.file_times import changed_ns


@dataclass(frozen=True)
class Stamp:
    """While a file's stamp is the same, its content is taken to be."""

    size: int = -1
    modified_ns: int = 0
    changed_ns: int = 0  # Copying tools preserve the modification time, but can't forge this.
    device: str = ""

    @classmethod
    def of(cls, path: Path) -> Self:
        stat = path.stat()
        return cls(stat.st_size, stat.st_mtime_ns, changed_ns(path, stat), str(stat.st_dev))


@dataclass(frozen=True)
class KnownFile:
    """With both a document and an error, the document is the file's last readable version."""

    path: Path
    stamp: Stamp
    document_id: int | None
    error: str | None
    reader: int  # The version of the newest reader that has tried it.

    @property
    def dismissed(self) -> bool:
        """The person removed it, so syncing its folder must not bring it back."""
        return self.document_id is None and self.error is None


@dataclass(frozen=True)
class Folder:
    path: Path
    excludes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Withheld:
    """What a knowledge base lists, and would read if it were trusted."""

    folders: tuple[Path, ...] = ()
    files: tuple[Path, ...] = ()  # Outside those folders.


class Files:
    """Records each file and watched folder that the knowledge base knows.

    `all`, `of` and `folders` say what to go and read, so they leave out what lacks consent. They
    also leave out the relative paths that an export has in place of real ones.
    """

    def __init__(self, db: Database, consent: Callable[[], Consent] = lambda: FULL) -> None:
        self._db, self._consent = db, consent

    def get(self, path: Path) -> KnownFile | None:
        return next(iter(self._select("path = ?", [str(path)])), None)

    def all(self) -> list[KnownFile]:
        return self._covered(self._select("1"))

    def of(self, document_id: int) -> list[KnownFile]:
        return self._covered(self._select("document_id = ?", [document_id]))

    def failed(self) -> list[KnownFile]:
        return self._select("error IS NOT NULL")

    def under(self, folder: Path) -> list[KnownFile]:
        start = str(folder).rstrip(os.sep)
        return self._select("path > ? AND path < ?", [start + os.sep, start + chr(ord(os.sep) + 1)])

    def called(self, name: str) -> list[KnownFile]:
        """In any letter case."""
        return self._select("folded_name = ?", [folded(name)])

    def record(
        self, path: Path, stamp: Stamp, document_id: int | None, error: str | None = None
    ) -> None:
        self._db.run(
            """INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 1, ?) ON CONFLICT DO UPDATE SET
            (document_id, size, modified_ns, changed_ns, device, error, dismissed_hash) = (
                excluded.document_id, excluded.size, excluded.modified_ns, excluded.changed_ns,
                excluded.device, excluded.error, NULL)""",
            [str(path), document_id, *astuple(stamp), error, folded(path.name)],
        )

    def drop_relative_paths(self, document_id: int) -> None:
        """Drop the made-up path that an export gave a document, once its real file is added."""
        query = "SELECT path FROM files WHERE document_id = ? AND size < 0 AND error IS NULL"
        for path in self._db.column(query, [document_id]):  # As stored: Windows would respell it.
            if not Path(path).is_absolute():
                self._db.run("DELETE FROM files WHERE path = ?", [path])

    def dismiss_if_copy(self, path: Path, stamp: Stamp, content_hash: str) -> bool:
        """A file that was removed stays so when it is renamed, moved, copied or away for a time."""
        return bool(
            self._db.rows(
                """INSERT OR IGNORE INTO files SELECT ?, NULL, ?, ?, ?, ?, NULL, ?6, 1, ?
                WHERE EXISTS (SELECT 1 FROM files WHERE dismissed_hash = ?6) OR (SELECT
                    is_dismissed FROM departed WHERE content_hash = ?6 ORDER BY id DESC)
                RETURNING 1""",
                [str(path), *astuple(stamp), content_hash, folded(path.name)],
            )
        )

    def record_failure(self, path: Path, stamp: Stamp, error: str) -> None:
        with self._db.writing():
            known = self.get(path)
            self.record(path, stamp, known.document_id if known else None, error)

    def record_attempt(self, path: Path, reader: int) -> None:
        self._db.run("UPDATE files SET reader = ? WHERE path = ?", [reader, str(path)])

    def mark_outdated(self, paths: Iterable[Path]) -> None:
        """Have these files read again, though they haven't changed themselves."""
        for path in map(str, paths):
            with self._db.writing():
                own = "SELECT document_id FROM files WHERE path = ?"
                self._db.run(f"UPDATE documents SET reader = 0 WHERE id = ({own})", [path])
                self._db.run("UPDATE files SET reader = 0 WHERE path = ?", [path])

    def folders(self) -> list[Folder]:
        found = self._db.rows("SELECT path, excludes FROM folders ORDER BY path")
        consent = self._consent()
        covered = (row for row in found if consent.covers(Path(row["path"])))
        return [Folder(Path(path), tuple(json.loads(excludes))) for path, excludes in covered]

    def withheld(self) -> Withheld:
        consent = self._consent()
        if consent.is_full:
            return Withheld()
        folders, files = (
            [
                p
                for p in map(Path, self._db.column(query))
                if p.is_absolute() and not consent.covers(p)
            ]
            for query in (
                "SELECT path FROM folders ORDER BY 1",
                "SELECT path FROM files ORDER BY 1",
            )
        )
        outer = set(folders)
        return Withheld(tuple(folders), tuple(p for p in files if outer.isdisjoint(p.parents)))

    def watch(self, path: Path, excludes: Sequence[str] | None = None) -> Folder:
        """Keep a folder in step from now on. With None, it keeps the patterns that it had."""
        self._db.run(
            "INSERT INTO folders VALUES (?, ?) ON CONFLICT DO UPDATE "
            "SET excludes = excluded.excludes WHERE ?",
            [str(path), as_json(filter(None, excludes or ())), excludes is not None],
        )
        patterns = self._db.value("SELECT excludes FROM folders WHERE path = ?", [str(path)])
        return Folder(path, tuple(json.loads(patterns)))

    def unwatch(self, path: Path) -> None:
        """Stop following a folder. Its documents stay."""
        if not self._db.rows("DELETE FROM folders WHERE path = ? RETURNING 1", [str(path)]):
            raise RequestError(f"{path} isn't watched. 'citewell folders' lists those that are.")

    def _covered(self, files: list[KnownFile]) -> list[KnownFile]:
        consent = self._consent()
        return [file for file in files if file.path.is_absolute() and consent.covers(file.path)]

    def _select(self, condition: str, parameters: Parameters = ()) -> list[KnownFile]:
        found = self._db.rows(f"SELECT * FROM files WHERE {condition} ORDER BY path", parameters)
        return [_to_file(row) for row in found]


def _to_file(row: sqlite3.Row) -> KnownFile:
    stamp = Stamp(row["size"], row["modified_ns"], row["changed_ns"], row["device"])
    return KnownFile(Path(row["path"]), stamp, row["document_id"], row["error"], row["reader"])
