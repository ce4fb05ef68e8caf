"""Time in a question: the day, month or year that it names, or "the latest"."""

from dataclasses import replace
from pathlib import PurePath

from citewell.core.language import dates, periods, tokens, versions
from citewell.core.records.documents import Passage
from citewell.core.records.scopes import Scope
from citewell.core.retrieval.scoring import Match
from citewell.core.store import terms
from citewell.core.store.knowledge_base import KnowledgeBase

_SAME_DAY = 10.0  # Two days' entries are alike in every other way.
_SAME_MONTH, _SAME_YEAR = 6.0, 2.0


def dated(match: Match, scope: Scope) -> Match:
    """The match, raised if it is of a day, month or year in the scope.

    If its passage doesn't spell that date as the question does, it is read with that spelling.
    """
    days = scope.days
    passage = match.passage
    name = PurePath(passage.document).stem
    own = dates.find(f"{name}\n{passage.heading}\n{passage.text}") if days else []
    for day in days:
        if any(map(day.matches, own)):
            said = "" if day.spelt in f"{passage.heading} {passage.text}" else day.spelt
            return replace(match, score=match.score + _SAME_DAY, inherited=match.inherited or said)
    if not days and (named := [day.month for day in dates.find(name) if day.month in scope.months]):
        said = match.inherited or dates.MONTHS[named[0] - 1].title()
        match = replace(match, score=match.score + _SAME_MONTH, inherited=said)
    for year in scope.years:
        if not days and year in dates.years(name):
            said = "" if year in passage.heading else year
            return replace(match, score=match.score + _SAME_YEAR, inherited=match.inherited or said)
    return match


def only_current(matches: list[Match], question: str, kb: KnowledgeBase) -> list[Match]:
    """The matches, without those from a version of a document that isn't in force."""
    series: dict[str, dict[int, Passage]] = {}
    for passage in (match.passage for match in matches):
        name = versions.series(PurePath(passage.document).stem) or passage.source.title
        series.setdefault(name, {})[passage.document_id] = passage
    dropped: set[int] = set()
    for each in (each for each in series.values() if len(each) > 1):
        descriptions = {id_: _description(passage, kb) for id_, passage in each.items()}
        old = versions.out_of_force(descriptions, periods.today())
        current = " ".join(" ".join(descriptions[id_]) for id_ in descriptions.keys() - old)
        # A name or a number that only the old one has makes it a document about something else.
        lacked = tokens.stems(question) - tokens.stems(current)
        dropped |= {id_ for id_ in old if not lacked & _names_and_numbers(*descriptions[id_])}
    return [match for match in matches if match.passage.document_id not in dropped]


def _description(passage: Passage, kb: KnowledgeBase) -> tuple[str, str]:
    opening = "\n".join(each.text for each in kb.passages.opening(passage.document_id))
    return PurePath(passage.document).stem.replace("_", " "), opening


def _names_and_numbers(name: str, opening: str) -> set[str]:
    numbers = (word for word in tokens.words(f"{name} {opening}") if word[0].isdigit())
    return {*numbers, *tokens.stems(terms.names(opening))}
