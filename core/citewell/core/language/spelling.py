"""Mending a question's misspellings, with the knowledge base's own words."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import cache
from string import ascii_lowercase
from typing import Protocol

from spellchecker import SpellChecker

# A shorter word is one slip from too many others. One that is part of a name or a path stays.
_WORD = re.compile(r"(?<![\w./\\@-])[A-Za-z][a-z]{4,24}(?![\w/\\@-]|\.\w)")
_ANY_WORD = re.compile(r"\w+")
_COMMAND = "summarise"  # It is said to Citewell, and the dictionary is American.
_MIN_LIKENESS = 0.8
_MOST_TRIED = 8


class Vocabulary(Protocol):
    def has(self, word: str) -> bool:
        """In any of its forms."""

    def forms_of(self, words: Collection[str]) -> list[str]:
        """The forms in which any of these words stand in the passages."""


def mended(question: str, vocabulary: Vocabulary) -> str:
    """A word is a misspelling only if neither the passages nor a dictionary has it."""
    absent = [word for word in dict.fromkeys(_WORD.findall(question)) if not vocabulary.has(word)]
    right = {word: _meant(word.lower(), vocabulary) for word in absent[:_MOST_TRIED]}

    def mend(match: re.Match[str]) -> str:
        meant = right.get(match[0]) or match[0]
        return meant.capitalize() if match[0][0].isupper() else meant

    return _WORD.sub(mend, question)


def mendings(asked: str, understood: str) -> dict[str, str]:
    """Each word that may have been put in place of a misspelling, with the word that was typed."""
    typed, meant = (set(_ANY_WORD.findall(text.lower())) for text in (asked, understood))
    replaced = sorted(typed - meant)
    return {
        word: misspelling
        for word in sorted(meant - typed)
        for misspelling in get_close_matches(word, replaced, 1, _MIN_LIKENESS)
        if _WORD.fullmatch(misspelling)
    }


def substituted(text: str, words: Mapping[str, str]) -> str:
    """Replaces whole words in any letter case, and keeps a first capital."""

    def substitute(match: re.Match[str]) -> str:
        if (other := words.get(match[0].lower())) is None:
            return match[0]
        return other.capitalize() if match[0][0].isupper() else other

    return _ANY_WORD.sub(substitute, text)


def _meant(word: str, vocabulary: Vocabulary) -> str | None:
    slips = _checker(None).edit_distance_1(word)
    forms = {form.lower() for form in vocabulary.forms_of(slips)}
    if not forms or word == _COMMAND or word in _checker("en"):
        return None
    # The passages may have only another form of the word that was meant.
    known: list[str] = sorted({*forms, *filter(vocabulary.has, _checker("en").known(slips))})
    return next(iter(get_close_matches(word, known, 1, _MIN_LIKENESS)), None)


@cache
def _checker(language: str | None) -> SpellChecker:
    """A dictionary takes half a second to load. With none, it knows just the letters."""
    checker = SpellChecker(language=language, distance=1)
    checker.word_frequency.add(ascii_lowercase)
    return checker
