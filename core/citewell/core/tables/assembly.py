"""A document's tables, put together from its passages' rows whenever they are wanted.

So there is no second copy to keep in step with edits, mutes and deletions, or to erase.
"""

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from msgspec import structs

from citewell.core.language import quantities
from citewell.core.records.documents import counted
from citewell.core.store.cells import Cells, RowPassage, StoredRow
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.tables import joining, layout, restatements, revising
from citewell.core.tables.table import Row, Table

_LEAD_IN_LINES, _LEAD_IN_CHARACTERS = 3, 300
_LONGEST_LABEL = 80
_MOST_LEAD_INS = 200  # Each takes a query.


@dataclass
class Block:
    """One table as it is printed, with every row that its file gives."""

    names: tuple[str, ...]
    headings: tuple[str, ...]
    lead_in: list[str]  # The last lines of prose above it.
    rows: list[Row] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)  # Rows, by `id`.
    # By passage: its text before and after the edit, and the rows that stand in it.
    edits: dict[int, tuple[tuple[str, str], list[revising.Placed]]] = field(default_factory=dict)

    @property
    def scale(self) -> str:
        """The scale of its figures, such as "thousand", from its header or from the text above."""
        lone = (" ".join(row.cells) for row in self.rows[:2] if sum(map(bool, row.cells)) == 1)
        bracketed = (name for name in self.names if re.search(r"\(.*\bin ", name.lower()))
        texts = (*self.names[:1], *bracketed, *lone, *self.lead_in[::-1], *self.headings[::-1])
        return next(filter(None, map(quantities.scale, texts)), "")


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """A large table's rows would set off a full collection, which finds nothing to free."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting_garbage()
def tables_in(
    kb: KnowledgeBase, document_id: int, name: str, without: Collection[int] = ()
) -> list[Table]:
    """Put a document's tables together. Its blocks that continue each other are one."""
    with kb.db.reading(), kb.db.distrusting():
        passages = kb.cells.of(document_id)
        for passage in (each for each in passages if each.id in without) if without else ():
            passage.is_active = False
        attached = [each for each in passages if not each.is_detached]
        blocks = blocks_of(kb.cells, document_id, attached)
    conflicts = {r.names for p in passages if p.is_detached and p.is_active for r in p.rows}
    alike: defaultdict[object, list[Block]] = defaultdict(list)
    for block in blocks:
        header = tuple(each.casefold() for each in block.names)
        alike[(header, block.scale) if any(header) else id(block)].append(block)
    tables: list[Table] = []
    for own in alike.values():
        parts = (
            _table(block, label, block.names in conflicts, (document_id, name))
            for block, label in zip(own, _labels(own), strict=True)
        )
        tables += joining.within_a_file([part for part in parts if part.rows])
    return _with_unique_labels(tables)


def _with_unique_labels(tables: Sequence[Table]) -> list[Table]:
    """Give each table of a file a label of its own, from its heading or else its number."""
    if len(tables) == 1:
        return [replace(tables[0], label="") if tables[0].label else tables[0]]
    labels = [each.label or each.caption.partition("\n")[0][:_LONGEST_LABEL] for each in tables]
    counts = Counter(labels)
    return [
        replace(table, label=label if label and counts[label] == 1 else f"table {number}")
        for number, (table, label) in enumerate(zip(tables, labels, strict=True), 1)
    ]


def blocks_of(cells: Cells, document_id: int, passages: Sequence[RowPassage]) -> list[Block]:
    """Gather the passages' rows into blocks, noting which rows are hidden or edited."""
    blocks: list[Block] = []

    def opened(passage: RowPassage, row: StoredRow) -> Block:
        text = cells.lead_in(document_id, passage, row) if len(blocks) < _MOST_LEAD_INS else ""
        lines = [line[-_LEAD_IN_CHARACTERS:] for line in text.split("\n") if line]
        return Block(row.names, passage.outline, lines[-_LEAD_IN_LINES:])

    header = None
    for passage in passages:
        for row in passage.rows:
            if row.cells:
                if (
                    row.opens
                    or not blocks
                    or (row.header != header and row.names != blocks[-1].names)
                ):
                    blocks.append(opened(passage, row))
                header = row.header
                blocks[-1].rows.append(Row(passage.id, row.cells, row.stored, row.start, row.end))
            elif not blocks:
                continue
            if not passage.is_active:
                blocks[-1].hidden.add(id(blocks[-1].rows[-1]))
            elif passage.edit:
                block = blocks[-1]
                placed = block.edits.setdefault(passage.id, (passage.edit, []))[1]
                placed.append((row.start, row.end, block.rows[-1]))
    return blocks


def _table(block: Block, label: str, has_conflict: bool, document: tuple[int, str]) -> Table:
    rows, notices = marked_rows(block)
    hidden = (
        sum(id(row) in block.hidden and not row.restates for row in rows) if block.hidden else 0
    )
    rows, unread = _as_it_stands(block, rows)
    missing = {
        f"Left out of this table: {counted(hidden, 'row')} that you hid or deleted.": hidden,
        f"Left out of this table: {counted(unread, 'edited line')} that can't be read as a row. "
        "Write one as “Name: value; Name: value”.": unread,
        "This table's file changed under an edit of yours. The file's rows were used, and not "
        "the edit.": has_conflict,
    }
    caption = "\n".join(dict.fromkeys([*block.headings, *block.lead_in]))
    notices += tuple(notice for notice, applies in missing.items() if applies)
    return Table(block.names, rows, caption, block.scale, notices, (document,), label)


def marked_rows(block: Block) -> tuple[list[Row], tuple[str, ...]]:
    """Give the rows their sections, mark the totals and ragged rows, and say what was assumed.

    This comes before edits and mutes are applied, since after them a total would no longer add up.
    """
    rows = list(_sectioned(block))
    restatements.mark(rows)
    layout.mark_ragged(rows, block.names)
    return rows, ("Rows with no date were given the date above them.",) * layout.fill_down(rows)


def _labels(blocks: Sequence[Block]) -> list[str]:
    """Label each block by the headings above it that the other blocks don't share."""
    for above in ([b.headings for b in blocks], [tuple(b.lead_in[-1:]) for b in blocks]):
        shared = set(above[0]).intersection(*above)
        labels = [" / ".join(line for line in own if line not in shared) for own in above]
        if any(labels):
            return [label[-_LONGEST_LABEL:] for label in labels]
    return [""] * len(blocks)


def _sectioned(block: Block) -> Iterator[Row]:
    """Give each row its section, and drop repeated headers, section headings and remarks."""
    width, section = len(block.names) or len(block.rows[0].cells), ""
    for row in block.rows:
        cells = row.cells
        if width > 1 and len(cells) - cells.count("") == 1:
            text = "".join(cells)
            is_label = width > 2 or text.endswith(":") or text.count(" ") > 3
            if is_label and (cells[0] or any(map(str.isalpha, text))):
                section = "" if id(row) in block.hidden else text.removesuffix(":")
                row.section = section  # For a row that an edit adds after it.
                continue
        if cells != block.names:
            row.section = section
            yield row


def changes_to(block: Block) -> tuple[dict[int, Row | None], dict[int, list[Row]], int]:
    """Give the edited rows and the added rows, by a row's `id`, and count the unreadable lines."""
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
        restatements.mark(added)
        following[id(last)] += (structs.replace(row, section=last.section) for row in added)
        unread += lost
    return changed, following, unread


def _as_it_stands(block: Block, rows: list[Row]) -> tuple[list[Row], int]:
    """Apply the edits to the rows, and count the edited lines that couldn't be read."""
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
