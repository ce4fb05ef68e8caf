"""Rewriting a document's cells as its edits and mutes have left them, for a copy to share.

The copy has neither the hidden rows nor the originals, and must give the same figures without them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from citewell.core.records.documents import TableRow
from citewell.core.store.cells import Cells, RowPassage
from citewell.core.tables import assembly, restatements
from citewell.core.tables.assembly import Block
from citewell.core.tables.table import Row

_WORD = re.compile(r"\w+")
_NO_SECTION = (":",)  # A label with no words ends the section above it.


def rows_as_they_stand(cells: Cells, document_id: int) -> dict[int, list[TableRow]]:
    """Give each passage's rows, by its id, with edits applied and hidden rows gone."""
    passages = cells.of(document_id)
    attached = [each for each in passages if not each.is_detached]
    found: defaultdict[int, list[TableRow]] = defaultdict(list)
    for block in assembly.blocks_of(cells, document_id, attached):
        for number, row in enumerate(_standing(block)):
            own = TableRow(block.names, row.cells, row.stored, number == 0, row.start, row.end)
            found[row.passage_id].append(own)
    is_whole = False  # Whether the last row that began is still there.
    for passage in attached:
        own_rows = found[passage.id]
        if is_whole and passage.is_active and not passage.rows[0].cells:
            own_rows.insert(
                0, TableRow((), (), (), False, passage.rows[0].start, passage.rows[0].end)
            )
        if any(row.cells for row in passage.rows):
            is_whole = bool(own_rows) and own_rows[-1].start >= passage.rows[-1].start
    for passage in (each for each in passages if each.is_detached):
        found[passage.id] = [TableRow(row.names, ()) for row in passage.rows[:1]]
    return {each.id: _without_what_was_cut(found[each.id], each) for each in passages}


def _standing(block: Block) -> list[Row]:
    """List a block's remaining rows, with labels that keep their sections and their scale."""
    records = {id(row) for row in assembly.marked_rows(block)[0]}
    changed, following, _ = assembly.changes_to(block)
    rows, labels, is_section_over = list[Row](), set[int](), False
    for row in block.rows:
        now = changed.get(id(row), row)
        is_section_over |= now is None and id(row) not in records and row.cells != block.names
        for each in filter(None, [now, *following.get(id(row), ())]):
            if is_section_over:
                rows.append(_label(each, _NO_SECTION))
                labels.add(id(rows[-1]))
            if each is now and id(row) not in records:
                labels.add(id(each))
            rows.append(each)
            is_section_over = False
    # A total that no longer adds up would be counted as a row.
    anew = {id(row): replace(row, restates=False) for row in rows if id(row) not in labels}
    restatements.mark(list(anew.values()))
    rows = [row for row in rows if not row.restates or anew[id(row)].restates]
    return [*_scale(block, rows), *rows]


def _scale(block: Block, rows: list[Row]) -> Iterator[Row]:
    """Declare the block's scale again, if the passage that declared it has gone."""
    if block.scale and rows and rows[0].passage_id != block.rows[0].passage_id:
        yield _label(rows[0], (f"in {block.scale}s:",))
        yield _label(rows[0], _NO_SECTION)


def _label(below: Row, cells: tuple[str, ...]) -> Row:
    return Row(below.passage_id, cells, (), below.start, below.start)


def _without_what_was_cut(rows: list[TableRow], passage: RowPassage) -> list[TableRow]:
    """Take out of the cells any word that an edit removed, even if the edit fitted no cell."""
    before, after = (set(_WORD.findall(text)) for text in passage.edit or ("", ""))
    gone = before - after

    def cleared(row: TableRow) -> TableRow:
        cells = tuple(_WORD.sub(lambda w: "" if w[0] in gone else w[0], c) for c in row.cells)
        stored = zip(row.stored, row.cells, cells, strict=False)
        return row._replace(cells=cells, stored=tuple(s if a == b else None for s, a, b in stored))

    return list(map(cleared, rows)) if gone else rows
