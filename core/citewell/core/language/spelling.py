"""Mending a question's misspellings, with the knowledge base's own words."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from spellchecker import SpellChecker

# A shorter word is one slip from too many others. One that is part of a name or a path stays.
_WORD = re.compile(r"(?<![\w./\\@-])[A-Za-z][a-z]{4,24}(?![\w/\\@-]|\.\w)")
_MIN_LIKENESS = 0.8
_MOST_MENDED = 4


class Vocabulary(Protocol):
    def has(self, word: str) -> bool:
        """In any of its forms."""

    def forms_of(self, words: Collection[str]) -> list[str]:
        """The forms in which any of these words stand in the passages."""


def mended(question: str, vocabulary: Vocabulary) -> str:
    """A word is a misspelling only if neither the passages nor a dictionary has it."""
    absent = (word for word in dict.fromkeys(_WORD.findall(question)) if not vocabulary.has(word))
    unknown = [word for word in absent if word not in _english()]
    if len(unknown) > _MOST_MENDED:  # It is in another language.
        return question
    right = {word: _nearest(word, vocabulary) for word in unknown}
    return _WORD.sub(lambda match: right.get(match[0]) or match[0], question)


def _nearest(word: str, vocabulary: Vocabulary) -> str | None:
    slips = [each for each in _english().edit_distance_1(word) if each.isascii() and each.isalpha()]
    forms = {form.lower() for form in vocabulary.forms_of(slips)}
    # The passages may have only another form of the word that was meant.
    meant = (each for each in _english().known(slips) if vocabulary.has(each)) if forms else ()
    known: list[str] = sorted({*forms, *meant})
    for found in get_close_matches(word.lower(), known, 1, _MIN_LIKENESS):
        return found.capitalize() if word[0].isupper() else found
    return None


@cache
def _english() -> "SpellChecker":
    from spellchecker import SpellChecker  # Its dictionary takes a moment to load.

    return SpellChecker(distance=1)
