"""From a passage that matched to the section, the lists and the headings around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from citewell.core.records.documents import Passage
from citewell.core.retrieval import spans
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.spans import Span

_LIST_PASSAGES = 10
_MIN_UNMARKED_ITEMS = 3
_MAX_UNMARKED_WORDS = 14


@dataclass(frozen=True)
class Listed:
    lead: Span | None  # What introduces it, if that is more than its heading.
    items: tuple[Span, ...]


def section(hit: Passage, retriever: Retriever, each_side: int) -> list[Passage]:
    """The hit, with its neighbours under the same headings, as far as any may be cited."""

    def belongs(other: Passage) -> bool:
        is_citable = other.state == "active" and other.id not in retriever.request.without
        return is_citable and other.heading == hit.heading

    passages = retriever.kb.passages
    near = passages.around(hit.id, each_side) if passages.runs_on(hit.document_id) else []
    at = next((n for n, each in enumerate(near) if each.id == hit.id), None)
    if at is None:
        return [hit]
    before = list(takewhile(belongs, reversed(near[:at])))
    return [*reversed(before), hit, *takewhile(belongs, near[at + 1 :])]


def lead_in(hit: Passage, retriever: Retriever) -> str:
    """What introduces the list that a passage starts in the middle of. Empty for any other."""
    first = next((line for line in spans.lines([hit]) if not line.is_heading), None)
    if first is None or not first.marker:
        return ""
    around = lists(section(hit, retriever, _LIST_PASSAGES))
    lead = next((each.lead for each in around if first in each.items), None)
    return (
        list(spans.sentences_of(lead))[-1].text.rstrip(":") if lead and lead.text[-1] == ":" else ""
    )


def outline(hit: Passage, retriever: Retriever) -> list[Passage]:
    """The first passage under each heading of the hit's document."""
    firsts = retriever.kb.passages.outline(hit.document_id)
    return [each for each in firsts if each.id not in retriever.request.without]


def lists(passages: Sequence[Passage]) -> list[Listed]:
    """Those in one section, whole, though other lists or paragraphs stand between their items."""
    lines = [line for line in spans.lines(passages) if not line.is_heading]
    runs = [*_marked(lines), *_unmarked(lines)]
    return [
        Listed(lines[run[0] - 1] if run[0] else None, tuple(lines[n] for n in run)) for run in runs
    ]


def headings(hit: Passage, firsts: Sequence[Passage]) -> Iterator[tuple[tuple[str, ...], Listed]]:
    """Under each heading above the hit, and under the title, the headings one level down."""
    own = hit.source.headings
    for depth in range(len(own) + 1):
        below = {
            each.source.headings[depth]: line
            for each in reversed(firsts)
            if each.source.headings[:depth] == own[:depth] and len(each.source.headings) > depth
            for line in spans.lines([each])
            if line.text == each.source.headings[depth]
        }
        if len(below) > 1:
            yield own[:depth], Listed(None, tuple(reversed(below.values())))


def _marked(lines: Sequence[Span]) -> list[list[int]]:
    runs: list[list[int]] = []
    latest: dict[str, list[int]] = {}  # By the style of their markers.
    for number, line in enumerate(lines):
        if marker := line.marker:
            style = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "1", marker))
            run = latest.get(style)
            is_first = marker.strip("(). ").lower() in ("1", "a") or marker.endswith(".1. ")
            # Bullets say nothing of their order, so a paragraph between two parts them.
            if not run or is_first or (style == "- " and not lines[number - 1].marker):
                runs.append(run := [])
                latest[style] = run
            run.append(number)
    return [run for run in runs if len(run) > 1]


def _unmarked(lines: Sequence[Span]) -> Iterator[list[int]]:
    def is_short(number: int) -> bool:
        line = lines[number]
        is_item = line.text[0].isalnum() and not (line.is_prose or line.marker)
        return is_item and line.words <= _MAX_UNMARKED_WORDS and not line.text.endswith(":")

    for is_run, numbers in groupby(range(len(lines)), is_short):
        if is_run and len(run := list(numbers)) >= _MIN_UNMARKED_ITEMS:
            yield run
