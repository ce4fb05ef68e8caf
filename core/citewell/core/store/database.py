"""One connection to a knowledge base or its history: its version check, transactions and errors."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlite_utils

from citewell.core.errors import StorageError
from citewell.core.store.migrations import FORMAT, Format
from citewell.core.system.paths import replacing

Parameters = Sequence[Any] | Mapping[str, Any]

AMONG = "IN (SELECT value FROM json_each(?))"  # Takes `as_json` of a list.

_BUSY_SECONDS = 60.0
_DAMAGED = "is damaged, or isn't a {0.noun}. {0.remedy}"
_UNWRITABLE = (
    "can't be opened for writing. Check that its folder exists and that you may write there"
)
_ADVICE = {
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished",
    sqlite3.SQLITE_FULL: "can't grow, because the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "can't be read or written. Check that its disk is there and not full",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
}


def as_json(values: Iterable[Any]) -> str:
    """A list as one parameter, for `AMONG`: it has no size limit."""
    return json.dumps(list(values), ensure_ascii=False)


class Database:
    """Use it from one thread at a time. Other threads and programs open their own."""

    def __init__(
        self, path: Path, *, create: bool = False, read_only: bool = False, format_: Format = FORMAT
    ) -> None:
        self.path, self._format = path, format_
        mode = "ro" if read_only else "rwc" if create else "rw"
        with self._errors():
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={mode}",
                uri=True,
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        self._connection.row_factory = sqlite3.Row
        try:
            outdated = self._is_outdated(may_be_blank=not read_only)
            if not read_only:
                self._configure()
                if outdated:
                    self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, parameters: Parameters = ()) -> int:
        """Run a statement, and return the id of the last row inserted."""
        with self._errors():
            return self._connection.execute(sql, parameters).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        with self._errors():
            self._connection.executemany(sql, rows)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with self._errors():
            return self._connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    def batches(self, sql: str, parameters: Parameters = ()) -> Iterator[list[sqlite3.Row]]:
        """For results too large to hold at once."""
        with self._errors():
            cursor = self._connection.execute(sql, parameters)
            while batch := cursor.fetchmany(2048):
                yield batch

    def reading(self) -> AbstractContextManager[None]:
        """Every query inside sees the same moment, whatever other connections commit."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """All or nothing. Takes the write lock first: SQLite won't wait to upgrade a reader."""
        return self._transaction("BEGIN IMMEDIATE")

    def copy_to(self, target: Path) -> None:
        """Write a consistent copy, as one file with no write-ahead log beside it."""
        with (
            self._errors(target),
            replacing(target) as scratch,
            closing(sqlite3.connect(scratch)) as copy,
        ):
            self._connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            self._compact(copy)

    def scrub(self) -> None:
        """Leave no byte of what was deleted, in the file or in its log."""
        with self._errors():
            self._compact(self._connection)
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StorageError(
                f"{self.path} is being read by another program. Close it, and repeat."
            )

    def _compact(self, connection: sqlite3.Connection) -> None:
        """Unmerged keyword segments and free pages still hold words of removed documents."""
        for table in self._format.word_tables:
            connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        connection.commit()
        connection.execute("VACUUM")

    def _is_outdated(self, may_be_blank: bool) -> bool:
        with self.reading():
            application = self.value("PRAGMA application_id")
            version: int = self.value("PRAGMA user_version")
            is_blank = not self.value("SELECT count(*) FROM sqlite_master")
        ours = self._format
        if application != ours.application_id and not (is_blank and may_be_blank):
            raise StorageError(f"{self.path} isn't a Citewell {ours.noun}. Choose another file.")
        if version > ours.version:
            raise StorageError(
                f"{self.path} was written by a newer Citewell (format {version}; this one reads "
                f"up to {ours.version}). Update Citewell to open it. The file is unchanged."
            )
        return version < ours.version

    def _configure(self) -> None:
        self.run("PRAGMA foreign_keys = ON")
        # When two programs make this switch at once, SQLite fails one without waiting.
        for _ in range(50):
            with suppress(StorageError):
                self.run("PRAGMA journal_mode = WAL")
                return
            time.sleep(0.02)
        self.run("PRAGMA journal_mode = WAL")

    def _migrate(self) -> None:
        with self.writing(), self._errors():
            wrapped = sqlite_utils.Database(self._connection, execute_plugins=False)
            self._format.migrations.apply(wrapped)
            self.run(f"PRAGMA application_id = {self._format.application_id}")
            self.run(f"PRAGMA user_version = {self._format.version}")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.run(begin)
        try:
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    @contextmanager
    def _errors(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if advice is None:
                raise
            raise StorageError(f"{path or self.path} {advice.format(self._format)}.") from error
