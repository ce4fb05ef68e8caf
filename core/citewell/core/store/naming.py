"""What a typed name stands for. Files are found by index, so their number hardly matters."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.records.documents import folded, storable
from citewell.core.store.database import Database
from citewell.core.store.departed import Departed, Identity
from citewell.core.store.files import Files, KnownFile


class UnknownNameError(RequestError):
    def __init__(self, wanted: str) -> None:
        super().__init__(
            f"There is no document called '{wanted}' here. 'citewell documents' lists them."
        )


class Naming:
    def __init__(self, db: Database) -> None:
        self._db, self._files, self._departed = db, Files(db), Departed(db)

    def documents(self, wanted: str) -> list[int]:
        """The ids that a path, a file's name, a note's title, `#id` or a folder stands for."""
        wanted, path = storable(wanted), as_path(wanted)
        known = self._files.get(path)
        if known and known.document_id:
            return [known.document_id]
        names = [(f.document_id, f.path.name) for f in self._files.called(wanted) if f.document_id]
        names += [(id_, name) for id_, name, is_live in self._notes() if is_live]
        if re.fullmatch(r"#[0-9]{1,18}", wanted):
            names += self._db.rows("SELECT id, ? FROM documents WHERE id = ?", [wanted, wanted[1:]])
        for fold in (str, folded):
            if named := {id_ for id_, name in names if fold(name) == fold(wanted)}:
                return [_only(wanted, self._departed.identify(named))]
        inside = {file.document_id for file in self._files.under(path) if file.document_id}
        if not inside or not wanted.strip():
            raise UnknownNameError(wanted)
        return sorted(inside)

    def files(self, wanted: str) -> list[KnownFile]:
        """Those with that name or path, or in that folder, removed ones included."""
        path = as_path(wanted)
        found = [self._files.get(path), *self._files.called(storable(wanted))]
        return [file for file in (*found, *self._files.under(path)) if file and wanted]

    def _notes(self) -> list[tuple[int, str, bool]]:
        found = self._db.rows(
            """SELECT id, name, EXISTS (SELECT 1 FROM passages
                WHERE document_id = documents.id AND state != 'deleted')
            FROM documents WHERE kind = 'note'"""
        )
        return [(id_, name, bool(is_live)) for id_, name, is_live in found]


def as_path(name: str) -> Path:
    return Path(os.path.realpath(storable(name)))


def _only(wanted: str, named: Sequence[Identity]) -> int:
    if len(named) > 1:
        choices = ", ".join(each.path or f"#{each.id}" for each in named[:10])
        raise RequestError(f"Several documents are called '{wanted}'. Say which: {choices}")
    return named[0].id
