"""Saved answers, each with a copy of its evidence."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from citewell.core.errors import RequestError, StorageError
from citewell.core.history import record
from citewell.core.records.answers import Answer
from citewell.core.records.documents import storable
from citewell.core.records.questions import Request
from citewell.core.store.database import AMONG, Database, as_json


@dataclass(frozen=True)
class Heading:
    """As much of an entry as a list shows."""

    id: int
    asked_at: datetime
    pinned: bool
    question: str
    said: str | None  # None for "not found".


@dataclass(frozen=True)
class Entry:
    heading: Heading
    request: Request
    answer: Answer


class Entries:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, request: Request, answer: Answer) -> int:
        """The same answer to the same question, twice running, is one entry."""
        earlier = request.history[-1:] if answer.question == answer.asked else ()
        request = replace(request, question=answer.question, history=earlier)
        with self._db.writing():
            latest = self._db.value("SELECT max(id) FROM entries")
            if latest and _is_repeat(self.one(latest).answer, answer):
                self.rewrite(latest, request, answer)
                return int(latest)
            return self._db.run(
                "INSERT INTO entries (question, said, searched, request, answer) "
                "VALUES (?, ?, ?, ?, ?)",
                [
                    answer.question,
                    _said(answer),
                    _searched(answer),
                    *record.encode(request, answer),
                ],
            )

    def rewrite(self, entry_id: int, request: Request, answer: Answer) -> None:
        self._db.run(
            "UPDATE entries SET said = ?, searched = ?, request = ?, answer = ? WHERE id = ?",
            [_said(answer), _searched(answer), *record.encode(request, answer), entry_id],
        )

    def headings(self, words: str = "", pinned_only: bool = False) -> list[Heading]:
        """Newest first: those with every word in their question, answer or first passage."""
        found = self._db.rows(
            """SELECT id, asked_at, pinned, question, said FROM entries WHERE pinned >= ?
            AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(searched, value))
            ORDER BY id DESC""",
            [pinned_only, as_json(storable(words).casefold().split())],
        )
        return list(map(_heading, found))

    def one(self, entry_id: int) -> Entry:
        for entry in self.each([entry_id]):
            return entry
        raise RequestError(f"The history has no entry {entry_id}. 'citewell history' lists them.")

    def each(self, ids: Iterable[int]) -> Iterator[Entry]:
        for entry_id in ids:
            for row in self._db.rows(
                f"SELECT * FROM entries WHERE id {AMONG}", [as_json([entry_id])]
            ):
                try:
                    yield Entry(_heading(row), *record.decode(row["request"], row["answer"]))
                except ValueError as error:
                    raise StorageError(
                        f"Entry {entry_id} of {self._db.path} is damaged, or was saved by a "
                        "newer Citewell. Delete that entry, or update Citewell."
                    ) from error

    def all(self, pinned_only: bool = False) -> Iterator[Entry]:
        return self.each([heading.id for heading in self.headings(pinned_only=pinned_only)])

    def pin(self, ids: Iterable[int], pinned: bool) -> None:
        self._db.run(f"UPDATE entries SET pinned = ? WHERE id {AMONG}", [pinned, as_json(ids)])

    def delete(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM entries WHERE id {AMONG}", [as_json(ids)])


def _is_repeat(old: Answer, new: Answer) -> bool:
    def gist(answer: Answer) -> tuple[object, ...]:
        leaned_on = [citation.passage for citation in answer.citations[:1]]
        return answer.question, answer.task, answer.text, leaned_on

    return gist(old) == gist(new)


def _heading(row: sqlite3.Row) -> Heading:
    asked_at = datetime.fromisoformat(row["asked_at"])
    return Heading(row["id"], asked_at, bool(row["pinned"]), row["question"], row["said"])


def _said(answer: Answer) -> str | None:
    return answer.text and answer.text + " (a guess)" * answer.is_guess


def _searched(answer: Answer) -> str:
    cited = [c.passage for c in answer.citations[:1] if answer.found]
    parts = answer.question, answer.text or "", *(f"{each.document} {each.text}" for each in cited)
    return "\n".join(parts).casefold()
