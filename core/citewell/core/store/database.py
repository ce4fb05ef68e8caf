"""One connection to a knowledge base or its history: its version check, transactions and errors."""

import json
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, Literal
from urllib.parse import quote

import sqlite_utils

from citewell.core.errors import DamagedFileError, RequestError, StorageError, UnwritableError
from citewell.core.store.migrations import FORMAT, Format
from citewell.core.system.paths import is_writable, make_private, replacing

Parameters = Sequence[Any] | Mapping[str, Any]
Mode = Literal["use", "new", "inspect", "blank", "temporary"]
"""`use` migrates the file, and only reads it if it can't be written. `new` takes an empty file.
`inspect` leaves it as it is. `blank` stands in for one that can't be made.
`temporary` is empty, and has no file that anyone can open or that could outlast a kill."""

AMONG = "IN (SELECT value FROM json_each(?))"  # Takes `as_json` of a list.

LARGEST_ID = 2**63 - 1
_OLDEST_SQLITE = (3, 35)
_BUSY_SECONDS = 60.0
_DAMAGED = "is damaged, or isn't a {0.noun}. {0.remedy}"
_UNWRITABLE = (
    "can't be opened for writing. Check that its folder exists, that you may write there and that "
    "the disk isn't full, and then open it again"
)
_BUSY = "is being written by another program. Try again when that has finished"
_FULL = "can't grow, because the disk is full. Free some space and try again"
_FAILING = "can't be read or written. Check that its disk is there and not full"


class _BusyError(StorageError):
    pass


_ADVICE = {
    sqlite3.SQLITE_BUSY: (_BusyError, _BUSY),
    sqlite3.SQLITE_FULL: (UnwritableError, _FULL),
    sqlite3.SQLITE_IOERR: (UnwritableError, _FAILING),
    sqlite3.SQLITE_CORRUPT: (DamagedFileError, _DAMAGED),
    sqlite3.SQLITE_NOTADB: (DamagedFileError, _DAMAGED),
    sqlite3.SQLITE_READONLY: (UnwritableError, _UNWRITABLE),
    sqlite3.SQLITE_CANTOPEN: (UnwritableError, _UNWRITABLE),
}


def as_json(values: Iterable[Any]) -> str:
    """A list as one parameter, for `AMONG`: it has no size limit."""
    return json.dumps(list(values), ensure_ascii=False)


def create(path: Path, format_: Format = FORMAT) -> None:
    """Whole or not at all, so that an empty file always means damage."""
    with replacing(path, private=True) as scratch:
        Database(scratch, "new", format_, shown_as=path).close()


def with_logs(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def uri(path: PurePath) -> str:
    """Of an absolute path. SQLite refuses a host, so a network share's stays in the path."""
    spelt = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{spelt}" if spelt.startswith("/") else f"file:///{spelt}"


class Database:
    """Use it from one thread at a time. Other threads and programs open their own."""

    def __init__(
        self,
        path: Path,
        mode: Mode = "use",
        format_: Format = FORMAT,
        shown_as: Path | None = None,
    ) -> None:
        """`shown_as` is the file that errors name, if this one is only its scratch copy."""
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise RequestError(
                f"Citewell needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}"
                ". Use a packaged build, or a Python from python.org or 'uv python install'."
            )
        self.path, self._format, self._shown = path, format_, shown_as or path
        self.is_writable = mode in ("use", "new", "temporary")
        # SQLite takes an empty file for a new database, and deletes its log.
        if mode in ("use", "inspect") and path.is_file() and not path.stat().st_size:
            raise self.damaged()
        self._connection = self._connect(":memory:")
        try:
            self._open(mode)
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

    def copy_to(self, scratch: Path, shown_as: Path) -> None:
        """Consistent, even while others write."""
        with self._errors(shown_as), closing(sqlite3.connect(scratch)) as copy:
            self._connection.backup(copy)

    @contextmanager
    def temporary_copy(self) -> Iterator["Database"]:
        with closing(Database(self.path, "temporary", self._format)) as copy:
            with self._errors(Path(tempfile.gettempdir())):
                self._connection.backup(copy._connection)
            copy.run("PRAGMA foreign_keys = ON")
            yield copy

    def compact(self) -> None:
        """Rewrite the file, whose keyword segments and free pages still hold removed words."""
        for table in self._format.word_tables:
            self.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        self.run("VACUUM")

    def seal(self) -> None:
        """Make it one file, with no log beside it and nothing in it that was deleted."""
        self.run("PRAGMA journal_mode = DELETE")
        self.compact()

    def scrub(self) -> None:
        """Leave no byte of what was deleted, in the file or in its log."""
        self.compact()
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StorageError(
                f"{self.path} is being read by another program. Close it, and repeat."
            )

    def is_alone(self) -> bool:
        """Whether no other connection has the file open. If so, none can until this is closed.

        A log beside the file doesn't tell: Apple's SQLite leaves one there.
        """
        if not self.is_writable:  # It can't take the lock, or empty the log.
            return not with_logs(self.path)[1].exists()
        self.run("PRAGMA busy_timeout = 0")
        self.run("PRAGMA locking_mode = EXCLUSIVE")
        with suppress(_BusyError), self.writing():
            return True
        return False

    def damaged(self) -> DamagedFileError:
        return DamagedFileError(f"{self._shown} {_DAMAGED.format(self._format)}.")

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """For tables and rows that haven't been checked: whatever goes wrong is their fault."""
        try:
            with self._errors():
                yield
        except (sqlite3.Error, ValueError, TypeError) as error:
            raise self.damaged() from error

    def _connect(self, uri: str) -> sqlite3.Connection:
        with self._errors():
            connection = sqlite3.connect(
                uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        connection.row_factory = sqlite3.Row
        return connection

    def _attach(self, options: str) -> bool:
        """Connect to the file, and say whether it needs migrating."""
        self.close()
        self._connection = self._connect(f"{uri(self.path.absolute())}?{options}")
        return self._is_outdated()

    def _open(self, mode: Mode) -> None:
        if mode == "blank":
            self._migrate_in_memory()
        elif mode == "temporary":
            self.close()
            self._connection = self._connect("")
        elif mode == "inspect":
            self._attach("mode=ro")
        else:
            try:
                self._open_to_write()
            except UnwritableError:
                if mode == "new":
                    raise
                self._open_to_read()

    def _open_to_read(self) -> None:
        self.is_writable = False
        try:
            # Even a reader needs room for the log's index, unless it keeps that in memory.
            is_outdated = self._attach("mode=ro&readonly_shm=1")
        except UnwritableError:
            # In a read-only folder SQLite can't make a log. With none, the file holds everything.
            log = with_logs(self.path)[1]
            if log.exists() and log.stat().st_size:
                raise
            is_outdated = self._attach("mode=ro&immutable=1")
        if is_outdated:
            self._migrate_in_memory()

    def _open_to_write(self) -> None:
        is_outdated = self._attach("mode=rw")
        self._configure()
        self.is_writable = is_writable(self.path)  # SQLite opens a read-only file without a word.
        if is_outdated:
            self._migrate()
            make_private(*with_logs(self.path))

    def _migrate_in_memory(self) -> None:
        with closing(self._connection) as stored, self._errors():
            self._connection = self._connect(":memory:")
            stored.backup(self._connection)
        self._migrate()
        self.run("PRAGMA query_only = ON")

    def _is_outdated(self) -> bool:
        with self.reading():
            application = self.value("PRAGMA application_id")
            version: int = self.value("PRAGMA user_version")
            is_blank = not self.value("SELECT count(*) FROM sqlite_master")
        ours = self._format
        if application != ours.application_id and not (is_blank and self.is_writable):
            raise StorageError(f"{self._shown} isn't a Citewell {ours.noun}. Choose another file.")
        if version > ours.version:
            raise StorageError(
                f"{self._shown} was written by a newer Citewell (format {version}; this one reads "
                f"up to {ours.version}). Update Citewell to open it. The file is unchanged."
            )
        return version < ours.version

    def _configure(self) -> None:
        self.run("PRAGMA foreign_keys = ON")
        # When two programs make this switch at once, SQLite fails one without waiting.
        for _ in range(50):
            with suppress(_BusyError):
                self.run("PRAGMA journal_mode = WAL")
                return
            time.sleep(0.02)
        self.run("PRAGMA journal_mode = WAL")

    def _migrate(self) -> None:
        with self.writing(), self.distrusting():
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
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in _ADVICE:
                raise
            kind, advice = _ADVICE[code]
            raise kind(f"{path or self._shown} {advice.format(self._format)}.") from error
