"""The words with which a question asks for a calculation, and those that ask for nothing.

`said` is a question as `words` splits it, and a "place" is an index into that.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from citewell.core.language import dates, tokens

Operation = Literal[
    "percentage", "ratio", "change", "difference", "average", "largest", "smallest", "next",
    "previous", "first", "last", "count", "total", "cell",
]  # fmt: skip
Words = Sequence[str]

_WORD = re.compile(
    r"(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)(?:(?:st|nd|rd|th)\b)?|[^\W\d_]+|%"
)
_FISCAL = re.compile(r"\bfy? ?['’]?(?:20)?(\d\d)\b")
_NUMERALS = "zero one two three four five six seven eight nine ten"
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth"
_SAME = {
    **{word: str(n) for n, word in enumerate(_NUMERALS.split())},
    **{word: str(n) for n, word in enumerate(_ORDINALS.split(), 2)},
    **{month[:3]: month for month in dates.MONTHS},
    "%": "percent", "percentage": "percent", "pts": "point", "qty": "quantity", "pos": "position",
    "does": "do", "this": "this", "country": "nation", "countries": "nation", "whats": "what",
    "nationality": "nation", "avg": "average", "won": "win", "lost": "loss", "series": "series",
    "paid": "pay", "spent": "spend", "sold": "sell", "bought": "buy", "mi": "mile", "hrs": "hour",
    **dict.fromkeys(("kilometre", "kilometres", "kilometer", "kilometers"), "km"),
}  # fmt: skip


@lru_cache(maxsize=20_000)
def words(text: str) -> tuple[str, ...]:
    """Split a text into words, with no case, accents, plural endings or thousands' separators."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = re.sub(r"['’](?:s|ve|d|re|m)\b", "", re.sub(r"n['’]t\b", " not", plain))
    found = _WORD.finditer(_FISCAL.sub(r"20\1", plain))
    return tuple(_number(each[1]) if each[1] else _singular(each[0]) for each in found)


def _number(digits: str) -> str:
    whole, _, part = digits.replace(",", "").partition(".")
    return f"{whole.lstrip('0') or 0}.{part.rstrip('0')}".rstrip(".")


def _singular(word: str) -> str:
    if word in _SAME or len(word) < 4 or word.endswith(("ss", "us", "is")):
        return _SAME.get(word, word)
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", word))


def word_set(text: str) -> frozenset[str]:
    return frozenset(words(text))


STOP = word_set(
    """a all also an and are as at be been between both by can did do during each everything for
    from had has have he her his how i in into is it its many me much my of on or our please she so
    that the their them there these they this those to us was we were what when where which who whom
    whose will with you your"""
)
# These say nothing of which rows are meant, unless a table has them. Any other word must match
# something. A word stays here only if it is about tables, or wins training questions.
FILLER = word_set(
    """according across altogether amount appear bring brought came chart column come company
    compared end entry figure finish finished fiscal gave get give go got included item list listed
    logged made make name number overall people place placed play played record recorded row score
    scored season sheet show shown spreadsheet table take team tell time together took used value
    versus vs went year"""
)
# These say nothing beside an amount that isn't money: hours are worked, and medals are won.
DOING = word_set("work worked drive drove use win")
ROWS = word_set(
    "row entry record time item line transaction payment purchase order sale invoice expense"
)
GROUPING = word_set("by per each every")
RANKS = word_set("rank position place placing finish pick no")
JOINING = word_set("and between to from versus vs compared than or")
NEGATING = word_set("not no never without except excluding exclude besides other non apart outside")

_RISE = "change changed increase increased decrease decreased growth grow grew rise rose fall fell "
_RISE += "drop dropped decline declined variance movement"
# If a question has cues for several operations, the one that is listed first here wins.
_CUES: dict[Operation, str] = {
    "ratio": "ratio|proportion|percent of|percent constitution|fraction|share of|what percent",
    "change": _RISE.replace(" ", "|"),
    "difference": "difference|how many more|how much more|how many fewer|how many less|"
    "how much less|how much higher|how much lower|how much larger|how much longer|minus",
    "average": "average|on average|the mean",
    "largest": "largest|highest|biggest|greatest|most|maximum|max|longest|tallest|heaviest|larger|"
    "higher|bigger|greater|more|longer|taller|dearest|top",
    "smallest": "smallest|lowest|least|fewest|minimum|min|shortest|lightest|cheapest|smaller|"
    "lower|fewer|less|shorter|cheaper",
    "next": "next|after|below|following",
    "previous": "previous|before|above|prior|preceding|preceded",
    "first": "first|earliest",
    "last": "last|latest|most recent",
    "count": "how many|number of|count",
    "total": "total|sum|combined|add up|altogether|in all|aggregate",
}
_COMPARISONS = {
    ">=": "at least|no less than|no fewer than|not less than|since|minimum of",
    "<=": "at most|no more than|not more than|up to|until",
    ">": "more than|greater than|higher than|larger than|bigger than|longer than|taller than|over|"
    "above|exceed|exceeded|exceeding|after|later than",
    "<": "less than|fewer than|lower than|smaller than|shorter than|under|below|before|prior to|"
    "earlier than",
    "=": "exactly|only",
}
_TRAILING = {
    ">=": "or more|or higher|or above|or later",
    "<=": "or less|or fewer|or lower|or below",
}
_ASKING = word_set("what which who whom whose when where why how")
_VERBS = word_set("is are was were did do has have had")
# They share a stem with a column that they don't mean: an hourly rate is no number of hours.
_HOW_OFTEN = word_set("hourly weekly monthly quarterly yearly")
_NOUN_REACH = 3
_FOR_PROSE = re.compile(
    r"^(?:why|how (?:is|are|was|were|do|does|did|to|can|should|often))\b"
    r"|^what (?:does|do|can|has|would|led|caused|drove|accounts|constitutes|is included)\b"
    r"|\b(?:due to|compris\w+(?: of)?|consists? of|based on|for|(?<!come )to|include)\W*$"
    r"|\b(?:represents?|mean)\W*$"
    r"|\b(?:reasons?|components? of|defin\w+|purpose)\b",
    re.IGNORECASE,
)
_COUNTS_THINGS = re.compile(
    r"\bhow many (?!(?:more |fewer )?(?:dollars|pounds|euros|\w+illions?|thousands?))",
    re.IGNORECASE,
)
_WHO = re.compile(r"(?:^|, )who\b", re.IGNORECASE)
_CHOICE = re.compile(rf"(?!{'|'.join(_TRAILING.values())})\bor\b", re.IGNORECASE)


class Cue(NamedTuple):
    """Words that name an operation, as "how many" names a count."""

    operation: Operation
    places: range


def places(said: Words, phrase: Words) -> Iterator[range]:
    """Find each run of places where a phrase stands among the words."""
    for start in range(len(said) - len(phrase) + 1):
        if phrase and tuple(said[start : start + len(phrase)]) == tuple(phrase):
            yield range(start, start + len(phrase))


def cues(said: Words, taken: Collection[int] = ()) -> list[Cue]:
    """Find the words that name operations, outside the `taken` places. The main one is first."""
    found = [
        Cue(operation, at)
        for operation, phrases in _CUES.items()
        for phrase in phrases.split("|")
        for at in places(said, words(phrase))
        if not any(n in taken for n in at)
    ]
    found = [c for c in found if not any({*c.places} < {*other.places} for other in found)]
    percents = [n for n, word in enumerate(said) if word in ("percent", "rate") and n not in taken]
    for change in (c for c in found if c.operation in ("change", "difference")):
        near = [n for n in percents if said[n] == "percent" or n == change.places.stop]
        if near and "of" not in said[near[0] + 1 : near[0] + 2]:
            others = (
                cue for cue in found if cue.operation not in ("change", "difference", "ratio")
            )
            return [Cue("percentage", change.places), *others]
    return found


def operation(said: Words, taken: Collection[int] = ()) -> Operation:
    """Name the main operation that the words ask for, or "cell" if they ask for none."""
    return next((cue.operation for cue in cues(said, taken)), "cell")


def asks_for_a_figure(question: str) -> bool:
    """Whether a cell could answer it. No cell holds a cause, a meaning or a method."""
    return not _FOR_PROSE.search(question)


def asks_to_calculate(question: str) -> bool:
    """Whether it asks how much or how many, or for a total, an average or an extreme."""
    said = words(question)
    wanted = {"total", "count", "average", "largest", "smallest", "difference"}
    is_cued = any(cue.operation in wanted for cue in cues(said))
    return "why" not in said and (is_cued or any(places(said, ("how", "much"))))


def could_answer(question: str, figure: str) -> bool:
    """Whether a figure is of the sort asked for. A number is no answer to "who", for one."""
    said, found = words(question), words(figure)
    if any(cue.operation in ("count", "total", "average", "difference") for cue in cues(said)):
        is_a_count = any(map(str.isdigit, figure)) and not re.search("[$£€]", figure)
        return is_a_count or not _COUNTS_THINGS.search(question)
    if _CHOICE.search(question) and not any(places(said, ("how", "much"))):
        return bool({*said} & {*found})
    return not (_WHO.search(question) and all(map(is_number, found)))


def is_claim(question: str) -> bool:
    """Whether it is true or false, as "Is the quote over 2000?" and "The quote is 2000" are."""
    said = words(question)
    is_asked = not _ASKING.isdisjoint(said) or (bool(said) and said[0] in ("list", "name", "show"))
    is_stated = any(map(is_number, said)) and bool(_VERBS & set(said[1:])) and "?" not in question
    return not is_asked and ((bool(said) and said[0] in _VERBS) or is_stated)


def noun_after(question: str, start: int) -> int | None:
    """Find the place of the noun in the words from a place on: their first plural, if any."""
    said = words(question)
    start += 2 * (said[start : start + 2] == ("of", "the"))
    start += said[start : start + 1] in (("the",), ("my",), ("our",))
    near = range(start, min(start + _NOUN_REACH, len(said)))
    run = list(takewhile(lambda n: said[n] not in STOP and not is_number(said[n]), near))
    return next((n for n in run if is_plural(question, said[n])), next(iter(run), None))


def row_noun(question: str) -> int | None:
    """Find the word for what the rows are, as in "how many orders" or "which team"."""
    said = words(question)
    found = cues(said)
    starts = [c.places.stop for c in found if c.operation in ("count", "difference")]
    starts += [n + 1 for n, word in enumerate(said[:3]) if word in ("which", "what")]
    starts += [c.places.stop for c in found if c.operation in ("first", "last", "next")]
    nouns = (noun_after(question, start) for start in starts)
    return next((noun for noun in nouns if noun is not None), None)


def comparison(said: Words, at: range) -> tuple[str, range]:
    """Find the sign, such as ">" for "over", that goes with a number or a date, and its words."""
    for sign, phrases in _TRAILING.items():
        for phrase in map(words, phrases.split("|")):
            for found in places(said, phrase):
                if at.stop <= found.start <= at.stop + 1:
                    return sign, found
    end = at.start - (at.start > 0 and said[at.start - 1] in ("the", "a", "year"))
    for sign, phrases in _COMPARISONS.items():
        for phrase in map(words, phrases.split("|")):
            if tuple(said[max(0, end - len(phrase)) : end]) == phrase:
                return sign, range(end - len(phrase), at.start)
    return "=", range(0)


def is_number(word: str) -> bool:
    return word[0] in "0123456789"


def is_year(word: str) -> bool:
    return bool(re.fullmatch(r"(1[6-9]|20)\d\d", word))


def same_stem(one: str, other: str) -> bool:
    """Whether they are forms of one word, as "pledge" and "pledged" are."""
    if one == other or one[0] != other[0] or not _HOW_OFTEN.isdisjoint((one, other)):
        return one == other
    return tokens.stem(one) == tokens.stem(other)


def shortened_years(title: Words) -> dict[str, str]:
    """Map the years that a title such as "sales_19_21" may mean to its words for them."""
    short = [word for word in title if word.isdecimal() and len(word) <= 2]
    return {f"{c}{word:0>2}": word for word in short for c in (19, 20) if len(short) == 2}


def as_typed(question: str, wanted: Collection[str]) -> list[str]:
    """Give some of a question's words as it spells them."""
    typed = (each.strip(".,;:?!()\"'“”") for each in question.split())
    return list(dict.fromkeys(each for each in typed if set(words(each)) & set(wanted)))


def is_plural(question: str, word: str) -> bool:
    return any(re.search(r"[^s'’]s$|people|men$", e.lower()) for e in as_typed(question, [word]))
