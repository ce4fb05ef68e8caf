"""The roles that a person gave to tables' columns, in place of those that were inferred.

A correction holds for every table with the same header, so next month's statement needs none. It
outlasts the document that it was made for, and is deleted only when that document is erased.
"""

from collections.abc import Sequence
from typing import get_args

from citewell.core.records.queries import Role
from citewell.core.store.database import Database
from citewell.core.store.rows import to_header


class Roles:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, document_id: int, header: Sequence[str]) -> dict[str, Role]:
        """Return the corrected roles by column. With no header, only this document's count."""
        found = self._db.rows(
            """SELECT name, role FROM roles WHERE lower(header) = lower(?)
            AND (? OR document_id = ?) ORDER BY id""",
            [to_header(header), any(header), document_id],
        )
        return {row["name"]: row["role"] for row in found if row["role"] in get_args(Role)}

    def set(self, passage_id: int, header: Sequence[str], name: str, role: Role) -> None:
        """Correct a column of the table that a passage has rows of. `Edits.undo` takes it back."""
        with self._db.writing():
            role_id = self._db.run(
                """INSERT INTO roles (document_id, header, name, role)
                SELECT document_id, ?, ?, ? FROM passages WHERE id = ?""",
                [to_header(header), name, role, passage_id],
            )
            self._db.run(
                """INSERT INTO undo (passage_id, action, state, role_id)
                SELECT id, 'role', state, ? FROM passages WHERE id = ?""",
                [role_id, passage_id],
            )

    def forget_unused(self) -> None:
        """Drop the roles whose table has gone, since they hold the words of its header."""
        self._db.run(
            """DELETE FROM roles WHERE NOT EXISTS (SELECT 1 FROM passages
            WHERE document_id = roles.document_id AND instr(cells, header))"""
        )
