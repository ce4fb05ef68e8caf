"""Look-ups for showing a knowledge base to a person, which answering never needs."""

from collections.abc import Iterable

from citewell.core.store import terms
from citewell.core.store.database import AMONG, Database, as_json

_SAMPLED = 40


def titles(db: Database) -> dict[int, str]:
    """By document id. A corpus has no one title, and a note's is its name."""
    found = db.rows(
        """SELECT id, (SELECT title FROM passages WHERE document_id = documents.id
            ORDER BY position LIMIT 1) FROM documents WHERE kind = 'file'"""
    )
    return {id_: title for id_, title in found if title}


def conflicts(db: Database) -> list[int]:
    """The edited passages whose file changed under them, and that wait for a choice."""
    return db.column("SELECT id FROM passages WHERE detached = 'conflict' AND state = 'active'")


def sample(db: Database) -> list[str]:
    """The texts of some passages, evenly through all of them."""
    first, last = (db.value(f"SELECT {end}(id) FROM passages") or 0 for end in ("min", "max"))
    starts = {first + (last - first) * n // (_SAMPLED - 1) for n in range(_SAMPLED)}
    return db.column(
        """SELECT substr(original_text, 1, 600) FROM passages WHERE id IN (
        SELECT (SELECT min(id) FROM passages WHERE id >= value) FROM json_each(?))""",
        [as_json(starts)],
    )


def words_found(db: Database, query: str, passage_ids: Iterable[int]) -> set[str]:
    """The forms in which the keyword index finds the query's words in these passages."""
    marked = db.column(
        f"""SELECT highlight(passage_words, 1, char(2), char(3)) FROM passage_words
        WHERE passage_words MATCH ? AND rowid {AMONG}""",
        [terms.any_of(query) or '""', as_json(passage_ids)],
    )
    return {
        word for text in marked for run in terms.HIGHLIGHTED.findall(text) for word in run.split()
    }
