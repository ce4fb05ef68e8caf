"""A name, a code, a day or a number in the question must be there. A look-alike is no answer."""

import calendar
import re
from collections.abc import Collection, Sequence

from citewell.core.language import amounts, dates, spelling, tokens
from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage
from citewell.core.store import terms

_LABELLED = re.compile(r"\b([^\W\d_]{2,})(?: no\.?| number|:)? #?(\d{1,12})\b(?![.,:]\d)")
_IN_A_MONTH = re.compile(r"(?i)\b(?:the|in|of|for|from|during) (\w+)")  # Not as in "may I".
_TIMES = {name.lower() for name in (*calendar.day_name, *calendar.month_abbr, *dates.MONTHS)}


def are_missing(
    question: str, citations: Sequence[Citation], is_exact: bool, absent: Collection[str] = ()
) -> bool:
    """Whether the question names something that the passages don't.

    A fact `is_exact`, but "Does it end on 3 May?" and "How do I free port 80?" need no match.
    `absent` holds the question's words that no searched passage has.
    """
    texts = [f"{c.passage.document}\n{c.passage.heading}\n{c.passage.text}" for c in citations]
    everything = "\n".join(texts)
    if not all(amounts.has_code(everything, code) for code in amounts.codes(question)):
        return True
    if spelling.look_alikes(question, f"{citations[0].inherited}\n{texts[0]}"):
        return True
    if _is_of_another_month(question, citations[0].passage):
        return True
    if not is_exact:
        return False
    if any(
        name in absent and name.lower() not in _TIMES for name in spelling.capitalised(question)
    ):
        return True
    if days := dates.find(question):
        # A range in prose may well cover the day. An entry or a row is about its own day alone.
        passage = citations[0].passage
        own = dates.find(f"{passage.document}\n{' '.join(terms.table_rows(passage.text))}")
        return bool(own) and not any(d.matches(e) for d in days for e in dates.find(texts[0]))
    labels = {label.lower() for label, _ in _LABELLED.findall(texts[0])}
    return any(
        label.lower() in labels and tokens.stems(label) and not dates.years(number)
        for label, number in _LABELLED.findall(question)
        if amounts.canonical(number) not in amounts.figures(everything)
    )


def _is_of_another_month(question: str, passage: Passage) -> bool:
    """Whether its file is dated in another month than is asked about, which it never mentions."""
    asked = dates.months(" ".join(_IN_A_MONTH.findall(question)))
    own = {day.month for day in dates.find(passage.document)}
    mentioned = dates.months(passage.text) | {day.month for day in dates.find(passage.text)}
    return bool(asked and own) and not asked & (own | mentioned)
