"""Who said what, and when: the one form in which chats and transcripts are written."""

import re
from datetime import date, datetime

from citewell.core.text.parts import Block, Omissions
from citewell.core.text.runs import PLAIN, shown
from citewell.core.text.scripts import tidy, tidy_lines

_STRUCK = re.compile(r"(?<![\w~])(~~?)([^\s~](?:[^~\n]*[^\s~])?)\1(?![\w~])")


def speech_block(speaker: str, when: str, words: str) -> Block:
    """Write one message or speech. It is a row, so that a passage has few speakers to confuse.

    Given lines that open with "Ann:" and "Tom:", a small model often credits both with one's words.
    """
    speaker, words = tidy(speaker), tidy(words)
    if not (speaker and words):
        return Block(words and f"({when}) {words}")
    return Block(f"{speaker} said: “{words}” ({when})".removesuffix(" ()"), "row")


def without_struck_words(message: str, omissions: Omissions) -> str:
    """Return a message without what its writer struck out, which chat apps mark with tildes."""
    pieces = enumerate(_STRUCK.split(message))
    runs = ((text, PLAIN._replace(struck=at % 3 == 2)) for at, text in pieces if at % 3 != 1)
    return tidy_lines(shown(runs, omissions))


def spelt_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def spelt_moment(moment: datetime) -> str:
    return f"{spelt_date(moment)}, {moment:%H:%M} {moment.tzname() or ''}".strip()
