"""A PDF page's words, ticks and typed text, gathered into fragments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pypdfium2 as pdfium

from citewell.core.text.layout.annotations import Annotations
from citewell.core.text.layout.fragments import Fragment, Sheet, union
from citewell.core.text.layout.words import Word, Words
from citewell.core.text.parts import Omissions, Page
from citewell.core.text.runs import PLAIN, SELECTED, UNSELECTED, Run, shown
from citewell.core.text.scripts import tidy
from citewell.core.text.symbols import PRIVATE_CODES

_LEADER = re.compile(r"\.(?: ?\.){4,}")
_WIDEST_SPACE = 0.8  # In ems, as is every distance here that is scaled by a size.
_WIDEST_SPACE_AFTER_MARKER = 3.0
_FARTHEST_LABEL = 3.0
_TYPED_SIZE = 11.0


def text_layer(
    page: pdfium.PdfPage, place: Page, added: Annotations, omissions: Omissions
) -> Sheet:
    words = Words(page, added.strikes)
    if words.paint.has_removed_text:
        omissions.add("hidden text")
    lines = ((line[0].quarters, _merged(line, omissions)) for line in _lines(words, omissions))
    found = [(quarters, fragment) for quarters, fragment in lines if fragment.text]
    amounts = Counter[int]()
    for quarters, fragment in found:
        amounts[quarters] += len(fragment.text)
    main = max(amounts, key=amounts.__getitem__, default=0)
    fragments = [fragment for quarters, fragment in found if quarters == main]
    if sum(each.fixed for each in fragments) > 0.8 * len(fragments):  # Typewritten, and not code.
        fragments = [replace(each, fixed=False) for each in fragments]
    for box, text in added.typed:
        at = words.placed(text, box, main)
        top = at.top if at.size > 2.5 * _TYPED_SIZE else (at.top + at.bottom - _TYPED_SIZE) / 2
        order = 1 + max((each.order for each in fragments), default=0)
        fragments.append(replace(at, top=top, bottom=top + _TYPED_SIZE, order=order))
    boxes = added.ticks or words.paint.ticks()
    ticks = [words.placed(SELECTED if on else UNSELECTED, box, main) for box, on in boxes]
    return Sheet(
        place,
        height=words.width if main % 2 else words.height,
        fragments=tuple(_with_ticks(fragments, ticks)),
        asides=tuple(fragment for quarters, fragment in found if quarters != main),
    )


def _lines(words: Iterable[Word], omissions: Omissions) -> Iterator[list[Word]]:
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
        if line and (word.quarters != line[-1].quarters or not _follows(line, word.fragment)):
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


def _merged(line: list[Word], omissions: Omissions) -> Fragment:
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
    """Each word's place against the last that stood on the line, or at first against the next."""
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


def _with_ticks(fragments: list[Fragment], ticks: list[Fragment]) -> list[Fragment]:
    """Each box goes before the words nearest to it, on whichever side those are printed."""
    labels = dict(enumerate(fragments))
    for tick in ticks:
        level = [index for index, each in labels.items() if each.is_level_with(tick)]
        near = [at for at in level if labels[at].gap_to(tick) < _FARTHEST_LABEL * labels[at].size]
        if not near:
            order = max((fragments[at].order for at in level), default=0)
            fragments.append(replace(tick, order=order))
            continue
        # A question that ends in a colon is no label for the first of its choices.
        index = min(near, key=lambda at: (labels[at].text[-1] in ":?", labels[at].gap_to(tick)))
        label = labels.pop(index)
        left, right = min(label.left, tick.left), max(label.right, tick.right)
        words = label.text.removeprefix(UNSELECTED).strip()  # The page may print an empty box too.
        fragments[index] = replace(
            label, text=f"{tick.text} {words}".strip(), left=left, right=right
        )
    return fragments
