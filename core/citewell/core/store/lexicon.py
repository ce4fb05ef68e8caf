"""The words of the passages that a question may draw on, as the keyword index knows them."""

from collections.abc import Collection, Iterable
from typing import Any

from citewell.core.language import tokens
from citewell.core.store import terms
from citewell.core.store.database import Database, as_json
from citewell.core.store.keywords import IN_RANGE, id_range

_MATCHING = f"""FROM passage_words CROSS JOIN passages ON passages.id = passage_words.rowid
    WHERE {IN_RANGE}
    AND (:documents IS NULL OR document_id IN (SELECT value FROM json_each(:documents)))
    AND passages.id NOT IN (SELECT value FROM json_each(:without)) AND passage_words MATCH"""
_SAMPLE, _SEARCHED = 40, 200


class Lexicon:
    def __init__(
        self, db: Database, documents: Collection[int] | None, without: Collection[int] = ()
    ) -> None:
        """Cover the passages of `documents` (None for all), except those in `without`."""
        self._db = db
        self._scope = {
            "documents": None if documents is None else as_json(documents),
            "without": as_json(without),
            **id_range(db, documents),
        }

    def has(self, word: str) -> bool:
        return bool(self._column(f"SELECT 1 {_MATCHING} :words LIMIT 1", terms.any_phrase([word])))

    def forms_of(self, words: Collection[str]) -> list[str]:
        marks = "char(2), char(3)"
        marked = self._column(
            f"""SELECT highlight(passage_words, 0, {marks}) || highlight(passage_words, 1, {marks})
            {_MATCHING} :words LIMIT {_SAMPLE}""",
            terms.any_phrase(words),
        )
        return [form for text in marked for form in terms.HIGHLIGHTED.findall(text)]

    def defining(self, acronyms: Iterable[str]) -> list[str]:
        """Initials often spell a common word, so only the first passages with each are tried."""
        return self._column(
            f"""SELECT DISTINCT text FROM json_each(:words) AS clue, passage_words
            WHERE passage_words.rowid IN (
                SELECT passages.id {_MATCHING} '"' || clue.value || '"' LIMIT {_SEARCHED})
            AND instr(text, upper(clue.value))""",
            as_json(each for each in acronyms if tokens.stems(each)),
        )

    def _column(self, sql: str, words: str) -> list[Any]:
        return self._db.column(sql, {**self._scope, "words": words})
