"""Stretches of a passage's own text: its lines and its sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from citewell.core.language import tokens
from citewell.core.records.documents import Passage
from citewell.core.text import boundaries
from citewell.core.text.lists import MARKER

SENTENCE_END = re.compile(r"[.!?…。][\"'”’)\]]*$")


@dataclass(frozen=True)
class Span:
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def opens_line(self) -> bool:
        return not self.passage.text[: self.start].rpartition("\n")[2].strip()

    @property
    def is_heading(self) -> bool:
        source = self.passage.source
        return self.opens_line and self.text in (source.title, *source.headings)

    @property
    def is_prose(self) -> bool:
        """Not a list's item, a table's row, a command or its output."""
        return bool(SENTENCE_END.search(self.text)) and not self.marker

    @property
    def marker(self) -> str:
        found = MARKER.match(self.text) if self.opens_line else None
        return found[0] if found else ""

    @property
    def marker_style(self) -> str:
        """What the markers of one list have in common: "(b) " and "(c) " are both "(a) "."""
        return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "1", self.marker))


def lines(passages: Iterable[Passage]) -> Iterator[Span]:
    for passage in passages:
        for line in re.finditer(r"\S(?:[^\n]*\S)?", passage.text):
            yield Span(passage, *line.span())


def sentences(passages: Iterable[Passage]) -> list[Span]:
    return [each for line in lines(passages) for each in sentences_of(line)]


def sentences_of(line: Span) -> Iterator[Span]:
    """An item's number stays with its first sentence."""
    start = at = line.start
    at += len(line.marker)
    for sentence in boundaries.sentences(line.passage.text[at : line.end]):
        found = line.passage.text.index(sentence, at)
        at = found + len(sentence)
        yield Span(line.passage, start if start == line.start else found, at)
        start = at


def first_words(sentences: Sequence[Span], most: int) -> list[Span]:
    """As many whole ones as fit, and at least the first."""
    totals = accumulate(each.words for each in sentences)
    return list(sentences[: max(1, sum(total <= most for total in totals))])


def around(passage: Passage, quote: tuple[int, int]) -> list[Span]:
    """The sentences that a range of the passage touches."""
    return [each for each in sentences([passage]) if each.start < quote[1] and quote[0] < each.end]


def before(sentence: Span) -> Span | None:
    """The sentence before it in its paragraph."""
    every = sentences([sentence.passage])
    return None if sentence.opens_line else every[every.index(sentence) - 1]


def after(sentence: Span) -> Span | None:
    """The sentence after it in its paragraph."""
    later = next((e for e in sentences([sentence.passage]) if e.start > sentence.start), None)
    return later if later and not later.opens_line else None


def behind(passage: Passage, written: Iterable[str]) -> tuple[int, int] | None:
    """The range of the passage's sentences that are most like those written from it."""
    own = sentences([passage])
    nearest = [max(own, key=lambda span: tokens.coverage(text, span.text)) for text in written]
    return (min(s.start for s in nearest), max(s.end for s in nearest)) if nearest else None
