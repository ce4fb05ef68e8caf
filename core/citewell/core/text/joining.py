"""Joining a passage of a few words to a neighbour, since alone it answers nothing."""

from dataclasses import dataclass, replace

from citewell.core.records.documents import Chunk, rows_of_both
from citewell.core.text.scripts import length_in_words

_FEWEST_WORDS = 7


@dataclass(frozen=True, slots=True)
class _Piece:
    chunk: Chunk
    rows: bool

    @property
    def is_short(self) -> bool:
        text = self.chunk.text
        return max(len(text.split()), length_in_words(text)) < _FEWEST_WORDS


class Joiner:
    """Takes the chunks of one page in order, and gives each back once nothing can join it."""

    def __init__(self) -> None:
        self._waiting: list[_Piece] = []

    def add(self, chunk: Chunk, *, rows: bool) -> list[Chunk]:
        self._waiting.append(_Piece(chunk, rows))
        self._place(len(self._waiting) - 2)
        settled, self._waiting = self._waiting[:-2], self._waiting[-2:]
        return [piece.chunk for piece in settled]

    def finish(self) -> list[Chunk]:
        self._place(len(self._waiting) - 1)
        settled, self._waiting = self._waiting, []
        return [piece.chunk for piece in settled]

    def _place(self, index: int) -> None:
        """A short piece goes with the closer neighbour: the next, if they are equally close."""
        pieces = self._waiting
        if index < 0 or not pieces[index].is_short:
            return
        pairs = [first for first in (index, index - 1) if 0 <= first < len(pieces) - 1]
        closeness = {first: _closeness(pieces[first], pieces[first + 1]) for first in pairs}
        if any(closeness.values()):
            first = max(closeness, key=closeness.__getitem__)
            pieces[first : first + 2] = [_joined(pieces[first], pieces[first + 1])]


def _closeness(first: _Piece, second: _Piece) -> int:
    """0 if they must stay apart. A row under another table's heading would be misread."""
    above, below = first.chunk.headings, second.chunk.headings
    if first.chunk.listing != second.chunk.listing:
        return 0
    if above == below or (first.is_short and not first.rows and below[: len(above)] == above):
        return 2
    return 0 if first.rows or second.rows else 1


def _joined(first: _Piece, second: _Piece) -> _Piece:
    """It stands under the headings of its main part. Two short sections share those above both."""
    a, b = first.chunk, second.chunk
    headings = b.headings if first.is_short else a.headings
    if first.is_short and second.is_short:
        headings = tuple(heading for heading in a.headings if heading in b.headings)
    text, boxes, rows = f"{a.text}\n{b.text}", a.boxes + b.boxes, rows_of_both(a, b)
    ocr = a.ocr or b.ocr
    whole = replace(a, text=text, headings=headings, end=b.end, boxes=boxes, rows=rows, ocr=ocr)
    return _Piece(whole, first.rows or second.rows)
