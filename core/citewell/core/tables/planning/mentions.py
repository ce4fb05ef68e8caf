"""The columns that a question names, and which way it says that money moves."""

import re

from citewell.core.language import money, operations
from citewell.core.language.money import Flow
from citewell.core.language.operations import FILLER, STOP, word_set, words
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.links import Links, Mention

_FEW = 30
_MOVING = word_set("come came coming bring brought take took go went gone going money pay")


def link_columns(links: Links) -> None:
    """Link words to the columns that they name. The fullest match takes its words first."""
    said, sides = links.said, links.data.sides.values()
    cued = {n for cue in operations.cues(said) if cue.operation == "count" for n in cue.places}
    # The status "Shipped" is nearer to "shipped" than the column "Shipping" is.
    cells = {words(text) for each in links.data.having("label") for text in each.distinct[:_FEW]}
    titles = {word for each in links.data.fields for word in each.words}
    values = {n for n, word in enumerate(said) if (word,) in cells and word not in titles}
    free = [n for n in range(len(said)) if n not in links.taken | cued | values]
    found = [
        (*hit, field)
        for field in links.data.fields
        if field not in sides and (hit := _hit(field, said, free))
    ]
    found.sort(key=lambda each: (-each[0], -each[1], not each[3].is_measure))
    for count, share, places, field in found:
        own = tuple(n for n in places if n not in links.taken)
        if own and (own == places or share == 1):
            rivals = [each[3] for each in found if each[:3] == (count, share, places)]
            is_tied = sum(each.is_measure == field.is_measure for each in rivals) > 1
            links.mentions.append(Mention(field, own, share, is_tied))
            links.taken.update(own)
    links.mentions.sort(key=lambda mention: mention.places)


def _hit(
    field: Field, said: operations.Words, free: list[int]
) -> tuple[int, float, tuple[int, ...]] | None:
    """Count the words of a column's name that are said, with their share of it and their places."""
    title = field.name if field.sources else field.column.title
    whole = set(words(re.sub(r"(?<=\w) ?\(.*?\)", "", title))) - STOP
    hits = {n: word for n in free for word in field.words if operations.same_stem(said[n], word)}
    years = operations.shortened_years(words(title))
    ends = {n: years[said[n]] for n in free if said[n] in years}
    hits = dict(sorted((hits | ends).items())) if len(ends) == 2 else hits
    share = len(whole.intersection(hits.values())) / max(1, len(whole))
    is_telling = any(word not in FILLER and len(word) > 1 for word in hits.values())
    is_by_unit = field.is_measure and not field.is_money  # As "Distance (km)" is by "how many km".
    if hits and (share == 1 or is_telling) and (share or len(hits) > 1 or is_by_unit):
        return len(set(hits.values())), share, tuple(hits)
    return None


def link_flows(links: Links) -> None:
    """Note the words for money in and money out. They aren't taken, as they may name a column."""
    picked = {n for each in links.conditions for n in each.places}
    for n, word in enumerate(links.said):
        if n in picked or n in links.flows:
            continue
        if way := _direction_after(links, n, picked):
            links.flows |= dict.fromkeys((n, n + 1), way)
        elif word == "pay" and (links.word(n + 1) in ("me", "us") or _is_paid(links, n)):
            links.flows[n] = "in"
        elif flow := next((flow for flow, own in money.FLOWS.items() if word in own), None):
            links.flows[n] = flow


def _direction_after(links: Links, place: int, picked: set[int]) -> Flow | None:
    """Read the "in" of "paid in" and "came in", but not that of "paid in March"."""
    word, after = links.word(place), links.word(place + 1)
    if word not in _MOVING or after not in ("in", "out"):
        return None
    is_preposition = place + 2 in picked or links.word(place + 2) in ("total", "all", "the")
    if after == "in" and is_preposition and word not in ("come", "came", "bring", "brought"):
        return None
    return "in" if after == "in" else "out"


def _is_paid(links: Links, place: int) -> bool:
    """Whether the person is who was paid, as in "was I paid" and "did I get paid"."""
    before = links.word(place - 2), links.word(place - 1)
    return before[1] in ("get", "got") or before in (
        ("was", "i"),
        ("were", "we"),
        ("i", "been"),
        ("we", "been"),
    )
