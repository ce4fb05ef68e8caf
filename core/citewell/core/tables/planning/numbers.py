"""The numbers in a question: each is a condition on a column, or the claim to be checked."""

import math
import re
from typing import Literal

from citewell.core.language import money, operations, quantities
from citewell.core.language.operations import is_number, is_year, words
from citewell.core.records.queries import Check, Filter
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.links import Condition, Links

Comparison = Literal["is", "over", "under", "at_least", "at_most"]
TESTS: dict[str, Comparison] = {
    "=": "is", ">": "over", "<": "under", ">=": "at_least", "<=": "at_most"
}  # fmt: skip
_CLOCK = re.compile(r"\d+(?::\d\d)+(?:\.\d+)?")  # Its parts are no amounts.
_BESIDE, _NEAR = 1.5, 5  # Words between a number and its column's name.
_OF_A_LIMIT = ("top", "first", "last", "bottom")


def link_claim(links: Links) -> None:
    """Link the number that is claimed: 2000 in "Is the quote over 2000?"."""
    if not links.is_claim or "any" in links.said:
        return
    numbered = {word for field in links.data.having("identifier") for word in field.words}
    free = [n for n in _free(links) if links.word(n - 1) not in numbered]
    compared = [n for n in free if operations.comparison(links.said, range(n, n + 1))[0] != "="]
    for place in (compared or free)[:1]:
        sign, also = operations.comparison(links.said, range(place, place + 1))
        number, own = _number(links, place, links.data.table.scale)
        links.check = Check(TESTS[sign], number)
        links.taken.update(own, also)


def link_numbers(links: Links) -> None:
    for place in _free(links):
        measured = {n for each in links.mentions if each.field.is_measure for n in each.places}
        # In "more than 3 times" it counts rows, and tests no column.
        counts_rows = links.word(place + 1) in operations.ROWS and place + 1 not in measured
        if place in links.taken or counts_rows or is_limit(links, place):
            continue
        sign, also = operations.comparison(links.said, range(place, place + 1))
        is_range = links.word(place - 1) in ("between", "from") and links.word(place + 1) in (
            "and",
            "to",
        )
        is_range = is_range and place + 2 in _free(links)
        fields = _fields_for(links, place, is_compared=is_range or sign != "=")
        if not fields:
            continue
        scale = fields[0].column.unit([0]).word
        read = [_number(links, n, scale) for n in (place, place + 2)[: 1 + is_range]]
        values = tuple(number for number, _ in read)
        found = [Filter(f.name, "between" if is_range else TESTS[sign], values) for f in fields]
        at = range(min([place, *also]), read[-1][1].stop)
        links.add(Condition(fields[0], at, found[0], otherwise=next(iter(found[1:]), None)), also)


def link_none_or_some(links: Links) -> None:
    """Link "with no complaints" or "that won a medal" to a column that counts those."""
    for mention in (each for each in links.mentions if each.field.role == "amount"):
        place, name = mention.places[0] - 1, mention.field.name
        word, at = links.word(place), range(place, place + 1)
        is_none = word == "no" or (word == "any" and "not" in links.said[:place])
        if any(each.field is mention.field for each in links.conditions):
            continue
        if is_none:
            none = Condition(
                mention.field, at, Filter(name, "is", (0.0,)), otherwise=Filter(name, "empty")
            )
            links.add(none, (n for n in range(place) if links.said[n] == "not"))
        elif word == "any" or (links.word(place - 1), word) == ("win", "a"):
            links.add(Condition(mention.field, at, Filter(name, "over", (0.0,))))


def is_limit(links: Links, place: int) -> bool:
    """Whether a number says how many are wanted, as in "top 3" and "the 3 largest"."""
    word = links.word(place)
    is_ranked = operations.operation(links.said[place + 1 : place + 2]) in ("largest", "smallest")
    is_whole = word.isdigit() and 0 < int(word) < 100 and not _is_ordinal(links, word)
    return is_whole and (links.word(place - 1) in _OF_A_LIMIT or is_ranked)


def _is_ordinal(links: Links, word: str) -> bool:
    return bool(
        re.search(
            rf"\b{word}(?:st|nd|rd|th)\b|\b(?:second|third|\w+[fxrn]th|eighth)\b", links.question
        )
    )


def _free(links: Links) -> list[int]:
    timed = words(" ".join(_CLOCK.findall(links.question)))
    return [
        n
        for n, w in enumerate(links.said)
        if is_number(w) and w not in timed and n not in links.taken
    ]


def _number(links: Links, place: int, scale: str) -> tuple[float, range]:
    """Read a number in a column's own scale, with the places of its words."""
    number, after = float(links.said[place]), links.word(place + 1)
    if re.search(
        rf"(?<![\w)])[-−][$€£]?{re.escape(links.said[place])}", links.question.replace(",", "")
    ):
        number = -number
    if said := quantities.SCALES.get("thousand" if after == "k" else after):
        number = float(quantities.exact(number) * said / quantities.SCALES.get(scale, 1))
    return number, range(place, place + 1 + bool(said))


def _fields_for(links: Links, place: int, *, is_compared: bool) -> list[Field]:
    """Find the column that a number is about. It is two if it may be money in or money out."""
    word, data = links.said[place], links.data
    numeric = [each for each in data.fields if each.kind == "number"]
    is_priced = bool(re.search(rf"[$£€¥] ?{word}", links.question.replace(",", ""))) or (
        money.sign(links.word(place + 1)) in "$£€¥" and bool(links.word(place + 1))
    )
    named = sorted(
        (min(abs(n - place - 0.1) for n in each.places), number, each.field)
        for number, each in enumerate(links.mentions)
        if each.field in numeric and not each.is_tied and (each.field.is_money or not is_priced)
        if each.field.is_measure or not is_compared or links.noun not in each.places
        if each.field.is_measure or not is_compared or float(word) in each.field.values
    )
    distance, _, nearest = named[0] if named else (math.inf, 0, None)
    if is_year(word) and not is_compared and distance >= _BESIDE:
        return []
    is_split = bool(
        nearest and data.sides and nearest.column is data.sides["in"].column and links.flow
    )
    fits = is_compared or (
        nearest and not _is_ordinal(links, word) and float(word) in nearest.values
    )
    if nearest and not is_split and (distance < _BESIDE or (fits and distance <= _NEAR)):
        return [nearest]
    if is_compared or is_priced:
        if data.sides:
            return [data.sides[links.flow]] if links.flow else list(data.sides.values())
        amounts = data.having("amount")
        choices = [f for _, _, f in named] or [f for f in amounts if f.is_money] or amounts
        return choices if len(choices) == 1 else []
    ranks = [each for each in numeric if each.words <= operations.RANKS]
    holders = [each for each in numeric if not each.sources and float(word) in each.values]
    choices = ranks[:1] if _is_ordinal(links, word) and ranks else holders if len(word) > 2 else []
    return choices if len(choices) == 1 else []
