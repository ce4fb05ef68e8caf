"""What a question wants measured: which column, and whether it is added up or counted."""

import re

from citewell.core.language import money, operations
from citewell.core.language.operations import STOP, word_set
from citewell.core.records.queries import Operation
from citewell.core.tables import filtering, levels
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.links import Links, Mention

Measured = tuple[Operation, Field | None]

_COUNTABLE = word_set("quantity unit count piece pcs sold") | levels.HELD
_GOODS = word_set("item unit piece")
_TRADING = word_set("sell buy ordered ship shipped")
CONSUMING = word_set("use used usage drive drove driven")
_DEALS = word_set("sale purchase order invoice transaction")
_WORTH = word_set("money worth value expensive cheap cheapest cheaper dearest")
_OF_MONEY = _WORTH | money.MOVEMENTS | money.PLANS
_OF_A_WHOLE = word_set("total amount gross")
_OF_ANY_PARTY = word_set("pay payment spend cost charge charged buy purchase")


class Measuring:
    """Chooses a question's measure, noting the columns `used` and the other words `explained`."""

    def __init__(self, links: Links) -> None:
        self._links, self._data = links, links.data
        self.used = {each.field for each in links.conditions}
        self.explained: set[int] = set()
        self.unknown: set[int] = set()  # Counted nouns that the table has no word for.
        self.guesses = 0
        # A column called "Total" is meant only if no other is named.
        totals = [m for m in links.mentions if [links.said[n] for n in m.places] == ["total"]]
        is_other_named = any(m not in totals and self._is_measure(m) for m in links.mentions)
        self.mentions = [m for m in links.mentions if not (is_other_named and m in totals)]

    @property
    def is_about_money(self) -> bool:
        return bool(self._links.flows) or not _OF_MONEY.isdisjoint(self._links.said)

    def named(self, after: int = 0) -> list[Mention]:
        """List the measures that the question names, first those nearest after a place."""
        found = [each for each in self.mentions if self._is_measure(each)]
        tested = {each.field for each in self._links.conditions}
        return sorted(
            found, key=lambda m: (m.field in tested, m.places[-1] < after, abs(m.places[0] - after))
        )

    def measure(self, after: int = 0, *, may_guess: bool = True, adds: bool = True) -> Field | None:
        """Choose the column that is named, or else the one that the question's sense leaves."""
        named, sides, flow = self.named(after), self._data.sides, self._links.flow
        found = named[0].field if named else None
        if named and named[0].is_tied and not (found := self._untied(named[0])):
            return None
        self.used.update(each.field for each in named[:1])
        if found and sides and flow and found.column is sides["in"].column and not found.sources:
            found = sides[flow]
        elif found and (
            (found.role == "rate" and adds)
            or "value" in self._links.said
            or "worth" in self._links.said
        ):
            found = self._worth_of(found) or found
        elif not found and may_guess:
            is_sided = sides and "left" not in self._links.said
            found = self._side() if is_sided else self._implied()
        return found and self._using(found)

    def counted(self, start: int, noun: int | None) -> Measured | None:
        """Say how to find how many of the noun there are. None if two columns fit it as well."""
        links = self._links
        word = links.word(-1 if noun is None else noun)
        if money.is_currency(word) and any(each.is_money for each in self._data.fields):
            spent = self.measure(start)
            return ("total", spent) if spent and spent.is_money else None
        tested = {each.field for each in links.conditions}
        near = [
            m for m in self.mentions if any(start <= n <= max(noun or 0, start) for n in m.places)
        ]
        near = [each for each in near if each.field not in tested]
        if counts := [m for m in near if m.field.is_measure and not m.field.is_money]:
            field = self._untied(counts[0]) if counts[0].is_tied else counts[0].field
            self.used.add(counts[0].field)
            if field is None:
                return None
            return "list" if field.role == "rate" else "total", self._using(field)
        if quantity := self._quantity(noun, is_column=bool(near)):
            self.used.update(each.field for each in near)
            return "total", self._using(quantity)
        self.used.update(each.field for each in near)
        if not self._data.sides:
            self.explained.update(n for n, each in enumerate(links.said) if each in ("sell", "buy"))
        if (
            word == "day"
            and self._data.time
            and noun is not None
            and (self._data.is_dated or not near)
        ):
            self.explained.add(noun)
            return "distinct", self._data.time
        for field in (each.field for each in near if not each.field.is_measure):
            if len(set(field.values)) < len(field.values) and field.role != "flag":
                return self._different(field)
        first = self._data.fields[0]
        is_of_lines = first.role == "identifier" and len(set(first.values)) < len(first.values)
        if is_of_lines and word in _DEALS and noun is not None and not self._data.sides:
            self.explained.add(noun)
            return self._different(first)
        return "count", self._rows_called(noun)

    def _different(self, field: Field) -> Measured | None:
        """Count a column's values, unless one row can't show whether a value counts.

        No one line shows that its order was "over £200", or that it "had mugs and vases".
        """
        tested = [each.field for each in self._links.conditions if each.field.role != "date"]
        is_limited = field.role == "identifier" and any(f.role == "amount" for f in tested)
        needs_both = len(set(tested)) < len(tested) and "or" not in self._links.said
        return None if is_limited or (needs_both and field.kind != "date") else ("distinct", field)

    def _is_measure(self, mention: Mention) -> bool:
        fixed = (c.field for c in self._links.conditions if c.filter.test == "is")
        return mention.field.is_measure and mention.field not in fixed

    def _using(self, field: Field) -> Field:
        """Note that a measure is used, and that this explains the words for its verb and unit."""
        links = self._links
        self.used.add(field)
        own = _WORTH if field.is_money else operations.DOING | _TRADING
        if field.role == "level":
            own = _WORTH if field.is_money else frozenset()
            own |= levels.HELD if field.words & levels.HELD else {"reading", "level"}
        signs = {
            money.sign(unit.currency) for unit in self._data.by_unit(field, [0]) if unit.currency
        }
        self.explained.update(
            n for n, w in enumerate(links.said) if w in own or money.sign(w) in signs
        )
        if field in self._data.sides.values():
            self.explained.update(n for n, flow in links.flows.items() if flow == field.flow)
        elif field is self._data.net:
            self.explained.update(n for n, flow in links.flows.items() if flow == "in")
        elif field.role != "level" and not self._data.sides:
            self.explained.update(n for n in links.flows if self._may_flow(field, n))
        return field

    def _may_flow(self, field: Field, place: int) -> bool:
        """Whether a word such as "earn" or "spend" can be true of a column of one-way amounts."""
        links, context = self._links, self._data.table.context
        ways = (
            {field.flow} if field.flow else {f for f, own in money.FLOWS.items() if own & context}
        )
        if not field.is_money and (field.column.title and not field.words & _OF_A_WHOLE):
            return links.said[place] == "spend" and "hour" in field.words
        # What is a shop's income is what its customer spends.
        is_of_a_party = links.said[place] in _OF_ANY_PARTY and not {"i", "we"} & set(links.said)
        return not ways or links.flows[place] in ways or is_of_a_party

    def _untied(self, mention: Mention) -> Field | None:
        """Choose between columns that share a name. "Cost" means the actual, not the budget."""
        said = {self._links.said[n] for n in mention.places}
        alike = [f for f in self._data.fields if f.is_measure and said <= f.words and not f.sources]
        real = [each for each in alike if not each.words & money.PLANS]
        return real[0] if len(real) == 1 else None

    def _worth_of(self, factor: Field) -> Field | None:
        products = [f for f in self._data.fields if f.is_product]
        return next((each for each in products if factor.column in each.sources), None)

    def _side(self) -> Field | None:
        """Choose money in or money out: by the verb, or by which of them the rows named have."""
        links, sides = self._links, self._data.sides
        rows = filtering.check_and_match(self._data, links.filters())
        held = [side for side in sides.values() if any(side.values[row] for row in rows)]
        is_named = any(each.field.role == "label" for each in links.conditions)
        # Who pays whom is often left unsaid.
        is_open = all(links.said[n] in ("pay", "payment") for n in links.flows)
        is_open &= not (links.flows and {"i", "we"} & set(links.said))
        if is_named and len(held) == 1 and is_open:
            self.explained.update(links.flows)
            return held[0]
        return sides[links.flow] if links.flow else None

    def _implied(self) -> Field | None:
        """Guess the measure of a question that names none. None if several fit as well."""
        links = self._links
        found = [f for f in self._data.having("amount") if not f.words & money.PLANS]
        prices = [each for each in self._data.having("rate") if each.is_money]
        is_priced = re.search(r"\b(?:does|do)\b.*\bcost|expensive|cheap", links.question)
        if is_priced and len(prices) == 1:
            return prices[0]
        held = [f for f in self._data.having("level") if f.words & levels.HELD and not f.sources]
        if len(held) == 1 and "left" in links.said:
            return held[0]
        meters = [each for each in self._data.having("level") if not each.is_money]
        if len(meters) == 1 and not found and CONSUMING & set(links.said):
            return meters[0]
        worths = [f for f in self._data.having("level") if f.sources and _WORTH & set(links.said)]
        priced = worths or [each for each in found if each.is_money]
        if priced and not worths:  # "Gross" is money too, if it stands beside "Net".
            priced = [f for f in found if f.is_money or (f.words and f.words <= _OF_A_WHOLE)]
        if self.is_about_money or "much" in links.said:
            found = priced or found
        else:
            self.guesses += len(found) > 1
            found = priced if len(found) > 1 else found
        for narrowed in (
            [each for each in found if each.is_product],
            [each for each in found if each.flow and each.flow == links.flow],
            [each for each in found if each.words and each.words <= _OF_A_WHOLE],
        ):
            found = narrowed if len(found) > 1 and len(narrowed) == 1 else found
        self.guesses += bool(found) and not found[0].is_money
        return found[0] if len(found) == 1 else None

    def quantity_sold(self) -> Field | None:
        """Choose the quantity that "sold most" means, unless the question is about money."""
        said = set(self._links.said)
        found = (
            self._quantities() if said & _TRADING and not said & _WORTH and not self.named() else []
        )
        return self._using(found[0]) if len(found) == 1 else None

    def _quantities(self) -> list[Field]:
        found = self._data.having("amount", "level")
        return [f for f in found if f.words & _COUNTABLE and not f.is_money and not f.sources]

    def _quantity(self, noun: int | None, *, is_column: bool) -> Field | None:
        """Asked how many kettles, find what says how many each row of kettles stands for."""
        links, found = self._links, self._quantities()
        named = [each.field for each in self.mentions if each.field in found]
        named = [each for each in named if each not in {c.field for c in links.conditions}]
        word = links.word(-1 if noun is None else noun)
        is_value = any(noun in each.places for each in links.conditions)
        is_traded = bool(named) or not _TRADING.isdisjoint(links.said)
        is_traded |= any(each.field.role == "identifier" for each in links.conditions)
        is_goods = noun is None or (word in _GOODS and (is_traded or not is_column))
        if not (is_value or (is_goods and (is_traded or noun is not None))):
            sides = self._data.sides
            return (
                None
                if not (sides and links.flow and not sides["in"].is_money)
                else sides[links.flow]
            )
        if self._data.sides and links.flow and not self._data.sides["in"].is_money and not named:
            return self._data.sides[links.flow]
        self.guesses += len(named or found) > 1
        self.explained.update([] if noun is None or not found else [noun])
        return next(iter(named or found), None)

    def _rows_called(self, noun: int | None) -> Field | None:
        """Note whether the counted noun can mean rows, and give the side to count, if any."""
        links, sides = self._links, self._data.sides
        word = links.word(-1 if noun is None else noun)
        # With no amounts, there is nothing else that the noun could be the unit of.
        is_only_rows = not self._data.having("amount", "level") and bool(links.conditions)
        if noun is not None and (word in operations.ROWS or (is_only_rows and word not in STOP)):
            self.guesses += word not in operations.ROWS and links.is_free([noun])
            self.explained.add(noun)
        elif noun is not None and self._data.is_dated and word not in self._data.table.context:
            self.unknown.update({noun} - links.taken - links.flows.keys())
        is_a_value = any(noun in each.places for each in links.conditions)
        is_of_goods = not _TRADING.isdisjoint(links.said) or links.said[-1] == "have"
        if noun is not None and is_a_value and is_of_goods and self._data.is_ledger:
            self.unknown.add(noun)  # One payment for badges may have bought any number of them.
        if sides and links.flows:
            return (side := self._side()) and self._using(side)
        paying = _OF_ANY_PARTY if links.conditions else ()  # Otherwise it may pick rows out.
        self.explained.update(n for n in links.flows if n == noun or links.said[n] in paying)
        return None
