"""Checking that a knowledge base is sound, and that its derived tables match its passages."""

from contextlib import closing
from functools import cache
from pathlib import Path

from citewell.core.errors import StorageError
from citewell.core.records.documents import counted
from citewell.core.store import rows
from citewell.core.store.database import Database
from citewell.core.store.migrations import FORMAT

_FAULTS = {
    "active passage without its keywords": """SELECT count(*) FROM passages
        WHERE state = 'active' AND id NOT IN (SELECT rowid FROM passage_words)""",
    "keyword entry without an active passage": """SELECT count(*) FROM passage_words
        WHERE rowid NOT IN (SELECT id FROM passages WHERE state = 'active')""",
    "passage neither embedded nor queued": """SELECT count(*) FROM passages, encoders
        WHERE (encoders.id, text_key) NOT IN (SELECT encoder_id, text_key FROM vectors)
        AND (encoders.id, text_key) NOT IN (SELECT encoder_id, text_key FROM unembedded)""",
    "vector without a passage": """SELECT count(*) FROM vectors
        WHERE text_key NOT IN (SELECT text_key FROM passages)""",
    "encoder with vectors of unequal sizes": """SELECT count(*) FROM (SELECT 1 FROM vectors
        GROUP BY encoder_id HAVING min(length(vector)) != max(length(vector)))""",
    "document without a file": """SELECT count(*) FROM documents WHERE kind != 'note'
        AND NOT EXISTS (SELECT 1 FROM files WHERE document_id = documents.id)""",
    "kept change of an unknown document": """SELECT count(*) FROM kept, json_each(
        json_array(document_id, coalesce(copied_to, document_id)))
        WHERE value NOT IN (SELECT id FROM documents UNION ALL SELECT id FROM departed)""",
    "unfinished erasing, which a sync finishes": "SELECT is_erasing FROM about",
    "row that refers to a missing one": "SELECT count(*) FROM pragma_foreign_key_check",
}


def damage(db: Database) -> list[str]:
    """What SQLite itself finds wrong."""
    return [line for line in db.column("PRAGMA integrity_check") if line != "ok"]


def problems(db: Database) -> list[str]:
    """Each thing that is wrong; an empty list for a sound knowledge base."""
    with db.reading(), db.distrusting():
        if found := damage(db):
            return found
        counts = {fault: db.value(sql) for fault, sql in _FAULTS.items()}
        counts["passage whose text was changed from outside"] = sum(
            row["text_key"] != rows.text_key(rows.to_chunk(row), rows.current_text(row))
            for batch in db.batches("SELECT * FROM passages")
            for row in batch
        )
    for table in FORMAT.word_tables if db.is_writable else ():  # FTS5 raises if its check fails.
        db.run(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
    return [f"{fault}: {counted(count, 'case')}" for fault, count in counts.items() if count]


def require_our_schema(db: Database, shown_as: Path) -> None:
    """A trigger or a view is a program, which could add paths or keep what was erased."""
    theirs, ours = _schema(db), _our_schema()
    if ours - theirs or any(kind in ("trigger", "view") for kind, _ in theirs - ours):
        raise StorageError(
            f"{shown_as} has tables or triggers that Citewell didn't make, so it isn't opened. "
            "Ask whoever sent it for a fresh export."
        )


@cache
def _our_schema() -> set[tuple[str, str]]:
    with closing(Database(Path(), "blank")) as blank:
        return _schema(blank)


def _schema(db: Database) -> set[tuple[str, str]]:
    """Without the tables that libraries keep for themselves, which differ by version."""
    theirs = ("sqlite_", "_sqlite_", *(f"{table}_" for table in FORMAT.word_tables))
    found = db.rows("SELECT lower(type), name, sql FROM sqlite_master WHERE sql IS NOT NULL")
    return {
        (kind, sql)
        for kind, name, sql in found
        if kind in ("trigger", "view") or not name.startswith(theirs)
    }
