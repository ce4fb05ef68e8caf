"""Linking a question's words to a table, the surest links first."""

from dataclasses import replace

from citewell.core.language import operations
from citewell.core.language.operations import FILLER, NEGATING, STOP
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.planning import mentions, numbers, times, values
from citewell.core.tables.planning.links import Links

_REACH = 4  # Words between a "not" and what it denies.


def linked(data: Dataset, question: str) -> Links:
    links = Links(data, question)
    cells = values.CellTexts(links)
    cells.link_whole(longer_than=1)
    times.link_periods(links)
    mentions.link_columns(links)
    cells.link_whole(longer_than=0)
    cells.link_opposites()
    values.link_currencies(links)
    values.link_flags(links)
    mentions.link_flows(links)
    numbers.link_claim(links)
    numbers.link_numbers(links)
    numbers.link_none_or_some(links)
    cells.link_parts()
    _link_negations(links)
    return links


def _link_negations(links: Links) -> None:
    """Deny the condition that follows a "not" or an "except", with the others of its list."""
    named = {n for mention in links.mentions for n in mention.places} | links.flows.keys()
    idle = STOP | FILLER | operations.DOING | {"yet", "counting", "including"}
    for place, word in enumerate(links.said):
        if word not in NEGATING or not links.is_free([place]):
            continue
        if word in ("other", "apart") and links.word(place + 1) not in ("than", "from"):
            continue
        end, denied = place + 1, None
        for number, each in enumerate(links.conditions):
            gap = range(end, each.places.start)
            if each.places.start <= place:
                continue
            is_next = len(gap) <= _REACH and all(n in named or links.said[n] in idle for n in gap)
            if not is_next or each.otherwise or denied not in (None, each.field):
                break
            links.conditions[number] = replace(each, filter=values.opposite(each.filter))
            links.taken.update(
                [place], gap if denied else (n for n in gap if links.said[n] not in STOP)
            )
            end, denied = each.places.stop, each.field
