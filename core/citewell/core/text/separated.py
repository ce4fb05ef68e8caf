"""The rows of CSV or TSV text, whichever separator the spreadsheet that saved it used."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice, tee

from citewell.core.errors import UnreadableFileError
from citewell.core.text.limits import TEXT_BYTES

# In order of preference: a comma is the likeliest to be part of a value.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r"\"?sep=(.)\"?\n", re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_SAMPLED_ROWS = 100


def rows(text: str) -> Iterator[list[str]]:
    """Raises `UnreadableFileError` if a quote that is never closed would swallow later rows."""
    csv.field_size_limit(TEXT_BYTES)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    line = _unclosed_line(text, separator) if '"' in text else None
    # No value holds a tab, so such files often use no quoting, and a quote is only itself.
    if line and (separator != "\t" or '"\t' in text or '"\n' in text):
        raise UnreadableFileError(
            f'Line {line + bool(hint)} opens a quote (") that is never closed, so the rows after '
            "it can't be told apart. Close or remove that quote."
        )
    return _rows(_lines(text), separator, quoted=line is None)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _rows(
    lines: Iterable[str], separator: str, *, quoted: bool = True, strict: bool = False
) -> Iterator[list[str]]:
    return csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def _unclosed_line(text: str, separator: str) -> int | None:
    """Where the first row starts that runs over several lines and isn't properly quoted."""
    ahead, behind = tee(_lines(text))
    number = 1
    for row in _rows(ahead, separator):
        lines = list(islice(behind, 1 + sum(cell.count("\n") for cell in row)))
        if any(map(str.strip, lines[1:])):
            try:
                deque(_rows(lines, separator, strict=True), maxlen=0)
            except csv.Error:
                return number
        number += len(lines)
    return None


def _regularity(text: str, separator: str) -> int:
    """How many rows agree on a number of columns. csv.Sniffer gives up on a title or a gap."""
    sample = islice(filter(None, _rows(_lines(text[:200_000]), separator)), _SAMPLED_ROWS)
    return max(Counter(len(row) for row in sample if len(row) > 1).values(), default=0)
