"""A question about a statement, whose cells are named by their row's label and their header."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.core.language import operations, quantities
from citewell.core.language.operations import FILLER, STOP, Operation, is_number, is_year, words
from citewell.core.language.quantities import Unit
from citewell.core.tables import arithmetic, figures
from citewell.core.tables.columns import Column, QueryError, is_blank
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.sql import literal
from citewell.core.tables.table import Table

WAY = "cells"
FEW_ROWS = 15  # With more, a table that is no statement is a list of records.
_MOST_CELLS = 5_000
_MOST_NAMED = 5
_LONGEST_RANGE = 12  # In years.
# What a matched word is worth, and what a word costs that the question lacks.
_SECTION_WORTH, _FILLER_WORTH, _TOTAL_WORTH = 0.8, 0.3, 0.3
_LABEL_COST, _HEADER_COST, _SECTION_COST = 0.8, 0.2, 0.02
_NEARLY = 0.01
_PLAINLY = {">=": "at least", "<=": "at most", ">": "over", "<": "under"}
_TESTS = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}


@dataclass(frozen=True)
class _Cell:
    row: int
    column: Column
    label: tuple[str, ...]
    header: frozenset[str]
    section: frozenset[str]

    @property
    def path(self) -> frozenset[str]:
        return self.header.union(self.label, self.section)

    @property
    def year(self) -> str:
        years = (sorted(filter(is_year, part)) for part in (self.header, self.label, self.section))
        return next(filter(None, years), [""])[-1]

    @property
    def number(self) -> float | None:
        """In a statement, a dash is nil."""
        text = self.column.cells[self.row]
        is_dash = is_blank(text) and not any(map(str.isalpha, text))
        return 0.0 if is_dash else self.column.numbers[self.row]


def is_grid(table: Table) -> bool:
    """Labels that seldom repeat stand down its left, and most other cells are amounts."""
    first, *rest = table.columns
    if len(table.rows) * len(rest) > _MOST_CELLS or not (first.kind == "text" or first.is_years):
        return False
    texts = [c for column in rest if column.title or not table.header for c in column.cells]
    texts = [cell for cell in texts if not is_blank(cell)]
    labels = {(row.cells[0], row.section, row.block) for row in table.rows}
    is_numeric = sum(bool(quantities.amount(cell)) for cell in texts) > 0.6 * len(texts)
    return is_numeric and len(labels) > 0.45 * len(table.rows)


def is_statement(table: Table) -> bool:
    """Its columns are periods or parts of one thing, so a query can't well name them."""
    corner = "".join(table.header[:1])
    has_years = any(is_year(word) for name in table.header for word in words(name))
    is_unnamed = not corner or bool(quantities.scale(corner))
    return is_grid(table) and (has_years or is_unnamed or any(row.section for row in table.rows))


def likeliest_rows(table: Table, question: str, most: int) -> list[int]:
    """In the table's order."""
    scores = _Grid(table, question).scores
    ranked = sorted(scores, key=lambda cell: -scores[cell])
    return sorted(list(dict.fromkeys(cell.row for cell in ranked))[:most])


def operation(table: Table, question: str) -> Operation:
    """Say what is asked of a statement. The "average" of "weighted average shares" isn't."""
    grid = _Grid(table, question)
    cells = grid.named()
    return operations.operation(grid.said, grid.taken(cells) if cells else ())


def attempt(table: Table, question: str, around: frozenset[str]) -> Attempt:
    """`around` holds the words of the prose near the table, which may name its subject."""
    grid = _Grid(table, question)
    is_asked = operations.asks_for_a_figure(question)
    cells = grid.named() if is_asked and grid.said[0] not in ("who", "where", "when") else []
    if not cells:
        return Attempt(WAY, None)
    taken = grid.taken(cells)
    try:
        figure = grid.figure(cells, taken)
    except QueryError:
        figure = None
    said = grid.said
    known = STOP | FILLER | table.context | {"percent", "or", "negative", "positive", "company"}
    known |= {word for name in table.header[:1] for word in words(name)}
    cued = {n for cue in operations.cues(said, taken) for n in cue.places}
    left = [w for n, w in enumerate(said) if n not in taken | cued and w not in known]
    elsewhere = {w for cell in grid.cells for w in cell.label if cell.label != cells[0].label}
    typed = question.split(maxsplit=1)[-1]
    names = [w for w in left if any(t[0].isupper() for t in operations.as_typed(typed, [w]))]
    if any(cell.year for cell in grid.cells):
        left += [y for y in grid.years if not any(y in c.path for c in cells) and y not in left]
    unmatched = [w for w in left if is_year(w) or w not in around or w in operations.NEGATING]
    unmatched = (
        unmatched if len(unmatched) > 1 else [w for w in unmatched if w in names or is_number(w)]
    )
    own = {said[n] for n in taken | cued}
    features = {
        "left": float(min(len(left), 3)),
        "left_elsewhere": float(not elsewhere.isdisjoint(left)),
        "label": min(map(grid.share, cells)),
        "tied": float(len(grid.rivals(cells[0])) > 1 and not grid.spreads),
        "spread": float(grid.spreads),
        "cues": float(len({c.operation for c in operations.cues(said, taken)} - {"total"}) > 1),
        "by_caption": float(min(len(set(said) & table.context - STOP - FILLER - own), 3)),
        "several": float(len({cell.label for cell in cells}) > 1),
    }
    return Attempt(WAY, figure and replace(figure, features=features), tuple(unmatched))


class _Grid:
    def __init__(self, table: Table, question: str) -> None:
        self.table, self.question, self.said = table, question, words(question)
        self.spreads = False  # The question names no period, so all were taken.
        self._limit = self._threshold()
        spent = self._limit[2] if self._limit else ()
        self._asked = {word for n, word in enumerate(self.said) if n not in spent} - STOP
        self.years = list(dict.fromkeys(w for w in self.said if is_year(w) and w in self._asked))
        cued = {self.said[n] for cue in operations.cues(self.said) for n in cue.places}
        self._cued = cued | {"percent"}
        first, *rest = table.columns
        self._labels = [first, *(c for c in rest[:1] if not any(c.numbers) and c.title)]
        self.cells = [
            _Cell(n, column, self._label(n), frozenset(words(column.title)) - STOP, section)
            for n, row in enumerate(table.rows)
            for section in [frozenset(words(f"{row.section} {row.block}")) - STOP]
            for column in rest
            if column.cells[n] and column not in self._labels and not column.is_added
        ]
        self._shared = frozenset.intersection(*[c.header for c in self.cells] or [frozenset()])
        self.scores = {cell: self._score(cell, self._asked) for cell in self.cells}

    def _label(self, row: int) -> tuple[str, ...]:
        own = words(" ".join(column.cells[row] for column in self._labels))
        # A footnote's mark is no part of it.
        own = tuple(w for n, w in enumerate(own) if not (n and len(w) == 1 and w not in self.said))
        is_total = self.table.rows[row].restates and not own
        return ("total",) if is_total else tuple(word for word in own if word not in STOP)

    def _threshold(self) -> tuple[str, float, tuple[int, ...]] | None:
        """As in "In which years was it over 500?"."""
        for n, word in enumerate(self.said):
            if word in ("negative", "positive") and "which" in self.said:
                return "<" if word == "negative" else ">", 0.0, (n,)
            sign, also = operations.comparison(self.said, range(n, n + 1))
            is_of_periods = any(w in ("year", "quarter") for w in self.said[: also.start][:8])
            if is_number(word) and is_of_periods and not is_year(word):
                scale = quantities.SCALES.get("".join(self.said[n + 1 : n + 2]))
                own = quantities.SCALES.get(self.table.scale)
                return sign, float(word) * (scale / own if scale and own else 1), (*also, n)
        return None

    def _hits(self, own: Sequence[str] | frozenset[str], asked: set[str]) -> set[str]:
        return {word for word in asked if any(operations.akin(word, each) for each in own)}

    def share(self, cell: _Cell) -> float:
        own = set(cell.label) - {"total"} or set(cell.label)
        return min(1.0, len(self._hits(tuple(own), self._asked)) / len(own)) if own else 0.0

    def _score(self, cell: _Cell, asked: set[str]) -> float:
        in_label = self._hits(cell.label, asked)
        # With two periods named, the change between them is worked out and not looked up.
        for_header = asked - self._cued if len(self.years) > 1 else asked
        in_header = self._hits(cell.header, for_header) - in_label
        in_section = self._hits(cell.section, asked) - in_label - in_header
        worth = {
            word: _TOTAL_WORTH if word in self._cued else _FILLER_WORTH if word in FILLER else 1.0
            for word in asked
        }
        gain = sum(worth[word] for word in in_label | in_header)
        gain += _SECTION_WORTH * sum(worth[word] for word in in_section)
        is_bare_total = cell.label == ("total",)
        missed = 0.1 if is_bare_total else 1 - self.share(cell)
        unnamed = cell.header - self._shared - asked
        cost = _LABEL_COST * missed + 0.05 * len(set(cell.label) - asked)
        cost += _HEADER_COST * min(1, sum(not is_number(word) for word in unnamed - {"total"}))
        is_rate = "%" in cell.column.cells[cell.row] and "percent" not in asked
        return gain - cost - _SECTION_COST * (bool(cell.section - asked) + is_rate)

    def rivals(self, cell: _Cell) -> list[_Cell]:
        """Those that fit as well, itself included, and that it shares a period with or not."""
        near = [c for c in self.cells if abs(self.scores[c] - self.scores[cell]) < _NEARLY]
        named = self._hits(cell.path, self._asked)
        return [c for c in near if self._hits(c.path, self._asked) == named]

    def named(self) -> list[_Cell]:
        """In the question's order."""
        if not self.cells:
            return []
        best = max(self.cells, key=self.scores.__getitem__)
        is_total = best.label == ("total",) and operations.operation(self.said) != "cell"
        if not (self.share(best) or is_total) or best.number is None:
            return []
        chosen = [best]
        is_joined = not operations.JOINING.isdisjoint(self.said) or len(self.years) > 1
        while is_joined and len(chosen) < _MOST_NAMED and (another := self._another(chosen)):
            chosen.append(another)
        shared = frozenset.intersection(*(cell.path for cell in chosen))

        def place(cell: _Cell) -> int:
            own = self._hits(cell.path - shared, self._asked)
            return min((n for n, word in enumerate(self.said) if word in own), default=0)

        return sorted(chosen, key=place)

    def _another(self, chosen: Sequence[_Cell]) -> _Cell | None:
        """One in line with the first, that answers to words which none has yet."""
        first = chosen[0]
        covered = set().union(*(self._hits(cell.path, self._asked) for cell in chosen))
        rest = self._asked - covered - self._cued - FILLER
        if len(self.years) > 1:
            rest &= set(self.years)

        def is_in_line(cell: _Cell) -> bool:
            if cell.label == first.label:
                new = self._hits(cell.path, rest)
                return bool(new) and (cell.row == first.row or cell.column is first.column)
            is_named = self.share(cell) > 0.6 or rest.intersection(self.years, cell.label)
            return cell.column is first.column and bool(is_named and self._hits(cell.label, rest))

        return max(filter(is_in_line, self.cells), key=self.scores.__getitem__, default=None)

    def taken(self, cells: Sequence[_Cell]) -> set[int]:
        """A cue that stands in a label is taken once, so "average weighted average" keeps one."""
        named = set().union(*(self._hits(cell.path, self._asked) for cell in cells))
        labelled = {w for cell in cells for w in (*cell.label, *cell.header, *cell.section)}
        last = {word: n for n, word in enumerate(self.said)}
        taken = {
            n
            for n, word in enumerate(self.said)
            if word in named and (word not in self._cued or (word in labelled and n == last[word]))
        }
        is_lookup = len(cells) == 1 and len(self.rivals(cells[0])) == 1
        if not is_lookup and operations.operation(self.said, taken) == "cell":
            taken -= {n for n in taken if self.said[n] in self._cued and n < _MOST_NAMED}
        return taken | set(self._limit[2] if self._limit else ())

    def figure(self, cells: list[_Cell], taken: set[int]) -> Figure | None:
        operation = operations.operation(self.said, taken)
        asks_when = any(
            any(operations.places(self.said, (word, period)))
            for word in ("which", "what", "many")
            for period in ("year", "quarter", "period")
        )
        if len(cells) == 1 and (asks_when or operation not in ("cell", "count")):
            alike = [c for c in self.rivals(cells[0]) if c.label == cells[0].label and c.year]
            periods = {cell.year for cell in alike}
            if len(periods) == len(alike) > 1:
                cells, self.spreads = alike, True
        if asks_when:
            return self._when(cells, operation) if len(cells) > 1 else None
        if operation == "count" and "total" in self.said and len(cells) > 1:
            operation = "total"
        if operation in ("total", "average", "cell"):
            cells = self._with_years_between(cells)
        is_listed = "respective" in self.question.lower() or "are" in self.said[:2]
        if operation in ("cell", "count") or (
            operation == "total" and (is_listed or not cells[1:])
        ):
            is_open = len({rival.number for rival in self.rivals(cells[0])}) > 1
            return None if is_open or "which" in self.said[:2] else self._looked_up(cells)
        return self._worked_out(cells, operation) if len(cells) > 1 else None

    def _with_years_between(self, cells: list[_Cell]) -> list[_Cell]:
        ends = sorted(cell.year for cell in cells)
        if len(ends) != 2 or not all(ends) or int(ends[1]) - int(ends[0]) > _LONGEST_RANGE:
            return cells
        first, last = sorted(self.said.index(y) if y in self.said else 0 for y in ends)
        if "and" in self.said[first:last] and "between" not in self.said[:first]:
            return cells
        one, other = cells
        for year in map(str, range(int(ends[0]) + 1, int(ends[1]))):
            between = [
                c
                for c in self.cells
                if c.year == year
                and (c.row == one.row if one.row == other.row else c.column is one.column)
                and (c.label == one.label or one.label != other.label)
            ]
            cells = [*cells, *sorted(between, key=lambda c: len(c.header ^ one.header))[:1]]
        return sorted(cells, key=lambda cell: cell.year, reverse=one.year > other.year)

    def _name(self, cell: _Cell) -> list[str]:
        row = self.table.rows[cell.row]
        label = " ".join(column.cells[cell.row] for column in self._labels).strip() or "Total"
        is_shared = any(c.label == cell.label and c.section != cell.section for c in self.cells)
        return [row.block, row.section * is_shared, label.removesuffix(":"), cell.column.title]

    def _names(self, cells: Sequence[_Cell]) -> tuple[str, list[str]]:
        """What they share, and what sets each apart."""
        names = list(map(self._name, cells))
        shared = [part for part in names[0] if part and all(part in name for name in names)]
        apart = [", ".join(part for part in name if part and part not in shared) for name in names]
        return ", ".join(shared), apart

    def _figure(self, text: str, plain: str, expression: str, cells: Sequence[_Cell]) -> Figure:
        marked = {c.row: [each.column for each in cells if each.row == c.row] for c in cells}
        return Figure(text, plain, expression, self.table, marked)

    def _looked_up(self, cells: Sequence[_Cell]) -> Figure:
        shared, apart = self._names(cells)
        texts = [figures.displayed(self.table, cell.row, cell.column) for cell in cells]
        own = "; ".join(cell.column.cells[cell.row] for cell in cells)
        plain = ": ".join(filter(None, [shared, "; ".join(apart)]))
        figure = self._figure(", ".join(texts), plain, own, cells)
        return replace(figure, unit=str(self._unit(cells)), is_cell=True)

    def _unit(self, cells: Sequence[_Cell]) -> Unit:
        units = [figures.unit_of(self.table, cell.row, cell.column) for cell in cells]
        return Unit(max(u.currency for u in units), max(u.word for u in units))

    def _numbers(self, cells: Sequence[_Cell]) -> list[float]:
        units = [figures.unit_of(self.table, cell.row, cell.column) for cell in cells]
        numbers = [cell.number for cell in cells if cell.number is not None]
        if len(numbers) < len(cells) or any(
            len({*part} - {""}) > 1 for part in zip(*units, strict=True)
        ):
            raise QueryError("its cells aren't amounts in one unit")
        return numbers

    def _when(self, cells: Sequence[_Cell], operation: Operation) -> Figure | None:
        numbers, (shared, apart) = self._numbers(cells), self._names(cells)
        names = (
            [cell.year for cell in cells] if len({c.year for c in cells}) == len(cells) else apart
        )
        listed = ", ".join(map(literal, numbers))
        if self._limit:
            sign, limit, _ = self._limit
            met = [name for name, n in zip(names, numbers, strict=True) if _TESTS[sign](n, limit)]
            plain = f"periods in which {shared} is {_PLAINLY[sign]} {literal(limit)}"
            text = str(len(met)) if operation == "count" else ", ".join(met)
            plain = f"Count of {plain}" if operation == "count" else f"The {plain}"
            return (
                self._figure(text, plain, f"{listed} {sign} {literal(limit)}", cells)
                if text
                else None
            )
        if operation not in ("largest", "smallest"):
            return None
        pick = max if operation == "largest" else min
        # Costs are often printed in brackets, and the larger is then the further below nil.
        sizes = list(map(abs, numbers)) if max(numbers) < 0 else numbers
        text = ", ".join(name for name, n in zip(names, sizes, strict=True) if n == pick(sizes))
        plain = f"The period with the {operation} {shared}" + ", ignoring signs" * (
            max(numbers) < 0
        )
        return self._figure(text, plain, f"{pick.__name__}({listed})", cells)

    def _worked_out(self, cells: list[_Cell], operation: Operation) -> Figure | None:
        if operation in ("change", "percentage") and len({c.year for c in cells} - {""}) == len(
            cells
        ):
            cells = sorted(cells, key=lambda cell: cell.year)
        terms = [f"({literal(n)})" if n < 0 else literal(n) for n in self._numbers(cells)]
        (shared, apart), unit = self._names(cells), self._unit(cells)
        old, new, span = terms[0], terms[-1], f"in {shared} from {apart[0]} to {apart[-1]}"
        if operation == "total":
            expression, plain = " + ".join(terms), f"Total of {shared} for {' and '.join(apart)}"
        elif operation == "average":
            expression = f"({' + '.join(terms)}) / {len(terms)}"
            plain = f"Average of {shared} for {' and '.join(apart)}"
        elif len(cells) > 2:
            return None
        elif operation == "difference":
            expression = f"abs({old} - {new})"
            plain = f"Difference in {shared} between {apart[0]} and {apart[1]}"
        elif operation == "change" or (operation == "percentage" and unit.word == "%"):
            expression, plain = f"{new} - {old}", f"Change {span}"
        elif operation == "percentage":
            expression, unit = f"({new} - {old}) / {old} * 100", Unit("", "%")
            plain = f"Percentage change {span}"
        else:
            return None
        if unit.word == "%" and " - " in expression and "/" not in expression:
            unit = Unit("", "percentage points")
        value = arithmetic.evaluate(expression)[0]
        text = unit.spelt(value, figures.PLACES if "/" in expression else None)
        return replace(self._figure(text, plain, expression, cells), unit=str(unit))
