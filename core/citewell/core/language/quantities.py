"""A cell's text as an amount or a date, and amounts as text again."""

import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from citewell.core.language import dates

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
NO_YEAR = "0000"  # Stands for the year of a date that gives none.

_CURRENCY = r"[A-Z]{0,3}[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|INR|SEK|NOK|DKK|PLN)"
_AMOUNT = re.compile(
    rf"(?P<before>[-−–+( ]*)(?P<currency>{_CURRENCY})?(?P<inside>[-−–+( ]*)"
    r"(?P<digits>\d(?:[\d.,'’]| (?=\d{3}\b))*(?:[eE][-+]?\d{1,2}\b)?|[.,]\d+)(?P<minus>-$)?\)? ?"
    rf"(?P<unit>{_CURRENCY}|[%‰]|°?[^\W\d_]{{1,12}}[²³]?(?:/[^\W\d_]{{1,5}})?\.?)?\)?"
    r"(?: ?[*†‡]+| ?\([^()]{1,20}\)| ?\[\w{1,3}\])?"
)
_GROUPS = r"(?:\d+|[1-9]\d{{0,2}}(?:[{0} '’]\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}})?"
_WITH_POINT = re.compile(_GROUPS.format(",") + r"(?:\.\d*)?(?:[eE][-+]?\d+)?")
_WITH_COMMA = re.compile(_GROUPS.format(r"\.") + r"(?:,\d+)?(?:[eE][-+]?\d+)?")
_MONTHS = {
    spelling: n for n, name in enumerate(dates.MONTHS, 1) for spelling in (name, name[:3])
} | {"sept": 9}
_ORDINALS = ("st", "nd", "rd", "th")
_DAY = r"0?[1-9]|[12]\d|3[01]"
_TIME = r"(?:[T ,]+\d\d?:\d\d\S*(?: ?[AP]M)?)?"
_ISO = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_IN_DIGITS = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}")
_IN_WORDS = re.compile(
    r"(?:[A-Za-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th)?[- ])?([A-Za-z]{3,9})\.?"
    rf"(?: (\d\d?)(?:st|nd|rd|th)?)?,?[- ](\d{{4}}|(?<=-)\d\d){_TIME}"
)
_MONTH_IN_DIGITS = re.compile(r"(\d{4})-(\d\d)|(\d\d?)/(\d{4})")
_WITHOUT_YEAR = re.compile(
    rf"(?:({_DAY})(?:st|nd|rd|th)?[- ])?([A-Za-z]{{3,9}})\.?(?(1)|(?: ({_DAY}))?)"
)
_NAMED_SCALE = re.compile(
    r"(?:\bin |\(|[$€£¥] ?|\b[A-Z]{3}[ '’]|^)(?:[A-Z]{0,3}[$€£¥] ?)?(thousand|million|billion)s?\b"
    r"|(?:[$€£¥]|\b(?:USD|EUR|GBP|RMB|CHF)) ?['’]?(m|bn|k|000)s?\b|['’(](000)s?\b",
    re.IGNORECASE,
)
SHORT_SCALES = {"k": "thousand", "000": "thousand", "m": "million", "bn": "billion"}
_LAST_SHORT_YEAR = 49
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFFE5: 0xA5}


class Amount(NamedTuple):
    digits: str  # With their separators, whose meaning the rest of the column settles.
    is_negative: bool
    currency: str
    unit: str

    @property
    def marks(self) -> set[str]:
        """The decimal marks that it could have been written with."""
        patterns = {".": _WITH_POINT, ",": _WITH_COMMA}
        return {mark for mark, pattern in patterns.items() if pattern.fullmatch(self.digits)}

    def value(self, mark: str = ".") -> float | None:
        if not (_WITH_POINT if mark == "." else _WITH_COMMA).fullmatch(self.digits):
            return None
        plain = re.sub(rf"[^\deE+\-{mark}]", "", self.digits).replace(",", ".")
        return -float(plain) if self.is_negative else float(plain)


def amount(text: str) -> Amount | None:
    """Read a text such as "$(1,204.5)", "12,5 %" or "208 km". Brackets make it negative."""
    if not (found := _AMOUNT.fullmatch(_narrow(text))):
        return None
    unit, currency = found["unit"] or "", found["currency"] or ""
    if unit.lower().rstrip(".") in _MONTHS:
        return None
    if re.fullmatch(_CURRENCY, unit):
        unit, currency = "", unit
    signs = f"{found['before']}{found['inside']}{found['minus'] or ''}"
    is_negative = bool(signs.strip("+ "))
    return Amount(found["digits"], is_negative, currency, "" if unit in _ORDINALS else unit)


def day(text: str, *, month_first: bool = False) -> str | None:
    """Read a date as 2026-03-31, or as 2026-03 if it has no day. A missing year is NO_YEAR."""
    parts: tuple[str, str | int, str | None]
    text = _narrow(text)
    if found := _ISO.fullmatch(text):
        parts = found[1], found[2], found[3]
    elif found := _MONTH_IN_DIGITS.fullmatch(text):
        parts = found[1] or found[4], found[2] or found[3], None
    elif (found := _WITHOUT_YEAR.fullmatch(text)) and found[2].lower() in _MONTHS:
        number = found[1] or found[3]
        return f"{NO_YEAR}-{_MONTHS[found[2].lower()]:02}{f'-{number:0>2}' if number else ''}"
    elif found := _IN_DIGITS.fullmatch(text):
        parts = (found[4], found[1], found[3]) if month_first else (found[4], found[3], found[1])
    elif (found := _IN_WORDS.fullmatch(text)) and found[2].lower() in _MONTHS:
        parts = found[4], _MONTHS[found[2].lower()], found[1] or found[3]
    else:
        return None
    year = int(parts[0])
    year += 0 if len(parts[0]) > 2 else 2000 if year <= _LAST_SHORT_YEAR else 1900
    with suppress(ValueError):
        return date(year, int(parts[1]), int(parts[2] or 1)).isoformat()[: 10 if parts[2] else 7]
    return None


def serial_day(text: str) -> str | None:
    """Read a spreadsheet's count of days, which is what a date without its format becomes."""
    if found := re.fullmatch(r"([2-6]\d{4})(?:\.\d+)?", text):
        return (date(1899, 12, 30) + timedelta(int(found[1]))).isoformat()
    return None


def _narrow(text: str) -> str:
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def scale(text: str) -> str:
    """Find the scale that a caption or a header declares, as "(in thousands)" and "£m" do."""
    found = _NAMED_SCALE.search(text)
    said = next(filter(None, found.groups())).lower() if found else ""
    return SHORT_SCALES.get(said, said)


def currency(text: str) -> str:
    found = re.search(rf"(?<![A-Za-z])(?:{_CURRENCY})", text)
    return found[0] if found else ""


def exact(number: float) -> Decimal:
    """Recover the decimal that a float was read from."""
    return Decimal(repr(number))


class Unit(NamedTuple):
    currency: str = ""
    word: str = ""  # Such as "thousand", "%" or "kg".

    def __str__(self) -> str:
        return f"{self.currency} {self.word}".strip()

    def spelt(self, number: float | Decimal, places: int | None = None) -> str:
        """Write a number in this unit. It is rounded to `places`, but keeps three digits."""
        value = exact(number) if isinstance(number, float) else Decimal(number)
        if places is not None:
            value = Decimal(f"{value:.{max(places, 2 - value.adjusted()) if value else 0}f}")
        digits = f"{abs(value).normalize():,f}"
        if self.currency and not self.word and len(digits.partition(".")[2]) == 1:
            digits += "0"
        before = f"{self.currency} " if self.currency.isalpha() else self.currency
        after = f" {self.word}" if self.word[:1].isalpha() else self.word
        return f"{'-' * (value < 0)}{before}{digits}{after}"
