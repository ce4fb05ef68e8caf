"""The keyword index: BM25 over the active passages, through FTS5."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from citewell.core.records.documents import heading_line
from citewell.core.store import terms
from citewell.core.store.database import AMONG, LARGEST_ID, Database, as_json

SHORTLISTED_FROM = 50_000

_IN_OPENING = "position < iif(page IS NULL, 3, iif(page = 1, 20, 0))"
_IS_WITHIN = "(:within IS NULL OR {} IN (SELECT value FROM json_each(:within)))"
_IN_DOCUMENTS = _IS_WITHIN.format("document_id")
IN_RANGE = "passage_words.rowid BETWEEN :first AND :last"  # Takes `id_range`.
_MOST_WITH_PHRASE = 50
_MOST_NAMED = 3  # Names that fit more documents than this pick none of them out.


@dataclass(frozen=True)
class NamedDocuments:
    """Words of a question that some documents mention at their start, and never again."""

    words: tuple[str, ...]
    mentions: Mapping[int, Sequence[int]]  # By document id, the passages that have them.


class Keywords:
    def __init__(self, db: Database) -> None:
        self._db = db

    def catch_up(self, document_id: int, passage_id: int | None = None) -> None:
        """Index a document's new and changed passages, or one. Triggers drop outdated entries."""
        which, key = ("document_id", document_id) if passage_id is None else ("id", passage_id)
        missing = f"""
            SELECT id, title, headings, coalesce(edited_text, original_text) FROM passages
            WHERE {which} = ? AND state = 'active'
            AND NOT EXISTS (SELECT 1 FROM passage_words WHERE rowid = passages.id)"""
        name = self._file_name(document_id)
        # People often know a document by its file's name, and its own title may be "Manual".
        stem = PurePath(name or "").stem
        for batch in self._db.batches(missing, [key]):
            self._db.run_many(
                "INSERT INTO passage_words (rowid, heading, text) VALUES (?, ?, ?)",
                (
                    (
                        id_,
                        terms.indexed(heading_line(stem, (title, *json.loads(headings)))),
                        terms.indexed(text),
                    )
                    for id_, title, headings, text in batch
                ),
            )
        if name:
            self._index_opening(document_id)

    def renamed(self, document_id: int) -> None:
        self._db.run(
            "DELETE FROM passage_words "
            "WHERE rowid IN (SELECT id FROM passages WHERE document_id = ?)",
            [document_id],
        )
        self.catch_up(document_id)

    def search(
        self, question: str, limit: int, within: Collection[int] | None, also: Sequence[int] = ()
    ) -> dict[int, float]:
        """BM25 scores, positive, by passage id: the best `limit`, and any of `also` that match.

        `within` holds the ids of the documents to search; None means all.
        """
        query = terms.any_of(question)
        if not query:
            return {}
        from citewell.core.store import shortlist  # Imports numpy.

        if within is None and shortlist.indexed_passages(self._db) >= SHORTLISTED_FROM:
            scores = shortlist.search(self._db, terms.phrases(question), limit, also)
            if scores is not None:
                return scores
        rows = self._db.rows(
            f"""SELECT id, -bm25(passage_words) AS score
            FROM passage_words CROSS JOIN passages ON id = passage_words.rowid
            WHERE passage_words MATCH :query AND {IN_RANGE} AND {_IN_DOCUMENTS}
            ORDER BY id IN (SELECT value FROM json_each(:also)) DESC, score DESC, id
            LIMIT :limit""",
            {
                "query": query,
                **self._scope(within),
                "also": as_json(also),
                "limit": limit + len(also),
            },
        )
        return {row["id"]: row["score"] for row in rows}

    def with_any(self, phrases: Iterable[str], within: Collection[int] | None) -> list[int]:
        """The passages that best match any of these whole phrases."""
        return self._db.column(
            f"""SELECT id FROM passage_words CROSS JOIN passages ON id = passage_words.rowid
            WHERE passage_words MATCH :query AND {IN_RANGE} AND {_IN_DOCUMENTS}
            ORDER BY rank LIMIT {_MOST_WITH_PHRASE}""",
            {"query": terms.any_phrase(phrases), **self._scope(within)},
        )

    def mentions(
        self, subject: str, within: Collection[int] | None, without: Collection[int]
    ) -> list[int]:
        """The best passage of each document that has all the subject's words in one, best first."""
        return self._db.column(
            f"""SELECT id, min(rank) AS best FROM (
                SELECT id, document_id, rank FROM passage_words CROSS JOIN passages
                ON id = passage_words.rowid WHERE passage_words MATCH :query
                AND {IN_RANGE} AND {_IN_DOCUMENTS}
                AND id NOT IN (SELECT value FROM json_each(:without)))
            GROUP BY document_id ORDER BY best, id""",
            {
                "query": terms.every_word(subject),
                **self._scope(within),
                "without": as_json(without),
            },
        )

    def naming(self, question: str, within: Collection[int] | None) -> NamedDocuments | None:
        """The documents that the question names best, if it names few enough."""
        query = terms.any_of(question)
        if not query:
            return None
        likely = self._db.rows(
            f"""SELECT rowid, names FROM opening_names WHERE opening_names MATCH :query
            AND {_IS_WITHIN.format("rowid")} ORDER BY rank LIMIT {2 * _MOST_NAMED}""",
            {"query": query, "within": _as_filter(within)},
        )
        by_words: defaultdict[tuple[str, ...], dict[int, list[int]]] = defaultdict(dict)
        for document_id, names in likely:
            found = {w: self._mentions(document_id, w) for w in terms.among(question, names)}
            words = tuple(word for word, passages in found.items() if passages)
            # One word that wasn't typed as a name is too little to go on.
            if len(words) > 1 or (words and words[0][0].isupper()):
                by_words[words][document_id] = sorted({id_ for w in words for id_ in found[w]})
        best = max(by_words, key=len, default=())
        is_telling = 0 < len(by_words[best]) <= _MOST_NAMED
        return NamedDocuments(best, by_words[best]) if is_telling else None

    def _scope(self, within: Collection[int] | None) -> dict[str, object]:
        return {"within": _as_filter(within), **id_range(self._db, within)}

    def _mentions(self, document_id: int, word: str) -> list[int]:
        """The document's passages with the word, or none if any is past its opening."""
        found = self._db.rows(
            f"""SELECT id, {_IN_OPENING} AS is_opening
            FROM passage_words CROSS JOIN passages ON id = passage_words.rowid
            WHERE passage_words MATCH :query AND {IN_RANGE} AND {_IN_DOCUMENTS} LIMIT 21""",
            {"query": f'"{word}"', **self._scope([document_id])},
        )
        return [row["id"] for row in found] if all(row["is_opening"] for row in found) else []

    def _file_name(self, document_id: int) -> str | None:
        """None for a note or a corpus, whose passages have no one subject."""
        query = "SELECT name FROM documents WHERE id = ? AND kind = 'file'"
        name: str | None = self._db.value(query, [document_id])
        return name

    def _index_opening(self, document_id: int) -> None:
        texts = self._db.column(
            f"""SELECT coalesce(edited_text, original_text) FROM passages
            WHERE document_id = ? AND position < 20 AND {_IN_OPENING} AND state = 'active'""",
            [document_id],
        )
        self._db.run(
            "INSERT OR REPLACE INTO opening_names (rowid, names) VALUES (?, ?)",
            [document_id, terms.names("\n".join(texts))],
        )


def id_range(db: Database, documents: Collection[int] | None) -> dict[str, int]:
    """Give the ids that some documents' passages lie between. FTS5 skips straight to those, so a
    search of one document doesn't go through the matches in all the others."""
    if documents is None:
        return {"first": 0, "last": LARGEST_ID}
    query = f"SELECT min(id), max(id) FROM passages WHERE document_id {AMONG}"
    ((first, last),) = db.rows(query, [as_json(documents)])
    return {"first": first or 0, "last": last or 0}


def _as_filter(document_ids: Collection[int] | None) -> str | None:
    return None if document_ids is None else as_json(document_ids)
