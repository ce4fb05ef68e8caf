"""Acronyms that a text defines, as in "time off in lieu (TOIL)"."""

import re
from collections.abc import Iterable, Iterator

_AFTER = re.compile(r"\(([A-Z][A-Z&]{1,7})s?\)")
_BEFORE = re.compile(r"\b([A-Z]{2,8}) (?:\(|stands for |means )([\w -]{5,80})")
_WORD = re.compile(r"[^\W\d_]+")
_ACRONYM = re.compile(r"\b(?:[A-Z]\.?){2,8}(?![^\Ws])")
_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_MOST_WORDS = 30
_SKIPPABLE = frozenset(["a", "and", "for", "in", "of", "on", "the", "to"])


def clues(question: str) -> list[str]:
    """Acronyms that the question may use, or may spell out."""
    words = _WORD.findall(question)[:_MOST_WORDS]
    runs = (words[at : at + size] for size in range(2, 7) for at in range(len(words) - size + 1))
    initials = (
        "".join(word[0] for word in run if keeps or word.lower() not in _SKIPPABLE)
        for run in runs
        for keeps in (True, False)
    )
    found = {each.lower() for each in (*initials, *filter(str.isupper, words)) if len(each) > 1}
    return sorted(found)


def defined(texts: Iterable[str]) -> dict[str, str]:
    """What each acronym stands for."""
    return {short: long for text in texts for short, long in _definitions(text)}


def other_form(text: str, short: str, long: str) -> str:
    """The form that the text lacks. Empty if it has both, or neither."""
    spelt = r"[\s-]+".join(_WORD.findall(long))
    has_long = bool(re.search(rf"\b{spelt}s?\b", text, re.IGNORECASE))
    has_short = bool(re.search(rf"\b{re.escape(short)}s?\b", text))
    return "" if has_long == has_short else short if has_long else long


def spelt_out(short: str, long: str) -> Iterator[str]:
    """The runs of words in one text whose initials are an acronym of another, dotted or not."""
    words = _WORD.findall(long)
    for letters in {each.replace(".", "") for each in _ACRONYM.findall(short)}:
        starts = (at for at, word in enumerate(words) if word[0] == letters[0])
        yield from (" ".join(run) for at in starts if (run := _spelling(letters, words[at:])))


def singular(text: str) -> str:
    """With PC for PCs. An acronym is too short for its first letters to make the two alike."""
    return _PLURAL.sub("", text)


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    for match in _AFTER.finditer(text):
        before = _WORD.findall(text[max(0, match.start() - 120) : match.start()])
        if long := _spelling(match[1].replace("&", "")[::-1], before[::-1]):
            yield match[1], " ".join(long[::-1])
    for short, after in _BEFORE.findall(text):
        if long := _spelling(short, _WORD.findall(after)):
            yield short, " ".join(long)


def _spelling(letters: str, words: list[str]) -> list[str] | None:
    """The first words, if those are their initials. A little word needn't give one."""
    left = list(letters.lower())
    for count, word in enumerate(words, 1):
        if word[0].lower() == left[0]:
            left.pop(0)
        elif word.lower() not in _SKIPPABLE:
            return None
        if not left:
            return words[:count]
    return None
