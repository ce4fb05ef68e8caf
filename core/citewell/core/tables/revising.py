"""Carrying a person's edit of a passage's text over to the cells that it was made of."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from msgspec.structs import replace

from citewell.core.tables.table import Row

Names = tuple[str, ...]
Placed = tuple[int, int, Row]  # A row, and its range in this passage.


def revised(
    passage_id: int, before: str, after: str, rows: Sequence[Placed], names: Names
) -> tuple[dict[int, Row | None], list[Row], int]:
    """Give the changed rows by their `id`, the new rows, and a count of unreadable lines."""
    old, new = (list(re.finditer(r"[^\n]*\S[^\n]*", text)) for text in (before, after))
    owners = {n: row for n, at in enumerate(old) for a, b, row in rows if a <= at.start() < b}
    changed: dict[int, Row | None] = {}
    added, unread = [], 0
    for was, now in _paired([at[0] for at in old], [at[0] for at in new]):
        row = owners.get(was) if was is not None else None
        if row and was is not None and now is not None:
            edited = _edited(changed.get(id(row)) or row, names, old[was][0], new[now][0])
            is_here = row.passage_id == passage_id
            start, end = new[now].span() if is_here else (row.start, row.end)
            changed[id(row)] = edited and replace(edited, start=start, end=end)
            unread += edited is None
        elif row:
            changed[id(row)] = None
        elif now is not None and was is None:
            cells = _cells(new[now][0], names)
            if len(cells) > 1:
                texts = tuple(cells.get(column, "") for column in range(max(cells) + 1))
                added.append(Row(passage_id, texts, (), *new[now].span()))
            else:
                unread += any(map(str.isdigit, new[now][0]))
    return changed, added, unread


def _paired(old: list[str], new: list[str]) -> Iterator[tuple[int | None, int | None]]:
    """Pair each line with the one that it became. Changed lines pair with the most alike."""
    for _, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = list(range(a, b)), list(range(c, d))
        while gone and come and len(gone) != len(come):
            _, was, now = max(
                (len({*old[x].split()} & {*new[y].split()}), -x, -y) for x in gone for y in come
            )
            yield gone.pop(gone.index(-was)), come.pop(come.index(-now))
        yield from zip_longest(gone, come)


def _edited(row: Row, names: Names, old: str, new: str) -> Row | None:
    """Apply a line's edit to its row. Returns None if a changed figure fits no cell."""
    if old == new:
        return row
    was, now = _cells(old, names), _cells(new, names)
    changes = {at: now.get(at, "") for at in was.keys() | now.keys() if was.get(at) != now.get(at)}
    is_named = len(now) > 1 and all(
        text in "".join(row.cells[at : at + 1]) for at, text in was.items()
    )
    found = changes if changes and is_named else _swapped(row.cells, old, new)
    if found is None:
        return None
    width = max([len(row.cells), *(at + 1 for at in found)])
    cells = (*row.cells, *[""] * (width - len(row.cells)))
    return replace(
        row,
        is_ragged=False,
        cells=tuple(found.get(at, cell) for at, cell in enumerate(cells)),
        stored=tuple(None if at in found else held for at, held in enumerate(row.stored)),
    )


def _cells(line: str, names: Names) -> dict[int, str]:
    """Read a line such as "Name: value; Name: value" into cells, by the column's number."""
    labels = [f"{name.removesuffix(':')}: " for name in names]
    openings = (f" ({label}" for label, name in zip(labels, names, strict=True) if name)
    if line.endswith(")") and (starts := [line.index(o) for o in openings if o in line]):
        line = line[min(starts) + 2 : -1]
    pieces = line.split("; ") if any(names) or "; " in line else line.split(": ", 1)
    cells: dict[int, str] = {}
    last = -1
    for piece in pieces:
        free = (at for at in (*range(last + 1, len(names)), *range(last)) if at not in cells)
        named = next((at for at in free if names[at] and piece.startswith(labels[at])), None)
        if named is not None:
            cells[last := named] = piece.removeprefix(labels[named]).strip()
        elif last >= 0 and any(names) and (last + 1 >= len(names) or names[last + 1]):
            cells[last] += f"; {piece}"
        else:
            cells[last := last + 1] = piece.strip()
    return cells


def _swapped(cells: Sequence[str], old: str, new: str) -> dict[int, str] | None:
    """Apply an edit of a line in no set form, by looking for the replaced words in the cells."""
    was, now = (re.findall(r"[^\s;]+", line) for line in (old, new))
    found = {}
    for tag, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        gone, come = " ".join(was[a:b]), " ".join(now[c:d])
        holders = [at for at, cell in enumerate(cells) if gone and f" {gone} " in f" {cell} "]
        if tag != "equal" and len(holders) == 1:
            found[holders[0]] = f" {cells[holders[0]]} ".replace(f" {gone} ", f" {come} ").strip()
        elif tag != "equal" and any(map(str.isdigit, gone + come)):
            return None
    return found
