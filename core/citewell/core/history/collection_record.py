"""The bodies of answers about the collection, as they are saved. These names never change."""

from msgspec import Struct

from citewell.core.records.bodies import Body, Catalogued, Changes, Composed, Declined, Tabulated
from citewell.core.records.changes import Change, ChangeKind
from citewell.core.records.grids import Cell, Grid, GridRow


class _Catalogue(Struct, tag="catalogue"):
    document_ids: tuple[int, ...]

    def restored(self) -> Body:
        return Catalogued(self.document_ids)


class _Declined(Struct, tag="declined"):
    document_ids: tuple[int, ...]

    def restored(self) -> Body:
        return Declined(self.document_ids)


class _Draft(Struct, tag="draft"):
    writer: str
    wording: tuple[str, ...]

    def restored(self) -> Body:
        return Composed(self.writer, self.wording)


class _Cell(Struct):
    answer: str | None
    passage_id: int | None
    marked: tuple[int, int] | None
    confidence: float | None
    is_quote: bool
    is_corrected: bool
    is_outdated: bool

    @classmethod
    def of(cls, c: Cell) -> "_Cell":
        flags = c.is_quote, c.is_corrected, c.is_outdated
        return cls(c.answer, c.passage_id, c.marked, c.confidence, *flags)

    def restored(self) -> Cell:
        flags = self.is_quote, self.is_corrected, self.is_outdated
        return Cell(self.answer, self.passage_id, self.marked, self.confidence, *flags)


class _Row(Struct):
    document_id: int
    document: str
    cells: tuple[_Cell | None, ...]


class _Grid(Struct, tag="grid"):
    columns: tuple[str, ...]
    rows: list[_Row]
    is_plain: bool

    def restored(self) -> Body:
        rows = (
            GridRow(
                row.document_id, row.document, tuple(c.restored() if c else None for c in row.cells)
            )
            for row in self.rows
        )
        return Tabulated(Grid(self.columns, tuple(rows)), self.is_plain)


class _Change(Struct):
    kind: ChangeKind
    before: str | None
    after: str | None
    passage_ids: tuple[int | None, int | None]
    heading: str


class _Changes(Struct, tag="changes"):
    changes: list[_Change]
    names: tuple[str, str]
    document_ids: tuple[int, int]
    writer: str | None

    def restored(self) -> Body:
        found = (Change(c.kind, c.before, c.after, c.passage_ids, c.heading) for c in self.changes)
        return Changes(tuple(found), self.names, self.document_ids, self.writer)


Stored = _Catalogue | _Declined | _Draft | _Grid | _Changes


def stored(body: Body) -> Stored | None:
    """Give a body's stored form, or None if it isn't that of an answer about the collection."""
    match body:
        case Catalogued(ids):
            return _Catalogue(ids)
        case Declined(ids):
            return _Declined(ids)
        case Composed(writer, wording):
            return _Draft(writer, wording)
        case Tabulated(grid, is_plain):
            rows = (
                _Row(
                    row.document_id,
                    row.document,
                    tuple(_Cell.of(c) if c else None for c in row.cells),
                )
                for row in grid.rows
            )
            return _Grid(grid.columns, list(rows), is_plain)
        case Changes(changes, names, ids, writer):
            found = (_Change(c.kind, c.before, c.after, c.passage_ids, c.heading) for c in changes)
            return _Changes(list(found), names, ids, writer)
    return None
