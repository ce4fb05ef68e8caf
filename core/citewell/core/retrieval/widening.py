"""From a passage that matched to the section, the lists and the headings around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from citewell.core.records.documents import Passage
from citewell.core.retrieval import spans
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.spans import Span

_LIST_PASSAGES = 10
_MIN_UNMARKED_ITEMS = 3
_MAX_UNMARKED_WORDS = 14
_MOST_BETWEEN = 2  # Lines that may stand between two items, such as a remark on the first.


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
    near = passages.around(hit.id, each_side) if passages.is_continuous(hit.document_id) else []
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
    """Under each heading above the hit, and under the title, all the headings one level down."""
    own = hit.source.headings
    for depth in range(len(own) + 1):
        below: dict[str, Span | None] = {}
        for each in firsts:
            above, name = each.source.headings[:depth], each.source.headings[depth : depth + 1]
            if above == own[:depth] and name:
                line = next((line for line in spans.lines([each]) if line.text == name[0]), None)
                below.setdefault(name[0], line)
        if len(below) > 1 and None not in below.values():
            yield own[:depth], Listed(None, tuple(filter(None, below.values())))


def _marked(lines: Sequence[Span]) -> list[list[int]]:
    runs: list[list[int]] = []
    latest: dict[str, list[int]] = {}  # By the style of their markers.
    for number, line in enumerate(lines):
        if marker := line.marker:
            style = line.marker_style
            run = latest.get(style)
            is_first = marker.strip("(). ").lower() in ("1", "a") or marker.endswith(".1. ")
            # Bullets say nothing of their order, so the lines between two are kept or part them.
            between = range(run[-1] + 1, number) if run and style == "- " else ()
            unmarked = [n for n in between if not lines[n].marker]
            if not run or is_first or not _may_interrupt([lines[n] for n in unmarked]):
                runs.append(run := [])
                latest[style], unmarked = run, []
            run += [*unmarked, number]
    return [run for run in runs if len(run) > 1]


def _unmarked(lines: Sequence[Span]) -> Iterator[list[int]]:
    def is_short(number: int) -> bool:
        line = lines[number]
        is_item = line.text[0].isalnum() and not (line.is_prose or line.marker)
        return is_item and line.words <= _MAX_UNMARKED_WORDS and not line.text.endswith(":")

    runs: list[list[int]] = []
    for number in filter(is_short, range(len(lines))):
        # A single line that is longer than its neighbours is an item too.
        between = list(range(runs[-1][-1] + 1, number)) if runs else []
        are_items = all(lines[n].text[0].isalnum() and lines[n].text[-1] != ":" for n in between)
        if runs and len(between) <= 1 and are_items:
            runs[-1] += [*between, number]
        else:
            runs.append([number])
    for run in (run for run in runs if sum(map(is_short, run)) >= _MIN_UNMARKED_ITEMS):
        after = lines[run[-1] + 1 : run[-1] + 2]
        longest = max(lines[number].words for number in run)
        # The last item may close the sentence that the list belongs to.
        is_last = any(line.words <= longest and line.text.endswith(".") for line in after)
        yield [*run, run[-1] + 1] if is_last else run


def _may_interrupt(between: Sequence[Span]) -> bool:
    """Whether a list goes on after these lines. One that introduces another list ends it."""
    return len(between) <= _MOST_BETWEEN and not any(line.text.endswith(":") for line in between)
