"""Which history file is whose. A name only says where to look first: identity decides.

A history that has lost its knowledge base is never deleted. It waits in the folder, and is merged
into that knowledge base's when the two meet again, under any name.
"""

import secrets
from contextlib import closing, suppress
from pathlib import Path

from citewell.core.errors import StorageError, UnwritableError
from citewell.core.store import companions, database, integrity
from citewell.core.store.companions import SUFFIX
from citewell.core.store.database import Database, with_logs
from citewell.core.store.history_migrations import FORMAT, NEW_THREAD
from citewell.core.store.knowledge_base import history_path, identity_of
from citewell.core.store.migrations import OF_FORMAT_1
from citewell.core.system import paths

_PACKED = "packed_"  # Before a table's name, in a knowledge base that carries its history.

_CITED = """SELECT json_extract(value, '$.passage.id') AS passage,
    json_extract(value, '$.passage.document_id') AS document,
    json_extract(value, '$.passage.source.text') AS text
    FROM entries, json_each(iif(json_valid(answer), answer, '{}'), '$.citations')"""
_HIGHEST_IDS = {
    "passages": f"SELECT max(passage) FROM ({_CITED})",
    "documents": f"""SELECT max(document) FROM (SELECT document FROM ({_CITED})
        UNION ALL SELECT note_id FROM corrections UNION ALL
        SELECT json_extract(value, '$[0]') FROM corrections, json_each(documents))""",
}


def open_for(kb: Database) -> Database:
    """With no room to make or claim one, it can still be read."""
    with suppress(UnwritableError, OSError):
        settle(kb)
    if history_path(kb.path).exists():
        history = _open(kb.path)
        if _owner(history) in (None, identity_of(kb)):
            return history
        history.close()
    return Database(history_path(kb.path), "blank", FORMAT)


def settle(kb: Database, *, unless_none: bool = False) -> None:
    """See to it that the file beside the knowledge base is its own, and has all of its history."""
    identity = identity_of(kb)
    is_there = history_path(kb.path).exists()
    if (_owner_beside(kb.path) == identity if is_there else unless_none) and not _strays(kb):
        return
    with paths.locked():
        if _owner_beside(kb.path) not in (None, identity):
            set_aside(kb.path)
        if not history_path(kb.path).exists():
            companions.drop_logs(history_path(kb.path))
            database.create(history_path(kb.path), FORMAT)
        strays = _strays(kb)
        with closing(_open(kb.path)) as history, history.writing():
            for path in strays:
                with closing(_open(path)) as stray:
                    _merge(stray, history)
            if _owner(history) is None:
                _merge(kb, history, source=_PACKED)
                history.run("INSERT INTO owner VALUES (?)", [identity])
            _reserve_ids(history, kb)
        for file in (file for path in strays for file in with_logs(history_path(path))):
            file.unlink(missing_ok=True)


def pack(history: Database, kb: Database) -> None:
    """Copy a history into a knowledge base's own file."""
    with history.reading(), kb.writing():
        _merge(history, kb, target=_PACKED)


def pack_from_damaged(backup: Database) -> None:
    """A backup takes a copy of its original's history, if that is in its folder and damaged."""
    for path in companions.with_companion(backup.path.parent, "history"):
        if path.exists() and _is_own(path, backup) and _is_damaged(path):
            with closing(_open(path)) as history:
                pack(history, backup)


def drop_packed(kb: Database) -> None:
    kb.run("PRAGMA secure_delete = ON")
    with kb.writing():
        for table in ("entries", "corrections"):
            kb.run(f"DELETE FROM {_PACKED}{table}")


def set_aside(path: Path) -> None:
    """Free the name for another knowledge base."""
    move(path, path.with_name(f"{path.stem[:40]} (set aside {secrets.token_hex(4)}){SUFFIX}"))


def move(source: Path, target: Path) -> None:
    """The history beside one to beside the other, in the same folder."""
    if history_path(source).exists():
        with suppress(StorageError):
            _open(source).close()  # Which empties its log, so that one rename moves all of it.
        for old, new in zip(*(with_logs(history_path(p)) for p in (source, target)), strict=True):
            if old.exists():
                old.replace(new)


def _open(path: Path) -> Database:
    history = Database(history_path(path), format_=FORMAT)
    history.run("PRAGMA secure_delete = ON")
    return history


def _owner(history: Database) -> str | None:
    with history.distrusting():
        identity: str | None = history.value("SELECT identity FROM owner")
    return identity


def _owner_beside(path: Path) -> str | None:
    if not history_path(path).exists():
        return None
    with closing(_open(path)) as history:
        return _owner(history)


def _strays(kb: Database) -> list[Path]:
    places = companions.with_companion(kb.path.parent, "history")
    return [path for path in places if not path.exists() and _is_own(path, kb)]


def _is_own(path: Path, kb: Database) -> bool:
    """Whether the history beside `path` is this knowledge base's.

    One of format 1 names no owner, and is known by the passages that it cites.
    """
    identity = identity_of(kb)
    with suppress(StorageError), closing(_open(path)) as history:
        if (owner := _owner(history)) or not identity.startswith(OF_FORMAT_1):
            return owner == identity
        same = "SELECT 1 FROM passages WHERE (id, document_id, original_text) = (?, ?, ?)"
        return any(kb.value(same, row) for rows in history.batches(_CITED) for row in rows)
    return False


def _is_damaged(path: Path) -> bool:
    try:
        with closing(Database(path)) as db:
            return bool(integrity.problems(db))
    except StorageError:
        return True


def _merge(origin: Database, into: Database, source: str = "", target: str = "") -> None:
    """Add what is missing. An entry keeps its id if that is free."""
    present = set(map(tuple, into.rows(f"SELECT asked_at, question, said FROM {target}entries")))
    taken = set(into.column(f"SELECT id FROM {target}entries"))
    insert = f"""INSERT OR IGNORE INTO {target}entries
        (id, asked_at, question, said, pinned, searched, request, answer, thread, thread_name)
        VALUES (:id, strftime('%Y-%m-%dT%H:%M:%SZ', :asked_at), :question, :said, :pinned,
        :searched, :request, :answer, coalesce(:thread, {NEW_THREAD}), :thread_name)"""
    for keeps_id in (True, False):
        for rows in origin.batches(f"SELECT * FROM {source}entries"):
            for row in rows:
                is_new = (row["asked_at"], row["question"], row["said"]) not in present
                if is_new and (row["id"] not in taken) == keeps_id:
                    into.run(insert, {**row, "id": row["id"] if keeps_id else None})
    names = "question, task, answer, documents, note_id"
    into.run_many(
        f"INSERT OR IGNORE INTO {target}corrections ({names}) VALUES (?, ?, ?, ?, ?)",
        origin.rows(f"SELECT {names} FROM {source}corrections WHERE json_valid(documents)"),
    )


def _reserve_ids(history: Database, kb: Database) -> None:
    """A backup is older than its history, and would give the ids cited since to other documents."""
    for table, query in _HIGHEST_IDS.items():
        with history.distrusting():
            highest = min(int(history.value(query) or 0), 2**53)
        if highest > (kb.value("SELECT seq FROM sqlite_sequence WHERE name = ?", [table]) or 0):
            with kb.writing():
                kb.run("DELETE FROM sqlite_sequence WHERE name = ?", [table])
                kb.run("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, highest])
