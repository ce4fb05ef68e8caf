"""Cutting a file's new text around the passages that a person edited, muted or deleted.

Passages are matched by their text. One that is now cut elsewhere, joined to another or read more
exactly would lose its match, and what was muted could be cited again.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import Match, SequenceMatcher
from itertools import groupby, pairwise
from typing import NamedTuple

from citewell.core.records.documents import Chunk, rows_of_both, rows_within
from citewell.core.text.lists import MARKER, with_plain_bullets
from citewell.core.text.scripts import UNSPACED

_WORD = re.compile(f"({MARKER.pattern})|[{UNSPACED}]|[^\\s{UNSPACED}]+", re.MULTILINE)
_STOPS = tuple(".!?:;。！？\"'”’)")
_LEAST_SHARE = 0.6  # Of a passage's words, that a newer reader must still give.
_NEIGHBOURS = 2


class _Word(NamedTuple):
    text: str
    chunk: int
    start: int  # With the list's marker, if one comes before it.
    end: int
    opens_line: bool


def recut(
    chunks: Sequence[Chunk],
    before: Sequence[Chunk],
    worked_on: Sequence[int],
    *,
    is_same_file: bool,
) -> tuple[list[Chunk], dict[int, int]]:
    """The new chunks, and for places `worked_on` in `before`, the place of what succeeds each.

    If the file has changed too, only a text that is there word for word has a successor.
    """
    old, new = ({one_line(chunk) for chunk in each} for each in (before, chunks))
    words = [[] if one_line(each) in old else _words(each, n) for n, each in enumerate(chunks)]
    wanted = {at: _words(before[at], 0) for at in worked_on if one_line(before[at]) not in new}
    shared = _shared_pairs(words, wanted)
    owners: dict[_Word, int] = {}
    for place, own in wanted.items():
        if not shared[place]:
            continue
        best = max(
            shared[place], key=lambda n: (shared[place][n], _nearness(chunks[n], before[place]))
        )
        around = words[max(0, best - _NEIGHBOURS) : best + _NEIGHBOURS + 1]
        window = [word for each in around for word in each if word not in owners]
        texts = [word.text for word in own]
        found = _identical(texts, [word for word in window if word.chunk == best])
        found = (
            found or _identical(texts, window) or (_alike(texts, window) if is_same_file else [])
        )
        owners |= dict.fromkeys(found, place)
    return _carved(chunks, words, owners, {at: before[at] for at in wanted if is_same_file})


def one_line(chunk: Chunk) -> str:
    """Return a chunk's text on one line, so that wrapping makes no difference to a comparison."""
    return " ".join(chunk.text.split())


def _words(chunk: Chunk, number: int) -> list[_Word]:
    """Lists' markers aren't words, since readers have not always written them."""
    text, words, start = with_plain_bullets(chunk.text), [], None
    for word in _WORD.finditer(text):
        start = word.start() if start is None else start
        if not word[1]:
            words.append(_Word(word[0], number, start, word.end(), text[start - 1 : start] in "\n"))
            start = None
    return words


def _shared_pairs(
    words: Sequence[list[_Word]], wanted: Mapping[int, list[_Word]]
) -> dict[int, Counter[int]]:
    """For each wanted passage, how many of its pairs of words each chunk has."""
    holders: dict[tuple[str, ...], list[int]] = {}
    for place, own in wanted.items():
        texts = [word.text for word in own]
        for pair in {*pairwise(texts)} if len(texts) > 3 else {*zip(texts)}:
            holders.setdefault(pair, []).append(place)
    shared = {place: Counter[int]() for place in wanted}
    for number, each in enumerate(words):
        texts = [word.text for word in each]
        for key in holders.keys() & {*pairwise(texts), *zip(texts)}:
            for place in holders[key]:
                shared[place][number] += 1
    return shared


def _nearness(chunk: Chunk, old: Chunk) -> tuple[bool, int]:
    return chunk.page == old.page, -max(chunk.start - old.start, old.end - chunk.end, 0)


def _identical(own: list[str], window: list[_Word]) -> list[_Word]:
    """The same words as whole sentences: with more added to one, they may say something else."""

    def is_break(at: int) -> bool:
        is_edge = at in (0, len(window))
        return is_edge or window[at].opens_line or window[at - 1].text.endswith(_STOPS)

    texts = [word.text for word in window]
    for start in range(len(window)):
        end = start + len(own)
        if texts[start:end] == own and is_break(start) and is_break(end):
            return window[start:end]
    return []


def _alike(own: list[str], window: list[_Word]) -> list[_Word]:
    """The stretch that has most of the words, with whatever now stands for the others."""
    matcher = SequenceMatcher(None, own, [word.text for word in window], autojunk=False)
    matches = matcher.get_matching_blocks()[:-1]
    longest = max((match.size for match in matches), default=0)
    shifts = {match.b - match.a for match in matches if match.size >= min(4, longest)}
    matches = [m for m in matches if any(abs(m.b - m.a - shift) <= 3 for shift in shifts)]
    if sum(match.size for match in matches) < _LEAST_SHARE * len(own):
        return []
    start, end = _widened(matches, len(own), window)
    met = {word.chunk for match in matches for word in window[match.b : match.b + match.size]}
    return [word for word in window[start:end] if word.chunk in met]


def _widened(matches: list[Match], count: int, window: list[_Word]) -> tuple[int, int]:
    """Over the words at either end that have changed, but no further than their line."""
    first, last = matches[0], matches[-1]
    start, end = first.b, last.b + last.size
    while start > max(0, first.b - first.a) and not window[start].opens_line:
        start -= 1
    while end < min(len(window), last.b + count - last.a) and not window[end].opens_line:
        end += 1
    return start, end


def _carved(
    chunks: Sequence[Chunk],
    words: Sequence[list[_Word]],
    owners: Mapping[_Word, int],
    unmoved: Mapping[int, Chunk],
) -> tuple[list[Chunk], dict[int, int]]:
    """`unmoved` are the old passages whose pages and boxes still hold."""
    pieces: list[Chunk] = []
    successors: dict[int, int] = {}
    for chunk, own in zip(chunks, words, strict=True):
        runs = [(place, next(run).start) for place, run in groupby(own, owners.get)] or [(None, 0)]
        taken = {box for at in unmoved.keys() & {at for at, _ in runs} for box in unmoved[at].boxes}
        cuts = [0, *(start for _, start in runs[1:]), len(chunk.text)]
        for (place, _), (start, end) in zip(runs, pairwise(cuts), strict=True):
            piece = piece_of(chunk, start, end) if len(runs) > 1 else chunk
            if place is None:
                pieces.append(replace(piece, boxes=tuple(b for b in piece.boxes if b not in taken)))
            elif place in successors:
                first = pieces[successors[place]]
                text = f"{first.text}\n{piece.text}"
                pieces[successors[place]] = replace(
                    first, text=text, end=first.start + len(text), rows=rows_of_both(first, piece)
                )
            else:
                successors[place], old = len(pieces), unmoved.get(place, piece)
                pieces.append(
                    replace(piece, page=old.page, page_label=old.page_label, boxes=old.boxes)
                )
    return pieces, successors


def piece_of(chunk: Chunk, start: int, end: int) -> Chunk:
    text = chunk.text[start:end].rstrip()
    end = start + len(text)
    rows = rows_within(chunk.rows, start, end)
    return replace(chunk, text=text, start=chunk.start + start, end=chunk.start + end, rows=rows)
