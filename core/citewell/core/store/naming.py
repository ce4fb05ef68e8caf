"""What a typed name stands for. Files are found by index, so their number hardly matters."""

import os
import re
from collections.abc import Collection, Iterable
from functools import cached_property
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

    def documents(self, wanted: str, among: Collection[int] | None = None) -> list[int]:
        """Return the ids that a path, a file's name, a note's title, `#id` or a folder stands for.

        With `among`, the result and any error are as if there were no other documents.
        """

        def visible(ids: Iterable[int | None]) -> set[int]:
            found = set(filter(None, ids))
            return found if among is None else found.intersection(among)

        wanted, path = storable(wanted), as_path(wanted)
        known = self._files.get(path)
        if known and (at_path := visible([known.document_id])):
            return list(at_path)
        names = [(f.document_id, f.path.name) for f in self._files.called(wanted) if f.document_id]
        names += [(id_, name) for id_, name, is_live in self._notes() if is_live]
        if re.fullmatch(r"#[0-9]{1,18}", wanted):
            here = self._db.column("SELECT id FROM documents WHERE id = ?", [wanted[1:]])
            names += [(id_, wanted) for id_ in here]
        for fold in (str, folded):
            if named := visible(id_ for id_, name in names if fold(name) == fold(wanted)):
                _require_one(
                    wanted, {_unique(e.id, e.path) for e in self._departed.identify(named)}
                )
                return list(named)
        inside = visible(file.document_id for file in self._files.under(path))
        if not inside or not wanted.strip():
            raise UnknownNameError(wanted)
        return sorted(inside)

    def at_any_time(self, wanted: str) -> list[Identity]:
        """As `documents`, but a path or a folder also stands for all that it has held.

        A name that nothing here has is looked for among those that have left.
        """
        path = as_path(wanted)
        start = str(path).rstrip(os.sep) + os.sep
        held = {
            id_ for id_, _, was in self._former if f"{was}{os.sep}".startswith(start) and wanted
        }
        try:
            ids = set(self.documents(wanted))
        except UnknownNameError:
            ids = held or self._formerly_called(wanted)
            if not ids:
                raise
        is_by_place = path.is_dir() or Path(wanted).name != wanted
        return self._departed.identify(ids | held if is_by_place else ids)

    def files(self, wanted: str) -> list[KnownFile]:
        """Those with that name or path, or in that folder, removed ones included."""
        path = as_path(wanted)
        found = [self._files.get(path), *self._files.called(storable(wanted))]
        return [file for file in (*found, *self._files.under(path)) if file and wanted]

    @cached_property
    def _former(self) -> list[tuple[int, str, str | None]]:
        """Departed documents, deleted notes, and removed files, whose content may still be here."""
        removed = self._db.rows(
            """SELECT id, files.path FROM files JOIN (SELECT id, content_hash FROM documents
            UNION ALL SELECT id, content_hash FROM departed) ON content_hash = dismissed_hash"""
        )
        return [
            *((each.id, each.name, each.path) for each in self._departed.all()),
            *((id_, name, None) for id_, name, is_live in self._notes() if not is_live),
            *((id_, Path(path).name, path) for id_, path in removed),
        ]

    def _formerly_called(self, wanted: str) -> set[int]:
        """Several are one if they stood at the same path."""
        named = [e for e in self._former if folded(wanted) in (folded(e[1]), f"#{e[0]}")]
        ids = {id_ for id_, _, _ in named}
        if len(ids) > 1:
            _require_one(wanted, {_unique(id_, path) for id_, _, path in named})
        return ids

    def _notes(self) -> list[tuple[int, str, bool]]:
        found = self._db.rows(
            """SELECT id, name, EXISTS (SELECT 1 FROM passages
                WHERE document_id = documents.id AND state != 'deleted')
            FROM documents WHERE kind = 'note'"""
        )
        return [(id_, name, bool(is_live)) for id_, name, is_live in found]


def as_path(name: str) -> Path:
    return Path(os.path.realpath(storable(name)))


def _unique(document_id: int, path: str | None) -> str:
    return path if path and Path(path).is_absolute() else f"#{document_id}"


def _require_one(wanted: str, places: Collection[str]) -> None:
    if len(places) > 1:
        choices = ", ".join(sorted(places)[:10])
        raise RequestError(f"Several documents are called '{wanted}'. Say which: {choices}")
