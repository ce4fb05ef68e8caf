"""How many documents there are, and which: by type, folder, name, tag, sender or date."""

from collections.abc import Sequence

from citewell.core.answerers.collection.work import Work, cited
from citewell.core.language import kinds, periods, tokens
from citewell.core.records.answers import Answer, Reply
from citewell.core.records.bodies import Catalogued
from citewell.core.records.documents import counted
from citewell.core.retrieval import holdings, picking
from citewell.core.retrieval.holdings import Holding
from citewell.core.retrieval.picking import Picked
from citewell.core.tables.catalogue import Catalogue

_MOST_LISTED, _MOST_UNDER_A_COUNT = 200, 12


def answer(work: Work) -> Answer | None:
    errand, period = work.errand, work.plan.scope.period
    picked = picking.pick(work.kb, work.holdings, work.phrase)
    is_a_folder = any(set(kinds.stems_of(work.phrase)) <= e.places for e in picked.holdings)
    is_plain = picked.is_a_kind or is_a_folder or errand.tag
    if not (errand.is_understood and is_plain and picked.holdings):
        return None
    if _are_inside(work, picked):
        return None
    found, noun, conditions = list(picked.holdings), "document", list[str]()
    if picking.is_for_mail(work.phrase) or errand.sender:
        found, noun = list(holdings.messages(work.kb, found)), "message"
    if errand.sender:
        if not any(each.sender for each in found):  # A letter's sender is only in its text.
            return None
        found = [each for each in found if tokens.coverage(errand.sender, each.sender) == 1]
        conditions.append(f"from “{errand.sender}”")
    if errand.tag:
        tagged = holdings.tagged(work.kb, {each.document.id for each in found}, errand.tag)
        found = [each for each in found if each.document.id in tagged]
        conditions.append(f"tagged “{errand.tag}”")
    if period:
        found = picking.dated(found, period)
        conditions.append(f"dated {periods.in_words(period)}")
    if not found:
        return work.decline(
            f"No {noun} is {' and '.join(conditions)}. {picked.explained()}".strip()
        )
    is_by_date = bool(period) or errand.job in ("newest", "oldest")
    notices = picked.explained(), _by_file_dates(found) * is_by_date
    if errand.job in ("newest", "oldest"):
        return _furthest(work, found, notices)
    heading = " ".join([counted(len(found), noun), *filter(None, [" and ".join(conditions)])])
    most = _MOST_UNDER_A_COUNT if errand.job == "count" else _MOST_LISTED
    more = [f"and {len(found) - most:,} more"] * (len(found) > most)
    return _listing(work, [f"{heading}:", *(e.name for e in found[:most]), *more], found, notices)


def _are_inside(work: Work, picked: Picked) -> bool:
    """Whether the things asked about are a spreadsheet's rows, or the contents of one document that
    is named for them, as the recipes in recipes.md are."""
    first, *others = picked.holdings
    plurals = {word for word in tokens.words(" ".join(picked.labelled)) if word.endswith("s")}
    if not others and first.ending != "mbox" and plurals.intersection(tokens.words(first.name)):
        return True
    tables, documents = Catalogue(work.kb), (each.document for each in picked.holdings)
    return all(tables.is_list_of(work.phrase, each.id, each.name) for each in documents)


def _furthest(work: Work, found: Sequence[Holding], notices: Sequence[str]) -> Answer:
    """A file's date says little, so it counts only if no document has a date of its own."""
    found = [each for each in found if each.own_date] or found
    day = (max if work.errand.job == "newest" else min)(each.date.first for each in found)
    best = [each for each in found if each.date.first == day][:_MOST_UNDER_A_COUNT]
    lines = [f"{each.name} ({periods.in_words(each.date)})" for each in best]
    return _listing(work, lines, best, [notices[0], _by_file_dates(best)])


def _listing(
    work: Work, lines: Sequence[str], found: Sequence[Holding], notices: Sequence[str]
) -> Answer:
    text, ids = "\n".join(lines), tuple(dict.fromkeys(each.document.id for each in found))
    citations = cited(each.first for each in found[:_MOST_UNDER_A_COUNT])
    return work.answer(Reply(text, citations, written=text), Catalogued(ids), *notices)


def _by_file_dates(found: Sequence[Holding]) -> str:
    count = sum(each.own_date is None for each in found)
    said = f"For {counted(count, 'document')} with no date in the text, the file's date was used."
    return said if count else ""
