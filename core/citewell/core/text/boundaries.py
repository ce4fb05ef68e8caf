"""Where a run of text is cut into passages.

Filling each passage from the left would move every later cut when a sentence is inserted, and
people's edits are matched to passages by their text. So each possible cut gets a rank from a hash
of the text around it. Cuts are taken in order of rank wherever the piece is still too long and
neither side would be too short. A change then reaches only the cuts beside it.
"""

import re
import zlib
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from citewell.core.text.scripts import length_in_words

Span = tuple[int, int]

_ABBREVIATIONS = "Mr Mrs Ms Dr Prof St No Nos Fig Sec Art Vol Inc Ltd Co Corp vs cf al pp [A-Z]"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{short}\.)" for short in _ABBREVIATIONS.split())
_CLOSERS = "[\"'”’»)\\]」』）]*"

_LINE = re.compile(r"\n")
_SENTENCE = re.compile(
    rf"\n|[.!?…؟।۔።։]{_NOT_ABBREVIATED}(?<!\.\w\.){_CLOSERS}(?:\[\d+\])* (?![a-z])"
    rf"|[。！？]+{_CLOSERS}"
)
_UNCAPITALISED_SENTENCE = re.compile(r"\n|[.!?;] ")
# Megabytes with no sentence end are first cut by length, to bound the memory that ranking takes.
_STRETCH = re.compile(r".{1,100000}\S{0,100}\s?")
_CLAUSE = re.compile(r"[,:،] |[，、；：]")
_WORD = re.compile(r"\s")
_CHARACTER = re.compile(r".(?=\w)|\W(?=\W{3})")  # Never between a letter and its accents.
_RANKED_CONTEXT = 24


@dataclass(frozen=True, slots=True)
class Rule:
    """Cut pieces of over `longest` words after a `gap`, leaving none under `shortest`."""

    gap: re.Pattern[str]
    shortest: int
    longest: int


PROSE = (
    Rule(_LINE, 60, 135),
    Rule(_SENTENCE, 60, 135),
    Rule(_SENTENCE, 15, 150),
    Rule(_UNCAPITALISED_SENTENCE, 50, 150),
    Rule(_STRETCH, 50, 20_000),
    Rule(_CLAUSE, 50, 150),
    Rule(_WORD, 60, 150),
    Rule(_CHARACTER, 60, 150),
)
# A small model confuses neighbouring rows, so it is shown only a few at a time.
ROWS = (Rule(_LINE, 18, 45), Rule(_LINE, 6, 60), *PROSE)


def spans(text: str, rules: Sequence[Rule], whole: Iterable[Span] = ()) -> list[Span]:
    """Half-open ranges that cover all of `text` but the white space between them.

    No cut falls inside any of the ranges `whole`.
    """
    barred = {place for start, end in whole for place in range(start + 1, end)}
    pieces = [(0, len(text))]
    for rule in rules:
        pieces = [smaller for piece in pieces for smaller in _apply(rule, text, barred, *piece)]
    return [_trimmed(text, start, end) for start, end in pieces if text[start:end].strip()]


def sentences(text: str) -> list[str]:
    gaps = _UNCAPITALISED_SENTENCE if text.islower() else _SENTENCE
    cuts = [0, *(gap.end() for gap in gaps.finditer(text)), len(text)]
    return [sentence for a, b in pairwise(cuts) if (sentence := text[a:b].strip())]


def _apply(rule: Rule, text: str, barred: set[int], start: int, end: int) -> list[Span]:
    piece = text[start:end]
    if length_in_words(piece) <= rule.longest:
        return [(start, end)]
    ends = (gap.end() for gap in rule.gap.finditer(piece))
    gaps = [0, *(place for place in ends if start + place not in barred), len(piece)]
    # Only a gap at a space ends a word; any other would count the same word twice.
    lengths = (
        length_in_words(piece[a:b]) - (0 if piece[b - 1].isspace() else 0.5)
        for a, b in pairwise(gaps)
    )
    words = [0.0, *accumulate(lengths)]
    taken = [0, len(gaps) - 1]
    for index in sorted(range(1, len(gaps) - 1), key=lambda index: _rank(piece, gaps[index])):
        place = bisect(taken, index)
        before = words[index] - words[taken[place - 1]]
        after = words[taken[place]] - words[index]
        if before + after > rule.longest and min(before, after) >= rule.shortest:
            taken.insert(place, index)
    return [(start + gaps[a], start + gaps[b]) for a, b in pairwise(taken)]


def _rank(text: str, position: int) -> int:
    return zlib.crc32(
        text[max(0, position - _RANKED_CONTEXT) : position + _RANKED_CONTEXT].encode()
    )


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
