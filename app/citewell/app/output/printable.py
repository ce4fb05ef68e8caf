"""People's text, without what would take over a terminal or disguise a name."""

import json
import re
from typing import Any

_OVERRIDES = "\u202d\u202e"  # They turn the rest of a line around.
_CONTROL = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f{_OVERRIDES}]")
_RAW_IN_JSON = re.compile(f"[\x7f-\x9f\u2028\u2029{_OVERRIDES}]")


def printable(text: str) -> str:
    """It keeps tabs and line ends."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """For a name or a question in a list, where it must not be able to forge another item."""
    return re.sub("[\t\n\u2028\u2029]", " ", printable(text))


def printable_json(value: Any, indent: int | None = None) -> str:
    """Nothing is lost: such characters are escaped, and so are Unicode's line separators."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def spreadsheet_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return printable(f"'{text}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", text) else text)
