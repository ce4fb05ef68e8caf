"""A question's words that the documents lack: which are misspelt, and which are other names."""

import gzip
import re
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher, get_close_matches
from functools import cache
from importlib.resources import files
from string import ascii_lowercase
from typing import Protocol

import msgspec
from spellchecker import SpellChecker

from citewell.core.language import language_detection, tokens

# A shorter word is one slip from too many others. One that is part of a name or a path stays.
_WORD = re.compile(r"(?<![\w./\\@-])[A-Za-z][a-z]{4,24}(?![\w/\\@-]|\.\w)")
_ANY_WORD = re.compile(r"\w+")
_LETTERS = re.compile(r"\b[^\W\d_]{3,25}\b")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]{2,}\b")  # A sentence's first word has a capital anyway.
_COMMAND = "summarise"  # It is said to Citewell, and the dictionary is American.
_MIN_LIKENESS = 0.8
_MOST_TRIED, _MOST_LOOKED_UP = 8, 40
# The dictionary lists names, drugs and jargon with a count of about 50, if it lists them at all.
_MIN_COMMON_COUNT = 100
_LOOKS_ALIKE = 0.7  # "Hydralazine" and "hydroxyzine" have a likeness of 0.73.


class Vocabulary(Protocol):
    def has(self, word: str) -> bool:
        """Whether any passage has the word, in any of its forms."""

    def forms_of(self, words: Collection[str]) -> list[str]:
        """The forms in which any of these words stand in the passages."""


def mended(question: str, vocabulary: Vocabulary) -> str:
    """The question, with each plain misspelling put right.

    No name and no real word is changed, and nothing is changed into a name. So a word is mended
    only if neither the passages nor a dictionary has it, and it is one slip from an everyday word
    that the passages write in lower case.
    """
    typed = dict.fromkeys(_WORD.findall(question))
    names = capitalised(question)
    lacked = [word for word in typed if word not in names and not vocabulary.has(word)]
    right = {word: _meant(word.lower(), vocabulary) for word in lacked[:_MOST_TRIED]}

    def mend(match: re.Match[str]) -> str:
        meant = right.get(match[0]) or match[0]
        return meant.capitalize() if match[0][0].isupper() else meant

    return _WORD.sub(mend, question)


def absent(question: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """List the question's words that no passage has in any form, as typed. Skip stop words."""
    telling = set(tokens.telling_words(question))
    typed = (word for word in _LETTERS.findall(question) if word.lower() in telling)
    return tuple(w for w in [*dict.fromkeys(typed)][:_MOST_LOOKED_UP] if not vocabulary.has(w))


def capitalised(question: str) -> list[str]:
    """The words that are typed as names. In a question that is in title case, none is."""
    found = _NAME.findall(question)
    is_title = not any(word.islower() for word in _LETTERS.findall(question) if len(word) > 3)
    is_title &= any(word.lower() in tokens.STOP_WORDS for word in found)
    return [] if is_title else found


def look_alikes(question: str, text: str) -> dict[str, str]:
    """Map each name or rare term that the text lacks to a word there that is spelt like it.

    A word that merely runs on, as "PostgreSQL" does from "Postgres", is taken for the same one.
    Only English words are known to be common, so in another language only names are compared.
    """
    if language_detection.is_foreign(question):
        question = " ".join(capitalised(question))
    ours, theirs = (
        {tokens.stem(word): word for word in _WORD.findall(each.lower())}
        for each in (question, text)
    )
    lacked, others = ours.keys() - tokens.stems(text), sorted(theirs.keys() - ours.keys())
    pairs = (
        (ours[own], theirs[other])
        for own in sorted(lacked)
        for other in others
        if own not in other and other not in own
        if SequenceMatcher(None, ours[own], theirs[other]).ratio() >= _LOOKS_ALIKE
    )
    return {own: other for own, other in pairs if not (_is_common(own) or _is_common(other))}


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
    forms = [form for form in vocabulary.forms_of(slips) if form.islower()]
    if not forms or word == _COMMAND or _is_a_word(word):
        return None
    # The passages may have only another form of the word that was meant.
    stems = {tokens.stem(form) for form in forms if _is_common(form)}
    known = sorted(each for each in _checker("en").known(slips) if tokens.stem(each) in stems)
    return next(iter(get_close_matches(word, known, 1, _MIN_LIKENESS)), None)


def _is_a_word(word: str) -> bool:
    """Whether the dictionary has it, or it is a contraction typed as "shouldnt" is."""
    contractions = (f"{word[:at]}'{word[at:]}" for at in (-1, -2))
    return word in _checker("en") or not tokens.STOP_WORDS.isdisjoint(contractions)


def _is_common(word: str) -> bool:
    return bool(_checker("en")[word] >= _MIN_COMMON_COUNT)


@cache
def _checker(language: str | None) -> SpellChecker:
    """Load a language's dictionary. None loads only the alphabet."""
    checker = SpellChecker(language=None, distance=1)
    if language:  # The library's own loader holds Python's lock three times as long.
        packed = files("spellchecker") / "resources" / f"{language}.json.gz"
        checker.word_frequency.load_json(msgspec.json.decode(gzip.decompress(packed.read_bytes())))
    checker.word_frequency.add(ascii_lowercase)
    return checker
