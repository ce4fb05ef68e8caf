"""Time in a question: the day, month or year that it names, or "the latest"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePath

from citewell.core.language import dates, versions
from citewell.core.records.documents import Passage
from citewell.core.retrieval.scoring import Match
from citewell.core.store.knowledge_base import KnowledgeBase

_SAME_DAY = 10.0  # Two days' entries are alike in every other way.
_SAME_MONTH, _SAME_YEAR = 6.0, 2.0


def dated(
    match: Match, days: Sequence[dates.Day], months: Collection[int], years: Sequence[str]
) -> Match:
    """Raised if it is of a day, month or year asked about. It is read with the date as asked."""
    passage = match.passage
    name = PurePath(passage.document).stem
    own = dates.find(f"{name}\n{passage.heading}\n{passage.text}") if days else []
    for day in days:
        if any(map(day.matches, own)):
            said = "" if day.spelt in f"{passage.heading} {passage.text}" else day.spelt
            return replace(match, score=match.score + _SAME_DAY, inherited=match.inherited or said)
    if not days and (named := [day.month for day in dates.find(name) if day.month in months]):
        said = match.inherited or dates.MONTHS[named[0] - 1].title()
        match = replace(match, score=match.score + _SAME_MONTH, inherited=said)
    for year in years:
        if not days and year in dates.years(name):
            said = "" if year in passage.heading else year
            return replace(match, score=match.score + _SAME_YEAR, inherited=match.inherited or said)
    return match


def without_superseded(matches: list[Match], question: str, kb: KnowledgeBase) -> list[Match]:
    """If the question asks for what is current, only the latest of each document's versions."""
    if not versions.wants_latest(question):
        return matches
    series: dict[str, dict[int, Passage]] = {}
    for passage in (match.passage for match in matches):
        name = versions.series(PurePath(passage.document).stem) or passage.source.title
        series.setdefault(name, {})[passage.document_id] = passage
    superseded: set[int] = set()
    for each in (each for each in series.values() if len(each) > 1):
        descriptions = {id_: _description(passage, kb) for id_, passage in each.items()}
        superseded |= versions.superseded(descriptions)
    return [match for match in matches if match.passage.document_id not in superseded]


def _description(passage: Passage, kb: KnowledgeBase) -> tuple[str, str]:
    opening = " ".join(each.text for each in kb.passages.opening(passage.document_id))
    return re.sub(r"_", " ", PurePath(passage.document).stem), opening
