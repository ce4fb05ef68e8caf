"""Questions that go by the dates of entries: "what did I sow last week?", "when did I last…?"

An entry is a passage that is dated as a whole, by its heading or its document's name, title or date
field; or it is a line that opens with its date.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from citewell.core.answerers.collection.work import Work, as_source
from citewell.core.language import dates, periods, tokens
from citewell.core.records.answers import Answer
from citewell.core.records.documents import Passage
from citewell.core.records.plans import Plan
from citewell.core.records.scopes import Period
from citewell.core.retrieval import spans
from citewell.core.retrieval.holdings import Holding
from citewell.core.retrieval.spans import Span
from citewell.core.store import terms

_DATED_LINE = re.compile(r"(?:- )?(?:[A-Z][a-z]+(?:day,?|:) )*")  # As "When: Monday, ".
_LONGEST_ENTRY = 31  # Days. A report that is named for its year says nothing of any one week.
_WORDS_OF_A_DATE = 4  # As in "Monday 3 March 2026".
_MOST_JUDGED = 40  # Sentences.


def in_the_days(work: Work) -> Answer | None:
    """Answer from the entries of the days that were asked about, and say which those were."""
    period = work.plan.scope.period
    if not (period and work.plan.scope.is_relative):
        return None
    days, by_id = periods.in_words(period), {each.document.id: each for each in work.holdings}
    lines = [
        line
        for line, day in _entries(_near(work, period), by_id)
        if period.overlaps(day) and day.days <= max(period.days, 7)
    ]
    took = f"Citewell took the entries dated {days}."
    if any(terms.table_rows(line.text) for line in lines):  # Rows are for the calculator.
        return None
    if lines and not work.subject:
        return work.quote(lines, took)
    if lines:
        answer = work.ask_of(lines, periods.undated(work.plan.text), took)
        return answer if answer.found or _is_from_an_entry(work, by_id) else None
    if work.subject and not _is_from_an_entry(work, by_id):
        return None
    has_entries = work.subject or any(each.label_date for each in work.holdings)
    return work.decline(f"Nothing is dated {days}.") if has_entries else None


def last_time(work: Work) -> Answer | None:
    """Give the date of the newest entry that says it happened, or for "first" of the oldest."""
    by_id, subject = {each.document.id: each for each in work.holdings}, work.subject
    # Its first word is most often a verb, which an entry may have in another form: "fed".
    telling = tokens.telling_words(subject)
    rest = " ".join(telling[len(telling) > 1 :] if len(work.errand.subjects) == 1 else telling)
    if not rest:
        return None
    found = [
        (day, sentence)
        for line, day in _entries(work.passages(work.holdings, rest), by_id)
        if day.first <= periods.today() and day.days <= _LONGEST_ENTRY
        for sentence in spans.sentences_of(line)
        if tokens.coverage(rest, sentence.text) == 1
    ]
    if any(terms.table_rows(sentence.text) for _, sentence in found):
        return None
    found.sort(key=lambda pair: pair[0].first, reverse=work.errand.job == "last_time")
    for day, sentence in found[:_MOST_JUDGED]:
        if _says_it_happened(work, sentence):
            which = work.errand.job.removesuffix("_time")
            took = f"This is the date of the {which} entry that says so."
            return work.quote([sentence], took, headline=periods.in_words(day))
    return None


def _says_it_happened(work: Work, sentence: Span) -> bool:
    """An entry may only plan it, or say that it wasn't done."""
    first, *rest = work.errand.subjects
    claim = f"I did {first}." if not rest else f"{first} was {' '.join(rest)}."
    return bool(work.checker.support(claim, [as_source(sentence.text)]).text)


def _near(work: Work, period: Period) -> list[Passage]:
    """Gather the passages that may be entries of those days, without reading every passage."""
    dated = [e for e in work.holdings if e.label_date and period.overlaps(e.label_date)]
    years = map(str, range(period.first.year, period.last.year + 1)[-3:])
    found = [*work.passages(dated), *(p for y in years for p in work.passages(work.holdings, y))]
    return list({each.id: each for each in found}.values())


def _entries(
    passages: Iterable[Passage], by_id: Mapping[int, Holding]
) -> Iterator[tuple[Span, Period]]:
    """Give each line that has a date, with that date."""
    for passage in passages:
        headings = filter(None, map(periods.stated, reversed(passage.source.headings)))
        whole = next((e for e in headings if e.days == 1), by_id[passage.document_id].label_date)
        lines = list(spans.lines([passage]))
        own = list(map(_opening_date, lines))
        events = [n for n, line in enumerate(lines) if line.text.startswith("When: ") and own[n]]
        for at in filter(None, events):  # An event's name stands above its time.
            own[at - 1] = own[at]
        for line, day in zip(lines, own, strict=True):
            if day and (line.words <= _WORDS_OF_A_DATE or events):  # Short entries share a passage.
                whole = day
            if day := day or whole:
                yield line, day


def _opening_date(line: Span) -> Period | None:
    rest = _DATED_LINE.sub("", line.text[:60], count=1)
    spelt = next((day.spelt for day in dates.find(rest) if rest.startswith(day.spelt)), "")
    return periods.stated(spelt) if spelt else None


def _is_from_an_entry(work: Work, by_id: Mapping[int, Holding]) -> bool:
    """Whether the ordinary way would answer from an entry, which may be of any other day."""
    question = periods.undated(work.plan.text)
    best = [hit.passage for hit in work.search().passages(Plan(question, question, "fact"))[:1]]
    is_rows = any(terms.table_rows(each.text) for each in best)
    return not is_rows and any(day.days <= _LONGEST_ENTRY for _, day in _entries(best, by_id))
