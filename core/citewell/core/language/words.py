"""Comparing short texts by their words."""

import re
import string
from collections import Counter

_PUNCTUATION = str.maketrans("", "", string.punctuation)


def normalised(text: str) -> list[str]:
    """The words as SQuAD compares them: no case, punctuation or articles."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split()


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


def alike(given: str, right: str) -> bool:
    """What counts as the right short answer: an F1 of at least a half."""
    return f1(given, right) >= 0.5
