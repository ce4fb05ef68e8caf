"""The columns that a question names, and the conditions that it puts on rows."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from citewell.core.language import dates, operations, quantities
from citewell.core.language.operations import FILLER, STOP, is_number, is_year, words
from citewell.core.tables import sql
from citewell.core.tables.columns import Column
from citewell.core.tables.sql import literal, quoted
from citewell.core.tables.table import Table

_MOST_LISTED = 6
_LONGEST_VALUE = 200
_IDLE = STOP | FILLER | operations.EVENTS
_STEM = 4
_CLOCK = re.compile(r"\d+(?::\d\d)+(?:\.\d+)?")  # Its parts are no amounts.
_BESIDE, _NEAR = 1.5, 5  # Words between a number and its column's name.


@dataclass(frozen=True)
class Mention:
    column: Column
    places: tuple[int, ...]
    share: float  # Of the name's words.
    is_tied: bool  # Another column is named as well by the same words.


@dataclass(frozen=True)
class Condition:
    column: Column
    places: range
    test: str  # In SQL.
    value: str  # In plain words.
    is_range: bool = False
    is_loose: bool = False  # The words are only part of a cell, or stand in another column too.
    namesakes: tuple[str, ...] = ()  # Longer cells with the same words, which the test leaves out.


class Matches:
    """Each word of the question is taken by one thing at most."""

    def __init__(self, table: Table, question: str) -> None:
        self.table, self.question, self.said = table, question, words(question)
        self.taken: set[int] = set()
        self.noun = operations.row_noun(question)
        self.conditions: list[Condition] = []
        self._cells = {c: self._near(c) for c in table.columns if c.kind == "text"}
        self._days()
        self._whole_cells(longer_than=1)
        self.mentions = self._mentions()
        self.taken.update(n for mention in self.mentions for n in mention.places)
        self._whole_cells(longer_than=0)
        self._numbers()
        self._none_or_some()
        self._parts_of_cells()
        self.conditions.sort(key=lambda condition: condition.places.start)

    def where(self) -> tuple[str, str]:
        """In SQL and in words. Values of one column are alternatives."""
        groups: defaultdict[object, list[Condition]] = defaultdict(list)
        for each in self.conditions:
            groups[each if each.is_range else (each.column, each.test[:6])].append(each)
        tests = (" OR ".join(c.test for c in group) for group in groups.values())
        plain = (
            f"{g[0].column.name} is {' or '.join(c.value for c in g)}" for g in groups.values()
        )
        bracketed = (f"({t})" if " OR " in t and len(groups) > 1 else t for t in tests)
        return " AND ".join(bracketed), " and ".join(plain)

    def passed_over(self) -> tuple[str, ...]:
        """Notices of rows that may have been meant too, as "Acme Ltd" may be by "Acme"."""
        tested = self.where()[0]
        notices = []
        for each in self.conditions:
            left = [f"“{cell}”" for cell in each.namesakes if literal(cell) not in tested]
            if left:
                named = " or ".join(left[:3]) + (" or the like" if len(left) > 3 else "")
                notices.append(f"Left out: rows where {each.column.name} is {named}.")
        return tuple(notices)

    def only_row(self) -> int | None:
        """The one that meets the conditions, if no other does."""
        test = self.where()[0]
        rows = sql.run(self.table, f"SELECT 1 FROM t WHERE {test} LIMIT 2").rows if test else []
        return rows[0] if len(rows) == 1 else None

    def nearest_cells(self, column: Column) -> list[str]:
        """Those that share telling words with the question, the most first."""
        asked = {word[:_STEM] for word in self.said if word not in _IDLE}
        shared = {
            cell: len(asked.intersection(word[:_STEM] for word in own))
            for cell, own in self._cells.get(column, {}).items()
        }
        return sorted((cell for cell in shared if shared[cell]), key=lambda cell: -shared[cell])

    def _add(self, condition: Condition, *also: Sequence[int]) -> None:
        self.conditions.append(condition)
        self.taken.update(condition.places, *also)

    def _is_free(self, places: range) -> bool:
        return self.taken.isdisjoint(places)

    def _near(self, column: Column) -> dict[str, tuple[str, ...]]:
        """The cells that may share a word with the question. Only those are worth splitting."""
        cells = column.distinct
        if len(cells) > _LONGEST_VALUE:
            typed = (*re.findall(r"\w+", self.question.lower()), *self.said)
            starts = {w if is_number(w) else w[:_STEM] for w in typed if w not in STOP}
            search = re.compile("|".join(map(re.escape, starts))).search
            cells = [cell for cell in cells if search(cell.lower()) or not cell.isascii()]
        return {cell: words(cell) for cell in cells if len(cell) <= _LONGEST_VALUE}

    def _mentions(self) -> list[Mention]:
        cued = {n for c in operations.cues(self.said) if c.operation == "count" for n in c.places}
        free = [n for n in range(len(self.said)) if n not in self.taken and n not in cued]
        found = []
        for column in self.table.columns:
            whole = words(re.sub(r"(?<=\w) ?\(.*?\)", "", column.title))
            name = set(words(column.title)) - STOP
            hits = {n: w for n in free for w in name if operations.akin(self.said[n], w)}
            years = operations.shortened_years(whole)
            ends = {n: years[self.said[n]] for n in free if self.said[n] in years}
            hits = dict(sorted((hits | ends).items())) if len(ends) == 2 else hits
            share = len(set(hits.values()) & {*whole}) / max(1, len({*whole} - STOP))
            is_telling = any(w not in FILLER and len(w) > 1 for w in hits.values())
            if hits and (share == 1 or is_telling) and (share or len(hits) > 1):
                found.append((len(set(hits.values())), share, tuple(hits), column))
        found.sort(key=lambda each: (-each[0], -each[1]))
        mentions: list[Mention] = []
        for count, share, places, column in found:
            own = tuple(n for n in places if not any(n in m.places for m in mentions))
            if own and (own == places or share == 1):
                is_tied = sum(other[:3] == (count, share, places) for other in found) > 1
                mentions.append(Mention(column, own, share, is_tied))
        return sorted(mentions, key=lambda mention: mention.places)

    def _whole_cells(self, longer_than: int) -> None:
        found: defaultdict[range, dict[Column, list[str]]] = defaultdict(dict)
        idle = STOP | {self.said[n] for cue in operations.cues(self.said) for n in cue.places}
        for column, cells in self._cells.items():
            for cell, own in cells.items():
                is_telling = not idle.issuperset(own) and not (len(own) == 1 and is_number(own[0]))
                if len(own) > longer_than and is_telling and own[0] in self.said:
                    for at in operations.places(self.said, own):
                        found[at].setdefault(column, []).append(cell)
        for at in sorted(found, key=len, reverse=True):
            if self._is_free(at):
                self._add(self._among(at, found[at], is_part=False))

    def _parts_of_cells(self) -> None:
        cued = {n for cue in operations.cues(self.said) for n in cue.places}
        for size in range(min(len(self.said), _MOST_LISTED), 0, -1):
            for at in (range(n, n + size) for n in range(len(self.said) - size + 1)):
                part = self.said[at.start : at.stop]
                is_idle = all(n in cued or self.said[n] in _IDLE for n in at)
                is_idle |= (part[0].isalpha() and len("".join(part)) == 1) or self.noun in at[:1]
                is_idle |= part[0] in operations.NEGATING
                if is_idle or {part[0], part[-1]} & STOP or not self._is_free(at):
                    continue
                held = {
                    column: [c for c, own in cells.items() if any(operations.places(own, part))]
                    for column, cells in self._cells.items()
                }
                held = {column: cells for column, cells in held.items() if cells}
                # Words that every row has, or the caption, pick no rows out.
                if held and not (set(part) <= self.table.context and not is_number(part[0])):
                    self._add(self._among(at, held, is_part=True))

    def _among(self, at: range, held: dict[Column, list[str]], *, is_part: bool) -> Condition:
        """In the column that is named nearest, or else in the first that has it."""

        def distance(column: Column) -> int:
            name = set(words(column.title)) - STOP
            named = (n for n, word in enumerate(self.said) if word in name and n not in at)
            return min((abs(n - at.start) for n in named), default=len(self.said))

        column = min(held, key=distance)
        cells, name = held[column], quoted(column.name)
        is_loose = is_part or (len(held) > 1 and distance(column) == len(self.said))
        said = self.said[at.start : at.stop]
        holding = (c for c, own in self._cells[column].items() if any(operations.places(own, said)))
        namesakes = () if is_part else tuple(c for c in holding if c not in cells)
        if len(cells) > _MOST_LISTED:
            part = " ".join(said)
            test, value = f"has_words({name}, {literal(part)})", f"anything with “{part}”"
        elif len(cells) > 1:
            test, value = f"{name} IN ({', '.join(map(literal, cells))})", " or ".join(cells)
        else:
            test, value = f"{name} = {literal(cells[0])}", cells[0]
        return Condition(column, at, test, value, is_loose=is_loose, namesakes=namesakes)

    def _days(self) -> None:
        dated = [column for column in self.table.columns if column.kind == "date"]
        if not dated:
            return
        column = max(dated, key=lambda each: len({*words(each.title)} & {*self.said} - {"date"}))
        periods = sorted(self._periods(), key=lambda period: period[0].start)
        signs = self._signs([at for at, _, _ in periods])
        for (at, iso, spelt), (sign, also) in zip(periods, signs, strict=True):
            start = 1 if iso[0] != "-" else 6
            iso, name = iso.lstrip("-"), quoted(column.name)
            tested = (
                name if len(iso) == len("2026-03-31") else f"substr({name}, {start}, {len(iso)})"
            )
            value = operations.plainly(sign, spelt, is_time=True)
            test = f"{tested} {sign} {literal(iso)}"
            self._add(Condition(column, at, test, value, sign != "=", len(dated) > 1), also)

    def _periods(self) -> Iterator[tuple[range, str, str]]:
        """Days, months and years in ISO form. One with no year starts with a hyphen."""
        seen: set[int] = set()
        for day in dates.find(self.question):
            for at in operations.places(self.said, words(day.spelt)):
                if seen.isdisjoint(at):
                    seen.update(at)
                    yield at, f"{day.year or ''}-{day.month:02}-{day.day:02}", day.spelt
        has_years = any(column.is_years for column in self.table.columns)
        for n, word in enumerate(self.said):
            year = next(filter(is_year, self.said[n + 1 : n + 2]), "")
            is_verb = word == "may" and not year and self.said[n - 1] not in ("in", "for", "of")
            if n not in seen and word in dates.MONTHS and not is_verb:
                seen.update(at := range(n, n + 1 + bool(year)))
                iso = f"{year}-{dates.MONTHS.index(word) + 1:02}"
                yield at, iso, f"in {word.title()} {year}".strip()
            elif n not in seen and is_year(word) and not has_years and self._is_time(n):
                yield range(n, n + 1), word, word

    def _is_time(self, place: int) -> bool:
        """Not an amount, as in "over 2000", and not part of a name."""
        if {"than", "over", "under", "above", "below", "least"} & {self.said[place - 1]}:
            return False
        titles = (words(column.title) for column in self.table.columns)
        cells = (own for cells in self._cells.values() for own in cells.values() if len(own) > 1)
        return not any(self.said[place] in title for title in titles) and not any(
            place in at
            for own in cells
            if own[0] in self.said
            for at in operations.places(self.said, own)
        )

    def _signs(self, values: Sequence[range]) -> list[tuple[str, range]]:
        """Two values with "between" or "from" are the ends of a range."""
        signs = [operations.comparison(self.said, at) for at in values]
        for n, (one, other) in enumerate(pairwise(values)):
            around = (
                *self.said[max(0, one.start - 1) : one.start],
                *self.said[one.stop : other.start],
            )
            is_range = around in (("between", "and"), ("from", "to"), ("between", "to"), ("from",))
            if is_range and operations.operation(self.said) not in ("difference", "change"):
                signs[n : n + 2] = [(">=", range(0)), ("<=", range(0))]
        return signs

    def _numbers(self) -> None:
        timed = words(" ".join(_CLOCK.findall(self.question)))
        numbers = (n for n, word in enumerate(self.said) if is_number(word) and word not in timed)
        free = [n for n in numbers if n not in self.taken]
        signs = self._signs([range(n, n + 1) for n in free])
        for place, (sign, also) in zip(free, signs, strict=True):
            column = self._column_for(place, sign)
            if column is None or (sign == "=" and self.said[place - 1] in ("top", "first", "last")):
                continue
            scale = quantities.SCALES.get("".join(self.said[place + 1 : place + 2]))
            number = float(self.said[place])
            if re.search(rf"(?<![\w)])[-−][$€£]?{re.escape(self.said[place])}", self.question):
                number = -number
            if scale:
                number *= scale / quantities.SCALES.get(column.unit([0]).word, 1)
            value = operations.plainly(sign, literal(number), is_time=column.is_years)
            test = f"{quoted(column.name)} {sign} {literal(number)}"
            self._add(Condition(column, range(place, place + 1), test, value, sign != "="), also)

    def _none_or_some(self) -> None:
        """As in "with no complaints", or "that won a medal", where a column counts those."""
        for mention in (m for m in self.mentions if m.column in self.table.measures):
            at = range(max(0, mention.places[0] - 1), mention.places[0])
            before = tuple(self.said[max(0, at.start - 1) : at.stop])
            is_some = before[-1:] == ("any",) or before == ("win", "a")
            if is_some or before[-1:] == ("no",):
                value = f"coalesce({quoted(mention.column.name)}, 0)"
                test, plain = (f"{value} > 0", "over 0") if is_some else (f"{value} = 0", "0")
                self._add(Condition(mention.column, at, test, plain, is_range=True))

    def _column_for(self, place: int, sign: str) -> Column | None:
        word = self.said[place]
        numeric = [column for column in self.table.columns if column.kind == "number"]
        years = [column for column in numeric if column.is_years]
        named = sorted(
            (min(abs(n - place - 0.1) for n in m.places), n, m.column)
            for n, m in enumerate(self.mentions)
            if m.column in numeric and not m.is_tied and (is_year(word) or m.column not in years)
        )
        if is_year(word) and years and not (named and named[0][0] < _BESIDE):
            return next((column for _, _, column in named if column in years), years[0])
        if is_year(word) and self.said[place - 1] in ("in", "the", "for", "of"):
            return None
        is_ordinal = not re.search(rf"(?<![\d,]){word}\b", self.question.replace(",", ""))
        distance, _, nearest = named[0] if named else (math.inf, 0, None)
        if distance < _BESIDE:
            return nearest
        fits = sign != "=" or (nearest and not is_ordinal and float(word) in nearest.values)
        if fits and distance <= _NEAR:
            return nearest
        if sign != "=":
            choices = [column for _, _, column in named] or self.table.measures
            return choices[0] if len(choices) == 1 else None
        ranks = [c for c in numeric if operations.RANKS.intersection(words(c.title))]
        holders = [column for column in numeric if float(word) in column.values]
        choices = ranks[:1] if is_ordinal and ranks else holders if len(word) > 2 else []
        return choices[0] if len(choices) == 1 else None
