"""The knowledge base's own words, as the keyword index knows them."""

import re
from collections.abc import Collection, Iterable

from citewell.core.store import terms
from citewell.core.store.database import Database, as_json

_MATCHING = "FROM passage_words WHERE passage_words MATCH ?"
_SAMPLE, _SEARCHED = 40, 200
_MARKED = re.compile("\x02(.*?)\x03")


class Lexicon:
    def __init__(self, db: Database) -> None:
        self._db = db

    def has(self, word: str) -> bool:
        return bool(self._db.rows(f"SELECT 1 {_MATCHING} LIMIT 1", [terms.any_phrase([word])]))

    def forms_of(self, words: Collection[str]) -> list[str]:
        marks = "char(2), char(3)"
        marked = self._db.column(
            f"""SELECT highlight(passage_words, 0, {marks}) || highlight(passage_words, 1, {marks})
            {_MATCHING} LIMIT {_SAMPLE}""",
            [terms.any_phrase(words)],
        )
        return [form for text in marked for form in _MARKED.findall(text)]

    def defining(self, acronyms: Iterable[str]) -> list[str]:
        """Initials often spell a common word, so only the first passages with each are tried."""
        return self._db.column(
            f"""SELECT DISTINCT text FROM json_each(?) AS clue, passage_words
            WHERE passage_words.rowid IN (SELECT rowid FROM passage_words
                WHERE passage_words MATCH '"' || clue.value || '"' LIMIT {_SEARCHED})
            AND instr(text, upper(clue.value))""",
            [as_json(each for each in acronyms if terms.stems(each))],
        )
