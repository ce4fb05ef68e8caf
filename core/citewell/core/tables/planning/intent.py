"""What a question wants of a table. It notes each word that the query accounts for."""

import re

from msgspec.structs import replace

from citewell.core.language import operations
from citewell.core.language.operations import Cue, word_set
from citewell.core.records.queries import Filters, Period, Query
from citewell.core.tables import levels
from citewell.core.tables.fields import Field
from citewell.core.tables.planning import changes, numbers
from citewell.core.tables.planning.links import Condition, Links
from citewell.core.tables.planning.measuring import CONSUMING, Measured, Measuring

Group = tuple[Field, Period | None]

PERIODS: dict[str, Period] = {"day": "day", "month": "month", "quarter": "quarter", "year": "year"}
OF_NOW = word_set("current currently now closing final end left remaining")
_EVERY: dict[str, Period] = {
    "daily": "day", "monthly": "month", "quarterly": "quarter", "yearly": "year"
}  # fmt: skip
_PEOPLE = re.compile(r"(?:name|person|staff|by|[eo]r|ee|ient)$", re.IGNORECASE)
_WHO = ("who", "whom", "whose")


class Intent:
    def __init__(self, links: Links) -> None:
        self.links, self.data, self.said = links, links.data, links.said
        self.measuring = Measuring(links)
        self.used, self.explained = self.measuring.used, self.measuring.explained
        lone = {m.places[0] for m in links.mentions if len(m.places) == 1}
        freed = {n for n in lone if self.said[n] == "total"}  # It may be a column and a cue.
        self.cues = operations.cues(self.said, links.taken - freed)
        self.filters = links.filters()

    def says(self, *wanted: str) -> bool:
        """Whether the question has any of these words."""
        return not set(wanted).isdisjoint(self.said)

    def take(self, *wanted: str) -> Cue | None:
        """Account for the cues of these operations, and give the first of them."""
        found = [cue for cue in self.cues if cue.operation in wanted]
        self.explained.update(n for cue in found for n in cue.places)
        return next(iter(found), None)

    def explain(self, *wanted: str) -> None:
        """Note that the query accounts for these words, wherever the question has them."""
        self.explained.update(n for n, word in enumerate(self.said) if word in wanted)

    def explain_rows(self, *leading: str) -> bool:
        """Account for words for a single row, such as "payment", and say whether there are any."""
        found = [n for n, word in enumerate(self.said) if word in operations.ROWS | {"single"}]
        self.explained.update(found, (n - 1 for n in found if self.links.word(n - 1) in leading))
        return bool(found)

    def unused(self) -> list[Field]:
        """List the columns that are named, and have no part in the query yet."""
        return [each.field for each in self.measuring.mentions if each.field not in self.used]

    def counted(self, start: int) -> Measured | None:
        return self.measuring.counted(start, operations.noun_after(self.links.question, start))

    def measured(self, cue: Cue) -> Measured | None:
        """Say what is added up or counted, before any grouping or comparing."""
        self.take("total")
        if count := self.take("count"):
            self.explain("different", "distinct", "unique")
            return self.counted(count.places.stop)
        if self.said[cue.places.start : cue.places.start + 2] == ("how", "many"):
            return self.counted(cue.places.stop)
        measure = self.measuring.measure(cue.places.start)
        return ("total", measure) if measure else None

    def query(self, measured: Measured, filters: Filters) -> Query | None:
        """Make the query. A level's is how it stood, or how far it moved if it was used up."""
        operation, measure = measured
        if measure and measure.role == "level" and operation == "total":
            if not measure.is_money and self.says(*CONSUMING):
                self.explain(*CONSUMING)
                return changes.over_a_period(self.data, measure, filters)
            is_amount_wanted = self.says("much", "many", "total") and not self.says(*levels.NAMES)
            if is_amount_wanted and self.data.is_meter(measure):
                return None  # It may ask for the reading, or for how far that has moved.
            self.explain(*OF_NOW)
            self.take("last")
            filters = changes.as_it_stood(self.data, measure, filters)
        return Query(operation, measure.name if measure else None, filters)

    def group(self) -> Group | None:
        """Find what "by", "per" or "each" stands before."""
        for place, word in enumerate(self.said):
            if word in _EVERY and self.data.time and self.links.is_free([place]):
                self.explained.add(place)
                return self.data.time, _EVERY[word]
            if word in operations.GROUPING and (group := self.group_at(place + 1)):
                self.explained.add(place)
                return group
        return None

    def group_at(self, place: int) -> Group | None:
        """Read the words at a place as a column or a period to group by."""
        links, period = self.links, PERIODS.get(self.links.word(place))
        for mention in (each for each in self.measuring.mentions if place in each.places):
            field, after = mention.field, mention.places[-1] + 1
            if period == "day" and links.word(place - 1) == "per" and self.data.time:
                self.used.add(field)  # It may be a column of weekdays.
                return self.data.time, period
            is_fixed = any(c.places.start == after and c.field is field for c in links.conditions)
            if not (field.is_measure or is_fixed):
                self.used.add(field)
                return field, period if field.role == "date" else None
        if self.data.time and period and links.is_free([place]):
            self.explained.add(place)
            return self.data.time, period
        return None

    def pair(self) -> tuple[Condition, Condition] | None:
        """Find two values of one column, such as the months that are compared."""
        valued = [
            c for c in self.links.conditions if c.filter.test in ("is", "contains", "between")
        ]
        for field in dict.fromkeys(each.field for each in valued):
            if len(own := [each for each in valued if each.field is field]) == 2:
                return own[0], own[1]
        return None

    def choice(self) -> Group | None:
        """Find the column of the values that are offered, as in "Ann or Bob"."""
        if not (self.says("or") and (pair := self.pair())):
            return None
        first = pair[0]
        if first.field.role != "date":
            return first.field, None
        parts = str(first.filter.values[0]).replace("--", "-").count("-")
        months: Period = "quarter" if first.filter.test == "between" else "month"
        return first.field, "year" if not parts else months if parts == 1 else None

    def limit(self) -> int:
        """Find how many results are wanted, such as the 3 of "top 3". It is 1 if none is given."""
        for place, word in enumerate(self.said):
            if self.links.is_free([place]) and numbers.is_limit(self.links, place):
                self.explained.add(place)
                return int(word)
        return 1

    def target(self, default: Field | None = None) -> Field | None:
        """Choose the column that the answer stands in, unless its name fits another as well."""
        found = [each for each in self.unused() if each.kind == "text" or not self.says(*_WHO)]
        if "when" in self.said[:1] or (not found and {"year", "date", "day"} & set(self.said[:4])):
            self.explain("year", "date", "day")
            found = [each for each in (*found, self.data.time) if each and each.role == "date"]
        elif not found and default:
            found = [default]
        elif not found and self.says(*_WHO, "which", "name", "where"):
            found = self._unnamed_targets()
        self.used.update(found[:1])
        tied = {each.field for each in self.links.mentions if each.is_tied}
        return found[0] if found and found[0] not in tied else None

    def _unnamed_targets(self) -> list[Field]:
        """Guess from the labels, those that seldom repeat first. A ledger's is never guessed."""
        labels = [each for each in self.data.having("label") if each not in self.used]
        people = [each for each in labels if _PEOPLE.search(each.name)]
        if len(people) == 1 and self.says(*_WHO):
            return people
        if len(labels) > 1 and self.data.is_dated and self.data.having("amount"):
            return []
        self.measuring.guesses += len(labels) > 1
        return sorted(labels, key=lambda each: len(each.distinct) < len(each.values) / 2)


def grouped(query: Query, group: Group | None) -> Query:
    return replace(query, group=group[0].name, period=group[1]) if group else query
