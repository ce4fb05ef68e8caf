"""What a question wants of a table of records: the operation, and the part each column plays."""

from itertools import pairwise

from citewell.core.language import operations
from citewell.core.language.operations import FILLER, STOP, Operation, words
from citewell.core.tables.columns import Column
from citewell.core.tables.conditions import Matches, Mention

# Cues that may stand beside the one that decides, and change nothing.
_COMPATIBLE: dict[Operation, tuple[Operation, ...]] = {
    "difference": ("count", "total"),
    "average": ("count", "total"),
    "largest": ("count", "total"),
    "smallest": ("count", "total"),
    "count": ("total",),
}


def _is_money(column: Column) -> bool:
    currency = column.unit(range(min(len(column.cells), 9))).currency
    return bool(currency or operations.MONEY.intersection(words(column.title)))


def _is_quantity(column: Column) -> bool:
    return not (operations.QUANTITIES.isdisjoint(words(column.title)) or _is_money(column))


class Intent:
    """It notes which columns are `used`, so that it can say what of the question was left over."""

    def __init__(self, matches: Matches) -> None:
        self.matches, self.table, self.said = matches, matches.table, matches.said
        self._guesses = 0
        filtering = {n for each in matches.conditions for n in each.places}
        lone = {n for m in matches.mentions if len(m.places) == 1 for n in m.places}
        # A column called "Total" is meant only if no other is named.
        totals = [m for m in matches.mentions if [self.said[n] for n in m.places] == ["total"]]
        others = [m for m in matches.mentions if m not in totals and self.is_measure(m)]
        self.mentions = [m for m in matches.mentions if not (others and m in totals)]
        freed = {n for n in lone if self.said[n] == "total"}
        self.cues = operations.cues(self.said, (matches.taken - freed) | filtering)
        self.operation: Operation = self.cues[0].operation if self.cues else "cell"
        self.used: set[Column] = {each.column for each in matches.conditions}
        self.noun = matches.noun

    @property
    def unknown_noun(self) -> tuple[str, ...]:
        known = self.table.context | operations.ROWS
        is_known = self.noun is None or self.noun in self.matches.taken
        return (
            () if is_known or self.said[self.noun or 0] in known else (self.said[self.noun or 0],)
        )

    def unmatched(self) -> tuple[str, ...]:
        allowed = (self.operation, *_COMPATIBLE.get(self.operation, ()))
        cued = {n for cue in self.cues if cue.operation in allowed for n in cue.places}
        idle = STOP | FILLER | operations.SPENDING | self.table.context
        if any(m.column in self.used and m.column.kind == "number" for m in self.mentions):
            idle |= operations.WINNING
        idle |= operations.EVENTS | ({"only"} if self.operation == "cell" else set())
        if self.operation == "average" and self._is_per_row:
            idle |= {"per", *operations.DEALS}
        if len(self.matches.conditions) < 2:
            idle -= {"or", "than"}
        unused = {
            n
            for m in self.mentions
            if m.column not in self.used and m.column.kind == "number"
            for n in m.places
        }
        return tuple(
            word
            for n, word in enumerate(self.said)
            if (n in unused or n not in self.matches.taken)
            and not (n in cued or (n == self.noun and not self._is_span(word)) or word in idle)
        )

    def _is_span(self, noun: str) -> bool:
        """The first week of January is not its first row."""
        return self.operation in ("first", "last") and noun in operations.PERIODS

    @property
    def _is_per_row(self) -> bool:
        each = operations.DEALS | operations.ROWS
        return any(one == "per" and other in each for one, other in pairwise(self.said))

    def features(self) -> dict[str, float]:
        conditions = self.matches.conditions
        named = [m for m in self.mentions if m.column in self.used]
        return {
            "loose": float(sum(each.is_loose for each in conditions)),
            "guessed": float(self._guesses),
            "unknown_noun": float(bool(self.unknown_noun)),
            "unused": float(len(self.mentions) - len(named)),
            "partly_named": float(any(m.share < 1 or m.is_tied for m in named)),
        }

    @property
    def asks_how_much(self) -> bool:
        return any(operations.places(self.said, ("how", "much")))

    def is_measure(self, mention: Mention) -> bool:
        fixed = (c.column for c in self.matches.conditions if not c.is_range)
        return mention.column in self.table.measures and mention.column not in fixed

    def measure(self, *, may_guess: bool) -> Column | None:
        """The one named nearest after the cue, or else the only one that there is."""
        start = self.cues[0].places.start if self.cues else 0
        named = [m for m in self.mentions if self.is_measure(m)]
        named.sort(key=lambda m: (m.places[-1] < start, abs(m.places[0] - start)))
        if named and named[0].is_tied:
            return None
        found = [m.column for m in named[:1]]
        if not found and may_guess:
            found = [c for c in self.table.measures if c not in self.used]
            found = self._spent(found) if len(found) > 1 and self.is_about_money else found
            self._guesses += not self.is_about_money
        self.used.update(found[:1])
        return found[0] if len(found) == 1 else None

    def _spent(self, measures: list[Column]) -> list[Column]:
        """What sold most goes by its quantity, and what was taken is no sum of prices."""
        priced = list(filter(_is_money, measures))
        if operations.TRADING.isdisjoint(self.said):
            return priced
        takings = [column for column in priced if "price" not in words(column.title)]
        wants_money = self.asks_how_much or "money" in self.said
        return takings if wants_money else list(filter(_is_quantity, measures)) or takings

    @property
    def is_about_money(self) -> bool:
        return not operations.SPENDING.isdisjoint(self.said)

    def target(self, *besides: Column | None, default: Column | None = None) -> Column | None:
        """The column that the answer stands in."""
        columns, asking = self.table.columns, set(self.said)
        fixed = [c.column for c in self.matches.conditions if c.column is not default]
        named = [m for m in self.mentions if m.column not in (*besides, *fixed)]
        if asking & {"who", "whom", "whose"}:
            named = [m for m in named if m.column.kind == "text"]
        found = [m.column for m in named if not (default and default is self.choice())]
        if "when" in self.said[:1] or (not found and {"year", "date"} & set(self.said[:4])):
            found = [c for c in (*found, *columns) if c.kind == "date" or c.is_years]
        elif "where" in self.said[:1]:
            found = [c for c in columns if operations.PLACES.intersection(words(c.title))]
            found = [c for c in found if c.kind == "text" and c not in fixed]
        elif not found and default:
            found = [default]
        elif not found and asking & {"who", "which", "whose", "name"}:
            texts = [c for c in columns if c.kind == "text" and c not in fixed]
            found = sorted(texts, key=lambda c: len(c.distinct) < len(c.cells) / 2)
            self._guesses += len(texts) > 1
        if any(cue.operation == "count" for cue in self.cues):
            found = [m.column for m in named if self.is_measure(m)]
        self.used.update(found[:1])
        return found[0] if found else None

    def choice(self) -> Column | None:
        """The column of the values that are offered, as in "Ann or Bob"."""
        tested = [c.column for c in self.matches.conditions]
        return next((c for c in tested if tested.count(c) > 1 and "or" in self.said), None)

    def quantity(self) -> Column | None:
        """Asked how many kettles, it is what says how many each row of kettles stands for."""
        is_value = any(self.noun in each.places for each in self.matches.conditions)
        is_goods = self.said[self.noun or 0] not in operations.DEALS | operations.ROWS - {"item"}
        is_column = any(self.noun in each.places for each in self.mentions)
        is_traded = not operations.TRADING.isdisjoint(self.said)
        if not (is_value or (is_goods and is_traded and not is_column)):
            return None
        found = list(filter(_is_quantity, self.table.measures))
        named = [m.column for m in self.mentions if m.column in found]
        self._guesses += len(named or found) > 1
        return next(iter(named or found), None)
