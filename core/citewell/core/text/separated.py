"""The rows of CSV or TSV text, whichever separator the spreadsheet that saved it used."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from citewell.core.text.limits import TEXT_BYTES

# In order of preference: a comma is the likeliest to be part of a value.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r"\"?sep=(.)\"?\n", re.IGNORECASE)
_SAMPLED_ROWS = 100


def rows(text: str) -> Iterator[list[str]]:
    csv.field_size_limit(TEXT_BYTES)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    return _rows(text, separator, quoted=_quotes_close(text, separator))


def _rows(
    text: str, separator: str, *, quoted: bool = True, strict: bool = False
) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def _quotes_close(text: str, separator: str) -> bool:
    """In a file that doesn't use quoting, one stray quote would swallow every row after it."""
    try:
        deque(_rows(text, separator, strict=True), maxlen=0)
    except csv.Error:
        return f'"{separator}' in text or '"\n' in text
    return True


def _regularity(text: str, separator: str) -> int:
    """How many rows agree on a number of columns. csv.Sniffer gives up on a title or a gap."""
    sample = islice(filter(None, _rows(text[:200_000], separator)), _SAMPLED_ROWS)
    return max(Counter(len(row) for row in sample if len(row) > 1).values(), default=0)
