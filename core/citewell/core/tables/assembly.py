"""A document's tables, put together from its passages' rows whenever they are wanted.

So there is no second copy to keep in step with edits, mutes and deletions, or to erase.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from citewell.core.language import quantities
from citewell.core.records.documents import TableRow, counted
from citewell.core.store.cells import Cells, RowPassage
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.tables import revising, totals
from citewell.core.tables.table import Row, Table

_LEAD_IN_LINES, _LEAD_IN_CHARACTERS = 3, 300
_LONGEST_LABEL = 80
_MOST_LEAD_INS = 200  # Each takes a query.
_REMEMBERED = 5  # Documents.
_RECENT: WeakKeyDictionary[KnowledgeBase, tuple[object, dict[object, list[Table]]]]
_RECENT = WeakKeyDictionary()


@dataclass
class Block:
    """One table as it is printed, with every row that its file gives."""

    names: tuple[str, ...]
    headings: tuple[str, ...]
    lead_in: list[str]
    rows: list[Row] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)  # Rows, by `id`.
    edits: dict[int, tuple[tuple[str, str], list[revising.Placed]]] = field(default_factory=dict)

    @property
    def scale(self) -> str:
        """From the corner cell, a line of the table that says only that, or what is above it."""
        lone = (" ".join(row.cells) for row in self.rows[:2] if sum(map(bool, row.cells)) == 1)
        bracketed = (name for name in self.names if re.search(r"\(.*\bin ", name.lower()))
        texts = (*self.names[:1], *bracketed, *lone, *self.lead_in[::-1], *self.headings[::-1])
        return next(filter(None, map(quantities.scale, texts)), "")


def tables_of(
    kb: KnowledgeBase, document_id: int, name: str = "", without: Collection[int] = ()
) -> list[Table]:
    """Blocks with the same header and scale, such as a sheet for each month, are one table."""
    revision, key = kb.cells.revision(), (document_id, name, *without)
    then, known = _RECENT.get(kb, (revision, {}))
    known = dict(list(known.items())[-_REMEMBERED:]) if then == revision else {}
    if key not in known:
        known[key] = _assembled(kb, document_id, name, without)
    _RECENT[kb] = revision, known
    return known[key]


def _assembled(
    kb: KnowledgeBase, document_id: int, name: str, without: Collection[int]
) -> list[Table]:
    with kb.db.reading():
        passages = [
            each._replace(is_active=False) if each.id in without else each
            for each in kb.cells.of(document_id)
        ]
        blocks = blocks_of(
            kb.cells, document_id, [each for each in passages if not each.is_detached]
        )
    conflicts = {r.names for p in passages if p.is_detached and p.is_active for r in p.rows}
    alike: defaultdict[object, list[Block]] = defaultdict(list)
    for block in blocks:
        alike[(block.names, block.scale) if any(block.names) else id(block)].append(block)
    tables = (_table(each, each[0].names in conflicts, name) for each in alike.values())
    return [table for table in tables if table.rows]


def blocks_of(cells: Cells, document_id: int, passages: Sequence[RowPassage]) -> list[Block]:
    blocks: list[Block] = []

    def opened(passage: RowPassage, row: TableRow) -> Block:
        text = cells.lead_in(document_id, passage, row) if len(blocks) < _MOST_LEAD_INS else ""
        lines = [line[-_LEAD_IN_CHARACTERS:] for line in text.split("\n") if line]
        return Block(row.names, passage.outline, lines[-_LEAD_IN_LINES:])

    for passage in passages:
        for row in passage.rows:
            if row.cells:
                if row.opens or not blocks or row.names != blocks[-1].names:
                    blocks.append(opened(passage, row))
                blocks[-1].rows.append(Row(passage.id, row.cells, row.stored, row.start, row.end))
            elif not blocks:
                continue
            block = blocks[-1]
            if not passage.is_active:
                block.hidden.add(id(block.rows[-1]))
            elif passage.edit:
                placed = block.edits.setdefault(passage.id, (passage.edit, []))[1]
                placed.append((row.start, row.end, block.rows[-1]))
    return blocks


def _table(blocks: Sequence[Block], has_conflict: bool, document: str) -> Table:
    rows: list[Row] = []
    hidden = unread = 0
    for block, label in zip(blocks, _labels(blocks), strict=True):
        own = records_of(block, label)
        hidden += sum(id(row) in block.hidden and not row.is_total for row in own)
        own, lost = _as_it_stands(block, own)
        rows += own
        unread += lost
    first = blocks[0]
    headings = [each for each in first.headings if all(each in b.headings for b in blocks)]
    notices = {
        f"Left out of this table: {counted(hidden, 'row')} that you hid or deleted.": hidden,
        f"Left out of this table: {counted(unread, 'edited line')} that can't be read as a row. "
        "Write one as “Name: value; Name: value”.": unread,
        "This table's file changed under an edit of yours. The file's rows were used, and not "
        "the edit.": has_conflict,
    }
    caption = "\n".join(dict.fromkeys([*headings, *first.lead_in]))
    applying = tuple(notice for notice, applies in notices.items() if applies)
    return Table(first.names, rows, caption, first.scale, applying, document)


def records_of(block: Block, label: str = "") -> list[Row]:
    """Gives the file's rows their sections and labels, and marks its totals.

    Totals are told by the file's own figures, which an edit or a mute would put out.
    """
    own = list(_sectioned(block, label))
    _fill_down(own)
    totals.mark(own)
    return own


def _labels(blocks: Sequence[Block]) -> list[str]:
    """What stands above each that doesn't stand above them all."""
    for above in ([b.headings for b in blocks], [tuple(b.lead_in[-1:]) for b in blocks]):
        shared = set(above[0]).intersection(*above)
        labels = [" / ".join(line for line in own if line not in shared) for own in above]
        if any(labels):
            return [label[-_LONGEST_LABEL:] for label in labels]
    return [""] * len(blocks)


def _sectioned(block: Block, label: str) -> Iterator[Row]:
    """Without repeats of the header, or the lone cells that head sections or are remarks."""
    width, section = len(block.names) or len(block.rows[0].cells), ""
    for row in block.rows:
        cells = row.cells
        if len(cells) - cells.count("") == 1 and width > 1:
            text = "".join(cells)
            is_label = width > 2 or text.endswith(":") or text.count(" ") > 3
            if is_label and (cells[0] or any(map(str.isalpha, text))):
                section = "" if id(row) in block.hidden else text.removesuffix(":")
                row.block, row.section = label, section  # For a row that an edit adds after it.
                continue
        if cells != block.names:
            row.block, row.section = label, section
            yield row


def _fill_down(rows: Sequence[Row]) -> None:
    """A label that is given once for several rows, as a merged cell is when saved as CSV."""
    labels = [row.cells[0] for row in rows if row.cells[0]]
    is_sparse = 0 < len(labels) <= 2 * len(rows) / 3 and rows[0].cells[0]
    if is_sparse and len(set(labels)) == len(labels):
        label = ""
        for row in rows:
            label = row.cells[0] or label
            if any(cell and not quantities.amount(cell) for cell in row.cells[1:2]):
                row.cells = (label, *row.cells[1:])


def changes_to(block: Block) -> tuple[dict[int, Row | None], dict[int, list[Row]], int]:
    """By a row's `id`, what it has become and the rows added after it; and the lines not read."""
    changed: dict[int, Row | None] = dict.fromkeys(block.hidden)
    following: defaultdict[int, list[Row]] = defaultdict(list)
    unread = 0
    for passage_id, (texts, placed) in block.edits.items():
        current = [(a, b, changed.get(id(row)) or row) for a, b, row in placed]
        became, added, lost = revising.revised(passage_id, *texts, current, block.names)
        for (_, _, row), (_, _, now) in zip(placed, current, strict=True):
            if changed.get(id(row), row) is not None:
                changed[id(row)] = became.get(id(now), now)
        last = placed[-1][2]
        totals.mark(added)
        following[id(last)] += (replace(r, block=last.block, section=last.section) for r in added)
        unread += lost
    return changed, following, unread


def _as_it_stands(block: Block, rows: list[Row]) -> tuple[list[Row], int]:
    """With how many edited lines couldn't be read."""
    changed, following, unread = changes_to(block)
    if not changed:
        return rows, unread
    kept = {id(row) for row in rows}
    standing = (
        each
        for row in block.rows
        for each in (id(row) in kept and changed.get(id(row), row), *following.get(id(row), ()))
    )
    return [row for row in standing if row], unread
