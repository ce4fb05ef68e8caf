"""People's own changes to what the model reads: notes, edits, mutes and deletions, with undo.

None of them touches a passage's original text, and a deleted passage keeps its row, so that
importing its file again doesn't bring it back.
"""

from citewell.core.errors import RequestError
from citewell.core.records.documents import Chunk, Passage, storable
from citewell.core.store import rows
from citewell.core.store.database import Database
from citewell.core.store.keywords import Keywords
from citewell.core.store.passages import Passages

MAX_CHARACTERS = 20_000
_UNDO_DEPTH = 1000


class Edits:
    def __init__(self, db: Database) -> None:
        self._db, self._passages, self._keywords = db, Passages(db), Keywords(db)

    def add_note(self, title: str, text: str) -> Passage:
        """A note is a document of one passage, with no file."""
        text = checked_text(text)
        chunk = Chunk(text, title=" ".join(storable(title).split()), end=len(text))
        with self._db.writing():
            document_id = self._db.run(
                "INSERT INTO documents (kind, name) VALUES ('note', ?)", [chunk.title or "Note"]
            )
            # Born deleted and then restored, so that undoing a note is like any other undo.
            passage_id = self._db.run(
                f"INSERT INTO passages (document_id, state, {rows.NEW_NAMES}) "
                f"VALUES ({document_id}, 'deleted', {rows.NEW_VALUES})",
                rows.to_row(chunk, 0),
            )
            return self._change(self._passages.one(passage_id), "note", state="active")

    def edit(self, passage_id: int, text: str) -> Passage:
        """Replace the text. On a conflict, this is also how to keep one's own version."""
        text = checked_text(text)
        with self._db.writing():
            passage = self._undeleted(passage_id)
            if self._is_detached(passage):
                return self._change(passage, "edit", edited_text=text, detached="kept")
            edited = None if text == passage.source.text else text
            return self._change(passage, "edit", edited_text=edited)

    def mute(self, passage_id: int) -> Passage:
        with self._db.writing():
            return self._change(self._undeleted(passage_id), "mute", state="muted")

    def delete(self, passage_id: int) -> Passage:
        with self._db.writing():
            return self._change(self._passages.one(passage_id), "delete", state="deleted")

    def restore(self, passage_id: int) -> Passage:
        """Bring back a muted or deleted passage as it was; otherwise return to the file's text."""
        with self._db.writing():
            passage = self._passages.one(passage_id)
            if passage.state != "active":
                return self._change(passage, "restore", state="active")
            if self._is_detached(passage):  # The file's text is another passage by now.
                return self._change(passage, "restore", state="deleted", detached="kept")
            return self._change(passage, "restore", edited_text=None)

    def undoable(self) -> str | None:
        """Name what `undo` would take back: note, edit, mute, delete, restore or role."""
        action: str | None = self._db.value("SELECT action FROM undo ORDER BY id DESC LIMIT 1")
        return action

    def undo(self) -> Passage:
        """Take back the latest change, whichever window or command made it."""
        with self._db.writing():
            for last in self._db.rows("SELECT * FROM undo ORDER BY id DESC LIMIT 1"):
                self._db.run("DELETE FROM undo WHERE id = ?", [last["id"]])
                if last["role_id"]:  # Its passage only stands for its table.
                    self._db.run("DELETE FROM roles WHERE id = ?", [last["role_id"]])
                    return self._passages.one(last["passage_id"])
                values = {name: last[name] for name in ("edited_text", "state", "detached")}
                return self._write(self._passages.one(last["passage_id"]), values)
        raise RequestError("There is no change to a passage to undo.")

    def _change(self, passage: Passage, action: str, **changes: str | None) -> Passage:
        (row,) = self._db.rows(
            "SELECT edited_text, state, detached FROM passages WHERE id = ?", [passage.id]
        )
        before = dict(row)
        if before | changes == before:
            return passage
        latest = self._db.run(
            "INSERT INTO undo (passage_id, action, edited_text, state, detached) "
            "VALUES (?, ?, ?, ?, ?)",
            [passage.id, action, *row],
        )
        self._db.run("DELETE FROM undo WHERE id <= ?", [latest - _UNDO_DEPTH])
        return self._write(passage, before | changes)

    def _write(self, passage: Passage, values: dict[str, str | None]) -> Passage:
        key = rows.text_key(passage.source, values["edited_text"] or passage.source.text)
        self._db.run(
            """UPDATE passages SET edited_text = :edited_text, state = :state,
            detached = :detached, text_key = :key WHERE id = :id""",
            {**values, "key": key, "id": passage.id},
        )
        self._keywords.catch_up(passage.document_id, passage.id)
        return self._passages.one(passage.id)

    def _undeleted(self, passage_id: int) -> Passage:
        passage = self._passages.one(passage_id)
        if passage.state == "deleted":
            raise RequestError(f"Passage {passage_id} is deleted. Restore it first.")
        return passage

    def _is_detached(self, passage: Passage) -> bool:
        return bool(self._db.value("SELECT detached FROM passages WHERE id = ?", [passage.id]))


def checked_text(text: str) -> str:
    text = storable(text).strip()
    if not text:
        raise RequestError("A passage needs some text. To be rid of one, mute or delete it.")
    if len(text) > MAX_CHARACTERS:
        raise RequestError(
            f"That text has {len(text):,} characters, and a passage holds at most "
            f"{MAX_CHARACTERS:,}. Save it as a file and import that."
        )
    return text
