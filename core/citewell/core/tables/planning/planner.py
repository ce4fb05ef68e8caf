"""A typed query, made by matching a question's words, with the words that it leaves unexplained."""

from dataclasses import dataclass

from msgspec.structs import replace

from citewell.core.language import operations, periods
from citewell.core.language.operations import FILLER, STOP, Cue, is_year, word_set
from citewell.core.records.queries import (
    Check,
    Filter,
    Filters,
    Operation,
    Order,
    Period,
    Query,
    Relation,
    Versus,
)
from citewell.core.tables import filtering
from citewell.core.tables.fields import Field
from citewell.core.tables.planning import changes, numbers
from citewell.core.tables.planning.links import Condition, Links
from citewell.core.tables.planning.measuring import CONSUMING, Measured, Measuring

Group = tuple[Field, Period | None]

_PERIODS: dict[str, Period] = {"day": "day", "month": "month", "quarter": "quarter", "year": "year"}
_EVERY: dict[str, Period] = {
    "daily": "day",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
}
_IDLE = (STOP | FILLER | word_set("either far ever yet still whole entire")) - word_set(
    "each end ended or than under against year period different earn earned receive received"
)
_OF_NOW = word_set("current currently now closing final end left remaining")
_GAINING = word_set("earn earned receive received")
_OF_QUANTITY = ("most", "least", "fewest", "more", "fewer", "less", "top")
BEFORE_A_THING = ("on", "for", "at", "from")
_VERBS = word_set("is are was were went came goes did")


@dataclass(frozen=True)
class Plan:
    query: Query | None
    unmatched: tuple[int, ...]  # The places of the telling words that it doesn't account for.
    features: dict[str, float]


def plan(links: Links) -> Plan:
    planner = _Planner(links)
    query = planner.query()
    return Plan(query, planner.unmatched(query), planner.features(query))


class _Planner:
    def __init__(self, links: Links) -> None:
        self._links, self._data, self._said = links, links.data, links.said
        self._measuring = measuring = Measuring(links)
        self._used, self._explained = measuring.used, measuring.explained
        lone = {m.places[0] for m in links.mentions if len(m.places) == 1}
        freed = {n for n in lone if self._said[n] == "total"}
        self._cues = operations.cues(self._said, links.taken - freed)
        self._filters = links.filters()
        self._is_implied = False

    def query(self) -> Query | None:
        links = self._links
        if links.is_claim and "any" in self._said:
            self._explain("any")
            operation, measure = self._counted(self._said.index("any") + 1) or ("count", None)
            return Query(operation, _name(measure), self._filters, check=Check("over", 0))
        query = self._by_cue()
        if not (query and links.is_claim) or query.names_only or query.check:
            return query
        return replace(query, check=links.check) if links.check else None

    def _by_cue(self) -> Query | None:
        cue = self._take(*(each.operation for each in self._cues[:1]))
        if cue is None:
            return self._looked_up()
        match cue.operation:
            case "count" | "total" | "average":
                return self._aggregate(cue)
            case "largest" | "smallest":
                is_compared = "than" in self._said and self._links.is_free(
                    [self._said.index("than")]
                )
                return self._compared(cue) if is_compared else self._extreme(cue)
            case "first" | "last":
                return self._end(cue)
            case "next" | "previous":
                return self._neighbour(cue)
            case "ratio":
                return self._share(cue)
        return self._compared(cue)

    def _take(self, *wanted: str) -> Cue | None:
        found = [cue for cue in self._cues if cue.operation in wanted]
        self._explained.update(n for cue in found for n in cue.places)
        return next(iter(found), None)

    def _explain(self, *wanted: str) -> None:
        self._explained.update(n for n, word in enumerate(self._said) if word in wanted)

    def _counted(self, start: int) -> Measured | None:
        return self._measuring.counted(start, operations.noun_after(self._links.question, start))

    def _measured(self, cue: Cue | None) -> Measured | None:
        """What is added up or counted, before any grouping or comparing."""
        self._take("total")
        if count := self._take("count"):
            self._explain("different", "distinct", "unique")
            return self._counted(count.places.stop)
        if cue and self._said[cue.places.start : cue.places.start + 2] == ("how", "many"):
            return self._counted(cue.places.stop)
        measure = self._measuring.measure(cue.places.start if cue else 0)
        return measure and ("total", measure)

    def _made(self, measured: Measured, filters: Filters) -> Query | None:
        operation, measure = measured
        if measure and measure.role == "level" and operation == "total":
            if not measure.is_money and CONSUMING & set(self._said):
                self._explain(*CONSUMING)
                return changes.over_a_period(self._data, measure, filters)
            self._explain(*_OF_NOW)
            self._take("last")
            filters = changes.as_it_stood(self._data, filters)
        return Query(operation, _name(measure), filters)

    def _aggregate(self, cue: Cue) -> Query | None:
        group = self._group()
        is_mean = cue.operation == "average"
        if is_mean and not group and not any(c.operation == "count" for c in self._cues):
            return self._mean(cue)
        if not (measured := self._measured(cue)) or not (
            query := self._made(measured, self._filters)
        ):
            return None
        if is_mean and not group:
            return replace(query, operation="average") if query.operation == "total" else None
        if group and is_mean:
            # "Per month" divides a total, and "by region" gives an average for each.
            is_divided = bool(group[1]) or group[0].role == "identifier" or not measured[1]
            is_amount = not measured[1] or measured[1].role == "amount"
            query = replace(
                query,
                operation="average_per"
                if is_divided and is_amount and "by" not in self._said
                else "average",
            )
        return _grouped(query, group) if group else query

    def _mean(self, cue: Cue) -> Query | None:
        if not (measure := self._measuring.measure(cue.places.start, adds=False)):
            return None
        self._take("total")
        self._explain_rows("per")
        # An order of several lines is added up before it is averaged.
        for field in (
            each.field for each in self._measuring.mentions if each.field not in self._used
        ):
            if field.role == "identifier" and measure.role == "amount":
                self._used.add(field)
                return Query("average_per", measure.name, self._filters, field.name)
        return Query("average", measure.name, self._filters)

    def _explain_rows(self, *leading: str) -> bool:
        """Explain the words for a single row, such as "payment", and say whether there are any."""
        found = [n for n, word in enumerate(self._said) if word in operations.ROWS | {"single"}]
        self._explained.update(found, (n - 1 for n in found if self._links.word(n - 1) in leading))
        return bool(found)

    def _group(self) -> Group | None:
        """Find what "by", "per" or "each" stands before."""
        links, time = self._links, self._data.time
        for place, word in enumerate(self._said):
            if word in _EVERY and time and links.is_free([place]):
                self._explained.add(place)
                return time, _EVERY[word]
            if word in operations.GROUPING and (group := self._group_at(place + 1)):
                self._explained.add(place)
                return group
        return None

    def _group_at(self, place: int) -> Group | None:
        links, time = self._links, self._data.time
        for mention in (m for m in self._measuring.mentions if place in m.places):
            is_fixed = any(
                c.places.start == mention.places[-1] + 1 and c.field is mention.field
                for c in links.conditions
            )
            if not (mention.field.is_measure or is_fixed):
                self._used.add(mention.field)
                return mention.field, _PERIODS.get(
                    links.word(place)
                ) if mention.field.role == "date" else None
        if time and links.word(place) in _PERIODS and links.is_free([place]):
            self._explained.add(place)
            return time, _PERIODS[links.word(place)]
        return None

    def _looked_up(self) -> Query | None:
        """With no word for an operation, a cell is wanted, or the total of an amount's cells."""
        links = self._links
        asks_how_much = any(operations.places(self._said, ("how", "much")))
        is_measured = (
            asks_how_much or links.check or not {"who", "which", "when", "where"} & set(self._said)
        )
        group, unused = self._group(), self._unused()
        is_measured = is_measured and (
            asks_how_much
            or links.check
            or group
            or not [f for f in unused if not f.is_measure and f.role != "identifier"]
        )
        may_guess = asks_how_much or self._measuring.is_about_money or bool(links.check)
        may_guess |= (
            self._data.table.header != self._data.printed.header
        )  # Its figures are all one.
        if is_measured and (measure := self._measuring.measure(may_guess=may_guess, adds=False)):
            return self._of_a_measure(measure, group, is_summed=asks_how_much or bool(links.flows))
        target = self._target() if self._filters and not group else None
        return target and Query("list", target.name, self._filters)

    def _of_a_measure(
        self, measure: Field, group: Group | None, *, is_summed: bool
    ) -> Query | None:
        if measure.role == "rate":
            return (
                Query("list", measure.name, self._filters) if self._filters and not group else None
            )
        query = self._made(("total", measure), self._filters)
        if measure.role == "amount" and not group:
            rows = filtering.matching(self._data, filtering.checked(self._data, self._filters))
            self._is_implied = len(rows) > 1 and not is_summed
            if self._is_implied and (self._links.check or not self._data.time):
                return (
                    None
                    if self._links.check or not self._filters
                    else Query("list", measure.name, self._filters)
                )
        return _grouped(query, group) if query and group else query

    def _unused(self) -> list[Field]:
        return [each.field for each in self._measuring.mentions if each.field not in self._used]

    def _choice(self) -> Group | None:
        """The column of the values that are offered, as in "Ann or Bob"."""
        pair = self._pair() if "or" in self._said else None
        if not pair:
            return None
        length = len(str(pair[0].filter.values[0]).replace("--", "0000-"))
        by_length: dict[int, Period] = {
            4: "year",
            7: "quarter" if pair[0].filter.test == "between" else "month",
        }
        return pair[0].field, by_length.get(length) if pair[0].field.role == "date" else None

    def _pair(self) -> tuple[Condition, Condition] | None:
        for field in dict.fromkeys(each.field for each in self._links.conditions):
            own = [each for each in self._links.conditions if each.field is field]
            if len(own) == 2 and {each.filter.test for each in own} <= {
                "is",
                "contains",
                "between",
            }:
                return own[0], own[1]
        return None

    def _target(self, default: Field | None = None) -> Field | None:
        """Choose the column that the answer stands in."""
        said, fields = self._said, self._data.fields
        found = self._unused()
        if {"who", "whom", "whose"} & set(said):
            found = [each for each in found if each.kind == "text"]
        if "when" in said[:1] or (not found and {"year", "date", "day"} & set(said[:4])):
            self._explain("year", "date", "day")
            found = [each for each in (*found, self._data.time) if each and each.role == "date"]
        elif not found and default:
            found = [default]
        elif not found and {"who", "whom", "which", "whose", "name", "where"} & set(said):
            texts = [f for f in fields if f.role == "label" and f not in self._used]
            found = sorted(texts, key=lambda each: len(each.distinct) < len(each.values) / 2)
            self._measuring.guesses += len(texts) > 1
        self._used.update(found[:1])
        return next(iter(found), None)

    def _limit(self) -> int:
        for place in (n for n in range(len(self._said)) if self._links.is_free([n])):
            if numbers.is_limit(self._links, place):
                self._explained.add(place)
                return int(self._said[place])
        return 1

    def _extreme(self, cue: Cue) -> Query | None:
        links, measuring, start = self._links, self._measuring, cue.places.start
        word, limit = self._said[start], self._limit()
        each, asked = self._group(), self._choice() or self._asked_group()
        noun = operations.noun_after(links.question, start + 1)
        is_many = (
            word in _OF_QUANTITY[:-1]
            and noun is not None
            and operations.is_plural(links.question, self._said[noun])
        )
        is_often = links.word(start + 1) in ("often", "common", "frequent", "frequently")
        self._explain("often", "common", "frequent", "frequently")
        if count := self._take("count"):
            measured = self._counted(count.places.stop)
        elif is_many and not any(m.field.is_money for m in measuring.named() if noun in m.places):
            measured = self._counted(start + 1)
        elif is_often:
            measured = measuring.counted(start, None) and ("count", None)
        else:
            may_guess = measuring.is_about_money or word not in _OF_QUANTITY[:-1]
            may_guess |= not (operations.DOING - {"win"}).isdisjoint(self._said)
            measure = measuring.quantity_sold() or measuring.measure(
                start, may_guess=may_guess, adds=False
            )
            ranks = [
                f for f in self._unused() if f.role == "identifier" and f.words & operations.RANKS
            ]
            measure = ranks[0] if ranks and not measuring.named() else measure
            self._used.update(filter(None, [measure]))
            measured = ("total", measure) if measure else None if may_guess else ("count", None)
        if not measured:
            return None
        # "What was the most points?" asks for the figure, whatever else it names.
        is_figure = (
            self._said[0] == "what"
            and start == 3
            and any(noun in m.places for m in measuring.named())
        )
        group = (
            asked
            or (not each and not is_figure and self._ranked_group(has_measure=bool(measured[1])))
            or None
        )
        return self._ranked(cue, measured, group, each, limit)

    def _asked_group(self) -> Group | None:
        """Find what "which" asks for, if that is a period or a column."""
        places = [n + 1 for n, word in enumerate(self._said[:3]) if word in ("which", "what")]
        return next(filter(None, map(self._group_at, places)), None)

    def _ranked_group(self, *, has_measure: bool) -> Group | None:
        is_named = any(not each.is_measure for each in self._unused())
        if (
            has_measure
            and not is_named
            and not {"which", "who", "whom", "whose", "when", "where"} & set(self._said)
        ):
            return None
        return (target := self._target()) and (target, None)

    def _ranked(
        self, cue: Cue, measured: Measured, group: Group | None, each: Group | None, limit: int
    ) -> Query | None:
        operation, measure = measured
        word = self._said[cue.places.start]
        # The top place has the smallest number.
        is_turned = bool(
            measure and measure.role == "identifier" and operation == "total"
        ) and word in ("top", "highest", "higher", "lowest", "lower")
        is_largest = (cue.operation == "largest") != is_turned
        order: Order = "descending" if is_largest else "ascending"
        extreme: Operation = "largest" if is_largest else "smallest"
        is_total, is_row = bool(self._take("total")), self._explain_rows()
        if not group:
            if not measure or (operation != "total" and operation != "list"):
                return None
            if limit > 1:
                return Query(
                    "total" if is_total else "list",
                    measure.name,
                    self._filters,
                    order=order,
                    by=measure.name,
                    limit=limit,
                )
            if each:
                return _grouped(Query(extreme, measure.name, self._filters), each)
            labels = [f for f in self._data.having("label") if f not in self._used]
            if is_row and labels and not self._measuring.named() and not self._links.check:
                # "My biggest expense" is a thing as well as a figure.
                label = max(labels, key=lambda each: len(each.distinct))
                return Query(extreme, measure.name, self._filters, label.name, order=order, limit=1)
            return Query(extreme, measure.name, self._filters)
        if self._take("average"):
            operation = "average"
        elif measure and operation in ("total", "list"):
            is_generic = (
                measure.words <= {"amount"}
                and not self._links.flows
                and bool(self._measuring.named())
            )
            is_added = (
                is_total or word in _OF_QUANTITY or group[0].role == "identifier" or bool(group[1])
            )
            is_added |= bool(self._data.time) and not (is_row or is_generic)
            is_own_level = measure.role == "level" and group[0] in self._data.series_keys(measure)
            is_added = is_own_level or (
                is_added and measure.role == "amount" and "single" not in self._said
            )
            operation = "total" if is_added else extreme
            self._explain(*(_OF_NOW if is_own_level else ()))
        query = Query(operation, _name(measure), self._filters, order=order, limit=limit)
        is_named_only = limit == 1 and not (
            group[0].role == "identifier" and "which" not in self._said
        )
        return None if each else replace(_grouped(query, group), names_only=is_named_only)

    def _end(self, cue: Cue) -> Query | None:
        choice, limit = self._choice(), self._limit()
        level = next((m.field for m in self._measuring.named() if m.field.role == "level"), None)
        if level and cue.operation == "last" and "when" not in self._said:
            self._used.add(level)
            return self._made(("total", level), self._filters)
        if self._links.word(cue.places.stop) in ("week", *_PERIODS) and not self._unused():
            return None  # The first week of January is not its first row.
        is_measured = "much" in self._said or (self._links.flows and "when" not in self._said[:1])
        is_measured = is_measured and not {"who", "which", "where"} & set(self._said)
        target = (
            self._measuring.measure(adds=False)
            if is_measured
            else self._target(choice and choice[0])
        )
        if not target:
            return None
        filters = self._filters
        if self._links.flows and not is_measured and (side := self._measuring.measure(adds=False)):
            filters = (*filters, Filter(side.name, "empty", negated=True))
        self._explain_rows()
        time = None if {"listed", "list", "chart", "table"} & set(self._said) else self._data.time
        order: Order = "descending" if cue.operation == "last" else "ascending"
        is_total = self._take("total") and target.role == "amount"
        return Query(
            "total" if is_total else "list",
            target.name,
            filters,
            order=order,
            by=_name(time),
            limit=limit,
        )

    def _neighbour(self, cue: Cue) -> Query | None:
        conditions = self._links.conditions
        if not conditions or (target := self._target(conditions[0].field)) is None:
            return None
        is_after = cue.operation == "next"
        is_turned = self._data.is_latest_first and self._said[cue.places.start] not in (
            "above",
            "below",
        )
        return Query("list", target.name, self._filters, step=1 if is_after != is_turned else -1)

    def _compared(self, cue: Cue) -> Query | None:
        """Compare one measure over two sets of rows, or two measures over the same rows."""
        links, pair = self._links, self._pair()
        is_ordered = cue.operation in ("change", "percentage")
        is_less = not {"less", "fewer", "lower", "smaller"}.isdisjoint(self._said)
        relation: Relation = "change" if is_ordered or "than" in self._said else "difference"
        relation = "percent_change" if cue.operation == "percentage" else relation
        self._explain("than", "against", "percent")
        if "than" in self._said:
            self._take("largest", "smallest")
        is_mean = self._take("average")
        if pair:
            is_swapped = is_less
            if is_ordered:
                is_swapped = pair[0].field.role != "date" or str(pair[0].filter.values) < str(
                    pair[1].filter.values
                )
            own, other = (
                links.filters(c for c in links.conditions if c is not out)
                for out in pair[:: 1 if is_swapped else -1]
            )
            if (
                not (measured := self._measured(cue))
                or not (query := self._made(measured, own))
                or query.versus
            ):
                return None
            second = self._made(measured, other)
            query = replace(query, versus=Versus(relation, second.filters if second else other))
        elif len(measures := self._two_measures()) == 2:
            a, b = measures[:: -1 if is_less or is_ordered else 1]
            query = Query(
                "total", a.name, self._filters, versus=Versus(relation, self._filters, b.name)
            )
        else:
            level = self._measuring.measure() if cue.operation == "change" else None
            is_level = level and level.role == "level"
            return (
                changes.over_a_period(self._data, level, self._filters)
                if level and is_level
                else None
            )
        query = replace(query, operation="average") if is_mean else query
        return (
            replace(query, check=Check("over", 0))
            if links.is_claim and not links.check and "than" in self._said
            else query
        )

    def _two_measures(self) -> list[Field]:
        links, sides = self._links, self._data.sides
        found = {m.places[0]: m.field for m in self._measuring.named() if not m.is_tied}
        found |= {n: sides[flow] for n, flow in links.flows.items() if sides}
        measures = list(dict.fromkeys(found[place] for place in sorted(found)))
        if len(measures) == 2:
            self._take("total", "count")
            self._used.update(measures)
            self._explained.update(found)
        return measures

    def _share(self, cue: Cue) -> Query | None:
        """The whole is what stands before the verb, and keeps any period."""
        links = self._links
        verb = next(
            (n for n in range(cue.places.stop, len(self._said)) if self._said[n] in _VERBS), 0
        )
        whole = [c for c in links.conditions if c.places.start < verb or c.field.role == "date"]
        whole = [c for c in whole if c.places.start < verb] if whole == links.conditions else whole
        if whole == links.conditions or not {"percent", "proportion", "share", "fraction"} & set(
            self._said
        ):
            return None
        is_measured = self._measuring.named() or (
            links.flows and not operations.ROWS & set(self._said)
        )
        start = (
            self._said.index("of", cue.places.start) + 1
            if "of" in self._said[cue.places.start :]
            else cue.places.stop
        )
        measured = self._measured(cue) if is_measured else self._counted(start)
        self._explain("percent")
        versus = Versus("percentage", links.filters(whole))
        return measured and Query(measured[0], _name(measured[1]), self._filters, versus=versus)

    def unmatched(self, query: Query | None) -> tuple[int, ...]:
        links, context = self._links, self._data.table.context
        idle = set(_IDLE)
        if len(links.conditions) > 1:
            idle.add("or")
        if self._is_of_one_year():
            idle.add("year")
        if any(each.filter.negated for each in links.conditions):
            idle.add("than")
        if not any(each.is_money for each in self._data.fields):
            idle |= _GAINING | {"against"}
            self._explain_nouns(query)
        if any(each.is_measure and not each.is_money for each in self._used):
            idle |= operations.DOING
        unused = {
            n
            for m in self._measuring.mentions
            if m.field not in self._used
            and (m.field.is_measure or links.word(m.places[0] - 1) in operations.GROUPING)
            for n in m.places
        }
        unused -= links.flows.keys() & self._explained
        cued = {n for cue in self._cues for n in cue.places}

        def is_of_the_table(word: str) -> bool:
            return any(operations.akin(word, each) for each in context)

        def is_telling(place: int, word: str) -> bool:
            if place in self._explained or (place in links.taken and place not in unused):
                return False
            is_thing = links.word(place - 1) in BEFORE_A_THING and word not in STOP | {"record"}
            is_free = place not in cued and place not in unused
            return not (is_free and (is_of_the_table(word) or (word in idle and not is_thing)))

        return tuple(n for n, word in enumerate(self._said) if is_telling(n, word))

    def _explain_nouns(self, query: Query | None) -> None:
        """Explain the "medals" of "gold medals", and the "game" of "the first game"."""
        links = self._links
        for mention in (m for m in links.mentions if m.field.is_measure and m.field in self._used):
            after = mention.places[-1] + 1
            if operations.is_plural(links.question, links.word(after)) or links.word(after - 2) in (
                "a",
                "1",
            ):
                self._explained.add(after)
        is_of_a_row = query and query.operation == "list" and links.noun is not None
        if is_of_a_row and links.noun and links.word(links.noun) not in ("week", *_PERIODS):
            self._explained.add(links.noun)

    def _is_of_one_year(self) -> bool:
        """Whether "the year" can only mean all of the rows, or the year that is named."""
        time, named = self._data.time, set(filter(is_year, self._data.table.context))
        if any(each.field.role == "date" for each in self._links.conditions):
            return True
        if any(operations.places(self._said, ("this", "year"))) and named - {
            str(periods.today().year)
        }:
            return False
        return not time or len({day[:4] for day in time.distinct}) == 1

    def features(self, query: Query | None) -> dict[str, float]:
        mentions, operation = self._measuring.mentions, query.operation if query else ""
        counted = self._data.field(query.measure) if query and query.measure else None
        return {
            "loose": float(any(each.is_loose for each in self._links.conditions)),
            "guessed": float(self._measuring.guesses > 0),
            "unused": float(bool(self._unused())),
            "partly_named": float(any(m.share < 1 or m.is_tied for m in mentions)),
            "counts": float(operation == "count"),
            "distinct": float(
                operation == "distinct"
                and bool(counted and counted.role == "label")
                and "different" not in self._said
            ),
            "implied": float(self._is_implied),
        }


def _name(field: Field | None) -> str | None:
    return field.name if field else None


def _grouped(query: Query, group: Group) -> Query:
    return replace(query, group=group[0].name, period=group[1])
