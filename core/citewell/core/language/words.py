"""Comparing short texts by their words."""

import re
import string
from collections import Counter

from citewell.core.language import amounts, dates

# A point between digits is part of the number.
_PUNCTUATION = re.compile(rf"(?!(?<=\d)\.\d)[{re.escape(string.punctuation)}]")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor)\b|n['’]t\b", re.IGNORECASE)


def normalised(text: str) -> list[str]:
    """The words, with no case, punctuation or articles."""
    return re.sub(r"\b(a|an|the)\b", " ", _PUNCTUATION.sub("", text.lower())).split()


def f1(given: str, right: str) -> float:
    """SQuAD's F1: the harmonic mean of the shares of each text's words that the other has."""
    ours, theirs = normalised(given), normalised(right)
    if not (ours and theirs):
        return float(ours == theirs)
    return 2 * (Counter(ours) & Counter(theirs)).total() / (len(ours) + len(theirs))


def holds(text: str, part: str) -> bool:
    """Whether the part's words stand together in the text."""
    wanted = normalised(part)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(normalised(text))} "


def is_negated(text: str) -> bool:
    return len(_NEGATION.findall(text)) % 2 == 1


def particulars(text: str) -> set[str]:
    """Its figures and months."""
    return amounts.figures(text) | set(normalised(text)).intersection(dates.MONTHS)


def clash(one: str, other: str) -> bool:
    """Whether each has a figure or month that the other lacks, or just one is negated."""
    ours, theirs = particulars(one), particulars(other)
    return bool(ours - theirs and theirs - ours) or is_negated(one) != is_negated(other)


def alike(given: str, right: str) -> bool:
    """What counts as the right short answer: an F1 of at least a half, and no clash."""
    return f1(given, right) >= 0.5 and not clash(given, right)
