"""Figures and codes in text. Two texts that differ in one say different things."""

import re
from decimal import Decimal

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")
_CODE = re.compile(r"\b[^\W\d_][^\W_]*(?:[-–_/#][^\W_]+)*")
_MIN_CODE_DIGITS = 3
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)
}
_IN_WORDS = re.compile(rf"\b({'|'.join(_VALUES)})(?:-({'|'.join(_UNITS.split())}))?\b")


def figures(text: str) -> set[str]:
    """Each number in one spelling: 1,500.00 is 1500, and 9.40 is not 940."""
    return {canonical(number) for number in NUMBER.findall(text)}


def in_words(text: str) -> set[str]:
    """The numbers below a hundred that are spelt out, as figures."""
    found = _IN_WORDS.findall(text.lower())
    return {str(_VALUES[first] + _VALUES.get(second, 0)) for first, second in found}


def canonical(number: str) -> str:
    """What isn't an amount, such as the version 1.2.3, stays as it is."""
    if not _GROUPED.fullmatch(number):
        return number
    return f"{Decimal(number.replace(',', '')).normalize():f}"


def codes(text: str) -> list[str]:
    """Such as KT-4171A, without separators or case."""
    found = (squeezed(code) for code in _CODE.findall(text))
    return [code for code in found if sum(map(str.isdigit, code)) >= _MIN_CODE_DIGITS]


def has_code(text: str, code: str) -> bool:
    """With any separators, but not as part of a longer code."""
    spelt = r"[\W_]?".join(map(re.escape, code))
    return re.search(rf"(?<![^\W_]){spelt}(?![^\W_])", text, re.IGNORECASE) is not None


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def splits_a_number(text: str, index: int) -> bool:
    """Whether a cut here would fall inside one, as beside the comma of 1,500."""
    start = max(0, index - 2)
    around = NUMBER.finditer(text[start : index + 2])
    return any(each.start() < index - start < each.end() for each in around)


def stated(text: str) -> set[str]:
    """Every number that a text states, in figures or in words."""
    return figures(text) | in_words(text)
