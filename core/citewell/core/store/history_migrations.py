"""The history file's format. A released step is never edited: add another.

`request` and `answer` are JSON, as history/record.py writes it.
"""

from sqlite_utils import Database, Migrations

from citewell.core.store.migrations import Format

NEW_THREAD = "lower(hex(randomblob(8)))"  # Random, so that two histories can be merged.

migrations = Migrations("citewell-history")
FORMAT = Format(
    "history file",
    remedy="Move it elsewhere to start a new one",
    application_id=0x43695748,  # "CiWH"
    version=2,
    migrations=migrations,
)


@migrations()
def format_1(db: Database) -> None:
    db.execute(
        """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        asked_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        pinned INTEGER NOT NULL DEFAULT 0,
        question TEXT NOT NULL,
        said TEXT,
        searched TEXT NOT NULL,
        request TEXT NOT NULL,
        answer TEXT NOT NULL)"""
    )
    db.execute(
        """CREATE TABLE corrections (
        question TEXT NOT NULL,
        task TEXT NOT NULL,
        answer TEXT NOT NULL,
        documents TEXT NOT NULL,
        note_id INTEGER,
        PRIMARY KEY (question, task))"""
    )


@migrations()
def format_2(db: Database) -> None:
    """Whose history it is. A correction gets an id, and keeps only its first cited document.

    Entries with the same `thread` were asked one after another. Its name is on the first.
    """
    for statement in (
        "ALTER TABLE entries ADD COLUMN thread TEXT",
        "ALTER TABLE entries ADD COLUMN thread_name TEXT",
        f"UPDATE entries SET thread = {NEW_THREAD}",
        "CREATE INDEX entries_by_thread ON entries (thread)",
        "CREATE TABLE owner (identity TEXT NOT NULL)",
        "ALTER TABLE corrections RENAME TO old_corrections",
        """CREATE TABLE corrections (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        question TEXT NOT NULL,
        task TEXT NOT NULL,
        answer TEXT NOT NULL,
        documents TEXT NOT NULL,
        note_id INTEGER,
        UNIQUE (question, task))""",
        """INSERT INTO corrections SELECT rowid, question, task, answer, iif(
        json_array_length(documents), json_array(json_extract(documents, '$[0]')), '[]'), note_id
        FROM old_corrections""",
        "DROP TABLE old_corrections",
    ):
        db.execute(statement)
