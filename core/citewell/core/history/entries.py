"""Saved answers, each with a copy of its evidence, and the threads that they make up."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from citewell.core.errors import RequestError, StorageError
from citewell.core.history import record
from citewell.core.records.answers import Answer
from citewell.core.records.documents import storable
from citewell.core.records.questions import Request
from citewell.core.store.database import AMONG, Database, as_json

MAX_NAME_CHARACTERS = 200

# A thread goes by its first question until it is named, so no copy of that outlasts its entry.
_THREAD_NAME = """(SELECT coalesce(thread_name, question) FROM entries AS first
    WHERE first.thread = entries.thread ORDER BY id LIMIT 1)"""
_HEADING = f"id, asked_at, pinned, question, said, thread, {_THREAD_NAME} AS name"


@dataclass(frozen=True)
class Heading:
    """As much of an entry as a list shows."""

    id: int
    asked_at: datetime
    pinned: bool
    question: str
    said: str | None  # None for "not found".
    thread: str
    thread_name: str


@dataclass(frozen=True)
class Entry:
    heading: Heading
    request: Request
    answer: Answer


class Entries:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, request: Request, answer: Answer, thread: str | None = None) -> int:
        """Save an answer, and return its id. A repeat of the thread's last entry replaces that.

        With no `thread` it starts one, unless it repeats the latest entry of all.
        """
        earlier = request.history[-1:] if answer.question == answer.asked else ()
        request = replace(request, question=answer.question, history=earlier)
        with self._db.writing():
            within = "WHERE thread = :thread" if thread else ""
            latest = self._db.value(f"SELECT max(id) FROM entries {within}", {"thread": thread})
            if latest and _is_repeat(self.one(latest).answer, answer):
                self.rewrite(latest, request, answer)
                return int(latest)
            return self._db.run(
                "INSERT INTO entries (thread, question, said, searched, request, answer) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                [
                    thread or new_thread(),
                    answer.question,
                    _said(answer),
                    _searched(answer),
                    *record.encode(request, answer),
                ],
            )

    def rewrite(self, entry_id: int, request: Request, answer: Answer) -> None:
        self._db.run(
            """UPDATE entries SET question = ?, said = ?, searched = ?, request = ?, answer = ?
            WHERE id = ?""",
            [
                answer.question,
                _said(answer),
                _searched(answer),
                *record.encode(request, answer),
                entry_id,
            ],
        )

    def headings(self, words: str = "", pinned_only: bool = False) -> list[Heading]:
        """List the entries that have all these words, newest first.

        It searches each one's question, answer and first passage, and its thread's name.
        """
        wanted = storable(words).casefold().split()
        named = self._db.rows("SELECT thread, thread_name FROM entries WHERE thread_name NOT NULL")
        threads = (key for key, name in named if all(w in name.casefold() for w in wanted))
        found = self._db.rows(
            f"""SELECT {_HEADING} FROM entries WHERE pinned >= ? AND (thread {AMONG}
            OR NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(searched, value)))
            ORDER BY id DESC""",
            [pinned_only, as_json(threads), as_json(wanted)],
        )
        return list(map(_heading, found))

    def latest_threads(self, most: int) -> list[Heading]:
        """List the last entry of each of the latest threads, newest first."""
        lasts = "SELECT max(id) FROM entries GROUP BY thread ORDER BY 1 DESC LIMIT ?"
        query = f"SELECT {_HEADING} FROM entries WHERE id IN ({lasts}) ORDER BY id DESC"
        return list(map(_heading, self._db.rows(query, [most])))

    def in_thread(self, thread: str) -> list[Heading]:
        """List a thread's entries, oldest first."""
        query = f"SELECT {_HEADING} FROM entries WHERE thread = ? ORDER BY id"
        return list(map(_heading, self._db.rows(query, [thread])))

    def turns(self, thread: str) -> list[Entry]:
        """Read a thread as it was left. A question that was answered again has its last answer."""
        entries = self.each(heading.id for heading in self.in_thread(thread))
        runs = groupby(entries, lambda entry: (entry.answer.asked, entry.request.documents))
        return [list(run)[-1] for _, run in runs]

    def rename(self, thread: str, name: str) -> None:
        """Name a thread. With an empty name, it goes by its first question again."""
        name = " ".join(storable(name).split())
        if len(name) > MAX_NAME_CHARACTERS:
            raise RequestError(
                f"That name has {len(name):,} characters. Give one of at most "
                f"{MAX_NAME_CHARACTERS}."
            )
        first = "SELECT min(id) FROM entries WHERE thread = ?"
        self._db.run(
            f"UPDATE entries SET thread_name = ? WHERE id = ({first})", [name or None, thread]
        )

    def one(self, entry_id: int) -> Entry:
        for entry in self.each([entry_id]):
            return entry
        raise RequestError(f"The history has no entry {entry_id}. 'citewell history' lists them.")

    def each(self, ids: Iterable[int]) -> Iterator[Entry]:
        for entry_id in ids:
            for row in self._db.rows(
                f"SELECT {_HEADING}, request, answer FROM entries WHERE id {AMONG}",
                [as_json([entry_id])],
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
        """Delete entries, and their threads' names, since a name may repeat what an entry said."""
        going, theirs = [as_json(ids)], f"SELECT thread FROM entries WHERE id {AMONG}"
        with self._db.writing():
            self._db.run(
                f"""UPDATE entries SET thread_name = NULL
                WHERE thread IN ({theirs}) AND thread_name NOT NULL""",
                going,
            )
            self._db.run(f"DELETE FROM entries WHERE id {AMONG}", going)


def new_thread() -> str:
    return secrets.token_hex(8)


def _is_repeat(old: Answer, new: Answer) -> bool:
    def gist(answer: Answer) -> tuple[object, ...]:
        leaned_on = [citation.passage for citation in answer.citations[:1]]
        return answer.question, answer.task, answer.text, leaned_on

    return gist(old) == gist(new)


def _heading(row: sqlite3.Row) -> Heading:
    asked_at = datetime.fromisoformat(row["asked_at"])
    said = row["question"], row["said"]
    return Heading(row["id"], asked_at, bool(row["pinned"]), *said, row["thread"], row["name"])


def _said(answer: Answer) -> str | None:
    return answer.text and answer.text + " (a guess)" * answer.is_guess


def _searched(answer: Answer) -> str:
    cited = [c.passage for c in answer.citations[:1] if answer.found]
    parts = answer.question, answer.text or "", *(f"{each.document} {each.text}" for each in cited)
    return "\n".join(parts).casefold()
