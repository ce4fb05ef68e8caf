"""Finding an answer in a passage, so that it can be highlighted and spelt as the passage has it.

A generator's spelling drifts from its source: it changes case and spacing, and flan-t5's
vocabulary drops most accented letters and many symbols altogether.
"""

import re
import unicodedata
from collections.abc import Callable

from citewell.core.language import amounts

# What a figure means something else without: "<5 mg", "−3", "₹900".
_SIGN = re.compile(r"(?<!\d)(?:[<≤≥~≈]=? ?|[±−¥\u20a0-\u20bf])$")


def locate(answer: str, text: str, can_spell: Callable[[str], bool]) -> tuple[int, int] | None:
    """The half-open range of `text` that the answer stands for, or None.

    `can_spell` says whether the generator is able to write a character.
    """
    for opening, closing in ("()", "[]"):  # A span cut from inside brackets often takes one along.
        if answer.count(opening) != answer.count(closing):
            answer = answer.removeprefix(opening).removesuffix(closing)
    lost = {character for character in set(text) if not can_spell(character)}
    for ignored in (set(), lost) if lost else (set(),):
        for wanted in dict.fromkeys([answer, answer.rstrip(". ")]):
            if span := _find(wanted, text, ignored):
                return _with_sign(text, *span, lost)
    return None


def as_in(text: str, answer: str, can_spell: Callable[[str], bool]) -> str | None:
    """The answer in the text's own characters, or None if it doesn't stand there."""
    span = locate(answer, text, can_spell)
    return span and " ".join(text[span[0] : span[1]].split())


def _find(answer: str, text: str, ignored: set[str]) -> tuple[int, int] | None:
    wanted = "".join(map(_folded, answer))
    pieces = ["" if character in ignored else _folded(character) for character in text]
    origins = [index for index, piece in enumerate(pieces) for _ in piece]
    folded = "".join(pieces)
    spans = []
    at = folded.find(wanted) if wanted else -1
    while at >= 0:
        start, end = origins[at], origins[at + len(wanted) - 1] + 1
        # A word's first or last letters may be among those that the generator dropped.
        while start > 0 and not pieces[start - 1] and _in_word(text[start - 1]):
            start -= 1
        while end < len(text) and not pieces[end] and _in_word(text[end]):
            end += 1
        if _is_boundary(text, start) and _is_boundary(text, end):
            spans.append((start, end))
        at = folded.find(wanted, at + 1)
    return min(spans, key=lambda span: text[span[0] : span[1]] != answer, default=None)


def _with_sign(text: str, start: int, end: int, lost: set[str]) -> tuple[int, int]:
    is_figure = re.match(r"[$£€]?\.?\d", text[start:end])
    sign = _SIGN.search(text, max(start - 3, 0), start) if is_figure else None
    return (sign.start() if sign and sign[0][0] in lost else start), end


def _folded(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character.casefold())
    return "".join(part for part in parts if not part.isspace() and not unicodedata.combining(part))


def _in_word(character: str) -> bool:
    """Chinese and Japanese characters don't count: any gap between two may end a word."""
    is_letter = character.isalnum() or bool(unicodedata.combining(character))
    return is_letter and unicodedata.east_asian_width(character) != "W"


def _is_boundary(text: str, index: int) -> bool:
    if index in (0, len(text)):
        return True
    is_in_word = _in_word(text[index - 1]) and _in_word(text[index])
    return not is_in_word and not amounts.splits_a_number(text, index)
