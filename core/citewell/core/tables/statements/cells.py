"""Finding the cells of a statement that a question names."""

from collections.abc import Sequence
from dataclasses import dataclass

from citewell.core.language import operations, quantities
from citewell.core.language.operations import FILLER, STOP, is_number, is_year, words
from citewell.core.tables.columns import Column, is_blank
from citewell.core.tables.table import Table

_MOST_NAMED = 5
# What a matched word is worth, and what a word costs that the question lacks.
_SECTION_WORTH, _FILLER_WORTH, _TOTAL_WORTH = 0.8, 0.3, 0.3
_LABEL_COST, _HEADER_COST, _SECTION_COST = 0.8, 0.2, 0.02
_NEARLY = 0.01


@dataclass(frozen=True)
class Cell:
    row: int
    column: Column
    label: tuple[str, ...]
    header: frozenset[str]
    section: frozenset[str]

    @property
    def path(self) -> frozenset[str]:
        """The words of its header, its row's label and its section."""
        return self.header.union(self.label, self.section)

    @property
    def year(self) -> str:
        years = (sorted(filter(is_year, part)) for part in (self.header, self.label, self.section))
        return next(filter(None, years), [""])[-1]

    @property
    def number(self) -> float | None:
        """The cell's number. In a statement, a dash is nil."""
        text = self.column.cells[self.row]
        is_dash = is_blank(text) and not any(map(str.isalpha, text))
        return 0.0 if is_dash else self.column.numbers[self.row]


class Matcher:
    """Scores every cell by the words of one question that its label and its header share."""

    def __init__(self, table: Table, question: str) -> None:
        self.table, self.question, self.said = table, question, words(question)
        self.limit = self._threshold()
        spent = self.limit[2] if self.limit else ()
        self._asked = {word for n, word in enumerate(self.said) if n not in spent} - STOP
        self.years = list(dict.fromkeys(w for w in self.said if is_year(w) and w in self._asked))
        cued = {self.said[n] for cue in operations.cues(self.said) for n in cue.places}
        self._cued = cued | {"percent"}
        first, *rest = table.columns
        self.label_columns = [first, *(c for c in rest[:1] if not any(c.numbers) and c.title)]
        self.cells = [
            Cell(n, column, self._label(n), frozenset(words(column.title)) - STOP, section)
            for n, row in enumerate(table.rows)
            for section in [frozenset(words(f"{row.section} {row.block}")) - STOP]
            for column in rest
            if column.cells[n] and column not in self.label_columns and not column.is_from_layout
        ]
        self._shared = frozenset.intersection(*[c.header for c in self.cells] or [frozenset()])
        self.scores = {cell: self._score(cell, self._asked) for cell in self.cells}

    def _label(self, row: int) -> tuple[str, ...]:
        own = words(" ".join(column.cells[row] for column in self.label_columns))
        # A footnote's mark is no part of it.
        own = tuple(w for n, w in enumerate(own) if not (n and len(w) == 1 and w not in self.said))
        is_total = self.table.rows[row].restates and not own
        return ("total",) if is_total else tuple(word for word in own if word not in STOP)

    def _threshold(self) -> tuple[str, float, tuple[int, ...]] | None:
        """Find the sign, the number and the words of a limit such as "over 500"."""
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
        return {word for word in asked if any(operations.same_stem(word, each) for each in own)}

    def share_named(self, cell: Cell) -> float:
        """Give the share of the words in a cell's label that the question has."""
        own = set(cell.label) - {"total"} or set(cell.label)
        return min(1.0, len(self._hits(tuple(own), self._asked)) / len(own)) if own else 0.0

    def _score(self, cell: Cell, asked: set[str]) -> float:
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
        missed = 0.1 if is_bare_total else 1 - self.share_named(cell)
        unnamed = cell.header - self._shared - asked
        cost = _LABEL_COST * missed + 0.05 * len(set(cell.label) - asked)
        cost += _HEADER_COST * min(1, sum(not is_number(word) for word in unnamed - {"total"}))
        is_rate = "%" in cell.column.cells[cell.row] and "percent" not in asked
        return gain - cost - _SECTION_COST * (bool(cell.section - asked) + is_rate)

    def rivals(self, cell: Cell) -> list[Cell]:
        """List the cells that fit the question as well as this one does, itself included."""
        near = [c for c in self.cells if abs(self.scores[c] - self.scores[cell]) < _NEARLY]
        named = self._hits(cell.path, self._asked)
        return [c for c in near if self._hits(c.path, self._asked) == named]

    def named(self) -> list[Cell]:
        """List the cells that the question names, in the question's order."""
        if not self.cells:
            return []
        best = max(self.cells, key=self.scores.__getitem__)
        is_total = best.label == ("total",) and operations.operation(self.said) != "cell"
        if not (self.share_named(best) or is_total) or best.number is None:
            return []
        chosen = [best]
        is_joined = not operations.JOINING.isdisjoint(self.said) or len(self.years) > 1
        while is_joined and len(chosen) < _MOST_NAMED and (another := self._another(chosen)):
            chosen.append(another)
        shared = frozenset.intersection(*(cell.path for cell in chosen))

        def place(cell: Cell) -> int:
            own = self._hits(cell.path - shared, self._asked)
            return min((n for n, word in enumerate(self.said) if word in own), default=0)

        return sorted(chosen, key=place)

    def _another(self, chosen: Sequence[Cell]) -> Cell | None:
        """Find a cell in the first one's row or column that explains more of the question."""
        first = chosen[0]
        covered = set().union(*(self._hits(cell.path, self._asked) for cell in chosen))
        rest = self._asked - covered - self._cued - FILLER
        if len(self.years) > 1:
            rest &= set(self.years)

        def is_in_line(cell: Cell) -> bool:
            if cell.label == first.label:
                new = self._hits(cell.path, rest)
                return bool(new) and (cell.row == first.row or cell.column is first.column)
            is_named = self.share_named(cell) > 0.6 or rest.intersection(self.years, cell.label)
            return cell.column is first.column and bool(is_named and self._hits(cell.label, rest))

        return max(filter(is_in_line, self.cells), key=self.scores.__getitem__, default=None)

    def taken(self, cells: Sequence[Cell]) -> set[int]:
        """Give the places of the question's words that these cells account for.

        A word for an operation is taken once, so "average weighted average" keeps one.
        """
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
        return taken | set(self.limit[2] if self.limit else ())
