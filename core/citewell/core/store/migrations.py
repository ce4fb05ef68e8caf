"""The file format, as the steps that build it. A released step is never edited: add another.

Triggers keep the derived tables right whatever statement changes a passage. They use plain SQL
only, so that any SQLite tool can open the file. docs/storage.md describes the tables.
"""

from dataclasses import dataclass
from pathlib import PurePath

from sqlite_utils import Database, Migrations

from citewell.core.records.documents import folded


@dataclass(frozen=True)
class Format:
    noun: str
    remedy: str  # For a damaged file.
    application_id: int
    version: int
    migrations: Migrations
    word_tables: tuple[str, ...] = ()


migrations = Migrations("citewell")
FORMAT = Format(
    "knowledge base",
    remedy="Move it aside, and import an exported copy or your files again. Its history is safe",
    application_id=0x43695765,  # "CiWe"
    version=4,
    migrations=migrations,
    word_tables=("passage_words", "opening_names"),
)

_NOTE_CHANGE = "INSERT INTO changes (passage_id) VALUES ({row}.id);"
_QUEUE_NEW_TEXT = """
    INSERT OR IGNORE INTO unembedded SELECT id, new.text_key FROM encoders WHERE NOT EXISTS (
        SELECT 1 FROM vectors WHERE encoder_id = encoders.id AND text_key = new.text_key);"""
_UNUSED_OLD_TEXT = """
    WHERE encoder_id IN (SELECT id FROM encoders) AND text_key = old.text_key
    AND NOT EXISTS (SELECT 1 FROM passages WHERE text_key = old.text_key);"""
_FORGET_OLD_TEXT = f"""
    DELETE FROM passage_words WHERE rowid = old.id;
    DELETE FROM vectors {_UNUSED_OLD_TEXT}
    DELETE FROM unembedded {_UNUSED_OLD_TEXT}"""
TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"

_FORMAT_1 = (
    """CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        content_hash TEXT UNIQUE,
        message TEXT,
        added_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')))""",
    """CREATE TABLE files (
        path TEXT PRIMARY KEY,
        document_id INTEGER REFERENCES documents ON DELETE SET NULL,
        size INTEGER NOT NULL,
        modified_ns INTEGER NOT NULL,
        changed_ns INTEGER NOT NULL,
        device TEXT NOT NULL,
        error TEXT,
        dismissed_hash TEXT)""",
    "CREATE INDEX files_by_document ON files (document_id)",
    "CREATE INDEX failed_files ON files (path) WHERE error IS NOT NULL",
    "CREATE INDEX dismissed_files ON files (dismissed_hash) WHERE dismissed_hash IS NOT NULL",
    "CREATE TABLE folders (path TEXT PRIMARY KEY, excludes TEXT NOT NULL)",
    """CREATE TABLE passages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        position INTEGER NOT NULL,
        state TEXT NOT NULL DEFAULT 'active',
        detached TEXT,
        text_key BLOB NOT NULL,
        original_hash BLOB NOT NULL,
        source_id TEXT,
        page INTEGER,
        page_label TEXT,
        start_offset INTEGER NOT NULL,
        end_offset INTEGER NOT NULL,
        ocr INTEGER NOT NULL,
        listing INTEGER NOT NULL,
        title TEXT NOT NULL,
        headings TEXT NOT NULL,
        edited_text TEXT,
        original_text TEXT NOT NULL,
        boxes TEXT NOT NULL)""",
    "CREATE INDEX passages_in_order ON passages (document_id, position, state)",
    "CREATE INDEX passages_by_text ON passages (text_key)",
    "CREATE INDEX hidden_passages ON passages (id) WHERE state != 'active'",
    """CREATE TABLE undo (
        id INTEGER PRIMARY KEY,
        passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
        action TEXT NOT NULL,
        edited_text TEXT,
        state TEXT NOT NULL,
        detached TEXT)""",
    "CREATE INDEX undo_by_passage ON undo (passage_id)",
    """CREATE TABLE encoders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        role TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        fingerprint TEXT NOT NULL UNIQUE)""",
    """CREATE TABLE vectors (
        encoder_id INTEGER NOT NULL REFERENCES encoders ON DELETE CASCADE,
        text_key BLOB NOT NULL,
        vector BLOB NOT NULL,
        PRIMARY KEY (encoder_id, text_key))""",
    """CREATE TABLE unembedded (
        encoder_id INTEGER NOT NULL REFERENCES encoders ON DELETE CASCADE,
        text_key BLOB NOT NULL,
        PRIMARY KEY (encoder_id, text_key)) WITHOUT ROWID""",
    """CREATE TABLE changes (
        revision INTEGER PRIMARY KEY AUTOINCREMENT,
        token INTEGER NOT NULL DEFAULT (random()),
        passage_id INTEGER NOT NULL)""",
    f"CREATE VIRTUAL TABLE passage_words USING fts5 (heading, text, {TOKENIZER})",
    f"CREATE VIRTUAL TABLE opening_names USING fts5 (names, {TOKENIZER})",
    f"CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN {_QUEUE_NEW_TEXT} "
    f"{_NOTE_CHANGE.format(row='new')} END",
    "CREATE TRIGGER passage_changed AFTER UPDATE OF text_key, state ON passages "
    "WHEN old.text_key != new.text_key OR old.state != new.state "
    f"BEGIN {_FORGET_OLD_TEXT} {_QUEUE_NEW_TEXT} {_NOTE_CHANGE.format(row='new')} END",
    f"CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN {_FORGET_OLD_TEXT} "
    f"{_NOTE_CHANGE.format(row='old')} END",
    """CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
        DELETE FROM opening_names WHERE rowid = old.id; END""",
    """CREATE TRIGGER encoder_added AFTER INSERT ON encoders BEGIN
        INSERT INTO unembedded SELECT DISTINCT new.id, text_key FROM passages; END""",
    """CREATE TRIGGER vector_added AFTER INSERT ON vectors BEGIN
        DELETE FROM unembedded WHERE encoder_id = new.encoder_id AND text_key = new.text_key;
        INSERT INTO changes (passage_id) SELECT id FROM passages WHERE text_key = new.text_key
        AND new.encoder_id = (SELECT id FROM encoders WHERE role = 'current'); END""",
)


@migrations()
def format_1(db: Database) -> None:
    for statement in _FORMAT_1:
        db.execute(statement)


@migrations()
def format_2(db: Database) -> None:
    """The version of the reader that gave a document its passages, and that last tried a file."""
    for table in ("documents", "files"):
        db.execute(f"ALTER TABLE {table} ADD COLUMN reader INTEGER NOT NULL DEFAULT 1")


NEW_IDENTITY = "lower(hex(randomblob(16)))"
OF_FORMAT_1 = "made "

_FORMAT_2 = (
    "ALTER TABLE files ADD COLUMN folded_name TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX files_by_name ON files (folded_name)",
    "CREATE INDEX notes ON documents (name) WHERE kind = 'note'",
    """CREATE TABLE departed (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        path TEXT,
        content_hash TEXT,
        is_dismissed INTEGER NOT NULL,
        successor_id INTEGER)""",
    "CREATE INDEX departed_by_path ON departed (path)",
    "CREATE INDEX departed_by_content ON departed (content_hash)",
    "CREATE INDEX departed_by_successor ON departed (successor_id)",
    """CREATE TABLE sentence_hashes (
        document_id INTEGER NOT NULL REFERENCES departed ON DELETE CASCADE,
        hash INTEGER NOT NULL,
        PRIMARY KEY (document_id, hash)) WITHOUT ROWID""",
    "CREATE INDEX sentences_by_hash ON sentence_hashes (hash)",
    """CREATE TABLE kept (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        document_id INTEGER NOT NULL,
        copied_to INTEGER,
        position INTEGER NOT NULL,
        state TEXT NOT NULL,
        detached TEXT,
        text_key BLOB NOT NULL,
        original_hash BLOB NOT NULL,
        source_id TEXT,
        page INTEGER,
        page_label TEXT,
        start_offset INTEGER NOT NULL,
        end_offset INTEGER NOT NULL,
        ocr INTEGER NOT NULL,
        listing INTEGER NOT NULL,
        title TEXT NOT NULL,
        headings TEXT NOT NULL,
        edited_text TEXT,
        original_text TEXT NOT NULL,
        boxes TEXT NOT NULL)""",
    "CREATE INDEX kept_by_document ON kept (document_id)",
    "CREATE INDEX kept_by_text ON kept (original_hash)",
    "CREATE TABLE about (identity TEXT NOT NULL, is_erasing INTEGER NOT NULL DEFAULT 0)",
    # A format 1 file and its exports have one thing in common: the microsecond that it was made.
    f"""INSERT INTO about (identity) SELECT iif(
        user_version, '{OF_FORMAT_1}' || applied_at, {NEW_IDENTITY})
        FROM pragma_user_version, _sqlite_migrations WHERE name = 'format_1'""",
    """CREATE TABLE packed_entries (
        id INTEGER PRIMARY KEY,
        asked_at TEXT NOT NULL,
        pinned INTEGER NOT NULL,
        question TEXT NOT NULL,
        said TEXT,
        searched TEXT NOT NULL,
        request TEXT NOT NULL,
        answer TEXT NOT NULL,
        thread TEXT,
        thread_name TEXT)""",
    """CREATE TABLE packed_corrections (
        id INTEGER PRIMARY KEY,
        question TEXT NOT NULL,
        task TEXT NOT NULL,
        answer TEXT NOT NULL,
        documents TEXT NOT NULL,
        note_id INTEGER,
        UNIQUE (question, task))""",
)


@migrations()
def format_2_keeping(db: Database) -> None:
    """What outlasts a document, what ties the file to its history, and room to back that up."""
    for statement in _FORMAT_2:
        db.execute(statement)
    for path in [path for (path,) in db.execute("SELECT path FROM files")]:
        name = folded(PurePath(path).name)
        db.execute("UPDATE files SET folded_name = ? WHERE path = ?", [name, path])


@migrations()
def format_3(db: Database) -> None:
    """A passage's table rows, cell by cell. A sync fills them in, by reading its file again."""
    for table in ("passages", "kept"):
        db.execute(f"ALTER TABLE {table} ADD COLUMN cells TEXT")
    db.execute(
        "CREATE INDEX passages_with_cells ON passages (document_id, position) "
        "WHERE cells IS NOT NULL"
    )


@migrations()
def format_4(db: Database) -> None:
    """Add the roles that a person gave to tables' columns. The latest for a column holds."""
    db.execute(
        """CREATE TABLE roles (
            id INTEGER PRIMARY KEY,
            document_id INTEGER NOT NULL,
            header TEXT NOT NULL,
            name TEXT NOT NULL,
            role TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX roles_by_document ON roles (document_id)")
    db.execute("ALTER TABLE undo ADD COLUMN role_id INTEGER REFERENCES roles ON DELETE CASCADE")


_FORGET_CELLS = "BEGIN DELETE FROM grid_cells WHERE document_id = {row}.document_id; END"
_GRID = (
    "CREATE TABLE grid_columns (id INTEGER PRIMARY KEY, question TEXT NOT NULL)",
    """CREATE TABLE grid_cells (
        document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        question TEXT NOT NULL,
        method TEXT NOT NULL,
        answer TEXT,
        passage_id INTEGER,
        start_offset INTEGER,
        end_offset INTEGER,
        confidence REAL,
        is_quote INTEGER NOT NULL,
        seconds REAL NOT NULL,
        PRIMARY KEY (document_id, question, method))""",
    """CREATE TABLE grid_corrections (
        document_id INTEGER NOT NULL,
        question TEXT NOT NULL,
        answer TEXT,
        content_hash TEXT,
        PRIMARY KEY (document_id, question))""",
    "CREATE TRIGGER cells_of_added AFTER INSERT ON passages " + _FORGET_CELLS.format(row="new"),
    "CREATE TRIGGER cells_of_changed AFTER UPDATE OF text_key, state ON passages "
    "WHEN old.text_key != new.text_key OR old.state != new.state "
    + _FORGET_CELLS.format(row="new"),
    "CREATE TRIGGER cells_of_removed AFTER DELETE ON passages " + _FORGET_CELLS.format(row="old"),
)


@migrations()
def format_4_grid(db: Database) -> None:
    """Add the grid's columns, corrections and cells. A cell goes when its document changes."""
    for statement in _GRID:
        db.execute(statement)
