"""Taking out of a copy of a knowledge base all that it wouldn't answer from."""

from collections import Counter
from pathlib import Path, PureWindowsPath

from citewell.core.records.documents import folded
from citewell.core.store import rows
from citewell.core.store.database import Database
from citewell.core.store.roles import Roles

_EMPTIED = (
    "undo", "kept", "departed", "folders", "packed_entries", "packed_corrections",
    "grid_columns", "grid_cells", "grid_corrections",
)  # fmt: skip
_FOLDER = "Files"  # It stands for wherever each file was.


def altered_documents(db: Database) -> list[int]:
    """Return the ids of the documents with any passage that was edited, muted or deleted."""
    return db.column(f"SELECT DISTINCT document_id FROM passages WHERE {rows.IS_CHANGED}")


def strip(copy: Database) -> None:
    """Delete all but the active passages as they now read, and each document's name and date."""
    with copy.writing():
        # With the rest of a file, its hash would confirm a guess at what was taken out.
        copy.run_many(
            "UPDATE documents SET content_hash = NULL WHERE id = ?", zip(altered_documents(copy))
        )
        for table in _EMPTIED:
            copy.run(f"DELETE FROM {table}")
        copy.run("DELETE FROM passages WHERE state != 'active'")
        copy.run("DELETE FROM documents WHERE id NOT IN (SELECT document_id FROM passages)")
        copy.run("UPDATE documents SET message = NULL")
        Roles(copy).forget_unused()
        _forget_originals(copy)
        _forget_paths(copy)
    copy.compact()


def _forget_originals(copy: Database) -> None:
    """Overwrite the original text of each edited passage with the edit.

    It stays marked as edited, so that nobody takes it for the document's own words.
    """
    edits = copy.rows("SELECT id, edited_text FROM passages WHERE edited_text IS NOT NULL")
    copy.run_many(
        """UPDATE passages SET original_text = edited_text, original_hash = ?,
        end_offset = start_offset + length(edited_text) WHERE id = ?""",
        ((rows.original_hash(text), passage_id) for passage_id, text in edits),
    )


def _forget_paths(copy: Database) -> None:
    """Replace each document's paths with one made-up relative path, which is never read from."""
    documents = copy.rows(
        """SELECT documents.id, name, max(modified_ns) FROM documents
        JOIN files ON document_id = documents.id GROUP BY documents.id"""
    )
    copy.run("DELETE FROM files")
    namesakes = Counter[str]()
    for document_id, name, modified in documents:
        namesakes[name] += 1
        folder = f"{_FOLDER} {namesakes[name]}" if namesakes[name] > 1 else _FOLDER
        copy.run(
            """INSERT INTO files (path, document_id, size, modified_ns, changed_ns, device,
            folded_name) VALUES (?, ?, -1, ?, 0, '', ?)""",
            [f"{folder}/{name}", document_id, modified, folded(name)],
        )
    copy.run("DELETE FROM encoders WHERE role != 'current'")
    for name in copy.column("SELECT name FROM encoders"):
        if Path(name).is_absolute() or PureWindowsPath(name).is_absolute():
            copy.run("UPDATE encoders SET name = ?", [PureWindowsPath(name).name])
