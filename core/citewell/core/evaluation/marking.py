"""Whether an answer is right, by the rule that suits its label."""

import math
import re

from citewell.core.ingest.question_files import Labelled
from citewell.core.language import amounts, words
from citewell.core.text import boundaries

_MIN_LONG_F1 = 0.35  # Two good explanations share fewer words than two good short answers.
_MIN_POINTS, _MIN_ITEMS = 2 / 3, 3 / 4
_SPARE_WORDS, _PROSE_WORDS, _FIRST_SENTENCE_WORDS = 5, 30, 40
_ROUNDING = 0.005
_SCALE = re.compile("thousand|million|billion")
_AMOUNT = re.compile(rf"\W*{amounts.NUMBER.pattern}\W*(?:{_SCALE.pattern})?", re.IGNORECASE)


def kind(labelled: Labelled) -> str:
    """Name a question's kind: the set's own name for it, or else the sort of label that it has."""
    if labelled.kind or not labelled.answers:
        return labelled.kind or "unanswerable"
    if labelled.items or labelled.points:
        return "list" if labelled.items else "long"
    return "amount" if _AMOUNT.fullmatch(labelled.answers[0]) else "short"


def is_right(labelled: Labelled, text: str, written: str | None) -> bool:
    """Whether `text` is right. `written` is the prose with it, and counts only in a long answer."""
    if labelled.points:
        said = " ".join(f"{text} {written or ''}".lower().split())
        made = [any(_says(said, each) for each in spellings) for spellings in labelled.points]
        return sum(made) >= _MIN_POINTS * len(made) and not any(
            _says(said, n) for n in labelled.never
        )
    is_prose = text == written  # Then there is no phrase to mark.
    if labelled.items:
        return _has_items(text, labelled.items, _PROSE_WORDS if is_prose else _SPARE_WORDS)
    if labelled.kind == "long":
        return is_right_at_length(labelled, written or text)
    if is_prose and any(_opens_with(text, right) for right in labelled.answers):
        return True
    may_round = labelled.kind == "arithmetic"
    return any(
        _same_amount(text, right, may_round)
        if _AMOUNT.fullmatch(right)
        else words.alike(text, right)
        for right in labelled.answers
    )


def is_right_at_length(labelled: Labelled, text: str) -> bool:
    return any(words.f1(text, right) >= _MIN_LONG_F1 for right in labelled.answers)


def _says(text: str, phrase: str) -> bool:
    """Whether the text has the phrase. It may end within a word ("retaliat"), but not a number."""
    spans = (found.span() for found in re.finditer(re.escape(phrase.lower()), text))
    return any(not any(amounts.splits_a_number(text, at) for at in span) for span in spans)


def _opens_with(prose: str, right: str) -> bool:
    """Whether the first sentence is short and has the right answer. "Yes" and "no" never count."""
    first = next(iter(boundaries.sentences(prose)), "")
    is_short = len(first.split()) <= _FIRST_SENTENCE_WORDS
    return is_short and right.lower() not in ("yes", "no") and words.holds(first, right)


def _has_items(text: str, items: tuple[str, ...], spare: int) -> bool:
    """Whether the text names most of the items, and isn't so long that they are buried in it."""
    given, wanted = words.normalised(text), list(map(words.normalised, items))
    named = sum(2 * sum(word in given for word in item) > len(item) for item in wanted)
    return named >= _MIN_ITEMS * len(items) and len(given) <= spare + 3 * sum(map(len, wanted))


def _same_amount(text: str, right: str, may_round: bool) -> bool:
    """Signs are ignored, since "a fall of 5" is a right way to say -5. So is a scale that only one
    of the two gives, since a table may have that in its header."""
    scales = [set(_SCALE.findall(each.lower())) for each in (text, right)]
    if all(scales) and scales[0].isdisjoint(scales[1]):
        return False
    given, (wanted,) = amounts.figures(text), amounts.figures(right)
    if len(given) > 2 or not may_round:
        return len(given) <= 2 and wanted in given
    values = (float(each) for each in (*given, wanted) if re.fullmatch(r"\d+(\.\d+)?", each))
    *ours, theirs = [*values] or [0.0]
    return any(math.isclose(each, theirs, rel_tol=_ROUNDING, abs_tol=_ROUNDING) for each in ours)
