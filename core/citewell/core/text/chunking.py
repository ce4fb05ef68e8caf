"""A reader's blocks to chunks, each with its title, headings, page and place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from citewell.core.records.documents import Chunk, Notice, TableRow, rows_within, storable
from citewell.core.text import boundaries, lists
from citewell.core.text.boundaries import Span
from citewell.core.text.joining import Joiner
from citewell.core.text.listings import is_listing
from citewell.core.text.parts import Block, BlockKind, Event, LineBox, Omissions, Page, Part, Title
from citewell.core.text.scripts import length_in_words, tidy
from citewell.core.text.titles import reads_as_title

_LONGEST_HEADING = 200
_SUBHEADING_LEVELS = range(2, 9)  # Deeper ones are captions and bold lines, which have no rank.
_BLOCKS_BEFORE_TITLE = 2  # Such as a date or a letterhead.
# A long section is cut as it arrives. Its last few pieces wait, since what follows may move them.
_BUFFERED_CHARACTERS = 100_000
_UNSETTLED_SPANS = 12
_LONGEST_WHOLE_CODE = 150  # In words.


def chunks(parts: Iterable[Part]) -> Iterator[Event]:
    chunker, omissions = _Chunker(), Omissions()
    for part in parts:
        if isinstance(part, Block):
            yield from chunker.add(part)
        elif isinstance(part, Page):
            yield from chunker.turn_to(part)
        elif isinstance(part, Title):
            yield from chunker.name(part)
        elif isinstance(part, Omissions):
            omissions |= part
        else:
            if isinstance(part, Chunk):
                chunker.found_text = True
            yield part
    yield from chunker.finish()
    if omissions:
        yield Notice(f"Left out: {', '.join(sorted(omissions))}.")


@dataclass(frozen=True, slots=True)
class _Place:
    """What all the chunks of one run of blocks have in common."""

    rows: bool = False
    listing: bool = False
    ocr: bool = False


class _Chunker:
    """Gathers blocks up to the next heading, page or table, and cuts each such run.

    A heading is also the first line of the text under it, so the chunks hold every word.
    """

    def __init__(self) -> None:
        self._title = Title("")
        self.found_text = False
        self._blocks_seen = 0
        self._outline: list[Block] = []
        self._page: Page | None = None
        self._empty_pages: list[int] = []
        self._last = Block("")
        self._joiner = Joiner()
        self._held: list[Chunk] = []  # Finished, but the title may be still to come.
        self._place: _Place | None = None  # None while the run holds nothing but headings.
        self._texts: list[str] = []
        self._lines: list[LineBox] = []
        self._rows: list[TableRow] = []
        self._whole: list[Span] = []  # What no cut may part.
        self._start = self._end = 0  # The run's range in the text of the page or document.

    def name(self, title: Title) -> Iterator[Chunk]:
        yield from self._release()
        self._title = replace(title, text=tidy(title.text)[:_LONGEST_HEADING])

    def add(self, block: Block) -> Iterator[Chunk]:
        text = storable(block.text).strip()
        if not text:
            return
        if block.kind == "heading" and len(text) <= _LONGEST_HEADING:
            if self._place is not None:
                yield from self._cut()
            self._enter(replace(block, text=tidy(text)))
        else:
            place = _Place(block.kind == "row", block.listing, block.ocr)
            if self._place not in (None, place):
                yield from self._cut()
            self._place = place
        if block.kind == "prose":
            text = lists.with_plain_bullets(text)
        whole = _unbroken(text, block.kind, self._last)
        self._last = block
        self._whole += ((self._end + start, self._end + end) for start, end in whole)
        if row := block.row:
            self._rows.append(row._replace(start=self._end, end=self._end + len(text)))
        self._append(text, block.lines)
        if self._end - self._start > _BUFFERED_CHARACTERS:
            yield from self._cut(keep=_UNSETTLED_SPANS)

    def turn_to(self, page: Page) -> Iterator[Chunk]:
        if page.number is not None or page.stands_alone or self._place is not None:
            yield from self._cut()
        self._held += self._joiner.finish()
        self._page = page
        if page.stands_alone:
            self._outline = []
        if page.number is not None:
            self._start = self._end = 0
            if not page.is_continuous:
                self._empty_pages.append(page.number)

    def finish(self) -> Iterator[Chunk | Notice]:
        yield from self._cut()
        self._held += self._joiner.finish()
        yield from self._release()
        if not self.found_text:
            yield Notice("No text was found in this file: it is blank or holds only pictures.")
        elif self._empty_pages:
            pages = "pages" if len(self._empty_pages) > 1 else "page"
            yield Notice(f"No text was found on {pages} {_ranges(self._empty_pages)}.")

    def _enter(self, heading: Block) -> None:
        is_top = not self._outline and heading.level not in _SUBHEADING_LEVELS
        if self._title_may_come() and is_top and reads_as_title(heading.text):
            self._title = Title(heading.text)
        self._outline = [*(h for h in self._outline if h.level < heading.level), heading]

    def _title_may_come(self) -> bool:
        return self._title == Title("") and self._blocks_seen <= _BLOCKS_BEFORE_TITLE

    def _append(self, text: str, lines: Iterable[LineBox]) -> None:
        self._texts.append(text)
        self._lines += (LineBox(self._end + at.start, self._end + at.end, at.box) for at in lines)
        self._end += len(text) + 1
        self._blocks_seen += 1
        self.found_text = True
        if self._page and self._page.number in self._empty_pages[-1:]:
            self._empty_pages.pop()

    def _cut(self, keep: int = 0) -> Iterator[Chunk]:
        text, place = "\n".join(self._texts), self._place or _Place()
        whole = ((start - self._start, end - self._start) for start, end in self._whole)
        spans = boundaries.spans(text, boundaries.ROWS if place.rows else boundaries.PROSE, whole)
        settled = max(0, len(spans) - keep)
        for start, end in spans[:settled]:
            chunk = self._chunk(text[start:end], self._start + start, place)
            self._held += self._joiner.add(chunk, rows=place.rows)
        if keep:
            rest = spans[settled][0]
            self._texts = [text[rest:]]
            self._start += rest
        else:
            self._texts, self._lines, self._place, self._start = [], [], None, self._end
        self._rows = [row for row in self._rows if row.end > self._start]
        self._whole = [span for span in self._whole if span[1] > self._start]
        if not self._title_may_come():
            yield from self._release()

    def _release(self) -> Iterator[Chunk]:
        held, self._held = self._held, []
        return (replace(chunk, title=self._title.text) for chunk in held)

    def _chunk(self, text: str, start: int, place: _Place) -> Chunk:
        end = start + len(text)
        headings = tuple(heading.text for heading in self._outline)
        first = bisect_right(self._lines, start, key=lambda line: line.end)
        last = bisect_left(self._lines, end, key=lambda line: line.start)
        top = bisect_right(self._rows, start, key=lambda row: row.end)
        bottom = bisect_left(self._rows, end, key=lambda row: row.start)
        page = self._page
        return Chunk(
            text,
            headings=headings,
            page=page.number if page else None,
            page_label=page.label if page else None,
            start=start,
            end=end,
            boxes=tuple(line.box for line in self._lines[first:last]),
            ocr=place.ocr or bool(page and page.ocr),
            listing=place.listing or is_listing(text, headings),
            rows=rows_within(self._rows[top:bottom], start, end),
        )


def _unbroken(text: str, kind: BlockKind, before: Block) -> Iterator[Span]:
    """Code stays whole, or at least its lines do, and an item stays with its marker.

    Both stay with the words that lead up to them, so a range may start before the block.
    """
    if kind == "code" != before.kind or (before.text.endswith(":") and lists.MARKER.match(text)):
        yield -1, 1
    if kind != "code":
        yield from ((marker.start(), marker.end() + 1) for marker in lists.MARKER.finditer(text))
    elif length_in_words(" ".join(text.split())) <= _LONGEST_WHOLE_CODE:
        yield 0, len(text)
    else:
        lines = re.finditer(".+", text)
        yield from (at.span() for at in lines if length_in_words(at[0]) <= _LONGEST_WHOLE_CODE)


def _ranges(numbers: list[int]) -> str:
    """Such as "2, 5-9, 12"."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    lasts = [number for number in numbers if number + 1 not in present]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
