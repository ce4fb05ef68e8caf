"""The grammar of a place in a document: "page 5", "slides 2 to 4", "clause 4.2(b)"."""

import re

from citewell.core.language import amounts
from citewell.core.records.scopes import Address

LAST = "last"  # Stands for the number of a document's last page.

_PAGE_WORD = r"(?:pages?|slides?|pgs?\.?|pp?\.)"
_PAGES = re.compile(
    rf"\b{_PAGE_WORD} ?(?:no\.? ?|number |#)?(?P<first>\d{{1,5}}|(?<= )[a-z-]+)\b(?![.,]\d)"
    r"(?: ?(?:[-–]|to|through|(?P<both>and|&)) ?(?P<last>\d{1,5})\b)?",
    re.IGNORECASE,
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NTH_PAGE = re.compile(
    rf"\b(?P<nth>{'|'.join(_ORDINALS)}|last|final|\d{{1,4}}(?:st|nd|rd|th)) (?:page|slide)\b",
    re.IGNORECASE,
)
_CLAUSE_WORD = r"(?:sub-?)?(?:clause|section|paragraph)|para\.?|sec\.?|article|art\.|rule|item"
_LABELS = "chapter|part|appendix|annex|schedule|exhibit"  # Each has a numbering of its own.
_NUMBER = r"(?:\d{1,3}[a-z]?|(?<= )[a-z]+)(?:\.(?:\d{1,3}[a-z]?|[a-z]))*\b(?:\.? ?\(\w{1,4}\))*"
_CLAUSE = re.compile(
    rf"(?:\b(?:{_CLAUSE_WORD}|(?P<label>{_LABELS}))|§) ?(?:no\.? ?|number |#)?"
    rf"(?P<number>{_NUMBER})(?!['’]|[.,]?\d)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"(?:(?:(?P<word>{_CLAUSE_WORD}|(?P<label>{_LABELS}))|§) ?)?"
    r"(?P<number>\(\w{1,4}\)|(?:\d{1,3}[a-z]?|[ivx]{1,6}|[a-z])(?:\.\d{1,3})*(?:\(\w{1,4}\))*)"
    r"(?P<stop>[.):]?)(?:\s|$|(?<=[.)])(?=[^\W\d]{2}))",
    re.IGNORECASE,
)
_ROMAN = {"i": 1, "v": 5, "x": 10}


def find(question: str) -> Address | None:
    """Find the one address that a question gives. With two, it is about how they relate."""
    found = [
        *filter(None, map(_pages, _PAGES.finditer(question))),
        *map(_nth_page, _NTH_PAGE.finditer(question)),
        *filter(None, map(_clause, _CLAUSE.finditer(question))),
    ]
    return found[0] if len(found) == 1 else None


def opening(line: str) -> tuple[str, tuple[str, ...]] | None:
    """Give the label and the number that a line opens with, or None.

    They are like ("appendix", ("a",)) or ("", ("4", "2")). A bare "12" or "A" is only the start of
    a sentence.
    """
    found = _OPENING.match(line)
    if not found:
        return None
    rest, number = line[found.end() :].lstrip(), found["number"]
    is_plain = number.isalnum() and not (found["stop"] or found["word"])
    is_a_quantity = number[0].isdigit() and not found["stop"] and rest[:1].islower()
    if is_plain or is_a_quantity or (found["word"] and rest[:1].islower()):
        return None
    return (found["label"] or "").lower(), _parts(number)


def value(part: str) -> str:
    """Spell a Roman numeral in figures, so that "article 4" finds Article IV."""
    if not re.fullmatch("x{0,3}(?:ix|iv|v?i{0,3})", part) or not part:
        return part
    digits = [_ROMAN[letter] for letter in part]
    signed = (-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))
    return str(sum(signed))


def _parts(number: str) -> tuple[str, ...]:
    parts = re.findall(r"\d+|[a-z]+", number.lower())
    return tuple(part.lstrip("0") or "0" for part in parts)


def _figure(word: str) -> str | None:
    return word if word.isdigit() else next(iter(amounts.in_words(word)), None)


def _pages(found: re.Match[str]) -> Address | None:
    first = _figure(found["first"])
    last = found["last"] or first
    if not (first and last) or int(last) < int(first):
        return None
    is_a_run = not found["both"] or int(last) == int(first) + 1
    return Address("page", found[0], (first, last)) if is_a_run else None


def _nth_page(found: re.Match[str]) -> Address:
    nth = found["nth"].lower()
    number = str(_ORDINALS.index(nth) + 1) if nth in _ORDINALS else re.sub(r"\D", "", nth) or LAST
    return Address("page", found[0], (number, number))


def _clause(found: re.Match[str]) -> Address | None:
    number, label = found["number"], (found["label"] or "").lower()
    if number in ("a", "i", "I"):  # As in "is clause a rule?" and "the section I read".
        is_at_the_end = not found.string[found.end() :].strip("?. ")
        number *= bool(is_at_the_end or (label and number != "I"))
    elif number.isalpha() and len(number) > 1 and not value(number.lower()).isdigit():
        number = _figure(number) or ""
    return Address("clause", found[0], _parts(number), label) if number else None
