"""Stacked fractions, written on one line so that the top and the bottom don't run together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citewell.core.text.layout.fragments import Fragment, union
from citewell.core.text.layout.lines import merged
from citewell.core.text.layout.rules import SLACK, Rule, Ruling
from citewell.core.text.layout.words import Word
from citewell.core.text.parts import Omissions
from citewell.core.text.runs import PLAIN

# In ems. They take in what TeX and word processors set, and leave out a table's looser cells.
_FARTHEST_TERM = 1.25  # From the bar to the middle of a term.
_OVERHANG, _OFF_CENTRE, _FARTHEST_NEIGHBOUR, _OFF_AXIS = 3.0, 0.5, 2.5, 0.3
_MOST_BARS = 100
_SIMPLE_TERM = re.compile(r"[\w.,%$€£¥]+")


def with_fractions(words: Sequence[Word], ruling: Ruling, omissions: Omissions) -> list[Word]:
    """Make one word of each fraction, such as "3/4" or "(a + b) / 2", starting with inner ones.

    A sum's rule or a signature's line has words over and under it too. Only a fraction's bar has
    others beside it at its own height, which are the line that it is part of.
    """
    found = list(words)
    bars = [
        rule
        for rule in ruling.level
        if not any(
            rule.reaches(other.at, SLACK) and other.reaches(rule.at, SLACK)
            for other in ruling.upright
        )
    ]
    for bar in sorted(bars, key=lambda rule: rule.length)[:_MOST_BARS]:
        near = [
            w for w in found if abs(w.fragment.middle - bar.at) < _FARTHEST_TERM * w.fragment.size
        ]
        near = [word for word in near if not word.style.hidden]
        terms = [word for word in near if bar.reaches(word.fragment.centre)]
        top = [word for word in terms if word.fragment.middle < bar.at]
        bottom = [word for word in terms if word.fragment.middle > bar.at]
        if not (top and bottom and _are_terms(top, bottom, bar)):
            continue
        beside = [
            word
            for word in near
            if word not in terms and _gap(word.fragment, bar) < _FARTHEST_NEIGHBOUR
        ]
        neighbour = min(beside, key=lambda word: _gap(word.fragment, bar), default=None)
        if neighbour and _is_on_axis(neighbour.fragment, bar, top[0].fragment):
            text = _written(merged(top, omissions).text, merged(bottom, omissions).text)
            found = _inserted([w for w in found if w not in terms], text, terms, bar, beside)
    return found


def _are_terms(top: list[Word], bottom: list[Word], bar: Rule) -> bool:
    """Whether both are unbroken and centred on the bar, which is about as long as the longer."""
    size = top[0].fragment.size
    spans = [union(word.fragment.edges for word in term)[::2] for term in (top, bottom)]
    is_centred = all(
        abs(left + right - bar.start - bar.end) / 2 < _OFF_CENTRE * size for left, right in spans
    )
    overhang = (bar.length - max(right - left for left, right in spans)) / size
    gaps = (a.fragment.gap_to(b.fragment) for term in (top, bottom) for a, b in pairwise(term))
    is_whole = all(gap < size for gap in gaps)
    return is_centred and is_whole and -_OFF_CENTRE < overhang < _OVERHANG


def _gap(word: Fragment, bar: Rule) -> float:
    return max(word.left - bar.end, bar.start - word.right) / word.size


def _is_on_axis(word: Fragment, bar: Rule, top: Fragment) -> bool:
    is_lower = word.bottom - top.bottom > _OFF_AXIS * word.size
    return is_lower and abs(word.middle - bar.at) < _OFF_AXIS * word.size


def _written(top: str, bottom: str) -> str:
    if _SIMPLE_TERM.fullmatch(top) and _SIMPLE_TERM.fullmatch(bottom):
        return f"{top}/{bottom}"
    return " / ".join(t if _SIMPLE_TERM.fullmatch(t) else f"({t})" for t in (top, bottom))


def _inserted(
    words: list[Word], text: str, terms: list[Word], bar: Rule, beside: list[Word]
) -> list[Word]:
    """Insert a fraction as a word that is as tall as its neighbours, and fills the gap between."""
    level = [w for w in beside if abs(w.fragment.middle - bar.at) < _OFF_AXIS * w.fragment.size]
    before = max((w for w in level if w.fragment.centre < bar.start), key=_centre, default=None)
    after = min((w for w in level if w.fragment.centre > bar.end), key=_centre, default=None)
    model = before or after or level[0]
    room = model.fragment.size / 4
    fragment = replace(
        model.fragment,
        text=text,
        left=before.fragment.right + room if before else bar.start,
        right=after.fragment.left - room if after else bar.end,
        box=union(word.fragment.box for word in terms),
    )
    fraction = replace(model, fragment=fragment, style=PLAIN, is_glued=False)
    place = words.index(model) + (model is before)
    if after:
        words[words.index(after)] = replace(after, is_glued=after.fragment.text[0] in ".,;:)")
    words.insert(place, fraction)
    return words


def _centre(word: Word) -> float:
    return word.fragment.centre
