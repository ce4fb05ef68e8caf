"""Checking that a knowledge base is sound, and that its derived tables match its passages."""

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
    "row that refers to a missing one": "SELECT count(*) FROM pragma_foreign_key_check",
}


def problems(db: Database) -> list[str]:
    """Each thing that is wrong; an empty list for a sound knowledge base."""
    with db.reading():
        damage = [line for line in db.column("PRAGMA integrity_check") if line != "ok"]
        if damage:
            return damage
        counts = {fault: db.value(sql) for fault, sql in _FAULTS.items()}
        counts["passage whose text was changed from outside"] = sum(
            row["text_key"] != rows.text_key(rows.to_chunk(row), rows.current_text(row))
            for batch in db.batches("SELECT * FROM passages")
            for row in batch
        )
    for table in FORMAT.word_tables:  # FTS5 raises if its own check fails.
        db.run(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
    return [f"{fault}: {counted(count, 'case')}" for fault, count in counts.items() if count]
