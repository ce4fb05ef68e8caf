"""People's text, without what would take over a terminal or disguise a name."""

import json
import re
from typing import Any

_OVERRIDES = "\u202d\u202e"  # They turn the rest of a line around.
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f{_OVERRIDES}]")
_RAW_IN_JSON = re.compile(f"[\x7f-\x9f\u2028\u2029{_OVERRIDES}]")


def printable(text: str) -> str:
    """Replace control characters, apart from tabs and line ends."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """Make text printable on one line, so that an item of a list can't forge another."""
    return re.sub("[\t\n\u2028\u2029]", " ", printable(text))


def printable_json(value: Any, indent: int | None = None) -> str:
    """Give JSON with control characters and Unicode's line separators escaped, and not lost."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def spreadsheet_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return printable(f"'{text}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", text) else text)
