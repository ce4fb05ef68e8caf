"""A chat that was exported as text, with a date, a time and a name before each message."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from citewell.core.records.documents import Notice
from citewell.core.text.parts import Block, Omissions, Part
from citewell.core.text.readers.speech import speech_block, spelt_date, without_struck_words
from citewell.core.text.scripts import tidy

# WhatsApp's two forms: "03/05/2025, 18:10 - Ann: Hello" and "[03.05.25, 6:10:07 PM] Ann: Hello".
_OPENING = re.compile(
    r"^ *+(\[)?(?P<date>\d{1,4}[./-]\d\d?[./-]\d{1,4}) ?[, ] *(?P<time>\d\d?[:.]\d\d)(?:[:.]\d\d)?"
    r"(?: ?(?P<half>[ap]\.? ?m\.?))?(?(1)\] +| +[-–] +)(?:~ )?(?:(?P<name>[^:\n]{1,60}):(?: |$))?",
    re.MULTILINE | re.IGNORECASE,
)
# Phones put unbreakable spaces, and marks of the writing's direction, among these.
_PLAINLY = str.maketrans("\xa0\u202f\t", "   ", "\u200e\u200f\u202a\u202b\u202c\u2068\u2069")
_LOG_LEVEL = re.compile(r"\b(?:DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL|TRACE)\b")
_PLACEHOLDER = re.compile(
    r"<Media omitted>|(?:image|video|audio|sticker|GIF) omitted|null"
    r"|(?:This message was deleted|You deleted this message)\.?"
)
_SAMPLED_CHARACTERS = 20_000
_ORDERS = ((2, 1, 0), (2, 0, 1))  # Where the year, the month and the day stand.


def is_chat(text: str) -> bool:
    sample = text[:_SAMPLED_CHARACTERS].translate(_PLAINLY)
    openings = list(_OPENING.finditer(sample))
    names = [each["name"] for each in openings if each["name"]]
    if len(names) < max(2, len(openings) / 2) or any(map(_LOG_LEVEL.search, names)):
        return False
    return sample[: openings[0].start()].strip().count("\n") < 3


def chat_parts(text: str) -> Iterator[Part]:
    text, omissions = text.translate(_PLAINLY), Omissions()
    days = _days([each["date"] for each in _OPENING.finditer(text)])
    if not days:
        yield Notice("Its dates could have the day or the month first, so they are as written.")
    for number, (opening, following) in enumerate(pairwise([*_OPENING.finditer(text), None])):
        assert opening
        if not number:
            yield Block(tidy(text[: opening.start()]))
        words = text[opening.end() : following.start() if following else None].strip()
        if _PLACEHOLDER.fullmatch(words):
            omissions.add("media and deleted messages")
            continue
        when = f"{days.get(opening['date'], opening['date'])}, {opening['time']}"
        words = without_struck_words(words.removesuffix("<This message was edited>"), omissions)
        yield speech_block(opening["name"] or "", tidy(f"{when} {opening['half'] or ''}"), words)
    yield omissions


def _days(written: list[str]) -> dict[str, str]:
    """Spell each date out, if only one order of day and month makes dates that run forwards."""
    numbers = {each: list(map(int, re.split("[./-]", each))) for each in written}
    readings = []
    for year, month, day in ((0, 1, 2),) if re.match(r"\d{4}", written[0]) else _ORDERS:
        try:
            reading = [
                date(n[year] + 2000 * (n[year] < 100), n[month], n[day]) for n in numbers.values()
            ]
        except ValueError:
            continue
        if reading not in readings:
            readings.append(reading)
    if len(readings) > 1:
        readings = [each for each in readings if each == sorted(each)]
    if len(readings) != 1:
        return {}
    return dict(zip(numbers, map(spelt_date, readings[0]), strict=True))
