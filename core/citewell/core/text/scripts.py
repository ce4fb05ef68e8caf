"""What reading and cutting need to know about writing systems."""

import re

UNSPACED = (
    "\u0e00-\u0eff\u0f00-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar, Khmer
    "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"  # Han, kana
)
"""The scripts that put no spaces between words, as the inside of a character class."""

_UNSPACED = re.compile(f"[{UNSPACED}]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|"  # A terminal's colour codes, which logs keep.
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ud800-\udfff\ufeff\ufffe\uffff]"
)


def length_in_words(text: str) -> float:
    """About 1 for an English word, and for two Chinese characters.

    Half of it comes from the count of characters, so that text with no spaces is bounded too.
    """
    unspaced = 0 if text.isascii() else len(_UNSPACED.findall(text))
    return len(text.split()) / 2 + (len(text) + 5 * unspaced) / 12


def tidy(text: str) -> str:
    """One line with single spaces, and without control codes or soft hyphens."""
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(tidy, text.split("\n"))))


def joint(before: str, after: str) -> str:
    """What goes between two lines of one paragraph."""
    return "" if _UNSPACED.match(before[-1:]) and _UNSPACED.match(after) else " "


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and len(_RIGHT_TO_LEFT.findall(text)) > len(text) / 3


def joined_surrogates(text: str) -> str:
    """PDF and RTF spell a rare character as UTF-16 does, in two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
