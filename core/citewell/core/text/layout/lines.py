"""A PDF page's words, joined into the pieces of lines that have no wide gap or rule in them."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from citewell.core.text.layout.fragments import Fragment, union
from citewell.core.text.layout.rules import Rule
from citewell.core.text.layout.words import Word
from citewell.core.text.parts import Omissions
from citewell.core.text.runs import PLAIN, Run, shown
from citewell.core.text.scripts import tidy
from citewell.core.text.symbols import PRIVATE_CODES

_LEADER = re.compile(r"\.(?: ?\.){4,}")
_WIDEST_SPACE = 0.8  # In ems, as is every distance here that is scaled by a size.
_WIDEST_SPACE_AFTER_MARKER = 3.0


def word_lines(
    words: Iterable[Word], upright: Sequence[Rule], omissions: Omissions
) -> Iterator[list[Word]]:
    """Group the words into those of each fragment, in the file's order."""
    line: list[Word] = []
    follows_hidden = False
    for word in words:
        if word.style.hidden:  # It may lie anywhere, so it mustn't hold a line together.
            omissions.add("hidden text")
            follows_hidden = True
            continue
        if follows_hidden and line:
            word = replace(word, is_glued=_touch(line[-1].fragment, word.fragment))
        follows_hidden = False
        if line and (
            word.quarters != line[-1].quarters
            or not _follows(line, word.fragment)
            or (upright and _is_ruled_off(line[-1].fragment, word, upright))
        ):
            yield line
            line = []
        line.append(word)
    if line:
        yield line


def _follows(line: list[Word], word: Fragment) -> bool:
    last = line[-1].fragment
    if not any(word.is_level_with(each.fragment) for each in line[-2:]):
        return False
    size, gap = max(last.size, word.size), last.gap_to(word)
    if len(line) == 1 and last.is_marker and word.text[0].isalpha():
        return gap < _WIDEST_SPACE_AFTER_MARKER * size
    # Where a line mixes directions, a word can stand beside an earlier one than the last.
    return gap < _WIDEST_SPACE * size or any(
        earlier.fragment.gap_to(word) < _WIDEST_SPACE * size for earlier in line[-20:]
    )


def _is_ruled_off(last: Fragment, word: Word, upright: Sequence[Rule]) -> bool:
    """Whether a rule parts two words. A form's boxes for one character each part nothing."""
    at = word.fragment
    if word.is_glued or len(last.text) == len(at.text) == 1:
        return False
    start, end = min(last.right, at.right) - 1, max(last.left, at.left) + 1
    first = bisect(upright, start, key=lambda rule: rule.at)
    between = takewhile(lambda rule: rule.at < end, upright[first:])
    return any(rule.reaches(at.top) and rule.reaches(at.bottom, 1) for rule in between)


def merged(line: list[Word], omissions: Omissions) -> Fragment:
    """Join words into one fragment, applying what is raised, lowered or struck out."""
    shifts = list(_shifts(line))
    words = [word.fragment for word in line]
    level = [word for word, shift in zip(words, shifts, strict=True) if not shift] or words
    typical = sorted(level, key=lambda word: word.size)[len(level) // 2]
    return Fragment(
        _LEADER.sub("....", tidy(shown(_runs(line, shifts), omissions))),
        min(word.left for word in words),
        typical.top,
        max(word.right for word in words),
        typical.bottom,
        union(word.box for word in words),
        words[0].order,
        all(word.bold for word in level),
        all(word.fixed for word in level),
        any(word.ocr for word in words),
    )


def _runs(line: list[Word], shifts: list[int]) -> Iterator[Run]:
    for index, (word, shift) in enumerate(zip(line, shifts, strict=True)):
        if index and not word.is_glued:
            before, at = line[index - 1].fragment, word.fragment
            # PDFium makes up a line break where the baseline moves, or a symbol font takes over.
            is_made_up = shift or shifts[index - 1] or PRIVATE_CODES.search(before.text + at.text)
            if not (is_made_up and _touch(before, at)):
                yield " ", PLAIN._replace(shift=shift if shift == shifts[index - 1] else 0)
        yield word.fragment.text, word.style._replace(shift=shift) if shift else word.style


def _touch(a: Fragment, b: Fragment) -> bool:
    return a.gap_to(b) < 0.12 * max(a.size, b.size)


def _shifts(line: list[Word]) -> Iterator[int]:
    """Yield 1 for each raised word, -1 for each lowered one, and 0 for the rest.

    A word is compared with the last one on the baseline, and the first word with the second.
    """
    base = line[min(1, len(line) - 1)].fragment
    for index, word in enumerate(line):
        at = word.fragment
        rise = (base.bottom - 0.2 * base.size - at.bottom + 0.2 * at.size) / base.size
        # In type of the same size, only what is set hard against a word counts as raised.
        largest = 1.05 if index and word.is_glued and abs(rise) > 0.25 else 0.92
        is_script = word.is_measured and 0.4 < at.size / base.size < largest
        shift = (rise > 0.15) - (rise < -0.08) if is_script else 0
        base = base if shift else at
        yield shift
