"""Finding the words of a question that could change its answer, and that its query ignores."""

from citewell.core.language import operations, periods
from citewell.core.language.operations import FILLER, STOP, is_year, word_set
from citewell.core.records.queries import Query
from citewell.core.tables import filtering
from citewell.core.tables.planning.intent import PERIODS, Intent
from citewell.core.tables.planning.links import Condition

BEFORE_A_THING = ("on", "for", "at", "from")
_IDLE = (STOP | FILLER | word_set("either far ever whole entire")) - word_set("each end or year")


def unmatched(intent: Intent, query: Query | None) -> tuple[int, ...]:
    """Give the places of the ignored words, but for filler and what is true of the whole table."""
    links, context, idle = intent.links, intent.data.table.context, _idle(intent)
    explained = intent.explained | _nouns(intent, query) | _row_counts(intent)
    ignored = {
        place
        for each in intent.measuring.mentions
        if each.field not in intent.used
        if each.field.is_measure
        or (each.field.role == "date" and each.field is not intent.data.time)
        or links.word(each.places[0] - 1) in operations.GROUPING
        for place in each.places
    }
    cued = {place for cue in intent.cues for place in cue.places}

    def is_telling(place: int, word: str) -> bool:
        if place in intent.measuring.unknown or (place in ignored and place not in explained):
            return True
        if place in explained or place in links.taken:
            return False
        before = links.word(place - 1)
        if (before, word) == ("to", "be"):
            return True  # What is "to be paid" has not been.
        if word == "or" and place + 1 in cued:
            return True  # "More or less" offers a choice, and joins no conditions.
        is_thing = before in (*BEFORE_A_THING, "much") and word not in STOP | {"record"}
        is_known = any(operations.same_stem(word, each) for each in context)
        return place in cued or not (is_known or (word in idle and not is_thing))

    return tuple(place for place, word in enumerate(intent.said) if is_telling(place, word))


def _idle(intent: Intent) -> set[str]:
    """List the words that this question can ignore without changing its answer."""
    conditions = intent.links.conditions
    applying = [
        ({"or"}, len(conditions) > 1),
        ({"than"}, any(each.filter.negated for each in conditions)),
        ({"year"}, _is_of_one_year(intent)),
        (operations.DOING, any(f.role == "amount" and not f.is_money for f in intent.used)),
        # What we "still have to pay" is neither what was paid nor everything.
        ({"still", "yet"}, bool(conditions) and not any(map(_is_done, conditions))),
    ]
    return set(_IDLE).union(*(words for words, applies in applying if applies))


def _is_done(condition: Condition) -> bool:
    return condition.filter.values == ("yes",) or condition.field.role == "date"


def _nouns(intent: Intent, query: Query | None) -> set[int]:
    """Find the "medals" of "gold medals" and the "game" of "the first game".

    In a table of money, no such noun is passed over.
    """
    links = intent.links
    if any(each.is_money for each in intent.data.fields):
        return set()
    ends = (m.places[-1] for m in links.mentions if m.field.is_measure and m.field in intent.used)
    found = {
        end + 1
        for end in ends
        if operations.is_plural(links.question, links.word(end + 1))
        or links.word(end - 1) in ("a", "1")
    }
    if query and query.operation == "list" and links.noun is not None:
        return found | ({links.noun} if links.word(links.noun) not in ("week", *PERIODS) else set())
    return found


def _row_counts(intent: Intent) -> set[int]:
    """Find the 4 of "the 4 hotel bills", if just so many rows match."""
    links, data = intent.links, intent.data
    said = {
        n for n, word in enumerate(intent.said) if word.isdigit() and links.word(n - 1) == "the"
    }
    if not (said := said - links.taken):
        return set()
    count = len(filtering.check_and_match(data, intent.filters))
    return {place for place in said if intent.said[place] == str(count)}


def _is_of_one_year(intent: Intent) -> bool:
    """Whether "the year" can only mean all of the rows, or the year that is named."""
    if any(each.field.role == "date" for each in intent.links.conditions):
        return True
    others = set(filter(is_year, intent.data.table.context)) - {str(periods.today().year)}
    if others and any(operations.places(intent.said, ("this", "year"))):
        return False
    time = intent.data.time
    return not time or len({day[:4] for day in time.distinct}) == 1
